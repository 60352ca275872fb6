"""A sentence's drafts, as the decoder takes them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.decoding.drafts.draft import Draft
from hybrid_mt.decoding.drafts.mending import Mender
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.source_tokens import Tokenising
from hybrid_mt.memory.match import Match
from hybrid_mt.text.copies import is_copy
from hybrid_mt.text.number_words import is_number_word
from hybrid_mt.text.segment import HOLE


class _Ramp(NamedTuple):
    none: float
    whole: float

    def share(self, value: float) -> float:
        return min(max((value - self.none) / (self.whole - self.none), 0), 1)


_QUICK_POP_LIMIT = 20
# A few words say little, so a sentence counts as if it had some more of middling familiarity.
_MORE_WORDS, _MIDDLING = 8, 0.6
# Reliance grows in two stages, as familiarity falls.
_UNFAMILIAR, _RELIANCE_IF_UNFAMILIAR = _Ramp(0.58, 0.37), 3
_FOREIGN, _MORE_IF_FOREIGN = _Ramp(0.33, 0.18), 9
_GENERAL = _Ramp(-0.1, -0.4)  # By `_specificity`. General text counts as foreign text does.
_DISTANT = _Ramp(0.6, 0.3)  # By similarity: a close match in the memory is knowledge too.
_COMPLETE, _SHORT = _Ramp(0.75, 0.9), 0.88  # By the share of the expected length.
_TOO_LITTLE = 0.28  # Familiarity, for the table to find fault with a draft of full length.
_FIRST_WIDE = "\u2e80"  # From here on, as in Chinese, a character says as much as three letters.


class DraftReader:
    """Threads may share one."""

    def __init__(self, engine: Engine, how: Tokenising) -> None:
        self.mender = Mender(how, engine.language_models)
        self._quick, self._how = engine.with_pop_limit(_QUICK_POP_LIMIT), how
        self._languages = base_language(how.source.language), base_language(how.target.language)

    def for_decoder(
        self,
        drafts: Sequence[Draft],
        source: str,
        readings: Sequence[str],
        matches: Sequence[Match],
    ) -> _native.Drafts | None:
        """None if no draft can be followed.

        `source` is the sentence as models read it, and `readings` are its tokens.
        """
        tokens = self._how.source.encode(source)
        if not (shares := self._shares(drafts, source, tokens)):
            return None
        best, words = next(iter(shares)), readings[-1].split()
        known = max(_native.familiarity(self._quick.table, own.split()) for own in readings)
        steady = (known * len(words) + _MIDDLING * _MORE_WORDS) / (len(words) + _MORE_WORDS)
        foreign = _FOREIGN.share(known)
        # Our own search drops no clause, so it shows how long a whole translation is. But where it
        # knows next to nothing, it rambles.
        whole: float = _letters(self._quick.translate(readings[-1]))
        whole -= foreign * max(whole - _letters(tokens), 0)
        completeness = _letters(best) / whole
        reliance = _RELIANCE_IF_UNFAMILIAR * _UNFAMILIAR.share(steady)
        reliance += _MORE_IF_FOREIGN * max(foreign, _GENERAL.share(self._specificity(best)))
        reliance *= _DISTANT.share(matches[0].similarity if matches else 0)
        return _native.Drafts(
            [_native.Draft(*own) for own in shares.items()],
            reliance * _COMPLETE.share(completeness),
            are_short=completeness < _SHORT,
            is_foreign=known < _TOO_LITTLE and completeness >= _SHORT,
            doubted=[at for at, word in enumerate(words) if self._is_other_number(word, shares)],
        )

    def _shares(self, drafts: Sequence[Draft], source: str, tokens: str) -> dict[str, float]:
        """By their tokens, best first."""
        shares, apostrophe = (
            defaultdict[str, float](float),
            self.mender.apostrophe_for(drafts[0].text),
        )
        for draft in drafts:
            own = self.mender.tokens(draft.text, tokens, apostrophe)
            if own and not is_copy(draft.text, source):
                shares[own] += draft.share
        return shares

    def _specificity(self, draft: str) -> float:
        """How much likelier the domain's language model finds each word than that of all the text.

        The table holds all the text, so it may know a sentence and still be unfit for it.
        """
        if len(models := self._quick.language_models) != 2:
            return 0
        (adapted, words, _), (general, _, _) = (own.score(draft) for own in models)
        return (adapted - general) / (words + _MORE_WORDS)

    def _is_other_number(self, word: str, drafts: Iterable[str]) -> bool:
        """Whether it spells a number that the table knows, and a draft spells otherwise."""
        if not is_number_word(word, self._languages[0]):
            return False
        usual = self._quick.translate(word).lower().split()
        numbers = {own for own in usual if is_number_word(own, self._languages[1])}
        return any(not numbers <= set(draft.lower().split()) for draft in drafts)


def _letters(tokens: str) -> int:
    """With a word's for each hole, and one more to steady the ratio of two short texts."""
    letters = filter(str.isalpha, _native.unescape_token(tokens))
    return sum(3 if own >= _FIRST_WIDE else 1 for own in letters) + 5 * (tokens.count(HOLE) + 1)

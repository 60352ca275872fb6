"""A sentence's drafts, as the decoder takes them."""

from collections import defaultdict
from collections.abc import Sequence

from hybrid_mt import _native
from hybrid_mt.decoding.drafts.draft import Draft
from hybrid_mt.decoding.drafts.mending import HOLE, Mender
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.source_tokens import Tokenising
from hybrid_mt.memory.match import Match

_QUICK_POP_LIMIT = 20
_LEAST_COPIED_WORDS = 3
# A few words say little, so a sentence counts as if it had some more of middling familiarity.
_MORE_WORDS, _MIDDLING = 8, 0.6
# Reliance grows by the first value, as familiarity falls from the second to the third.
_UNFAMILIAR, _FOREIGN = (3, 0.58, 0.37), (9, 0.33, 0.18)
# Between each two of these values, reliance goes from none to all.
_SIMILARITY = 0.6, 0.3  # A close match in the memory is knowledge too.
_COMPLETENESS = 0.75, 0.9
_SHORT = 0.88
_TOO_LITTLE = 0.28  # Familiarity, for the table to find fault with a draft of full length.
_FIRST_WIDE = "\u2e80"  # From here on, as in Chinese, a character says as much as three letters.


class DraftReader:
    """Threads may share one."""

    def __init__(self, engine: Engine, how: Tokenising) -> None:
        self.mender = Mender(how, engine.language_models)
        self._quick, self._how = engine.with_pop_limit(_QUICK_POP_LIMIT), how

    def for_decoder(
        self,
        drafts: Sequence[Draft],
        source: str,
        readings: Sequence[str],
        matches: Sequence[Match],
    ) -> _native.Drafts | None:
        """None if the engine only gave the sentence back.

        `source` is the sentence as models read it, and `readings` are its tokens.
        """
        tokens, shares = self._how.source.encode(source), defaultdict[str, float](float)
        apostrophe = self.mender.apostrophe_for(drafts[0].text)
        for draft in drafts:
            if not _is_copy(draft.text, source):
                shares[self.mender.tokens(draft.text, tokens, apostrophe)] += draft.share
        if not shares:
            return None
        words = readings[-1].count(" ") + 1
        known = max(_native.familiarity(self._quick.table, own.split()) for own in readings)
        steady = (known * words + _MIDDLING * _MORE_WORDS) / (words + _MORE_WORDS)
        unfamiliar, foreign = _between(steady, *_UNFAMILIAR[1:]), _between(known, *_FOREIGN[1:])
        # Our own search drops no clause, so it shows how long a whole translation is. But where it
        # knows next to nothing, it rambles.
        whole: float = _letters(self._quick.translate(readings[-1]))
        whole -= foreign * max(whole - _letters(tokens), 0)
        completeness = _letters(next(iter(shares))) / whole
        similarity = matches[0].similarity if matches else 0
        reliance = _UNFAMILIAR[0] * unfamiliar + _FOREIGN[0] * foreign
        reliance *= _between(similarity, *_SIMILARITY) * _between(completeness, *_COMPLETENESS)
        native = [_native.Draft(*own) for own in shares.items()]
        is_short = completeness < _SHORT
        return _native.Drafts(native, reliance, is_short, known < _TOO_LITTLE and not is_short)


def _between(value: float, none: float, whole: float) -> float:
    return min(max((value - none) / (whole - none), 0), 1)


def _letters(tokens: str) -> int:
    """With a word's for each hole, and one more to steady the ratio of two short texts."""
    letters = filter(str.isalpha, _native.unescape_token(tokens))
    return sum(3 if own >= _FIRST_WIDE else 1 for own in letters) + 5 * (tokens.count(HOLE) + 1)


def _is_copy(draft: str, source: str) -> bool:
    """A name or a short label may rightly stay as it is."""
    words = sum(word.isalpha() and not word[0].isupper() for word in source.split())
    return words >= _LEAST_COPIED_WORDS and draft.lower().split() == source.lower().split()

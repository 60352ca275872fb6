"""From a draft's text to tokens that the search may follow."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from hybrid_mt import _native
from hybrid_mt.decoding.casing import usual_form
from hybrid_mt.decoding.drafts.loops import without_loops
from hybrid_mt.decoding.source_tokens import Tokenising
from hybrid_mt.text.capitals import is_all_capitals
from hybrid_mt.text.codes.numbers import CURRENCIES
from hybrid_mt.text.paired_tags import without_paired_tags
from hybrid_mt.text.segment import HOLE, Role, Segment

_WORD_WITH_HOLES = re.compile(rf"(?<![\w{HOLE}])\w*+{HOLE}[\w{HOLE}]*+")
_MOST_HOLES = 2  # In one word.
_MOST_CHARACTERS = 5000  # The search passes over a draft that is still too long.
# Text from PDF files has "l’ eau", and a model that is fine-tuned on it learns that.
_APOSTROPHE = re.compile(r"(?:(?<=\w)['’]|(?:(?<=\b\w)|(?<=qu))’ )(?=\w)")
_NO_SIGNS = dict.fromkeys(map(ord, CURRENCIES))
_CURRENCY = re.compile(
    rf"(?<=\d)\s?(?:[{CURRENCIES}]|(?i:dollars?|euros?)\b)|[{CURRENCIES}]\s?(?=\d)"
)


def without_added_currency(draft: str, sentence: Segment) -> str:
    """An amount brings its own currency sign, which models do not read and may make up."""
    numbers = "".join(own.text for own in sentence.codes if own.role is Role.NUMBER)
    has_own = any(sign in numbers for sign in CURRENCIES)
    return (
        _CURRENCY.sub("", draft)
        if has_own and not _CURRENCY.search(sentence.text.translate(_NO_SIGNS))
        else draft
    )


@dataclass(frozen=True)
class Mender:
    how: Tokenising
    language_models: Sequence[_native.NgramModel]

    def filled(self, draft: str, source: str, letters: str) -> str:
        """Each hole takes the one of the `letters` that makes the likeliest known word.

        Failing that, a word that the source has but for an accent is spelt as it is there.
        """
        if HOLE not in draft:
            return draft
        return _WORD_WITH_HOLES.sub(lambda found: self._filled(found[0], source, letters), draft)

    def apostrophe_for(self, draft: str) -> str:
        """The straight or the curly one, whichever the domain would write in this sentence."""
        if not _APOSTROPHE.search(text := draft[:_MOST_CHARACTERS]):
            return "'"
        return max("'’", key=lambda own: self._likelihood(_APOSTROPHE.sub(own, text))[0])

    def tokens(self, draft: str, source: str, apostrophe: str) -> str | None:
        """`source` holds tokens, with their own numbers. None if it cannot be followed."""
        target = self.how.target
        text = _APOSTROPHE.sub(apostrophe, draft[:_MOST_CHARACTERS])
        written = without_paired_tags(target.tokenise(_WORD_WITH_HOLES.sub(HOLE, text))).split()
        if is_all_capitals(text):
            words = [usual_form(word, target) for word in written]
        else:  # A name that the draft copied keeps its capital, even if it is an ordinary word too.
            names, cased = set(source.split()), target.apply_casing(" ".join(written)).split()
            words = [a if a in names else b for a, b in zip(written, cased, strict=True)]
        tokens = " ".join(without_loops(words, source.split()))
        classes = self.how.number_classes
        return classes.applied_to_draft(source, tokens, HOLE) if classes else tokens

    def _filled(self, word: str, source: str, letters: str) -> str:
        if (holes := word.count(HOLE)) > _MOST_HOLES:
            return word
        words = [word.replace(HOLE, "{}").format(*own) for own in product(letters, repeat=holes)]
        judged = ((*self._likelihood(own), own) for own in words)
        if best := max((own for own in judged if own[1]), default=None):
            return best[2]
        given = set(re.findall(r"\w{3,}", source))
        return next((own for own in map(_without_accents, words) if own in given), word)

    def _likelihood(self, text: str) -> tuple[float, bool]:
        """Its log probability, and whether some model knows all of its words."""
        tokens = self.how.target.encode(text)
        scores = [model.score(tokens) for model in self.language_models]
        return sum(own[0] for own in scores), any(not own[2] for own in scores)


def _without_accents(word: str) -> str:
    return "".join(unicodedata.normalize("NFD", letter)[0] for letter in word)

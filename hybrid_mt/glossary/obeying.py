"""What a glossary asks of one text's translation, and whether a translation does that."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from hybrid_mt.glossary.finding import Use
from hybrid_mt.glossary.inflection import forms_of, inflection_of
from hybrid_mt.glossary.term import Term
from hybrid_mt.glossary.words import WORD, folded, holds_run, key_of, readable
from hybrid_mt.text.morphology.stems import stemmer_of
from hybrid_mt.text.segment import Segment

COMPOUNDING = frozenset(("da", "de", "et", "fi", "hu", "is", "nb", "nl", "nn", "no", "sv"))
SHORTEST_COMPOUND_PART = 4  # As in cpp_ext/constraints/term.cc.


class Demands(NamedTuple):
    uses: tuple[Use, ...] = ()  # In order. Each allows at least one translation.
    forbidden: tuple[Term, ...] = ()

    @classmethod
    def of(cls, uses: Sequence[Use], also_forbidden: Sequence[Term] = ()) -> "Demands":
        """What one term of the text needs is not forbidden by another."""
        asking = tuple(use for use in uses if use.allowed)
        own = (term for use in uses for term in use.terms if term.status == "forbidden")
        needed = [key_of(term.target).split() for use in asking for term in use.allowed]
        forbidden = (
            term
            for term in dict.fromkeys([*own, *also_forbidden])
            if not any(holds_run(words, key_of(term.target).split()) for words in needed)
        )
        return cls(asking, tuple(forbidden))

    def __bool__(self) -> bool:
        return bool(self.uses or self.forbidden)

    def unmet(self, translation: Segment, language: str) -> "Demands":
        """The terms that it misses, and the forbidden ones that it has."""
        words, seen = _words(readable(translation), language), Counter[tuple[Term, ...]]()
        missed = []
        for use in self.uses:
            seen[use.terms] += 1  # A term that the source has twice is needed twice.
            kept = [Term("", use.text) for term in use.terms if term.status == "keep"]
            places = {
                at for own in use.allowed + kept for at in _places(own, words, language, True)
            }
            # A target such as "(auto)" is a code with no words to read.
            signed = (own.target for own in use.allowed if not own.target[0].isalnum())
            if max([len(places), *map(translation.text.count, signed)]) < seen[use.terms]:
                missed.append(use)
        broken = (own for own in self.forbidden if holds_target(translation.prose, own, language))
        return Demands(tuple(missed), tuple(broken))

    def warnings(self) -> Iterator[str]:
        """For demands that are unmet."""
        for use in self.uses:
            yield f"missing term: {use.text} should be {use.wanted[0].target}"
        for term in self.forbidden:
            yield f"forbidden term: {term.target}"


def holds_target(text: str, term: Term, language: str) -> bool:
    return next(_places(term, _words(text, language), language), None) is not None


def _words(text: str, language: str) -> list[str]:
    words = WORD.findall(folded(text))
    return words if inflection_of(language) else list(map(stemmer_of(language), words))


def _places(
    term: Term, words: list[str], language: str, in_compounds: bool = False
) -> Iterator[int]:
    """Where the term's target starts, in any form."""
    by_first_word = _spellings(term.target, term.part_of_speech, language)
    parts = []
    if in_compounds and language in COMPOUNDING:
        parts = [
            w
            for w, runs in by_first_word.items()
            if (w,) in runs and len(w) >= SHORTEST_COMPOUND_PART
        ]
    for at, word in enumerate(words):
        if any(
            tuple(words[at : at + len(run)]) == run for run in by_first_word.get(word, ())
        ) or any(
            len(word) >= len(part) + SHORTEST_COMPOUND_PART
            and (word.startswith(part) or word.endswith(part))
            for part in parts
        ):
            yield at


@lru_cache(maxsize=20_000)
def _spellings(target: str, part_of_speech: str, language: str) -> dict[str, set[tuple[str, ...]]]:
    spelled = str if inflection_of(language) else stemmer_of(language)
    found: dict[str, set[tuple[str, ...]]] = {}
    for form in forms_of(tuple(target.split()), language, part_of_speech):
        run = tuple(map(spelled, key_of(" ".join(form.words)).split()))
        found.setdefault(run[0], set()).add(run)
    return found

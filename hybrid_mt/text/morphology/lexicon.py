"""The words of a system's own source text, and how it splits them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple, Self

from hybrid_mt.text.capitals import lower
from hybrid_mt.text.morphology.clitics import CLITICS

_MOST_WORDS = 300_000
_CACHED_WORDS = 50_000


class Entry(NamedTuple):
    form: str  # The commonest, as to case.
    frequency: int


class Lexicon:
    """`text` has a line for each word, in order: the word in lower case, a count, and its reading.

    The reading is the word's usual form, or its parts. Lines are found by bisection, so that a
    large one costs no time at the start.
    """

    def __init__(self, language: str, text: str) -> None:
        self.text, self.clitics = text, CLITICS.get(language) if text else None
        self.parts = lru_cache(_CACHED_WORDS)(self._parts)

    @classmethod
    def learnt(cls, language: str, lines: Iterable[str], *, splits: bool) -> Self:
        """From cased tokens."""
        counts = Counter(chain.from_iterable(map(str.split, lines)))
        words = {w: n for w, n in counts.most_common() if w.isalpha()}
        clitics = CLITICS.get(language) if splits else None
        split = clitics.learnt(own for own in words if own == own.lower()) if clitics else {}
        totals, readings = Counter[str](), dict[str, str]()
        for word, count in words.items():
            readings.setdefault(lower(word, language), " ".join(split.get(word, [word])))
            for part in split.get(word, [word]):
                totals[lower(part, language)] += count
        # A word that is read as parts has the count 0, unless it is also the stem of others.
        kept = {own for own, _ in totals.most_common(_MOST_WORDS)} | split.keys()
        return cls(
            language,
            "".join(f"{own}\t{totals[own]}\t{readings.get(own, own)}\n" for own in sorted(kept)),
        )

    def entry(self, word: str) -> Entry | None:
        """Of a word in lower case, if models have seen it as a token."""
        if (found := self._line(word)) and found[0]:
            return Entry(word if " " in found[1] else found[1], found[0])
        return None

    def starting_with(self, start: str) -> Iterator[str]:
        for at in range(bisect_left(self._lines, start), len(self._lines)):
            if not self._lines[at].startswith(start):
                return
            yield self._lines[at].partition("\t")[0]

    @cached_property
    def splits(self) -> bool:
        return self.clitics is not None and " " in self.text

    def _parts(self, word: str) -> tuple[str, ...]:
        if not self.splits or not self.clitics or word.isascii():
            return (word,)
        if detached := self.clitics.detached(word):
            return detached
        if found := self._line(word):
            return tuple(found[1].split()) if " " in found[1] else (word,)
        analyses = (own.tokens for own in self.clitics.analyses(word))
        likeliest = max(analyses, key=self.likelihood, default=(word,))
        return likeliest if self.likelihood(likeliest) else (word,)

    def likelihood(self, tokens: Iterable[str]) -> float:
        product = 1.0
        for token in tokens:
            entry = self.entry(token)
            product *= entry.frequency / self._total if entry else 0
        return product

    def _line(self, word: str) -> tuple[int, str] | None:
        at = bisect_left(self._lines, key := word + "\t")
        if at == len(self._lines) or not self._lines[at].startswith(key):
            return None
        _, count, reading = self._lines[at].split("\t")
        return int(count), reading

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")[:-1]

    @cached_property
    def _total(self) -> int:
        return sum(int(line.split("\t")[1]) for line in self._lines)

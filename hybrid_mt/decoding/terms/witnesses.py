"""A memory's corrections by the words of their sources, kept up with its writes."""

from collections import defaultdict
from collections.abc import Iterable
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from hybrid_mt.glossary.words import WORD, folded
from hybrid_mt.memory.match import Correction

if TYPE_CHECKING:
    from hybrid_mt.memory.memory import Memory

_WITNESSES = 4
_RECENT, _OLD = 50, 150  # Corrections.


class Witnesses(NamedTuple):
    """The newest corrections that have a word. The earlier ones may bear out the first."""

    corrections: tuple[Correction, ...]
    is_recent: bool  # The first is among the last few of all.
    is_old: bool  # So many came after it that it deserves no long search.


class CorrectionIndex:
    """Threads may share it."""

    def __init__(self) -> None:
        self._lock, self._state = Lock(), ""
        self._listed: list[Correction] = []
        self._by_word = defaultdict[str, list[int]](list)

    def witnesses(self, memory: "Memory", words: Iterable[Iterable[str]]) -> list[Witnesses]:
        """For each word, given as all of its forms. With no corrections, the list is empty."""
        with self._lock:
            self._catch_up(memory)
            return list(map(self._of, words)) if self._listed else []

    def _catch_up(self, memory: "Memory") -> None:
        if (state := memory.state) == self._state:
            return
        new = memory.corrections(self._listed[-1].id if self._listed else 0)
        if len(self._listed) + len(new) != memory.correction_count():  # Some were removed.
            self._listed, new = [], memory.corrections()
            self._by_word.clear()
        for number, correction in enumerate(new, len(self._listed)):
            for word in set(WORD.findall(folded(correction.source))):
                self._by_word[word].append(number)
        self._listed += new
        self._state = state

    def _of(self, forms: Iterable[str]) -> Witnesses:
        numbers = {own for form in forms for own in self._by_word.get(form, ())[-_WITNESSES:]}
        newest = sorted(numbers, reverse=True)[:_WITNESSES]
        age = len(self._listed) - newest[0] if newest else 0
        return Witnesses(tuple(self._listed[own] for own in newest), age <= _RECENT, age > _OLD)

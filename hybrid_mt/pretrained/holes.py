"""Restoring from the source the characters that a model cannot write.

A model reads and writes one unknown token for each run of such characters. That leaves a hole in
its translation, which is either a copy of a run in the source or a letter of the target language.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby, takewhile
from typing import NamedTuple

from hybrid_mt.text.segment import HOLE

_CONTEXT = 8  # Characters on each side.
_SURE = 3  # As many letters of shared context, or one digit or mark, show which run was meant.


class _Run(NamedTuple):
    text: str
    start: int
    before: str  # Without spaces, and from the run outwards.
    after: str
    touches_letters: tuple[bool, bool]
    place: float  # From 0 to 1.

    @property
    def shape(self) -> tuple[bool, ...]:
        """A first word of one letter is likelier to be `À` than a sign from further on."""
        return *self.touches_letters, self.start == 0 and not any(self.touches_letters)


def restored(translation: str, source: str, is_unwritable: Callable[[str], bool]) -> str:
    """A hole stays unless its context, or the order of all the holes, shows what was meant."""
    holes = list(_runs(translation, HOLE.__eq__))
    runs = list(_runs(source, is_unwritable))
    meant = _by_context(holes, runs)
    meant |= _by_order(
        [hole for hole in holes if hole not in meant],
        [run for run in runs if run not in meant.values()],
    )
    text = translation
    for hole in reversed(holes):
        if hole in meant:
            text = text[: hole.start] + meant[hole].text + text[hole.start + len(hole.text) :]
    return text


def _runs(text: str, is_inside: Callable[[str], bool]) -> Iterator[_Run]:
    seen = "".join(HOLE if is_inside(own) else own for own in text)
    end = 0
    for is_run, characters in groupby(seen, HOLE.__eq__):
        start, end = end, end + len(list(characters))
        if is_run:
            before, after = seen[:start][::-1], seen[end:]
            touches = before[:1].isalpha(), after[:1].isalpha()
            before, after = ("".join(own.lower().split())[:_CONTEXT] for own in (before, after))
            yield _Run(text[start:end], start, before, after, touches, start / len(text))


def _by_context(holes: list[_Run], runs: list[_Run]) -> dict[_Run, _Run]:
    pairs = [
        (-evidence, abs(hole.place - run.place), hole, run)
        for hole in holes
        for run in runs
        if (evidence := _shared(hole.before, run.before) + _shared(hole.after, run.after)) >= _SURE
    ]
    meant: dict[_Run, _Run] = {}
    for *_, hole, run in sorted(pairs):
        if hole not in meant and run not in meant.values():
            meant[hole] = run
    return meant


def _shared(first: str, second: str) -> int:
    same = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    return sum(1 if own.isalpha() or own in HOLE + "'’" else _SURE for own, _ in same)


def _by_order(holes: list[_Run], runs: list[_Run]) -> dict[_Run, _Run]:
    by_shape = defaultdict[tuple[bool, ...], tuple[list[_Run], list[_Run]]](lambda: ([], []))
    for side, found in enumerate((holes, runs)):
        for own in found:
            by_shape[own.shape][side].append(own)
    return {
        hole: run
        for own_holes, own_runs in by_shape.values()
        if len(own_holes) == len(own_runs)
        for hole, run in zip(own_holes, own_runs, strict=True)
    }

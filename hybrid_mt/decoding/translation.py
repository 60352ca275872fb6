"""What an engine answers with, and how a long line is translated in pieces."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import add
from typing import Protocol, TypeVar

from hybrid_mt.errors import require_within

MAX_SENTENCE_WORDS = 200
MAX_N_BEST = 10_000

_BREAKS = ({".", "!", "?", "؟", "。"}, {";", ":", ",", "؛", "،"})


@dataclass(frozen=True)
class Translation:
    """One entry of an n-best list."""

    text: str
    score: float
    features: dict[str, tuple[float, ...]]  # The tunable ones, named and ordered as in Moses.
    warnings: tuple[str, ...] = ()  # What could not be guaranteed, each as "kind: detail".
    confidence: float | None = None  # From 0 to 1. A moses.ini gives none.


class Scored(Protocol):
    @property
    def score(self) -> float: ...


Entry = TypeVar("Entry", bound=Scored)
Features = dict[str, tuple[float, ...]]


def check_n_best(count: int) -> None:
    require_within("the size of an n-best list", count, 1, MAX_N_BEST)


def n_best_in_pieces(
    decode: Callable[[str, int], list[Translation]], tokens: str, count: int
) -> list[Translation]:
    check_n_best(count)
    return joined_lists([decode(piece, count) for piece in pieces(tokens)], _joined, count)


def joined_lists(
    lists: Sequence[list[Entry]], join: Callable[[Entry, Entry], Entry], count: int
) -> list[Entry]:
    """The best ways to take one entry of each list in turn."""
    if len(lists) == 1:
        return lists[0]
    half = len(lists) // 2
    starts, endings = (joined_lists(own, join, count) for own in (lists[:half], lists[half:]))
    # The i-th best start and the j-th best ending rank no better than i * j together.
    first, *others = [
        join(start, ending)
        for rank, start in enumerate(starts, 1)
        for ending in endings[: count // rank]
    ]
    return [first, *sorted(others, key=lambda entry: -entry.score)[: count - 1]]


def summed(first: Features, second: Features) -> Features:
    features = first | second
    for name in first.keys() & second.keys():
        features[name] = tuple(map(add, first[name], second[name]))
    return features


def pieces(tokens: str) -> Iterator[str]:
    """The line whole or, if it is too long, cut after the strongest late punctuation."""
    words = tokens.split()
    start = 0
    while len(words) - start > MAX_SENTENCE_WORDS:
        ends = range(start + MAX_SENTENCE_WORDS, start + MAX_SENTENCE_WORDS // 4, -1)
        end = next((end for marks in _BREAKS for end in ends if words[end - 1] in marks), ends[0])
        yield " ".join(words[start:end])
        start = end
    yield " ".join(words[start:])


def _joined(start: Translation, ending: Translation) -> Translation:
    features = summed(start.features, ending.features)
    return Translation(f"{start.text} {ending.text}", start.score + ending.score, features)

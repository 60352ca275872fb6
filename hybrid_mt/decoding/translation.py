"""What an engine answers with, and how a long line is translated in pieces."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import add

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


def n_best_in_pieces(
    decode: Callable[[str, int], list[Translation]], tokens: str, count: int
) -> list[Translation]:
    require_within("the size of an n-best list", count, 1, MAX_N_BEST)
    lists = [decode(piece, count) for piece in pieces(tokens)]
    return joined_lists(lists, [" "] * (len(lists) - 1), count)


def joined_lists(
    lists: Sequence[list[Translation]], gaps: Sequence[str], count: int
) -> list[Translation]:
    """The best ways to take one entry of each list in turn, with the gaps between them."""
    if not gaps:
        return lists[0]
    half = len(lists) // 2
    starts = joined_lists(lists[:half], gaps[: half - 1], count)
    endings = joined_lists(lists[half:], gaps[half:], count)
    # The i-th best start and the j-th best ending rank no better than i * j together.
    joined = [
        _joined(start, gaps[half - 1], ending)
        for rank, start in enumerate(starts, 1)
        for ending in endings[: count // rank]
    ]
    return sorted(joined, key=lambda entry: -entry.score)[:count]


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


def _joined(start: Translation, gap: str, ending: Translation) -> Translation:
    features = start.features | ending.features
    for name in start.features.keys() & ending.features.keys():
        features[name] = tuple(map(add, start.features[name], ending.features[name]))
    return Translation(start.text + gap + ending.text, start.score + ending.score, features)

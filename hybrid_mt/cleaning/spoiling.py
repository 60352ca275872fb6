"""Making bad pairs out of good ones, to learn what the bad ones look like in this corpus."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from hybrid_mt.cleaning.pairs import Pairs
from hybrid_mt.cleaning.reasons import Reason

_FEWEST_WORDS_TO_CUT = 6

# Takes a line's words and its neighbour's. None if the line does not lend itself to it.
Spoiler = Callable[[list[str], list[str], Random], list[str] | None]


def _exchanged(words: list[str], others: list[str], random: Random) -> list[str] | None:
    return others


def _cut(words: list[str], others: list[str], random: Random) -> list[str] | None:
    if len(words) < _FEWEST_WORDS_TO_CUT:
        return None
    return words[: max(2, int(len(words) * random.uniform(0.25, 0.7)))]


def _extended(words: list[str], others: list[str], random: Random) -> list[str] | None:
    return [*words, *others] if random.random() < 0.5 else [*others, *words]


def _altered(words: list[str], others: list[str], random: Random) -> list[str] | None:
    """As in two pages from one template, the frame stays and what it holds differs."""
    places = [at for at, word in enumerate(words) if _holds_content(word)]
    fillers = [word for word in others if _holds_content(word) and word not in words]
    if len(places) < 2 or not fillers:
        return None
    altered = list(words)
    for at in random.sample(places, max(1, round(len(places) * random.uniform(0.3, 0.6)))):
        altered[at] = random.choice(fillers)
    return altered


def _reordered(words: list[str], others: list[str], random: Random) -> list[str] | None:
    """As in two lists of keywords."""
    return random.sample(words, len(words)) if len(words) >= _FEWEST_WORDS_TO_CUT else None


def _holds_content(word: str) -> bool:
    return len(word) > 4 or word[0].isdigit()


class Fault(NamedTuple):
    reason: Reason
    spoil: Spoiler
    sides: tuple[int, ...]  # One of these is spoilt.
    is_partial: bool = False  # It is hard to tell from a free translation.


FAULTS = (
    Fault(Reason.MISALIGNED, _exchanged, (0, 1)),
    Fault(Reason.TRUNCATED, _cut, (0,)),
    Fault(Reason.TRUNCATED, _cut, (1,)),
    Fault(Reason.MISALIGNED, _extended, (0,), is_partial=True),
    Fault(Reason.MISALIGNED, _extended, (1,), is_partial=True),
    Fault(Reason.MISALIGNED, _altered, (0, 1), is_partial=True),
    Fault(Reason.MISALIGNED, _reordered, (0, 1), is_partial=True),
)


def spoilt(pairs: Pairs, fault: Fault, count: int, seed: int) -> Pairs:
    """Up to `count`. Neighbours lend their words, since they are most alike in subject."""
    random, sides = Random(seed), [side.strings() for side in pairs.text.sides]
    made: tuple[list[str], list[str]] = [], []
    for row in random.sample(range(len(pairs)), len(pairs)):
        side = random.choice(fault.sides)
        line, other = sides[side][row], sides[side][(row + random.randint(1, 20)) % len(pairs)]
        words = fault.spoil(line.split(), other.split(), random)
        if words and line != other:
            made[side].append(" ".join(words))
            made[1 - side].append(sides[1 - side][row])
        if len(made[0]) == count:
            break
    return Pairs.of(*made)

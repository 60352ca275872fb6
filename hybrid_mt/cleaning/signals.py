"""The numbers that say how well the two sides of a pair match."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.cleaning.pairs import Pairs

Floats = NDArray[np.float32]

_WORD, _STOP, _QUESTION = 0, 1, 2  # How a line ends.


class Evidence(NamedTuple):
    """As cpp_ext/cleaning/lexicon.h describes it. Each value has a row for each side."""

    by_name: dict[str, Floats]

    @classmethod
    def of(cls, lexicon: _native.CleaningLexicon, pairs: Pairs, seen: NDArray[np.bool_]) -> Self:
        names = _native.evidence_names()
        source, target = pairs.words
        values = lexicon.evidence(source, target, seen.view(np.uint8)).reshape(-1, 2, len(names))
        return cls(dict(zip(names, np.ascontiguousarray(values.T), strict=True)))


def length_ratios(pairs: Pairs) -> Floats:
    source, target = (side.characters() for side in pairs.words)
    return np.asarray(np.log((target + 3) / (source + 3)))


def signals(pairs: Pairs, evidence: Evidence, usual_ratio: float) -> Floats:
    """A row for each signal, and a column for each pair."""
    own = evidence.by_name
    words = np.maximum(own["words"], 1)
    root, in_favour = np.sqrt(words), own["in_favour"]
    lost = own["expected"] - own["found"]
    ratio = length_ratios(pairs) - usual_ratio
    longer = np.stack([np.maximum(-ratio, 0), np.maximum(ratio, 0)])
    endings = np.stack([side.endings() for side in pairs.words])
    stops = np.stack([side.stops() for side in pairs.words])
    commas = np.stack([side.commas() for side in pairs.words])
    is_ended = (endings == _STOP) | (endings == _QUESTION)
    marks = pairs.words[0].marks() ^ pairs.words[1].marks()
    by_side = [
        np.log(words),
        1 / words,
        in_favour / root,
        in_favour / words,
        np.log1p(in_favour),
        own["against"] / root,
        own["against"] / words,
        (own["found"] + 0.5) / (own["expected"] + 1),
        lost / root,
        np.log1p(own["worst_stretch"]),
        np.log1p(own["worst_end"]),
        own["displacement"] / (in_favour + 2),
        own["jumps"] / (in_favour + 2),
        np.log1p(own["numbers_lost"]),
        own["numbers_lost"] / (own["numbers_found"] + own["numbers_lost"] + 0.5),
        own["strangers"] / words,
        longer,
        longer * np.sqrt(words.mean(axis=0)),
        is_ended & ~is_ended[::-1],
        (endings != _WORD) & (endings[::-1] == _WORD),
        np.clip(stops - stops[::-1], 0, 2),
        np.clip(commas - commas[::-1], 0, 3),
    ]
    of_both = [
        (endings[0] == _QUESTION) != (endings[1] == _QUESTION),
        marks != 0,
        marks & (marks - np.uint32(1)) != 0,
        np.ones(len(pairs)),
    ]
    return np.vstack([*by_side, *of_both], dtype=np.float32, casting="unsafe")

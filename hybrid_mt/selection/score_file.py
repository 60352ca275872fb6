"""Scores as text: one number per pool line, with the digits to come back exactly."""

import math
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.lines import display_name, read_lines
from hybrid_mt.errors import InputError, StrPath

_CHUNK = 1 << 16
_LARGEST = float(np.finfo(np.float32).max)


def write_scores(scores: NDArray[np.float32], stream: BinaryIO) -> None:
    for start in range(0, len(scores), _CHUNK):
        some = scores[start : start + _CHUNK].tolist()
        stream.write(b"%.9g\n" * len(some) % tuple(some))
    stream.flush()


def read_scores(path: StrPath, pool_size: int) -> NDArray[np.float32]:
    name = display_name(path)
    lines = enumerate(read_lines(path, advice="save the file as UTF-8"), 1)
    scores = np.fromiter((_score(text, name, line) for line, text in lines), np.float32)
    if len(scores) != pool_size:
        cause = f"has {len(scores):,} scores for a pool of {pool_size:,} lines"
        raise InputError.at(name, None, f"{cause}; give the same pool corpora, in the same order")
    return scores


def _score(text: str, name: str, line: int) -> float:
    try:
        score = float(text)
    except ValueError:
        score = math.nan
    if abs(score) <= _LARGEST or score == math.inf:
        return score
    raise InputError.at(name, line, f"expected a score such as -1.25 or inf, not {text[:40]!r}")

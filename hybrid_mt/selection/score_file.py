"""Scores as text: one number per pool line, with the digits to come back exactly."""

import math
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.lines import display_name, read_lines
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.pools.pool import Pool
from hybrid_mt.selection.pool_stamp import check_stamp

_TABLES = ("tsv", "csv")
_CHUNK = 1 << 16
_LARGEST = float(np.finfo(np.float32).max)


class SavedScores(NamedTuple):
    numbers: NDArray[np.float32]
    are_cleaned: bool  # What cleaning drops has an infinite score.


def write_scores(scores: NDArray[np.float32], stream: BinaryIO) -> None:
    for start in range(0, len(scores), _CHUNK):
        some = scores[start : start + _CHUNK].tolist()
        stream.write(b"%.9g\n" * len(some) % tuple(some))
    stream.flush()


def read_scores(path: StrPath, pool: Pool) -> SavedScores:
    pool.survey()
    name = display_name(path)
    lines = enumerate(read_lines(path, advice="save the file as UTF-8"), 1)
    scores = np.fromiter((_score(text, name, line) for line, text in lines), np.float32)
    if len(scores) != len(pool):
        scored = _scored_by_first_release(pool) if len(scores) < len(pool) else None
        if scored is None or np.count_nonzero(scored) != len(scores):
            cause = f"has {len(scores):,} scores for a pool of {len(pool):,} lines"
            advice = "give the same pool corpora, in the same order"
            raise InputError.at(name, None, f"{cause}; {advice}")
        spread = np.full(len(pool), np.inf, np.float32)
        spread[scored] = scores
        return SavedScores(spread, check_stamp(path, scores, pool))
    return SavedScores(scores, check_stamp(path, scores, pool))


def _scored_by_first_release(pool: Pool) -> NDArray[np.bool_]:
    """Its files have no line for a table's row with an empty side."""
    scored = np.ones(len(pool), np.bool_)
    if any(source.format in _TABLES for source in pool.sources):
        for rows, batch, _ in pool.parts("Matching the scores"):
            if batch.whole().file.format in _TABLES:
                scored[rows] = [all(map(str.strip, texts)) for texts in batch.rows()]
    return scored


def _score(text: str, name: str, line: int) -> float:
    try:
        score = float(text)
    except ValueError:
        score = math.nan
    if abs(score) <= _LARGEST or score == math.inf:
        return score
    raise InputError.at(name, line, f"expected a score such as -1.25 or inf, not {text[:40]!r}")

"""A reason for each row of a pool that is to be dropped."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.cleaning.duplicates import TRAITS, blame_duplicates, traits_of
from hybrid_mt.cleaning.exclusion import Exclusion
from hybrid_mt.cleaning.judge import Judge, LineJudge, Verdicts
from hybrid_mt.cleaning.matching import FEWEST_PAIRS
from hybrid_mt.cleaning.pairs import Pairs
from hybrid_mt.cleaning.reasons import Reason, Reasons, counted
from hybrid_mt.cleaning.shifts import shifted_rows, sure_shifts
from hybrid_mt.cleaning.signals import Floats
from hybrid_mt.cleaning.soundness import breakage
from hybrid_mt.cleaning.survey import Sample, Survey
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.pools.pool import Part, Pool
from hybrid_mt.pools.threads import in_order
from hybrid_mt.pools.usable import TooFewLinesError, reasons

log = logging.getLogger(__name__)

_TRUSTED_WORDS = 1_500_000
_NEARLY_ALL = 0.9  # A pool with less that is broken still has pairs worth keeping.


@dataclass(frozen=True)
class Sifted:
    reasons: Reasons  # NONE also for the rows that the pool could not use in the first place.
    doubts: Floats


def trusted_sample(
    pairs: Batch,
    name: str,
    languages: Sequence[str],
    seed: int,
    rows: NDArray[np.int64] | None = None,
) -> Batch:
    """As many of them as are worth learning from, unless they are broken as a whole.

    If they are only some of a corpus, `rows` says where each stands in it.
    """
    survey = Survey(seed, _TRUSTED_WORDS)
    survey.add(pairs)
    if found := breakage(survey.lengths, survey.sample, languages):
        raise found.error(name, (found.start if rows is None else rows[found.start]) + 1, "pair")
    return survey.sample.batch


def sift(
    pool: Pool,
    *,
    cleans: bool,
    trusted: Batch | None,
    exclusion: Exclusion | None,
    seed: int,
    threads: int,
    is_strict: bool = False,
) -> Sifted:
    """Surveys the pool, and marks what it drops as not usable there."""
    judge, is_shifted = _learnt(pool, trusted, is_strict, seed, threads) if cleans else (None, None)
    pool.survey()

    def judged(part: Part) -> tuple[slice, Verdicts, NDArray[np.void] | None]:
        pairs = Pairs(part.batch.where(pool.usable[part.rows]))
        verdicts = judge.verdicts(pairs) if judge else Verdicts.of_good(len(pairs))
        if is_shifted is not None:
            rows = is_shifted[part.rows][pool.usable[part.rows]]
            verdicts.reasons[rows], verdicts.doubts[rows] = Reason.MISALIGNED, np.inf
        if exclusion:
            verdicts.reasons[exclusion.covers(pairs)] = Reason.EXCLUDED
        return part.rows, verdicts, traits_of(pairs) if judge else None

    found = Sifted(np.zeros(len(pool), np.uint8), np.full(len(pool), np.inf, np.float32))
    traits = np.zeros(len(pool) if judge else 0, TRAITS)
    parts = pool.parts("Cleaning the pool" if judge else "Finding the excluded text")
    for rows, verdicts, own_traits in in_order(judged, parts, threads):
        usable = pool.usable[rows]
        found.reasons[rows][usable], found.doubts[rows][usable] = verdicts
        if own_traits is not None:
            traits[rows][usable] = own_traits
    if judge:
        blame_duplicates(found.reasons, traits, pool.usable)
    pool.usable &= found.reasons == Reason.NONE
    pool.skipped += Counter(counted(found.reasons))
    if not pool.usable.any():
        raise TooFewLinesError(pool.names, f"nothing is left ({reasons(pool.skipped)})")
    return found


def _learnt(
    pool: Pool, trusted: Batch | None, is_strict: bool, seed: int, threads: int
) -> tuple[Judge | LineJudge, NDArray[np.bool_] | None]:
    """A judge, and the rows of the pool that are shifted and so need none."""
    survey = Survey(seed)
    for batch in pool.surveying():
        survey.add(batch)
    if len(pool.languages) == 1:
        return LineJudge(survey.sample.batch, pool.languages[0], seed), None
    is_shifted = _shifted(pool, survey)
    sample = survey.sample.batch.where(~is_shifted[pool.usable][survey.sample.rows])
    judge = Judge(sample, trusted, pool.languages, seed, threads, is_strict=is_strict)
    if not judge.finds_mismatches:
        advice = f"that takes {FEWEST_PAIRS} good pairs, in the corpus or in a sample"
        log.warning("misaligned and truncated pairs were not looked for: %s", advice)
    return judge, is_shifted


def _shifted(pool: Pool, survey: Survey) -> NDArray[np.bool_]:
    """Marks the shifted rows of each corpus, and refuses one that is nearly all broken."""
    marks, sample, start, first = np.zeros(len(pool), np.bool_), survey.sample, 0, 0
    for name, size in zip(pool.names, pool.sizes, strict=True):
        usable = pool.usable[start : start + size]
        end = first + int(np.count_nonzero(usable))
        lengths, is_own = survey.lengths[first:end], (sample.rows >= first) & (sample.rows < end)
        own = Sample(sample.batch.where(is_own), sample.rows[is_own] - first)
        if is_own.any() and (found := breakage(lengths, own, pool.languages, _NEARLY_ALL)):
            raise found.error(name, np.flatnonzero(usable)[found.start] + 1, "pair")
        for shift in sure_shifts(lengths):
            rows = np.flatnonzero(usable)[shifted_rows(shift, len(lengths))]
            marks[start + rows] = True
            if len(rows):
                place = f"in {len(rows):,} pairs from about pair {rows[0] + 1:,} on"
                log.warning("%s: %s, %s; they are dropped as misaligned", name, place, shift.cause)
        start, first = start + size, end
    return marks

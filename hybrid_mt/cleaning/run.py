"""`corpus clean`."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.cleaning.examples import Examples
from hybrid_mt.cleaning.exclusion import Exclusion, files_behind
from hybrid_mt.cleaning.reasons import LABELS
from hybrid_mt.cleaning.sifting import sift, trusted_sample
from hybrid_mt.corpus.batches import Batch, read_batches
from hybrid_mt.corpus.pipes import Staging
from hybrid_mt.corpus.records.settings import Column, ColumnChoice, Corpora, InputFormat, OutFormat
from hybrid_mt.corpus.spools import Spools
from hybrid_mt.errors import InputError, StrPath, argument, require_seed
from hybrid_mt.pools.pool import Pool
from hybrid_mt.pools.usable import TooFewLinesError, names, reasons, usable
from hybrid_mt.pools.writing import (
    check_outputs,
    pool_output,
    record_writer,
    rejected_output,
    rejected_writer,
)
from hybrid_mt.runtime.resources import thread_count

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Cleaning:
    read: int
    kept: int
    dropped: dict[str, int]
    """By reason, such as misaligned or duplicate."""
    indices: NDArray[np.int64] = field(compare=False, repr=False)
    """The rows that were kept, from 0."""
    doubts: NDArray[np.float32] = field(compare=False, repr=False)
    """For each row, the log-odds that it is a bad pair. From 0 on, it is dropped."""


def clean_corpus(
    corpora: Corpora,
    source: str,
    target: str,
    *,
    out: StrPath | None = None,
    trusted: Corpora = (),
    exclude: Corpora = (),
    rejected: StrPath | None = None,
    source_column: Column = None,
    target_column: Column = None,
    input_format: InputFormat | None = None,
    out_format: OutFormat | None = None,
    encoding: str = "utf-8",
    seed: int = 1,
    threads: int | None = None,
    overwrite: bool = False,
) -> Cleaning:
    """Writes to `out` the pairs of `corpora` that are good, once each.

    It learns what a good pair is from the corpora themselves, and from any `trusted` ones. Copies
    of the text in `exclude` go too. Each of the three may be an iterable of pairs, or of dicts.
    """
    languages, threads = [source, target], thread_count(threads)
    columns = ColumnChoice.of(languages, source_column, target_column)
    require_seed(seed)
    with Spools(languages) as spools:
        if not (given := spools.corpora(corpora, "corpora", input_format)):
            raise InputError("there is no corpus to clean")
        samples = spools.corpora(trusted, "trusted")
        excluded = spools.corpora(exclude, "exclude", may_be_one_side=True)
        pool = Pool(given, languages, encoding, columns)
        kept_files = None if out is None else pool_output(pool, out, out_format)
        rejected_files = None if rejected is None else rejected_output(pool, rejected)
        inputs = [*pool.inputs, *files_behind([*samples, *excluded], languages)]
        check_outputs([kept_files, rejected_files], overwrite, inputs)
        with (
            Staging(overwrite) as staging,
            record_writer(kept_files, staging) as kept,
            rejected_writer(rejected_files, staging) as dropped,
        ):
            sifted = sift(
                pool,
                cleans=True,
                is_strict=True,
                trusted=_trusted(samples, languages, encoding, columns, seed),
                exclusion=Exclusion.read(excluded, languages, encoding, columns),
                seed=seed,
                threads=threads,
            )
            examples = Examples(sifted.reasons, seed)
            for part in pool.parts("Writing the clean pairs"):
                if kept:
                    kept.write(part, pool.usable[part.rows])
                if dropped:
                    dropped.write(part, LABELS[sifted.reasons[part.rows]])
                examples.see(part)
    indices = np.flatnonzero(pool.usable)
    log.info("Read:    %s pairs", f"{len(pool):,}")
    log.info("Kept:    %s (%.1f%%)", f"{len(indices):,}", 100 * len(indices) / len(pool))
    why = f" ({reasons(pool.skipped)})" if pool.skipped else ""
    log.info("Dropped: %s%s", f"{pool.skipped.total():,}", why)
    for line in examples.lines():
        log.info("%s", line)
    return Cleaning(
        read=len(pool),
        kept=len(indices),
        dropped=dict(pool.skipped),
        indices=indices,
        doubts=sifted.doubts,
    )


def _trusted(
    corpora: Sequence[StrPath],
    languages: Sequence[str],
    encoding: str,
    columns: ColumnChoice,
    seed: int,
) -> Batch | None:
    if not corpora:
        return None
    fitting = columns.where_they_fit()
    batches = (
        own for corpus in corpora for own in read_batches(corpus, languages, encoding, fitting)
    )
    if not (pairs := Batch.join((own.where(usable(own, Counter())) for own in batches), 2)):
        raise TooFewLinesError(corpora, f"{argument('trusted')} has no usable pairs")
    return trusted_sample(pairs, names(corpora), languages, seed)

"""fast_align in both directions, then symmetrisation."""

import logging

from hybrid_mt import _native
from hybrid_mt.corpus.indexed import read_indexed
from hybrid_mt.errors import StrPath, require_choice
from hybrid_mt.runtime.output import open_output, require_new
from hybrid_mt.runtime.progress import progress
from hybrid_mt.runtime.resources import thread_count

log = logging.getLogger(__name__)

SYMMETRISATIONS = {
    method.name.lower().replace("_", "-"): method for method in _native.Symmetrisation
}


def align(
    source: StrPath,
    target: StrPath,
    out: StrPath,
    *,
    symmetrisation: str = "grow-diag-final-and",
    encoding: str = "utf-8",
    threads: int | None = None,
    overwrite: bool = False,
) -> None:
    """Aligns two tokenised files, and writes a line of `source-target` links for each pair.

    A pair with an empty or over-long side gets an empty line.
    """
    require_choice("symmetrisation", symmetrisation, SYMMETRISATIONS)
    threads = thread_count(threads)
    require_new(out, overwrite, [source, target])
    source_text, target_text = read_indexed(source, encoding), read_indexed(target, encoding)
    with open_output(out, overwrite) as stream, progress("Aligning words") as report:
        method, writer = SYMMETRISATIONS[symmetrisation], _native.TextWriter(stream.write)
        summary = _native.align_corpus(source_text, target_text, method, writer, threads, report)
    log.info(f"Aligned {summary.aligned:,} pairs with {summary.links:,} links")
    if summary.empty or summary.too_long:
        log.warning(
            f"pairs left without links: {summary.empty:,} with an empty side, "
            f"{summary.too_long:,} with over {_native.MAX_ALIGNED_LENGTH:,} tokens on a side"
        )

"""Estimating a model from text."""

import logging

from hybrid_mt import _native
from hybrid_mt.corpus.indexed import read_indexed
from hybrid_mt.errors import StrPath, require_within
from hybrid_mt.lm.files import write_model
from hybrid_mt.runtime.output import require_new
from hybrid_mt.runtime.progress import progress
from hybrid_mt.runtime.resources import BUILD_MEMORY_MB, thread_count
from hybrid_mt.runtime.scratch import check_budget, scratch_within

log = logging.getLogger(__name__)

# The text, and the arrays for two lengths of n-gram.
_HELD_BYTES_PER_TOKEN = 26


def train_lm(
    text: StrPath,
    out: StrPath,
    *,
    order: int = 5,
    memory_mb: int = BUILD_MEMORY_MB,
    encoding: str = "utf-8",
    threads: int | None = None,
    overwrite: bool = False,
) -> None:
    """Estimates an interpolated modified Kneser-Ney model from tokenised text.

    `out` is the stored form if it ends in `.bin`, and otherwise ARPA, compressed by suffix.
    What does not fit `memory_mb` goes to TMPDIR.
    """
    check_budget(memory_mb)
    require_within("the order", order, 1, _native.MAX_NGRAM_ORDER)
    threads = thread_count(threads)
    require_new(out, overwrite, [text])
    sentences = read_indexed(text, encoding)
    tokens = sentences.token_count + 2 * len(sentences)
    scratch = scratch_within(memory_mb, _HELD_BYTES_PER_TOKEN * tokens)
    with progress("Estimating the language model") as report:
        estimate = _native.estimate_kneser_ney(sentences, order, scratch, threads, report)
    if estimate.fallback_orders:
        log.warning(
            "the text is too small or too repetitive to estimate Kneser-Ney discounts for %s; "
            "using the fallback discounts 0.5, 1 and 1.5",
            ", ".join(f"{length}-grams" for length in estimate.fallback_orders),
        )
    write_model(estimate, out, threads, overwrite)
    log.info(
        f"Language model of order {order}: "
        f"{sum(estimate.counts):,} n-grams from {sentences.token_count:,} tokens"
    )

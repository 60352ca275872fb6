"""Estimating a model from text."""

import logging

from hybrid_mt import _native
from hybrid_mt.corpus.indexed import read_indexed
from hybrid_mt.errors import StrPath, require_within
from hybrid_mt.lm.files import write_model
from hybrid_mt.output import require_new
from hybrid_mt.progress import progress
from hybrid_mt.resources import thread_count

log = logging.getLogger(__name__)


def train_lm(
    text: StrPath,
    out: StrPath,
    *,
    order: int = 5,
    encoding: str = "utf-8",
    threads: int | None = None,
    overwrite: bool = False,
) -> None:
    """Estimates an interpolated modified Kneser-Ney model from tokenised text.

    `out` is the stored form if it ends in `.bin`, and otherwise ARPA, compressed by suffix.
    """
    require_within("the order", order, 1, _native.MAX_NGRAM_ORDER)
    threads = thread_count(threads)
    require_new(out, overwrite, [text])
    sentences = read_indexed(text, encoding)
    with progress("Estimating the language model") as report:
        estimate = _native.estimate_kneser_ney(sentences, order, threads, report)
    if estimate.fallback_orders:
        log.warning(
            "the text is too small or too repetitive to estimate Kneser-Ney discounts for %s; "
            "using the fallback discounts 0.5, 1 and 1.5",
            ", ".join(f"{length}-grams" for length in estimate.fallback_orders),
        )
    write_model(estimate.ngrams, out, threads, overwrite)
    log.info(
        f"Language model of order {order}: "
        f"{sum(estimate.ngrams.counts):,} n-grams from {sentences.token_count:,} tokens"
    )

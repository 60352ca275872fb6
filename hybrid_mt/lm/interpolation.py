"""Mixing models linearly into one."""

import logging
import math
from collections.abc import Sequence

from hybrid_mt import _native
from hybrid_mt.corpus.indexed import read_indexed
from hybrid_mt.corpus.lines import display_name
from hybrid_mt.errors import InputError, Paths, StrPath, as_paths, as_shares
from hybrid_mt.lm.files import load_native, write_model
from hybrid_mt.lm.model import perplexity
from hybrid_mt.runtime.output import require_new
from hybrid_mt.runtime.progress import progress
from hybrid_mt.runtime.resources import thread_count

log = logging.getLogger(__name__)


def interpolate_lms(
    models: Paths,
    out: StrPath,
    *,
    dev: StrPath | None = None,
    weights: Sequence[float] | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    overwrite: bool = False,
) -> tuple[float, ...]:
    """Merges ARPA or stored models into one back-off model, and returns their weights.

    Give either `dev`, tokenised text in `encoding` to fit the weights on, or `weights`, which are
    scaled to sum to 1. `out` is the stored form if it ends in `.bin`, and otherwise ARPA.
    """
    paths = as_paths(models)
    if not paths:
        raise InputError("give at least one model to interpolate")
    if (dev is None) == (weights is None):
        raise InputError("give either the weights or dev text to fit them on, and not both")
    threads = thread_count(threads)
    require_new(out, overwrite, paths if dev is None else [*paths, dev])
    # The quick checks come first: an ARPA file can take minutes to read.
    shares = () if weights is None else as_shares(weights, len(paths))
    text = None if dev is None else _read_dev(dev, encoding)

    components = [load_native(path, threads=threads) for path in paths]
    if dev is not None and text is not None:
        shares = _fitted(components, text, display_name(dev))
    with progress("Merging the language models") as report:
        ngrams = _native.merge_ngram_models(components, shares, threads, report)
    components.clear()  # Unmaps them before storing, which needs the most memory.
    write_model(ngrams, out, threads, overwrite)
    log.info(f"Language model of order {len(ngrams.counts)}: {sum(ngrams.counts):,} n-grams")
    return shares


def fitted_weights(models: Paths, dev: StrPath) -> tuple[float, ...]:
    """Those that `interpolate_lms` would fit, without the work of merging."""
    components = [load_native(path, threads=1) for path in as_paths(models)]
    return _fitted(components, _read_dev(dev, "utf-8"), display_name(dev))


def _read_dev(dev: StrPath, encoding: str) -> _native.IndexedText:
    text = read_indexed(dev, encoding)
    if not text.token_count:
        raise InputError.at(display_name(dev), None, "no words to fit the weights on")
    return text


def _fitted(
    components: Sequence[_native.NgramModel], text: _native.IndexedText, name: str
) -> tuple[float, ...]:
    from hybrid_mt.mixture import fit_mixture  # It loads numpy, which translating must not.

    scores = _native.score_known_tokens(components, text)
    scores = scores[scores.max(axis=1) > -math.inf]
    if len(scores) <= len(text):  # Only the ends of the sentences are left.
        raise InputError.at(name, None, "the models know none of its words")
    mixture = fit_mixture(scores)
    perplexity_of_known = perplexity(mixture.log_likelihoods[-1] / math.log(10), 1)
    log.info(
        f"Dev perplexity of the mixture: {perplexity_of_known:.2f} over {len(scores):,} tokens, "
        f"without {text.token_count + len(text) - len(scores):,} unknown to every model"
    )
    return mixture.weights

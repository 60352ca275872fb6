"""Dropping the phrases and n-grams that were seen just once, and outside the domain."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from hybrid_mt import _native
from hybrid_mt.corpus.indexed import read_indexed
from hybrid_mt.decoding.config import DecoderConfig
from hybrid_mt.lm.files import write_stored
from hybrid_mt.training.aligned import AlignedText
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.recipe import Methods

# A smaller domain leans more on the other text.
LEAST_IN_DOMAIN_WORDS = 10**6
# Up to these lengths, whatever was seen stays.
_PHRASE_WORDS, _NGRAM_WORDS = 2, 2
_MOST_TRANSLATIONS = 100  # The search takes 20 of them, chosen under its own weights.


def pruned(
    context: RunContext, asked: Methods, config: DecoderConfig, text: AlignedText
) -> DecoderConfig:
    """A method that was `asked` for by name stays as its paper defines it."""
    if not text.has_out_domain or text.words["in-domain"] < LEAST_IN_DOMAIN_WORDS:
        return config
    own, other = text.part("in-domain"), text.part("out-domain")

    def table(folder: Path) -> None:
        whole = _native.PhraseTable(config.table)
        texts = read_indexed(own.source), read_indexed(other.source)
        limits = _PHRASE_WORDS, _MOST_TRANSLATIONS
        _native.store_without_rare_phrases(whole, *texts, *limits, folder / "table.bin")

    def language_model(path: Path, folder: Path) -> None:
        texts, threads = (read_indexed(own.target), read_indexed(other.target)), context.threads
        left = _native.without_rare_ngrams(_native.NgramModel(path), *texts, _NGRAM_WORDS, threads)
        write_stored(left, folder / "lm.bin", threads, overwrite=False)

    features = list(config.features)
    for number, spec in enumerate(features):
        if asked.lm == "auto" and spec.kind == "language-model" and spec.path:
            key, make = [spec.path, own, other], partial(language_model, spec.path)
            folder = context.work.stage("pruned-lm", "Pruning the language models", key, make)
            features[number] = replace(spec, path=folder / "lm.bin")
    path = config.table
    if asked.tables == "auto":
        key = [config.table, own, other]
        path = context.work.stage("pruned-table", "Pruning the table", key, table) / "table.bin"
    return replace(config, table=path, features=tuple(features))

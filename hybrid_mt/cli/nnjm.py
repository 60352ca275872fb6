"""`hybrid-mt nnjm`: the joint model on its own."""

import logging
import tempfile
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from hybrid_mt.cli.options import Encoding, Overwrite, Seed, SourceLanguage, TargetLanguage, Threads
from hybrid_mt.corpus.plain import side_file
from hybrid_mt.errors import InputError
from hybrid_mt.nnjm import (
    AlignedFiles,
    JointModelSettings,
    JointScorer,
    compile_nplm,
    train_joint_model,
    write_examples,
)
from hybrid_mt.nnjm.settings import Device, Noise

log = logging.getLogger(__name__)
app = typer.Typer(help="Train and query joint models.", no_args_is_help=True)

_DEFAULT = JointModelSettings()
_ALIGNMENT_HELP = "The corpus's links, as source-target."

Corpus = Annotated[str, Argument(metavar="CORPUS", help="Prefix of the tokenised files.")]
Alignment = Annotated[Path, Option(metavar="FILE", help=_ALIGNMENT_HELP)]
Model = Annotated[Path, Option("--out", metavar="MODEL", help="The model to write.")]
SourceRadius = Annotated[int, Option(help="Source words on each side of the window's centre.")]
HistoryLength = Annotated[int, Option(help="Target words before the predicted one.")]


@app.command()
def train(
    corpus: Corpus,
    source: SourceLanguage,
    target: TargetLanguage,
    alignment: Alignment,
    out: Model,
    dev: Annotated[
        str | None, Option(metavar="CORPUS", show_default="held out", help="For early stopping.")
    ] = None,
    dev_alignment: Annotated[Path | None, Option(metavar="FILE", help="Its links.")] = None,
    source_vocabulary: Annotated[
        int, Option("--source-vocab-size", help="Most words.")
    ] = _DEFAULT.source_vocabulary,
    target_vocabulary: Annotated[
        int, Option("--target-vocab-size", help="Most words.")
    ] = _DEFAULT.target_vocabulary,
    min_count: Annotated[int, Option(help="Rarer words become <unk>.")] = _DEFAULT.min_count,
    source_radius: SourceRadius = _DEFAULT.source_radius,
    history_length: HistoryLength = _DEFAULT.history_length,
    embedding: Annotated[int, Option(help="Size of a word's embedding.")] = _DEFAULT.embedding,
    hidden: Annotated[int, Option(help="Hidden units.")] = _DEFAULT.hidden,
    epochs: Annotated[int, Option(help="Most passes over the corpus.")] = _DEFAULT.epochs,
    patience: Annotated[int, Option(help="Epochs to wait for a gain.")] = _DEFAULT.patience,
    batch: Annotated[int, Option(help="Examples per step.")] = _DEFAULT.batch,
    noise: Annotated[Noise, Option(help="Distribution of the noise words.")] = _DEFAULT.noise,
    noise_samples: Annotated[int, Option(help="Noise words per step.")] = _DEFAULT.noise_samples,
    learning_rate: Annotated[float, Option(help="The peak rate.")] = _DEFAULT.learning_rate,
    dropout: Annotated[float, Option(help="Share of units dropped.")] = _DEFAULT.dropout,
    max_gradient_norm: Annotated[float, Option(help="Clip to this.")] = _DEFAULT.max_gradient_norm,
    checkpoint: Annotated[
        Path | None, Option(metavar="FILE", help="Save here after each epoch; resume from here.")
    ] = None,
    device: Annotated[Device, Option(help="auto takes CUDA where there is one.")] = "auto",
    seed: Seed = 1,
    threads: Threads = None,
    encoding: Encoding = "utf-8",
    overwrite: Overwrite = False,
) -> None:
    """Train a joint model on a tokenised, word-aligned corpus."""
    if (dev is None) != (dev_alignment is None):
        raise InputError("--dev and --dev-alignment go together")
    settings = JointModelSettings(
        source_vocabulary=source_vocabulary,
        target_vocabulary=target_vocabulary,
        min_count=min_count,
        source_radius=source_radius,
        history_length=history_length,
        embedding=embedding,
        hidden=hidden,
        epochs=epochs,
        patience=patience,
        batch=batch,
        noise=noise,
        noise_samples=noise_samples,
        learning_rate=learning_rate,
        dropout=dropout,
        max_gradient_norm=max_gradient_norm,
    )
    report = train_joint_model(
        _aligned(corpus, source, target, alignment),
        _aligned(dev, source, target, dev_alignment) if dev is not None and dev_alignment else None,
        out,
        settings=settings,
        seed=seed,
        threads=threads,
        device=device,
        checkpoint=checkpoint,
        encoding=encoding,
        overwrite=overwrite,
    )
    log.info("%s: epoch %d, dev perplexity %.2f", out, report.best_epoch, report.perplexity)


@app.command()
def score(
    model: Annotated[
        Path, Argument(metavar="MODEL", help="Ours, or NPLM text with its two vocabularies.")
    ],
    ngrams: Annotated[
        str | None,
        Option("--input", "-i", metavar="FILE", show_default="standard input", help="N-grams."),
    ] = None,
    normalise: Annotated[bool, Option("--normalise", help="Apply the softmax.")] = False,
    corpus: Annotated[
        str | None, Option("--corpus", metavar="CORPUS", help="Score these tokenised pairs.")
    ] = None,
    source: Annotated[
        str | None, Option("--source", "-s", metavar="LANG", help="Its source language.")
    ] = None,
    target: Annotated[
        str | None, Option("--target", "-t", metavar="LANG", help="Its target language.")
    ] = None,
    alignment: Annotated[Path | None, Option(metavar="FILE", help=_ALIGNMENT_HELP)] = None,
    source_vocab: Annotated[Path | None, Option(metavar="FILE", help="For NPLM text.")] = None,
    target_vocab: Annotated[Path | None, Option(metavar="FILE", help="For NPLM text.")] = None,
    source_radius: Annotated[int, Option(help="For NPLM text.")] = _DEFAULT.source_radius,
    history_length: Annotated[int, Option(help="For NPLM text.")] = _DEFAULT.history_length,
    threads: Threads = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Print the natural-log score of each n-gram, or the total of each pair of a corpus."""
    pairs = None
    if corpus and source and target and alignment and not ngrams:
        pairs = _aligned(corpus, source, target, alignment)
    elif corpus or source or target or alignment:
        raise InputError("--corpus, -s, -t and --alignment go together, and without --input")
    scorer = _load(model, source_vocab, target_vocab, source_radius, history_length)
    if pairs is None:
        for scores in scorer.score_file(ngrams or "-", normalise=normalise, encoding=encoding):
            _print(scores)
        return
    totals = scorer.score_corpus(pairs, threads=threads, encoding=encoding)
    _print(totals.normalised if normalise else totals.raw)
    log.info(
        "Perplexity %.2f over %d n-grams; mean ln Z %.2f",
        totals.perplexity,
        totals.ngram_count,
        totals.log_z_mean,
    )


@app.command()
def examples(
    corpus: Corpus,
    source: SourceLanguage,
    target: TargetLanguage,
    alignment: Alignment,
    out: Annotated[
        str, Option(metavar="FILE", show_default="standard output", help="The file to write.")
    ] = "-",
    source_radius: SourceRadius = _DEFAULT.source_radius,
    history_length: HistoryLength = _DEFAULT.history_length,
    encoding: Encoding = "utf-8",
    overwrite: Overwrite = False,
) -> None:
    """Write the n-grams of a tokenised, word-aligned corpus as text."""
    write_examples(
        _aligned(corpus, source, target, alignment),
        out,
        source_radius=source_radius,
        history_length=history_length,
        encoding=encoding,
        overwrite=overwrite,
    )


@app.command("import")
def import_nplm(
    model: Annotated[Path, Argument(metavar="NPLM", help="An NPLM text model.")],
    source_vocab: Annotated[Path, Option(metavar="FILE", help="Its source words.")],
    target_vocab: Annotated[Path, Option(metavar="FILE", help="Its target words.")],
    out: Model,
    source_radius: SourceRadius = _DEFAULT.source_radius,
    history_length: HistoryLength = _DEFAULT.history_length,
    overwrite: Overwrite = False,
) -> None:
    """Store an NPLM text model in the format that loads at once."""
    compile_nplm(
        model,
        source_vocab,
        target_vocab,
        out,
        source_radius=source_radius,
        history_length=history_length,
        overwrite=overwrite,
    )


def _aligned(prefix: str, source: str, target: str, links: Path) -> AlignedFiles:
    return AlignedFiles(side_file(prefix, source), side_file(prefix, target), links)


def _load(
    model: Path, source_vocab: Path | None, target_vocab: Path | None, radius: int, history: int
) -> JointScorer:
    if source_vocab is None and target_vocab is None:
        return JointScorer(model)
    if source_vocab is None or target_vocab is None:
        raise InputError("an NPLM text model needs both --source-vocab and --target-vocab")
    with tempfile.TemporaryDirectory() as folder:  # The mapping outlives the file.
        stored = Path(folder, "model")
        compile_nplm(
            model, source_vocab, target_vocab, stored, source_radius=radius, history_length=history
        )
        return JointScorer(stored)


def _print(scores: list[float]) -> None:
    print("".join(f"{value:.6f}\n" for value in scores), end="", flush=True)

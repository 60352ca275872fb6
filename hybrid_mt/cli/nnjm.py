"""`hybrid-mt nnjm`: the joint model on its own."""

import logging
import tempfile
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from hybrid_mt.cli import nnjm_training
from hybrid_mt.cli.nnjm_options import (
    ALIGNMENT_HELP,
    Alignment,
    Corpus,
    HistoryLength,
    Model,
    SourceRadius,
    aligned,
)
from hybrid_mt.cli.options import Encoding, Overwrite, SourceLanguage, TargetLanguage, Threads
from hybrid_mt.errors import InputError
from hybrid_mt.nnjm import (
    JointModelSettings,
    JointScorer,
    compile_nplm,
    export_nplm,
    write_examples,
)

log = logging.getLogger(__name__)
app = typer.Typer(help="Train, adapt and query joint models.", no_args_is_help=True)
app.command()(nnjm_training.train)
app.command()(nnjm_training.adapt)

_DEFAULT = JointModelSettings()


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
    alignment: Annotated[Path | None, Option(metavar="FILE", help=ALIGNMENT_HELP)] = None,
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
        pairs = aligned(corpus, source, target, alignment, encoding)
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
        aligned(corpus, source, target, alignment, encoding),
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


@app.command()
def export(
    model: Annotated[Path, Argument(metavar="MODEL", help="A plain or fused model.")],
    out: Annotated[Path, Option(metavar="NPLM", help="The NPLM text model to write.")],
    source_vocab: Annotated[Path, Option(metavar="FILE", help="Where its source words go.")],
    target_vocab: Annotated[Path, Option(metavar="FILE", help="Where its target words go.")],
    overwrite: Overwrite = False,
) -> None:
    """Write a model as NPLM text, for Moses's BilingualNPLM."""
    export_nplm(model, out, source_vocab, target_vocab, overwrite=overwrite)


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

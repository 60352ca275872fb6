"""`hybrid-mt lm`: n-gram language models."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from hybrid_mt.cli.options import (
    DevEncoding,
    Encoding,
    MemoryBudget,
    Overwrite,
    Threads,
    parse_weights,
)
from hybrid_mt.runtime.resources import BUILD_MEMORY_MB

log = logging.getLogger(__name__)

app = Typer(help="Train, mix, convert and query n-gram language models.", no_args_is_help=True)


@app.command()
def train(
    text: Annotated[Path, Argument(help="Tokenised text, one sentence a line.")],
    out: Annotated[Path, Option(help="An ARPA file, or the stored form if it ends in .bin.")],
    order: Annotated[int, Option(help="Length of the longest n-grams.")] = 5,
    memory_mb: MemoryBudget = BUILD_MEMORY_MB,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    overwrite: Overwrite = False,
) -> None:
    """Estimate a modified Kneser-Ney model."""
    from hybrid_mt.lm import train_lm

    train_lm(
        text,
        out,
        order=order,
        memory_mb=memory_mb,
        encoding=encoding,
        threads=threads,
        overwrite=overwrite,
    )


@app.command()
def interpolate(
    models: Annotated[list[Path], Argument(help="ARPA files in UTF-8, or stored models.")],
    out: Annotated[Path, Option(help="An ARPA file, or the stored form if it ends in .bin.")],
    dev: Annotated[Path | None, Option(help="Tokenised text to fit the weights on.")] = None,
    weights: Annotated[
        str | None, Option(help="One weight per model, such as 0.7,0.3, in place of --dev.")
    ] = None,
    encoding: DevEncoding = "utf-8",
    threads: Threads = None,
    overwrite: Overwrite = False,
) -> None:
    """Mix models linearly into one model."""
    from hybrid_mt.lm import interpolate_lms

    shares = interpolate_lms(
        models,
        out,
        dev=dev,
        weights=parse_weights(weights),
        encoding=encoding,
        threads=threads,
        overwrite=overwrite,
    )
    for model, share in zip(models, shares, strict=True):
        log.info("Weight %.6f: %s", share, model)


@app.command()
def score(
    model: Annotated[Path, Argument(help="An ARPA file in UTF-8, or a stored model.")],
    text: Annotated[
        Path, Option("--input", "-i", show_default="standard input", help="Tokenised text.")
    ] = Path("-"),
    encoding: Encoding = "utf-8",
) -> None:
    """Print each line's log10 probability, tokens and unknown words."""
    from hybrid_mt.corpus.lines import read_lines
    from hybrid_mt.lm import LanguageModel
    from hybrid_mt.lm.model import perplexity

    language_model = LanguageModel(model)
    total, tokens, unknown = 0.0, 0, 0
    for line in read_lines(text, encoding):
        scored = language_model.score(line)
        print(f"{scored.log10_probability:.6f}\t{scored.tokens}\t{scored.unknown}", flush=True)
        total += scored.log10_probability
        tokens += scored.tokens
        unknown += scored.unknown
    if tokens:
        log.info(
            f"Perplexity {perplexity(total, tokens):.2f} over {tokens:,} tokens, "
            f"{unknown:,} of them unknown"
        )


@app.command("compile")
def compile_arpa(
    arpa: Annotated[Path, Argument(help="An ARPA file, compressed or not.")],
    out: Annotated[Path, Option(help="The stored model to write.")],
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    overwrite: Overwrite = False,
) -> None:
    """Convert ARPA text to the stored form, which opens at once."""
    from hybrid_mt.lm import compile_lm

    compile_lm(arpa, out, encoding=encoding, threads=threads, overwrite=overwrite)


@app.command()
def export(
    model: Annotated[Path, Argument(help="A stored model.")],
    out: Annotated[Path, Option(help="The ARPA file to write, compressed as its suffix says.")],
    threads: Threads = None,
    overwrite: Overwrite = False,
) -> None:
    """Convert a stored model to ARPA text."""
    from hybrid_mt.lm import export_lm

    export_lm(model, out, threads=threads, overwrite=overwrite)

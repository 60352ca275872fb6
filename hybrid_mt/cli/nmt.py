"""`hybrid-mt nmt`: the neural system."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from hybrid_mt import nmt
from hybrid_mt.cli import options
from hybrid_mt.nmt.folder import Description
from hybrid_mt.nmt.settings import NmtSettings, Preset
from hybrid_mt.runtime.torch.startup import Device

app = Typer(help="Make a neural system that adapts to each sentence.", no_args_is_help=True)

System = Annotated[Path, Argument(metavar="SYSTEM", help="What `nmt train` made.")]
Corpus = Annotated[list[Path], Option("--corpus", metavar="CORPUS", help="Text to train on.")]
Dev = Annotated[list[Path], Option(metavar="CORPUS", help="Text that chooses the best model.")]
Out = Annotated[Path, Option(metavar="SYSTEM", help="The folder to create.")]
Minutes = Annotated[float | None, Option(help="Wind down so as to end after this long.")]
Epochs = Annotated[int | None, Option(help="The most passes over the text.")]
Rate = Annotated[float | None, Option(help="The highest learning rate.")]
Dropout = Annotated[float | None, Option(help="Of the embeddings and the readout.")]
ValidateEvery = Annotated[int | None, Option(metavar="UPDATES", help="Also saves a checkpoint.")]
Clean = Annotated[bool, Option(help="Refuse a corpus that is broken as a whole.")]
Where = Annotated[Device, Option(help="Where it trains.")]


@app.command()
def train(
    source: options.SourceLanguage,
    target: options.TargetLanguage,
    corpus: Corpus,
    dev: Dev,
    out: Out,
    preset: Annotated[Preset, Option(help="Gives the settings that are left out.")] = "cpu",
    vocabulary: Annotated[int | None, Option(help="Subwords, for both languages.")] = None,
    embedding: Annotated[int | None, Option(help="Size of the embeddings.")] = None,
    hidden: Annotated[int | None, Option(help="Size of each GRU.")] = None,
    minutes: Minutes = None,
    epochs: Epochs = None,
    learning_rate: Rate = None,
    dropout: Dropout = None,
    validate_every: ValidateEvery = None,
    clean: Clean = True,
    device: Where = "auto",
    encoding: options.Encoding = "utf-8",
    seed: options.Seed = 1,
    threads: options.Threads = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Train on raw parallel text, until the dev set's scores level off or a limit is reached.

    A run that was stopped resumes when repeated, even with other --minutes or --epochs.
    """
    settings = _changed(
        NmtSettings.preset(preset),
        vocabulary=vocabulary,
        embedding=embedding,
        hidden=hidden,
        minutes=minutes,
        epochs=epochs,
        learning_rate=learning_rate,
        dropout=dropout,
        validate_every=validate_every,
    )
    nmt.train(
        source,
        target,
        corpus=corpus,
        dev=dev,
        out=out,
        settings=settings,
        clean=clean,
        encoding=encoding,
        seed=seed,
        threads=threads,
        device=device,
        overwrite=overwrite,
    )


@app.command()
def fine_tune(
    system: System,
    corpus: Corpus,
    dev: Dev,
    out: Out,
    minutes: Minutes = None,
    epochs: Epochs = None,
    learning_rate: Rate = None,
    dropout: Dropout = None,
    validate_every: ValidateEvery = None,
    clean: Clean = True,
    device: Where = "auto",
    encoding: options.Encoding = "utf-8",
    seed: options.Seed = 1,
    threads: options.Threads = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Train a copy of a neural system further, on one domain's text."""
    settings = _changed(
        Description.read(system).settings.for_fine_tuning(),
        minutes=minutes,
        epochs=epochs,
        learning_rate=learning_rate,
        dropout=dropout,
        validate_every=validate_every,
    )
    nmt.fine_tune(
        system,
        corpus=corpus,
        dev=dev,
        out=out,
        settings=settings,
        clean=clean,
        encoding=encoding,
        seed=seed,
        threads=threads,
        device=device,
        overwrite=overwrite,
    )


@app.command()
def calibrate(
    system: System,
    memory: Annotated[Path, Option("--memory", metavar="MEMORY", help="The memory to adapt from.")],
    dev: Annotated[list[Path], Option(metavar="CORPUS", help="Text that is not in the memory.")],
    li: Annotated[bool, Option("--li", help="Also tune the slow strategy of Li et al.")] = False,
    plain_sgd: Annotated[
        bool, Option("--plain-sgd", help="One rate for all parameters and epochs, as in the paper.")
    ] = False,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Fit how hard to adapt at each similarity, and store that and a heat map with the system."""
    nmt.calibrate(
        system,
        memory=memory,
        dev=dev,
        li=li,
        plain_sgd=plain_sgd,
        encoding=encoding,
        threads=threads,
        overwrite=overwrite,
    )


def _changed(settings: NmtSettings, **given: Any) -> NmtSettings:
    return replace(settings, **{name: value for name, value in given.items() if value is not None})

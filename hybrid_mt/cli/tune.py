from pathlib import Path
from typing import Annotated

from typer import Option

from hybrid_mt.cli import options
from hybrid_mt.training.methods import DEFAULT_TUNING_ITERATIONS


def tune(
    system: options.System,
    dev: Annotated[list[Path], Option(metavar="CORPUS", help="Text to tune on.")],
    out: Annotated[Path, Option(metavar="SYSTEM", help="Where the tuned copy goes.")],
    source: Annotated[
        str | None, Option("--source", "-s", metavar="LANG", help="For a moses.ini.")
    ] = None,
    target: Annotated[
        str | None, Option("--target", "-t", metavar="LANG", help="For a moses.ini.")
    ] = None,
    tokenised: options.Tokenised = None,
    iterations: Annotated[
        int, Option(help="Rounds of decoding and MIRA.")
    ] = DEFAULT_TUNING_ITERATIONS,
    engine: options.Engine = "embedded",
    decoder: options.Decoder = None,
    memory: options.TuningMemory = None,
    drafts: Annotated[
        Path | None,
        Option(metavar="FILE", help="Another engine's translations of --dev, to tune for as well."),
    ] = None,
    clean: Annotated[bool, Option(help="Refuse a corpus that is broken as a whole.")] = True,
    encoding: options.Encoding = "utf-8",
    seed: options.Seed = 1,
    threads: options.Threads = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Tune a system's weights on a dev set, with batch MIRA."""
    from hybrid_mt.training import tuning

    tuning.tune(
        system,
        dev=dev,
        out=out,
        source=source,
        target=target,
        tokenised=tokenised or (),
        clean=clean,
        encoding=encoding,
        iterations=iterations,
        engine=engine,
        decoder=decoder,
        memory=memory,
        drafts=drafts,
        seed=seed,
        threads=threads,
        overwrite=overwrite,
    )

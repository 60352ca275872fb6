"""`hybrid-mt moses`: our models inside real Moses."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from hybrid_mt.cli.options import Overwrite, Threads

app = Typer(help="Add our joint models to Moses, and export systems to it.", no_args_is_help=True)


@app.command()
def build(
    moses_root: Annotated[
        Path,
        Option(metavar="DIR", envvar="MOSES_ROOT", help="The folder in which Moses was built."),
    ],
    out: Annotated[Path, Option(metavar="DECODER", help="The program to write.")] = Path(
        "hybrid-moses"
    ),
    overwrite: Overwrite = False,
) -> None:
    """Link the feature HybridNNJM with a built Moses, into a drop-in decoder.

    CXX names the compiler. CXXFLAGS and LDFLAGS add to the flags that are found.
    """
    from hybrid_mt.moses import build_decoder

    build_decoder(moses_root, out, overwrite=overwrite)


@app.command()
def export(
    system: Annotated[Path, Argument(metavar="SYSTEM", help="A system folder.")],
    out: Annotated[Path, Argument(metavar="DIR", help="The folder to write.")],
    stock: Annotated[
        bool, Option("--stock", help="Write joint models as NPLM text, for BilingualNPLM.")
    ] = False,
    threads: Threads = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a system as Moses's files, with a moses.ini."""
    from hybrid_mt.moses import export_system

    export_system(system, out, stock=stock, threads=threads, overwrite=overwrite)

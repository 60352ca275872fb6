"""Puts the commands together, and turns expected failures into one line."""

import logging
import signal
import sys
from typing import Annotated, NoReturn

import typer

from hybrid_mt import __version__
from hybrid_mt.cli import (
    align,
    corpus,
    evaluate,
    lm,
    memory,
    moses,
    nmt,
    nnjm,
    select_data,
    tables,
    train,
    translate,
    tune,
)
from hybrid_mt.errors import InputError

app = typer.Typer(
    help="Adapt machine translation to a domain.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(train.train)
app.command()(translate.translate)
app.command()(tune.tune)
app.command()(evaluate.evaluate)
app.command()(select_data.select_data)
app.command()(align.align)
app.add_typer(corpus.app, name="corpus")
app.add_typer(tables.app, name="tables")
app.add_typer(lm.app, name="lm")
app.add_typer(nnjm.app, name="nnjm")
app.add_typer(moses.app, name="moses")
app.add_typer(memory.app, name="memory")
app.add_typer(nmt.app, name="nmt")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"hybrid-mt {__version__}")
        raise typer.Exit


@app.callback()
def _global_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


class _StandardError(logging.Handler):
    """Looks up sys.stderr each time, since a progress bar swaps it to keep lines above itself."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr, flush=True)


def main() -> None:
    log = logging.getLogger("hybrid_mt")
    log.setLevel(logging.INFO)
    log.addHandler(_StandardError())
    log.propagate = False
    # Unwinding removes temporary files and ends any Moses.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="hybrid-mt")
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _fail("out of memory")


def _fail(message: str) -> NoReturn:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(1)

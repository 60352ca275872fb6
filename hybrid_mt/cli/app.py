"""Puts the commands together, and turns expected failures into one line."""

import logging
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

from hybrid_mt import __version__
from hybrid_mt.errors import InputError, Message
from hybrid_mt.runtime.torch.startup import before_loading_torch, started_by_torchrun

# Each is a module of this package, which holds a function of its name or a group named `app`.
# A function's module may also have a class `Command`, which parses its arguments.
_COMMANDS = ("train", "translate", "serve", "tune", "evaluate", "select-data", "study", "align")
_GROUPS = ("corpus", "tables", "lm", "nnjm", "moses", "memory", "nmt")
_SPREAD_BY_TORCHRUN = ("nnjm train", "nnjm adapt", "nmt train", "nmt fine-tune")


def make_app(asked: str = "") -> typer.Typer:
    """With only the command that was asked for, if there is one: loading all takes 0.1 s."""
    app = typer.Typer(
        help="Adapt machine translation to a domain.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_global_options)
    names = (*_COMMANDS, *_GROUPS)
    for name in [asked] if asked in names else names:
        module = import_module(f"hybrid_mt.cli.{name.replace('-', '_')}")
        if name in _GROUPS:
            app.add_typer(module.app, name=name)
        else:
            command = app.command(cls=getattr(module, "Command", None))
            command(getattr(module, name.replace("-", "_")))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"hybrid-mt {__version__}")
        raise typer.Exit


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
        message = record.msg
        text = message.spelled(_as_option) if isinstance(message, Message) else record.getMessage()
        print(prefix + text, file=sys.stderr, flush=True)


def main() -> None:
    log = logging.getLogger("hybrid_mt")
    log.setLevel(logging.INFO)
    log.addHandler(_StandardError())
    log.propagate = False
    # Unwinding removes temporary files and ends any Moses.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        if started_by_torchrun():
            _run_under_torchrun()
        else:
            _run()
    except InputError as error:
        _complain(error.marked)
        sys.exit(1)


def _run() -> None:
    """Returns on success."""
    try:
        make_app("".join(sys.argv[1:2]))(prog_name="hybrid-mt")
    except SystemExit as ending:
        if ending.code:
            raise
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        raise InputError(cause) from None
    except MemoryError:
        raise InputError("out of memory") from None


def _run_under_torchrun() -> None:
    if " ".join(sys.argv[1:3]) not in _SPREAD_BY_TORCHRUN:
        # Every process would do all of the work, into one output.
        spread = ", ".join(_SPREAD_BY_TORCHRUN)
        raise InputError(f"run this command without torchrun, which can spread only {spread}")
    before_loading_torch()
    from hybrid_mt.runtime.torch.distributed import run_in_team

    if not run_in_team(_run, _complain):
        sys.exit(1)


def _as_option(argument: str) -> str:
    return f"--{argument.replace('_', '-')}"


def _complain(marked: str) -> None:
    message = Message(marked).spelled(_as_option)
    # One write, so that the lines of several processes do not mix.
    print(f"error: {message}\n", end="", file=sys.stderr, flush=True)

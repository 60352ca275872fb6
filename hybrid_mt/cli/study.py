import logging
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from hybrid_mt.errors import InputError
from hybrid_mt.runtime.torch.startup import Device


class Command(TyperCommand):
    """Lets --systems and --seeds take several values each, which Typer cannot do."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        option = None
        for word in args:
            if word.startswith("-"):
                option = word if word in ("--systems", "--seeds") else None
                spread.append(word)
            elif option and spread[-1] != option and not word.endswith(".toml"):
                spread += [option, word]
            else:
                spread.append(word)
        return super().parse_args(ctx, spread)


class _Briefly(logging.Filter):
    """Every run goes through the stages of `train`, with the same lines and warnings."""

    def __init__(self) -> None:
        super().__init__("hybrid_mt.studies")
        self._warnings: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return bool(super().filter(record))
        is_new = record.getMessage() not in self._warnings
        self._warnings.add(record.getMessage())
        return is_new


def study(
    file: Annotated[Path, Argument(metavar="FILE.toml", help="The corpora and the systems.")],
    data: Annotated[
        Path, Option(metavar="DIR", help="Where the paths in the file start from.")
    ] = Path(),
    results: Annotated[
        Path | None,
        Option(metavar="DIR", show_default="FILE.results", help="For scores and translations."),
    ] = None,
    work: Annotated[
        Path | None,
        Option(metavar="DIR", show_default="FILE.work", help="For the models; it can be deleted."),
    ] = None,
    systems: Annotated[
        list[str] | None, Option(metavar="NAME...", help="Run only these systems.")
    ] = None,
    seeds: Annotated[
        list[int] | None, Option(metavar="N...", help="Tune with these seeds, not the file's.")
    ] = None,
    report_only: Annotated[
        bool, Option("--report-only", help="Report on the stored results, without any data.")
    ] = False,
    jobs: Annotated[int, Option(min=1, max=1024, help="Systems at a time.")] = 1,
    threads: Annotated[
        int | None,
        Option(min=1, max=1024, show_default="a share of the cores", help="Threads for each."),
    ] = None,
    device: Annotated[Device, Option(help="Where the networks train.")] = "auto",
    verbose: Annotated[bool, Option("--verbose", help="Show every stage of training.")] = False,
) -> None:
    """Compare systems on your own text, and write a report."""
    from hybrid_mt.studies import run

    if report_only and systems:
        raise InputError("give either --systems or --report-only")
    if not verbose:
        for handler in logging.getLogger("hybrid_mt").handlers:
            handler.addFilter(_Briefly())
    figures = run.study(
        file,
        data=data,
        results=results,
        work=work,
        systems=[] if report_only else systems or None,
        seeds=seeds,
        jobs=jobs,
        threads=threads,
        device=device,
    )
    print(figures["report"])

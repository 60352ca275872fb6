"""`hybrid-mt align`: word alignment."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hybrid_mt.cli.options import Encoding, Overwrite, SourceLanguage, TargetLanguage, Threads


def align(
    corpus: Annotated[str, Argument(help="Tokenised text.")],
    source: SourceLanguage,
    target: TargetLanguage,
    out: Annotated[Path, Option(help="The links: a line of source-target positions per pair.")],
    symmetrisation: Annotated[
        str,
        Option(
            metavar="METHOD",
            help="grow-diag-final-and, grow-diag-final, grow-diag, intersection, union, "
            "forward or reverse.",
        ),
    ] = "grow-diag-final-and",
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    overwrite: Overwrite = False,
) -> None:
    """Align the words of a tokenised corpus."""
    from hybrid_mt import alignment
    from hybrid_mt.cli.sides import plain_sides

    alignment.align(
        *plain_sides(corpus, source, target, encoding),
        out,
        symmetrisation=symmetrisation,
        encoding=encoding,
        threads=threads,
        overwrite=overwrite,
    )

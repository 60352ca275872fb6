"""Options that several `nnjm` commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hybrid_mt.cli.sides import plain_sides
from hybrid_mt.nnjm import AlignedFiles

ALIGNMENT_HELP = "The corpus's links, as source-target."

Corpus = Annotated[str, Argument(metavar="CORPUS", help="Tokenised text.")]
Alignment = Annotated[Path, Option(metavar="FILE", help=ALIGNMENT_HELP)]
Model = Annotated[Path, Option("--out", metavar="MODEL", help="The model to write.")]
SourceRadius = Annotated[int, Option(help="Source words on each side of the window's centre.")]
HistoryLength = Annotated[int, Option(help="Target words before the predicted one.")]


def aligned(corpus: str, source: str, target: str, links: Path, encoding: str) -> AlignedFiles:
    return AlignedFiles(*plain_sides(corpus, source, target, encoding), links)

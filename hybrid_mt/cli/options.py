"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from hybrid_mt.corpus.records import settings as records
from hybrid_mt.decoding.config import EngineName
from hybrid_mt.errors import MOST_SEED, InputError

SourceLanguage = Annotated[str, Option("--source", "-s", metavar="LANG", help="Source language.")]
TargetLanguage = Annotated[str, Option("--target", "-t", metavar="LANG", help="Target language.")]
Threads = Annotated[int | None, Option(min=1, max=1024, show_default="all cores", help="Threads.")]
Seed = Annotated[int, Option(min=0, max=MOST_SEED, help="The same seed gives the same result.")]
Encoding = Annotated[
    str, Option(help="Encoding of the input. Output is UTF-8, but a document keeps its own.")
]
SourceColumn = Annotated[
    str | None,
    Option(
        metavar="NAME|N",
        show_default="found by its name",
        help="The column of the source text: a name, dotted if nested, or a number from 1.",
    ),
]
TargetColumn = Annotated[
    str | None,
    Option(metavar="NAME|N", show_default="found by its name", help="That of the target text."),
]
InputFormat = Annotated[
    records.InputFormat | None,
    Option(show_default="by name or content", help="For a pipe, or a name that gives none."),
]
OutFormat = Annotated[
    records.OutFormat | None,
    Option(help="For an output whose name gives none. A dataset is a Hugging Face folder."),
]
Exclude = Annotated[
    list[Path] | None,
    Option(metavar="CORPUS", help="Remove this test set's exact and near copies. Repeatable."),
]
Rejected = Annotated[
    Path | None, Option(metavar="FILE", help="Write each dropped pair, with its reason and line.")
]
DevEncoding = Annotated[str, Option(help="Encoding of the dev set. Models are always UTF-8.")]
MemoryBudget = Annotated[
    int, Option(metavar="MB", help="The most memory to use; the rest goes to TMPDIR.")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the output if it exists.")]
System = Annotated[Path, Argument(metavar="SYSTEM", help="A system folder, or a moses.ini.")]
Engine = Annotated[EngineName, Option(help="Our own decoder, or real Moses.")]
Decoder = Annotated[
    Path | None,
    Option(
        metavar="PROGRAM",
        show_default="$HYBRID_MT_DECODER",
        help="For --engine moses: what `hybrid-mt moses build` made, or a stock Moses.",
    ),
]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler."),
]
Tokenised = Annotated[
    list[Path] | None,
    Option(metavar="CORPUS", help="Marks one of the given corpora as tokenised already."),
]
TuningMemory = Annotated[
    Path | None,
    Option("--memory", metavar="MEMORY", help="Also tune how closely to follow this memory."),
]
Glossaries = Annotated[
    list[Path] | None,
    Option("--glossary", metavar="FILE", help="Terms in CSV, TSV, XLSX, TBX or text. Repeatable."),
]
NdamLambda = Annotated[
    float | None,
    Option(show_default="0.5", help="The fixed part of an example's weight in NDAM, from 0 to 1."),
]


def only_for(family: str, method: str, **options: Any) -> dict[str, Any]:
    """The options that were given, which only methods with names that match `family` take."""
    given = {name: value for name, value in options.items() if value is not None}
    if given and not re.match(family, method):
        raise InputError(f"--{next(iter(given)).replace('_', '-')} has no effect on {method}")
    return given


def parse_weights(weights: str | None) -> list[float] | None:
    try:
        return None if weights is None else [float(weight) for weight in weights.split(",")]
    except ValueError:
        raise InputError(f"--weights takes numbers between commas, not '{weights}'") from None

"""`hybrid-mt tables`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from hybrid_mt.cli.options import (
    DevEncoding,
    Encoding,
    MemoryBudget,
    Overwrite,
    SourceLanguage,
    TargetLanguage,
    Threads,
)
from hybrid_mt.errors import InputError
from hybrid_mt.runtime.resources import BUILD_MEMORY_MB
from hybrid_mt.tables.recipe import DEFAULT_MEMORY_MB, DomainFeatures, MethodName

app = Typer(help="Build, combine and convert phrase and reordering tables.", no_args_is_help=True)


@app.command()
def build(
    corpus: Annotated[str, Argument(metavar="CORPUS", help="Tokenised text.")],
    source: SourceLanguage,
    target: TargetLanguage,
    alignment: Annotated[Path, Option(metavar="FILE", help="Links such as 0-1, source first.")],
    out: Annotated[Path, Option(metavar="FOLDER", help="Where the tables go.")],
    max_phrase_length: Annotated[int, Option(help="Most words on a side of a pair.")] = 5,
    good_turing: Annotated[bool, Option(help="Discount the counts of rare pairs.")] = True,
    memory_mb: MemoryBudget = BUILD_MEMORY_MB,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    overwrite: Overwrite = False,
) -> None:
    """Build Moses's text tables from a word-aligned corpus."""
    from hybrid_mt.cli.sides import plain_sides
    from hybrid_mt.tables import build_tables

    build_tables(
        *plain_sides(corpus, source, target, encoding),
        alignment,
        out,
        max_phrase_length=max_phrase_length,
        good_turing=good_turing,
        memory_mb=memory_mb,
        encoding=encoding,
        threads=threads,
        overwrite=overwrite,
    )


@app.command()
def combine(
    tables: Annotated[
        list[Path],
        Argument(metavar="TABLE...", help="Moses text tables or their folders, in-domain first."),
    ],
    method: Annotated[MethodName, Option(help="How to combine them.")],
    out: Annotated[
        Path, Option(metavar="TABLE", help="Where the phrase table goes; - is standard output.")
    ],
    weights: Annotated[
        str | None,
        Option(
            metavar="LIST",
            show_default="equal",
            help="One for each table, as 0.8,0.2; or a list for each score, joined by semicolons.",
        ),
    ] = None,
    dev: Annotated[
        str | None, Option(metavar="CORPUS", help="Fit the weights on this tokenised text.")
    ] = None,
    dev_alignment: Annotated[Path | None, Option(metavar="FILE", help="Its links.")] = None,
    source: Annotated[
        str | None, Option("--source", "-s", metavar="LANG", help="Its source language.")
    ] = None,
    target: Annotated[
        str | None, Option("--target", "-t", metavar="LANG", help="Its target language.")
    ] = None,
    dev_extract: Annotated[
        Path | None, Option(metavar="FILE", help="Fit the weights on a Moses extract file.")
    ] = None,
    repeats: Annotated[
        int | None, Option(show_default="to match the others", help="Copies of the first corpus.")
    ] = None,
    max_new_length: Annotated[
        int | None, Option(help="Most source words in a pair that a later table adds.")
    ] = None,
    domain_features: Annotated[
        DomainFeatures | None, Option(show_default="indicator", help="What indicators adds.")
    ] = None,
    good_turing: Annotated[
        bool, Option("--good-turing", help="Discount rare pairs by their count in all tables.")
    ] = False,
    reordering: Annotated[
        list[Path] | None,
        Option(metavar="FILE", show_default="beside it", help="Each table's reordering table."),
    ] = None,
    reordering_out: Annotated[
        Path | None, Option(metavar="FILE", help="Combine the reordering tables too, into this.")
    ] = None,
    memory_mb: Annotated[
        int, Option(metavar="MB", help="Memory for sorting; the rest goes to TMPDIR.")
    ] = DEFAULT_MEMORY_MB,
    encoding: DevEncoding = "utf-8",
    overwrite: Overwrite = False,
) -> None:
    """Combine Moses's text tables into one that is adapted to the first one's domain."""
    from hybrid_mt.cli.sides import plain_sides
    from hybrid_mt.tables import combine_tables

    aligned = None
    if dev is not None or dev_alignment is not None:
        if dev_extract is not None:
            raise InputError("give either --dev or --dev-extract, not both")
        if dev is None or dev_alignment is None or source is None or target is None:
            raise InputError("--dev, --dev-alignment, -s and -t go together")
        aligned = *plain_sides(dev, source, target, encoding), dev_alignment
    combine_tables(
        tables,
        out,
        method=method,
        weights=None if weights is None else _parse_weights(weights),
        dev=aligned or dev_extract,
        repeats=repeats,
        max_new_length=max_new_length,
        domain_features=domain_features,
        good_turing=good_turing,
        reordering=reordering or (),
        reordering_out=reordering_out,
        memory_mb=memory_mb,
        encoding=encoding,
        overwrite=overwrite,
    )


def _parse_weights(text: str) -> list[list[float]]:
    try:
        return [[float(weight) for weight in row.split(",")] for row in text.split(";")]
    except ValueError:
        raise InputError(f"--weights takes numbers such as 0.8,0.2, not '{text}'") from None


@app.command("compile")
def compile_(
    phrase_table: Annotated[Path, Argument(metavar="PHRASE_TABLE", help="A Moses text table.")],
    out: Annotated[Path, Option(metavar="FILE", help="Where the stored table goes.")],
    reordering: Annotated[
        Path | None, Option(metavar="FILE", help="Its msd-bidirectional-fe reordering table.")
    ] = None,
    encoding: Encoding = "utf-8",
    overwrite: Overwrite = False,
) -> None:
    """Store Moses's text tables as one file that loads at once."""
    from hybrid_mt.tables import compile_table

    compile_table(phrase_table, reordering, out, encoding=encoding, overwrite=overwrite)


@app.command()
def export(
    table: Annotated[Path, Argument(metavar="TABLE", help="A stored table.")],
    out: Annotated[
        Path, Option(metavar="FILE", help="Where the phrase table goes; - is standard output.")
    ],
    reordering: Annotated[
        Path | None, Option(metavar="FILE", help="Where the reordering table goes.")
    ] = None,
    threads: Threads = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a stored table as Moses's text."""
    from hybrid_mt.tables import export_table

    export_table(table, out, reordering, threads=threads, overwrite=overwrite)

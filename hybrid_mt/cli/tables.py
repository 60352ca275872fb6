"""`hybrid-mt tables`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from hybrid_mt.cli.options import Encoding, Overwrite, SourceLanguage, TargetLanguage, Threads

app = Typer(help="Build and convert phrase and reordering tables.", no_args_is_help=True)


@app.command()
def build(
    corpus: Annotated[str, Argument(metavar="CORPUS", help="Prefix of the tokenised text.")],
    source: SourceLanguage,
    target: TargetLanguage,
    alignment: Annotated[Path, Option(metavar="FILE", help="Links such as 0-1, source first.")],
    out: Annotated[Path, Option(metavar="FOLDER", help="Where the tables go.")],
    max_phrase_length: Annotated[int, Option(help="Most words on a side of a pair.")] = 5,
    good_turing: Annotated[bool, Option(help="Discount the counts of rare pairs.")] = True,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    overwrite: Overwrite = False,
) -> None:
    """Build Moses's text tables from a word-aligned corpus."""
    from hybrid_mt.corpus.plain import side_file
    from hybrid_mt.tables import build_tables

    build_tables(
        side_file(corpus, source),
        side_file(corpus, target),
        alignment,
        out,
        max_phrase_length=max_phrase_length,
        good_turing=good_turing,
        encoding=encoding,
        threads=threads,
        overwrite=overwrite,
    )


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

"""`hybrid-mt corpus`: files of parallel text."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from hybrid_mt.cli import options

app = Typer(help="Clean parallel text, or convert it between formats.", no_args_is_help=True)


@app.command()
def clean(
    corpora: Annotated[list[Path], Argument(metavar="CORPUS...")],
    source: options.SourceLanguage,
    target: options.TargetLanguage,
    out: Annotated[Path, Option(metavar="CORPUS", help="Its name gives the format.")],
    trusted: Annotated[
        list[Path] | None, Option(metavar="CORPUS", help="Good pairs to learn from. Repeatable.")
    ] = None,
    exclude: options.Exclude = None,
    rejected: options.Rejected = None,
    source_column: options.SourceColumn = None,
    target_column: options.TargetColumn = None,
    input_format: options.InputFormat = None,
    out_format: options.OutFormat = None,
    encoding: options.Encoding = "utf-8",
    seed: options.Seed = 1,
    threads: options.Threads = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Drop misaligned, truncated, copied, swapped, foreign, garbled and repeated pairs.

    It learns what a good pair looks like from the corpora themselves. A CORPUS is any that
    `corpus convert` takes, and records keep their other columns.
    """
    from hybrid_mt.cleaning.run import clean_corpus

    clean_corpus(
        corpora,
        source,
        target,
        out=out,
        trusted=trusted or (),
        exclude=exclude or (),
        rejected=rejected,
        source_column=source_column,
        target_column=target_column,
        input_format=input_format,
        out_format=out_format,
        encoding=encoding,
        seed=seed,
        threads=threads,
        overwrite=overwrite,
    )


@app.command()
def convert(
    corpora: Annotated[list[Path], Argument(metavar="CORPUS...")],
    source: options.SourceLanguage,
    target: options.TargetLanguage,
    out: Annotated[Path, Option(metavar="CORPUS", help="Its name gives the format.")],
    xliff_version: Annotated[Literal["1.2", "2.0"], Option(help="Of XLIFF output.")] = "1.2",
    source_column: options.SourceColumn = None,
    target_column: options.TargetColumn = None,
    input_format: options.InputFormat = None,
    out_format: options.OutFormat = None,
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
) -> None:
    """Write the corpora's pairs as one corpus, and say what was skipped and why.

    A CORPUS is a prefix (train, for train.de and train.en) or a JSONL, Parquet, TSV, CSV, XLSX,
    TMX, XLIFF, PO or MO file, a Hugging Face folder, a .txt with tabs, a zip from OPUS, or - for a
    pipe. TSV output is for programs, and XLSX and CSV are safe in a spreadsheet. Files may be
    compressed: --out train.gz writes train.de.gz and train.en.gz.
    """
    from hybrid_mt.corpus.converting import convert_corpus

    convert_corpus(
        corpora,
        source,
        target,
        out=out,
        xliff_version=xliff_version,
        source_column=source_column,
        target_column=target_column,
        input_format=input_format,
        out_format=out_format,
        encoding=encoding,
        overwrite=overwrite,
    )

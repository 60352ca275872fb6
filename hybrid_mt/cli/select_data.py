from pathlib import Path
from typing import Annotated

from typer import Option

from hybrid_mt.cli import options
from hybrid_mt.errors import InputError
from hybrid_mt.runtime.resources import limit_heaps
from hybrid_mt.selection.settings import MethodName, Side

_Models = Annotated[
    tuple[Path, Path] | None,
    Option(metavar="IN OUT", help="Your own in-domain and general ARPA or KenLM models."),
]


def select_data(
    source: options.SourceLanguage,
    pool: Annotated[list[Path], Option(metavar="CORPUS", help="The text to choose from.")],
    target: Annotated[
        str | None,
        Option(
            "--target", "-t", metavar="LANG", help="Target language; none for a monolingual pool."
        ),
    ] = None,
    in_domain: Annotated[
        list[Path] | None, Option(metavar="CORPUS", help="A sample of your field.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="CORPUS",
            help="The selection: a prefix, or a file such as best.jsonl; .gz compresses.",
        ),
    ] = None,
    method: Annotated[
        MethodName | None, Option(show_default="combined", help="How pairs are scored.")
    ] = None,
    side: Annotated[
        Side | None,
        Option(show_default="both; one for moore-lewis", help="The sides that are scored."),
    ] = None,
    keep: Annotated[
        str, Option(metavar="auto|N|P%", help="How much to keep; auto goes by dev perplexity.")
    ] = "auto",
    dev: Annotated[
        list[Path] | None,
        Option(
            metavar="CORPUS",
            show_default="held out of --in-domain",
            help="Judges the cut-off, and is never selected.",
        ),
    ] = None,
    sort: Annotated[
        bool, Option("--sort", help="Write the best first, not in pool order.")
    ] = False,
    clean: Annotated[bool, Option(help="Drop noise and repeats before selecting.")] = True,
    exclude: options.Exclude = None,
    rejected: options.Rejected = None,
    drop_duplicates: Annotated[
        bool, Option("--drop-duplicates", help="Skip exact repeats, even with --no-clean.")
    ] = False,
    rest: Annotated[
        Path | None, Option(metavar="CORPUS", help="Also write what was not selected.")
    ] = None,
    scores: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write one score per pool line; lower is more in-domain."),
    ] = None,
    reuse_scores: Annotated[
        Path | None, Option(metavar="FILE", help="Read the --scores of an earlier run.")
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write a page of charts and examples.")
    ] = None,
    source_models: _Models = None,
    target_models: _Models = None,
    tokenised: Annotated[
        list[Path] | None,
        Option(metavar="CORPUS", help="Give this pool corpus to your own models as it is."),
    ] = None,
    lowercase: Annotated[
        bool, Option("--lowercase", help="Give your own models lower-case text.")
    ] = False,
    source_column: options.SourceColumn = None,
    target_column: options.TargetColumn = None,
    input_format: options.InputFormat = None,
    out_format: options.OutFormat = None,
    encoding: options.Encoding = "utf-8",
    seed: options.Seed = 1,
    threads: options.Threads = None,
    overwrite: options.Overwrite = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Select the part of a pool that is worth training on for your field.

    A CORPUS is a prefix (train, for train.de and train.en, compressed or not), a JSONL,
    Parquet, TSV, CSV, XLSX, TMX, XLIFF, PO, MO or zip file, a Hugging Face folder, or - for a pipe.
    --pool, --in-domain and --dev can be repeated.
    """
    if not (out or rest or rejected or scores or report):
        raise InputError("nothing would be written; pass --out, --scores or --report")
    from hybrid_mt.pools.threads import MODELS_AT_ONCE
    from hybrid_mt.selection import run

    limit_heaps(MODELS_AT_ONCE)
    run.select_data(
        source,
        target,
        pool=pool,
        in_domain=in_domain or (),
        out=out,
        dev=dev or (),
        method=method,
        side=side,
        keep=keep,
        sort=sort,
        clean=clean,
        exclude=exclude or (),
        rejected=rejected,
        drop_duplicates=drop_duplicates,
        rest=rest,
        scores=scores,
        reuse_scores=reuse_scores,
        report=report,
        source_models=source_models,
        target_models=target_models,
        tokenised=tokenised or (),
        lowercase=lowercase,
        source_column=source_column,
        target_column=target_column,
        input_format=input_format,
        out_format=out_format,
        encoding=encoding,
        seed=seed,
        threads=threads,
        overwrite=overwrite,
        scheduler=scheduler,
    )

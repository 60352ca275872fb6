import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from hybrid_mt.cli import options
from hybrid_mt.nnjm.settings import AdaptationSettings
from hybrid_mt.runtime.resources import BUILD_MEMORY_MB
from hybrid_mt.runtime.torch.startup import Device
from hybrid_mt.text.settings import TokenizerName
from hybrid_mt.training import methods


def train(
    source: options.SourceLanguage,
    target: options.TargetLanguage,
    in_domain: Annotated[list[Path], Option(metavar="CORPUS", help="Text from your field.")],
    out: Annotated[Path, Option(metavar="SYSTEM", help="The folder to create.")],
    out_domain: Annotated[
        list[Path] | None, Option(metavar="CORPUS", help="Text from elsewhere.")
    ] = None,
    dev: Annotated[
        list[Path] | None,
        Option(metavar="CORPUS", show_default="held out of --in-domain", help="Text to tune on."),
    ] = None,
    pretrained: Annotated[
        str | None,
        Option(
            metavar="auto|MODEL",
            help="Follow the drafts of this model: a Hugging Face name or a folder. "
            "auto is the OPUS-MT model of the languages.",
        ),
    ] = None,
    pretrained_minutes: Annotated[
        float, Option(metavar="N", help="First fine-tune it on --in-domain for so long.")
    ] = 0,
    nnjm: Annotated[
        methods.JointModelMethod, Option(help="How the joint model uses the corpora.")
    ] = "auto",
    tables: Annotated[
        methods.TableMethod, Option(help="How the phrase and reordering tables use them.")
    ] = "auto",
    lm: Annotated[
        methods.LanguageModelMethod, Option(help="How the language model uses them.")
    ] = "auto",
    select: Annotated[
        methods.SelectionMethod, Option(help="Use only the part of --out-domain that this selects.")
    ] = "none",
    keep: Annotated[
        str, Option(metavar="auto|N|P%", help="How much of --out-domain --select keeps.")
    ] = "auto",
    clean: Annotated[
        bool, Option(help="Refuse a broken corpus, and drop stray bad pairs from the others.")
    ] = True,
    ndam_lambda: options.NdamLambda = None,
    tokenizer: Annotated[
        TokenizerName, Option(help="mosestokenizer runs Moses's own Perl scripts.")
    ] = "sacremoses",
    tokenised: options.Tokenised = None,
    lowercase: Annotated[bool, Option("--lowercase", help="Lower-case, not truecase.")] = False,
    number_classes: Annotated[
        bool, Option(help="Learn a phrase for all numbers at once. Turn off to export to Moses.")
    ] = True,
    split_clitics: Annotated[
        bool, Option(help="Of Arabic and Hebrew source words. Turn off to export to Moses.")
    ] = True,
    tuning_iterations: Annotated[
        int, Option(help="Rounds of decoding and MIRA; 0 keeps the default weights.")
    ] = methods.DEFAULT_TUNING_ITERATIONS,
    memory: options.TuningMemory = None,
    memory_mb: Annotated[
        int, Option(metavar="MB", help="The most memory for building a table or a language model.")
    ] = BUILD_MEMORY_MB,
    work_dir: Annotated[
        Path | None, Option(metavar="DIR", help="Keep the stages here, for other runs to reuse.")
    ] = None,
    device: Annotated[Device, Option(help="Where the neural models train.")] = "auto",
    encoding: options.Encoding = "utf-8",
    seed: options.Seed = 1,
    threads: options.Threads = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Build a tuned system from parallel text.

    A CORPUS is a prefix (train, for train.de and train.en, compressed or not) or a TSV, CSV,
    XLSX, TMX, XLIFF, PO, MO or zip file, and each option that takes one can be repeated. The
    methods left at auto are those that did best in our comparisons. A run that was stopped resumes
    when repeated.
    """
    from hybrid_mt.training import run

    # Their counts of links, phrases and n-grams would bury the rest.
    for package in "alignment", "tables", "lm":
        logging.getLogger(f"hybrid_mt.{package}").setLevel(logging.WARNING)
    ndam = options.only_for("ndam", nnjm, ndam_lambda=ndam_lambda)
    run.train(
        source,
        target,
        in_domain=in_domain,
        out=out,
        out_domain=out_domain or (),
        dev=dev or (),
        pretrained=pretrained,
        pretrained_minutes=pretrained_minutes,
        nnjm=nnjm,
        tables=tables,
        lm=lm,
        select=select,
        keep=keep,
        clean=clean,
        tokenizer=tokenizer,
        tokenised=tokenised or (),
        lowercase=lowercase,
        number_classes=number_classes,
        split_clitics=split_clitics,
        encoding=encoding,
        adaptation=AdaptationSettings(**ndam) if ndam else None,
        tuning_iterations=tuning_iterations,
        memory=memory,
        memory_mb=memory_mb,
        work_dir=work_dir,
        seed=seed,
        threads=threads,
        device=device,
        overwrite=overwrite,
    )

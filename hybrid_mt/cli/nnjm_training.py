"""`hybrid-mt nnjm train` and `nnjm adapt`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hybrid_mt.cli.nnjm_options import (
    Alignment,
    Corpus,
    HistoryLength,
    Model,
    SourceRadius,
    aligned,
)
from hybrid_mt.cli.options import (
    Encoding,
    NdamLambda,
    Overwrite,
    Seed,
    SourceLanguage,
    TargetLanguage,
    Threads,
    only_for,
    parse_weights,
)
from hybrid_mt.cli.sides import plain_sides
from hybrid_mt.errors import InputError
from hybrid_mt.nnjm import (
    AdaptationSettings,
    AlignedFiles,
    JointModelSettings,
    TrainingReport,
    adapt_joint_model,
    train_joint_model,
)
from hybrid_mt.nnjm.settings import AdaptationMethod, FusionStart, Noise
from hybrid_mt.runtime.torch.startup import Device, require_device

log = logging.getLogger(__name__)

_DEFAULT = JointModelSettings()
_ADAPTATION = AdaptationSettings()

Dev = Annotated[
    str | None, Option(metavar="CORPUS", show_default="held out", help="For early stopping.")
]
Links = Annotated[Path | None, Option(metavar="FILE", help="Its links.")]
Patience = Annotated[int, Option(help="Epochs to wait for a gain.")]
Batch = Annotated[int, Option(help="Examples per step.")]
NoiseKind = Annotated[Noise, Option(help="Distribution of the noise words.")]
NoiseSamples = Annotated[int, Option(help="Noise words per step.")]
Dropout = Annotated[float, Option(help="Share of units dropped.")]
MaxGradientNorm = Annotated[float, Option(help="Clip to this.")]
Checkpoint = Annotated[
    Path | None, Option(metavar="FILE", help="Save here after each epoch; resume from here.")
]
DeviceName = Annotated[Device, Option(help="auto takes the CPU; cuda is untested.")]


def train(
    corpus: Corpus,
    source: SourceLanguage,
    target: TargetLanguage,
    alignment: Alignment,
    out: Model,
    dev: Dev = None,
    dev_alignment: Links = None,
    domain_vocabulary: Annotated[
        str | None,
        Option(metavar="CORPUS", help="Take the words from this in-domain text, for nnjm adapt."),
    ] = None,
    source_vocabulary: Annotated[
        int, Option("--source-vocab-size", help="Most words.")
    ] = _DEFAULT.source_vocabulary,
    target_vocabulary: Annotated[
        int, Option("--target-vocab-size", help="Most words.")
    ] = _DEFAULT.target_vocabulary,
    min_count: Annotated[int, Option(help="Rarer words become <unk>.")] = _DEFAULT.min_count,
    source_radius: SourceRadius = _DEFAULT.source_radius,
    history_length: HistoryLength = _DEFAULT.history_length,
    embedding: Annotated[int, Option(help="Size of a word's embedding.")] = _DEFAULT.embedding,
    hidden: Annotated[int, Option(help="Hidden units.")] = _DEFAULT.hidden,
    epochs: Annotated[int, Option(help="Most passes over the corpus.")] = _DEFAULT.epochs,
    patience: Patience = _DEFAULT.patience,
    batch: Batch = _DEFAULT.batch,
    noise: NoiseKind = _DEFAULT.noise,
    noise_samples: NoiseSamples = _DEFAULT.noise_samples,
    learning_rate: Annotated[float, Option(help="The peak rate.")] = _DEFAULT.learning_rate,
    dropout: Dropout = _DEFAULT.dropout,
    max_gradient_norm: MaxGradientNorm = _DEFAULT.max_gradient_norm,
    checkpoint: Checkpoint = None,
    device: DeviceName = "auto",
    seed: Seed = 1,
    threads: Threads = None,
    encoding: Encoding = "utf-8",
    overwrite: Overwrite = False,
) -> None:
    """Train a joint model on a tokenised, word-aligned corpus."""
    settings = JointModelSettings(
        source_vocabulary=source_vocabulary,
        target_vocabulary=target_vocabulary,
        min_count=min_count,
        source_radius=source_radius,
        history_length=history_length,
        embedding=embedding,
        hidden=hidden,
        epochs=epochs,
        patience=patience,
        batch=batch,
        noise=noise,
        noise_samples=noise_samples,
        learning_rate=learning_rate,
        dropout=dropout,
        max_gradient_norm=max_gradient_norm,
    )
    require_device(device)
    words = None
    if domain_vocabulary is not None:
        words = plain_sides(domain_vocabulary, source, target, encoding)
    report = train_joint_model(
        aligned(corpus, source, target, alignment, encoding),
        _optional("--dev", dev, "--dev-alignment", dev_alignment, source, target, encoding),
        out,
        settings=settings,
        domain_vocabulary=words,
        seed=seed,
        threads=threads,
        device=device,
        checkpoint=checkpoint,
        encoding=encoding,
        overwrite=overwrite,
    )
    _summarise(out, report)


def adapt(
    models: Annotated[
        list[Path], Argument(metavar="MODEL...", help="The models to start from, in-domain first.")
    ],
    method: Annotated[AdaptationMethod, Option(help="How to adapt them.")],
    source: SourceLanguage,
    target: TargetLanguage,
    out: Model,
    in_domain: Annotated[
        str | None, Option(metavar="CORPUS", help="Tokenised text, for the methods that train.")
    ] = None,
    alignment: Links = None,
    out_domain: Annotated[
        list[str] | None, Option(metavar="CORPUS", help="Tokenised text from elsewhere, for NDAM.")
    ] = None,
    out_domain_alignment: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Its links, once for each --out-domain.")
    ] = None,
    dev: Annotated[
        str | None, Option(metavar="CORPUS", help="For weights or early stopping.")
    ] = None,
    dev_alignment: Links = None,
    weights: Annotated[
        str | None, Option(metavar="W,W...", help="One per model, for linear and log-linear.")
    ] = None,
    ndam_lambda: NdamLambda = None,
    fusion_start: Annotated[
        FusionStart | None,
        Option(
            show_default=_ADAPTATION.fusion_start,
            help="What fusion makes of the models' scores at first.",
        ),
    ] = None,
    epochs: Annotated[
        int | None,
        Option(
            show_default=f"{_ADAPTATION.epochs}; NDAM {_DEFAULT.epochs}",
            help="Most passes over the corpus.",
        ),
    ] = None,
    learning_rate: Annotated[
        float | None,
        Option(
            show_default=f"{_ADAPTATION.learning_rate}; NDAM {_DEFAULT.learning_rate}",
            help="The peak rate.",
        ),
    ] = None,
    patience: Patience = _DEFAULT.patience,
    batch: Batch = _DEFAULT.batch,
    noise: NoiseKind = _DEFAULT.noise,
    noise_samples: NoiseSamples = _DEFAULT.noise_samples,
    dropout: Dropout = _DEFAULT.dropout,
    max_gradient_norm: MaxGradientNorm = _DEFAULT.max_gradient_norm,
    checkpoint: Checkpoint = None,
    device: DeviceName = "auto",
    seed: Seed = 1,
    threads: Threads = None,
    encoding: Encoding = "utf-8",
    overwrite: Overwrite = False,
) -> None:
    """Adapt a joint model to a domain, or combine several.

    fine-tune takes one model. ndam-v1 takes the in-domain model, and ndam-v2 the out-of-domain one
    too. linear, log-linear, nfm-1 and nfm-2 take two or more.
    """
    others, other_links = out_domain or [], out_domain_alignment or []
    if len(others) != len(other_links):
        raise InputError("each --out-domain needs one --out-domain-alignment")
    schedule = only_for("fine-tune|ndam|nfm", method, epochs=epochs, learning_rate=learning_rate)
    settings = JointModelSettings(
        **schedule,
        patience=patience,
        batch=batch,
        noise=noise,
        noise_samples=noise_samples,
        dropout=dropout,
        max_gradient_norm=max_gradient_norm,
    )
    adaptation = AdaptationSettings(
        **schedule,
        **only_for("ndam", method, ndam_lambda=ndam_lambda),
        **only_for("nfm", method, fusion_start=fusion_start),
    )
    require_device(device)
    report = adapt_joint_model(
        models,
        out,
        method=method,
        in_domain=_optional(
            "--in-domain", in_domain, "--alignment", alignment, source, target, encoding
        ),
        out_domain=[
            aligned(corpus, source, target, links, encoding)
            for corpus, links in zip(others, other_links, strict=True)
        ],
        dev=_optional("--dev", dev, "--dev-alignment", dev_alignment, source, target, encoding),
        weights=parse_weights(weights),
        settings=settings,
        adaptation=adaptation,
        seed=seed,
        threads=threads,
        device=device,
        checkpoint=checkpoint,
        encoding=encoding,
        overwrite=overwrite,
    )
    _summarise(out, report)


def _optional(
    flag: str,
    corpus: str | None,
    links_flag: str,
    links: Path | None,
    source: str,
    target: str,
    encoding: str,
) -> AlignedFiles | None:
    if corpus is None and links is None:
        return None
    if corpus is None or links is None:
        raise InputError(f"{flag} and {links_flag} go together")
    return aligned(corpus, source, target, links, encoding)


def _summarise(out: Path, report: TrainingReport) -> None:
    weights = ", ".join(f"{weight:.4f}" for weight in report.weights)
    log.info(
        "%s: %s, %s perplexity %.2f (%.2f on known words), ln Z %.2f ± %.2f",
        out,
        f"weights {weights}" if weights else f"epoch {report.best_epoch}",
        "training" if report.on_training_text else "dev",
        report.perplexity,
        report.known_word_perplexity,
        report.log_z_mean,
        report.log_z_deviation,
    )

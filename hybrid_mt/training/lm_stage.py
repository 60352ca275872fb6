"""A system's language models, by each `lm` method of `train`."""

import json
import logging
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hybrid_mt.errors import require_choice
from hybrid_mt.lm import interpolate_lms, train_lm
from hybrid_mt.training.aligned import AlignedText
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.methods import LanguageModelMethod
from hybrid_mt.training.preparation import concatenate

log = logging.getLogger(__name__)

_IN_DOMAIN_WEIGHT_WITHOUT_DEV = 0.75
_ORDER = 5
DISTANT_ORDER = 2


class BuiltLanguageModel(NamedTuple):
    path: Path
    report: dict[str, Any]
    """JSON data: for an interpolation, the `weights`, in the order of the texts."""


def lm_features(
    context: RunContext,
    method: LanguageModelMethod,
    text: AlignedText,
    weights: Sequence[float] | None = None,
    distant: Container[int] = (),
) -> list[BuiltLanguageModel]:
    """A model for each feature that the method gives the decoder. `weights` fix a mixture."""
    dev = Path(text.dev.target) if text.dev else None

    def built(single: str) -> BuiltLanguageModel:
        corpora = text.corpora(context, apart=single == "interpolation")
        texts = [Path(files.target) for files in corpora]
        return language_model(context, single, texts, dev, weights, distant)

    singles = ["interpolation", "concatenation"] if method == "log-linear" else [method]
    return list(map(built, singles))


def language_model(
    context: RunContext,
    method: str,
    texts: Sequence[Path],
    dev: Path | None,
    weights: Sequence[float] | None = None,
    distant: Container[int] = (),
) -> BuiltLanguageModel:
    """`texts` lie in the work folder: the in-domain target text, then each out-of-domain one.

    Those at the `distant` places give a mixture only their short n-grams.
    """
    require_choice("language model method", method, ("in-domain", "concatenation", "interpolation"))
    if method == "interpolation":
        return _interpolated(context, texts, None if weights else dev, weights, distant)
    chosen = texts[:1] if method == "in-domain" else texts
    return BuiltLanguageModel(estimated(context, chosen), {})


def estimated(context: RunContext, texts: Sequence[Path], order: int = _ORDER) -> Path:
    def make(folder: Path) -> None:
        text = concatenate(texts, folder / "text")
        out = folder / "lm.bin"
        train_lm(text, out, order=order, threads=context.threads, memory_mb=context.memory_mb)
        text.unlink()

    title = "Estimating the language models"
    return context.work.stage("lm", title, [list(texts), order], make) / "lm.bin"


def _interpolated(
    context: RunContext,
    texts: Sequence[Path],
    dev: Path | None,
    fixed: Sequence[float] | None,
    distant: Container[int],
) -> BuiltLanguageModel:
    models = [
        estimated(context, [text], DISTANT_ORDER if place in distant else _ORDER)
        for place, text in enumerate(texts)
    ]
    if len(models) == 1:
        return BuiltLanguageModel(models[0], {"weights": [1.0]})
    if dev is None and fixed is None:
        fixed = _fixed_weights(texts)
        log.warning(
            "without a dev set, the language models' weights cannot be fitted; "
            "the in-domain model gets %s, and the others share the rest by size",
            _IN_DOMAIN_WEIGHT_WITHOUT_DEV,
        )

    def make(folder: Path) -> None:
        out = folder / "lm.bin"
        weights = interpolate_lms(models, out, dev=dev, weights=fixed, threads=context.threads)
        if dev:
            log.info("Weight of each corpus: %s", ", ".join(f"{own:.3f}" for own in weights))
        (folder / "report.json").write_text(json.dumps({"weights": weights}))

    title = "Interpolating the language models"
    folder = context.work.stage("lm-mixture", title, [models, dev, fixed], make)
    return BuiltLanguageModel(folder / "lm.bin", json.loads((folder / "report.json").read_text()))


def _fixed_weights(texts: Sequence[Path]) -> list[float]:
    sizes = [text.stat().st_size for text in texts[1:]]
    rest = 1 - _IN_DOMAIN_WEIGHT_WITHOUT_DEV
    return [_IN_DOMAIN_WEIGHT_WITHOUT_DEV, *(rest * size / sum(sizes) for size in sizes)]

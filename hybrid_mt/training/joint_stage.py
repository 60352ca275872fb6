"""The joint models of each `nnjm` method. The methods share the models that they start from."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from hybrid_mt.errors import InputError
from hybrid_mt.nnjm import (
    AdaptationSettings,
    AlignedFiles,
    JointModelSettings,
    TrainingReport,
    adapt_joint_model,
    train_joint_model,
)
from hybrid_mt.nnjm.report import DivergenceError, NotNormalisedError
from hybrid_mt.nnjm.settings import AdaptationMethod
from hybrid_mt.training.aligned import AlignedText, joined
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.methods import JointModelMethod
from hybrid_mt.training.nearest_text import nearest_text
from hybrid_mt.training.recipe import FUSIONS, fused_settings, scaled_settings, shrinks

_WORDS_FOR_THREADS = 250_000
_BOTH = ["in-domain", "out-domain"]
# The other models learn from the in-domain text.
_TEXT_OF = {
    "out-domain": ["out-domain"],
    "concatenation": _BOTH,
    "ndam-v1": _BOTH,
    "ndam-v2": _BOTH,
}
_STARTS_FROM = {"fine-tune": ["concatenation"], "ndam-v1": ["in-domain"]}
_READS = {
    "fine-tune": ("epochs", "learning_rate"),
    **dict.fromkeys(["ndam-v1", "ndam-v2"], ("ndam_lambda",)),
    **dict.fromkeys(FUSIONS, ("epochs", "learning_rate", "fusion_start")),
}


class BuiltJointModel(NamedTuple):
    path: Path
    report: dict[str, Any]


@dataclass(frozen=True)
class JointStages:
    context: RunContext
    text: AlignedText
    settings: JointModelSettings | None  # None scales each model to the text.
    adaptation: AdaptationSettings

    def models(self, method: JointModelMethod) -> list[BuiltJointModel]:
        """One for each feature that the method gives the decoder."""
        assert method != "auto"
        if method == "none":
            return []
        if not self.text.has_out_domain:
            return [self._trained("in-domain")]
        if method == "in-domain" or method == "concatenation":
            return [self._trained(method)]
        if self._is_scaled_fusion(method):
            return [self._adapted(method, self._to_fuse())]
        starts = [self._trained(name) for name in _STARTS_FROM.get(method, _BOTH)]
        if method != "log-linear":
            return [self._adapted(method, starts)]
        if not TrainingReport(**starts[1].report).self_normalised:
            cause = "the out-of-domain joint model is not self-normalised on the dev set"
            raise NotNormalisedError(cause, "choose nfm-1, which trains it further on the domain")
        return starts

    def starts_on_one_core(self, method: JointModelMethod) -> bool:
        """Whether its first network's steps are too small to gain much from more threads."""
        return self._is_scaled_fusion(method) and self.text.words["in-domain"] < _WORDS_FOR_THREADS

    def start(self) -> tuple[BuiltJointModel, AlignedFiles]:
        """Fusion's first stages: the domain's own network, and the text for the other."""
        own, other = fused_settings(self.text.words)
        assert other.max_examples
        inside = self._trained_on("in-domain", [self.text.part("in-domain")], own)
        return inside, nearest_text(self.context, self.text, other.max_examples)

    def record(self, method: JointModelMethod, models: list[BuiltJointModel]) -> dict[str, Any]:
        """For system.json."""
        settings = asdict(self._settings_of(method))
        record: dict[str, Any] = {"settings": settings, "report": models[0].report}
        if adaptation := self._read_by(method):
            record["adaptation"] = adaptation
        if models[1:]:
            record["out_domain_report"] = models[1].report
        return record

    def _parts_of(self, name: str) -> list[str]:
        own = ["in-domain"]
        return _TEXT_OF.get(name, own) if self.text.has_out_domain else own

    def _is_scaled_fusion(self, name: str) -> bool:
        return self.settings is None and shrinks(name, self.text.words)

    def _settings_of(self, name: str) -> JointModelSettings:
        if self._is_scaled_fusion(name):
            return fused_settings(self.text.words)[0]
        return self.settings or scaled_settings(self.text.words, self._parts_of(name))

    def _read_by(self, method: JointModelMethod) -> dict[str, Any]:
        """Only these are in a stage's key, so that changing another setting costs nothing."""
        return {name: getattr(self.adaptation, name) for name in _READS.get(method, ())}

    def _to_fuse(self) -> list[BuiltJointModel]:
        inside, nearest = self.start()
        other = fused_settings(self.text.words)[1]
        return [inside, self._trained_on("out-domain", [nearest], other)]

    def _trained(self, name: str) -> BuiltJointModel:
        corpora = list(map(self.text.part, self._parts_of(name)))
        return self._trained_on(name, corpora, self._settings_of(name))

    def _trained_on(
        self, name: str, corpora: list[AlignedFiles], settings: JointModelSettings
    ) -> BuiltJointModel:
        inside = self.text.part("in-domain")

        def train(out: Path, checkpoint: Path) -> TrainingReport:
            with joined(corpora, out.parent) as files:
                return train_joint_model(
                    files,
                    self.text.part("dev"),
                    out,
                    settings=settings,
                    domain_vocabulary=inside[:2] if self.text.has_out_domain else None,
                    # The dev set is foreign to it, and what is made of it is checked in its turn.
                    must_be_normalised=name != "out-domain",
                    seed=self.context.seed,
                    threads=self.context.threads,
                    device=self.context.device,
                    checkpoint=checkpoint,
                )

        key = [corpora, name, asdict(settings), self.context.seed]
        return self._stage(f"Training the joint model ({name})", key, train)

    def _adapted(self, method: AdaptationMethod, starts: list[BuiltJointModel]) -> BuiltJointModel:
        paths, settings = [model.path for model in starts], self._settings_of(method)
        trains, is_ndam = method != "linear", method.startswith("ndam")

        def adapt(out: Path, checkpoint: Path) -> TrainingReport:
            return adapt_joint_model(
                paths,
                out,
                method=method,
                in_domain=self.text.part("in-domain") if trains else None,
                out_domain=[self.text.part("out-domain")] if is_ndam else [],
                dev=self.text.part("dev"),
                settings=settings,
                adaptation=self.adaptation,
                seed=self.context.seed,
                threads=self.context.threads,
                device=self.context.device,
                checkpoint=checkpoint if trains else None,
            )

        key = [paths, method, asdict(settings), self._read_by(method)]
        return self._stage(f"Adapting the joint model ({method})", key, adapt)

    def _stage(
        self, title: str, key: object, build: Callable[[Path, Path], TrainingReport]
    ) -> BuiltJointModel:
        checkpoint = self.context.work.place("nnjm", key).with_suffix(".checkpoint")

        def make(folder: Path) -> None:
            report = build(folder / "nnjm.bin", checkpoint)
            (folder / "report.json").write_text(json.dumps(asdict(report)))

        try:
            folder = self.context.work.stage("nnjm", title, key, make)
        except DivergenceError as error:  # Its message names a file that went with the stage.
            advice = "try another seed or, from Python, a lower learning rate"
            raise InputError(f"{error.cause}; {advice}") from None
        checkpoint.unlink(missing_ok=True)
        report = json.loads((folder / "report.json").read_text())
        return BuiltJointModel(folder / "nnjm.bin", report)

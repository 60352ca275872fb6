"""The joint models of each `nnjm` method. The methods share the models that they start from."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from hybrid_mt.errors import InputError
from hybrid_mt.nnjm import (
    AdaptationSettings,
    JointModelSettings,
    TrainingReport,
    adapt_joint_model,
    train_joint_model,
)
from hybrid_mt.nnjm.report import DivergenceError
from hybrid_mt.nnjm.settings import AdaptationMethod
from hybrid_mt.training.aligned import AlignedText, joined
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.methods import JointModelMethod
from hybrid_mt.training.recipe import scaled_settings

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
    **dict.fromkeys(["nfm-1", "nfm-2"], ("epochs", "learning_rate", "fusion_start")),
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
        starts = [self._trained(name) for name in _STARTS_FROM.get(method, _BOTH)]
        return starts if method == "log-linear" else [self._adapted(method, starts)]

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

    def _settings_of(self, name: str) -> JointModelSettings:
        return self.settings or scaled_settings(self.text.words, self._parts_of(name))

    def _read_by(self, method: JointModelMethod) -> dict[str, Any]:
        """Only these are in a stage's key, so that changing another setting costs nothing."""
        return {name: getattr(self.adaptation, name) for name in _READS.get(method, ())}

    def _trained(self, name: str) -> BuiltJointModel:
        inside, settings = self.text.part("in-domain"), self._settings_of(name)

        def train(out: Path, checkpoint: Path) -> TrainingReport:
            with joined(list(map(self.text.part, self._parts_of(name))), out.parent) as files:
                return train_joint_model(
                    files,
                    self.text.part("dev"),
                    out,
                    settings=settings,
                    domain_vocabulary=inside[:2] if self.text.has_out_domain else None,
                    seed=self.context.seed,
                    threads=self.context.threads,
                    device=self.context.device,
                    checkpoint=checkpoint,
                )

        key = [self.text.links, name, asdict(settings), self.context.seed]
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

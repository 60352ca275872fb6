"""The system that `train` is asked to build, and the checks that the request makes sense."""

from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from hybrid_mt.errors import InputError, StrPath, argument, require_choice
from hybrid_mt.nnjm import AdaptationSettings, JointModelSettings
from hybrid_mt.pretrained.fine_tuning import check_minutes
from hybrid_mt.selection.settings import Keep
from hybrid_mt.text.settings import TextSettings
from hybrid_mt.training.methods import (
    JointModelMethod,
    LanguageModelMethod,
    SelectionMethod,
    TableMethod,
)
from hybrid_mt.training.reading import Reading
from hybrid_mt.training.recipe import UNADAPTED, Methods


@dataclass(frozen=True, kw_only=True)
class TrainingPlan:
    corpora: dict[str, list[StrPath]]  # By part: in-domain, out-domain and dev.
    reading: Reading
    clean: bool
    text_settings: TextSettings
    number_classes: bool
    split_clitics: bool
    methods: Methods
    select: SelectionMethod
    keep: Keep
    nnjm_settings: JointModelSettings | None  # None scales each joint model to the text.
    adaptation: AdaptationSettings | None  # Likewise.
    tuning_iterations: int
    memory: StrPath | None
    pretrained: StrPath | None
    pretrained_minutes: float

    def check(self) -> None:
        """Opens no file."""
        require_choice("nnjm method", self.methods.nnjm, get_args(JointModelMethod))
        require_choice("tables method", self.methods.tables, get_args(TableMethod))
        require_choice("lm method", self.methods.lm, get_args(LanguageModelMethod))
        require_choice("select method", self.select, get_args(SelectionMethod))
        if not self.corpora["in-domain"]:
            raise InputError("training needs at least one in-domain corpus")
        check_methods(self.methods, self.select, self.keep, bool(self.corpora["out-domain"]))
        check_pretrained(self.pretrained, self.pretrained_minutes)
        if self.reading.source == self.reading.target:
            raise InputError(f"the source and target languages are both '{self.reading.source}'")
        self.reading.check_marks(self.all_corpora())

    def input_files(self) -> list[Path]:
        return [file for corpus in self.all_corpora() for file in self.reading.files(corpus)]

    def all_corpora(self) -> list[StrPath]:
        return [corpus for part in self.corpora.values() for corpus in part]


def check_methods(methods: Methods, select: str, keep: Keep, has_out_domain: bool) -> None:
    if select == "none" and not keep.is_auto:
        raise InputError(f"{argument('keep')} needs a {argument('select')} method")
    if has_out_domain:
        return
    missing = f"{argument('out_domain')}, and none is given"
    if select != "none":
        raise InputError(f"{argument('select')} chooses from {missing}")
    for name, method in methods._asdict().items():
        if method not in UNADAPTED:
            raise InputError(f"{argument(name, method)} makes use of {missing}")


def check_pretrained(model: StrPath | None, minutes: float) -> None:
    check_minutes(minutes)
    if minutes and model is None:
        raise InputError(f"{argument('pretrained_minutes')} needs {argument('pretrained')}")

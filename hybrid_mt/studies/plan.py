"""A study's TOML file: the corpora, the systems and what to compare."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveInt,
    PrivateAttr,
    StrictBool,
    TypeAdapter,
    ValidationError,
    field_validator,
)

from hybrid_mt.errors import MOST_SEED, InputError
from hybrid_mt.nmt import NmtSettings
from hybrid_mt.nmt.settings import Strategy
from hybrid_mt.nnjm import AdaptationSettings, JointModelSettings
from hybrid_mt.selection.settings import Keep
from hybrid_mt.studies.plan_file import Place, PlanFile
from hybrid_mt.training import methods

Name = Annotated[str, Field(pattern=r"^[\w-]+$")]  # Files are named after it.
Minutes = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Names = Annotated[list[str], Field(min_length=1)]
Seeds = Annotated[list[Annotated[int, Field(ge=0, le=MOST_SEED)]], Field(min_length=1)]
Rounds = Annotated[int, Field(ge=0, le=methods.MOST_TUNING_ITERATIONS)]
# The file for the only test set, or a table from the names of test and dev sets to their files.
Files = str | dict[str, str]

_STRICT = ConfigDict(extra="forbid", frozen=True)
_NOT_FOR_TRAINING = ("kind", "memory", "matches", "glossary", "drafts")


class CorpusNames(BaseModel):
    """Names within `folder`, in which * stands for any text."""

    model_config = _STRICT
    folder: str = "."
    in_domain: Names
    out_domain: list[str] = []
    dev: Names
    test: Names
    left_out: list[str] = []  # Of what a * finds.
    tokenised: list[str] = []
    controls: list[str] = []  # Test sets that stay out of the total.
    first: dict[str, PositiveInt] = {}  # How many pairs to take.


class PhraseBased(BaseModel):
    """What is None is left to `train`."""

    model_config = _STRICT
    kind: Literal["phrase-based"]
    nnjm: methods.JointModelMethod | None = None
    tables: methods.TableMethod | None = None
    lm: methods.LanguageModelMethod | None = None
    select: methods.SelectionMethod | None = None
    keep: str | int | None = None
    clean: bool | None = None
    nnjm_settings: JointModelSettings | None = None
    adaptation: AdaptationSettings | None = None
    pretrained: str | None = None
    pretrained_minutes: Minutes | None = None
    memory: bool = False
    matches: PositiveInt | None = None
    glossary: str | list[str] = []
    drafts: Files | StrictBool = True  # True stands for those of its pretrained model, if any.

    @field_validator("keep", "nnjm_settings", "adaptation", mode="wrap")
    @classmethod
    def _is_fit_for_training(cls, given: Any, validate: Callable[[Any], Any]) -> Any:
        with _as_invalid():
            if isinstance(value := validate(given), str | int):
                Keep.parse(value)
        return value

    def training_options(self) -> dict[str, Any]:
        return {key: own for key, own in self if own is not None and key not in _NOT_FOR_TRAINING}


class Neural(BaseModel):
    model_config = _STRICT
    kind: Literal["neural"]
    memory: bool = False
    matches: PositiveInt | None = None
    strategy: Strategy = "dynamic"
    glossary: str | list[str] = []


class Pretrained(BaseModel):
    model_config = _STRICT
    kind: Literal["pretrained"]
    model: str
    minutes: Minutes = 0
    glossary: str | list[str] = []


class Outside(BaseModel):
    model_config = _STRICT
    kind: Literal["outside"]
    translations: Files


class Other(BaseModel):
    """Fine-tuned neural models, one for each domain; or results that another program stored."""

    model_config = _STRICT
    kind: Literal["oracle", "stored"]


System = PhraseBased | Neural | Pretrained | Outside | Other


class Comparison(BaseModel):
    model_config = _STRICT
    title: str
    note: str = ""
    baseline: str
    systems: Names


class Plan(BaseModel):
    model_config = _STRICT
    title: str
    note: str = ""
    source: str
    target: str
    lowercase: bool = False
    seeds: Seeds = [1, 2, 3]  # Of tuning.
    tuning_iterations: Rounds = methods.DEFAULT_TUNING_ITERATIONS
    held_out_dev: bool = False
    corpora: CorpusNames
    neural: dict[str, Any] = {}
    oracle: dict[str, Any] = {}
    systems: Annotated[
        dict[Name, Annotated[System, Field(discriminator="kind")]], Field(min_length=1)
    ]
    comparisons: list[Comparison] = []
    _file: PlanFile = PrivateAttr()

    @classmethod
    def read(cls, path: Path) -> Self:
        file = PlanFile.read(path)
        content = file.parsed()
        if isinstance(content.get("systems"), dict):
            content["systems"] = _inherited(content["systems"], file)
        try:
            plan = cls.model_validate(content)
        except ValidationError as error:
            raise file.invalid(error) from None
        plan._file = file
        for number, comparison in enumerate(plan.comparisons):
            for key, names in ("baseline", [comparison.baseline]), ("systems", comparison.systems):
                for name in names:
                    if name not in plan.systems:
                        cause = f"there is no system '{name}'"
                        raise file.fault(("comparisons", number, key), cause)
        return plan

    def fault(self, place: Place, cause: str) -> InputError:
        return self._file.fault(place, cause)

    @field_validator("neural", "oracle")
    @classmethod
    def _are_neural_settings(cls, table: dict[str, Any]) -> dict[str, Any]:
        with _as_invalid():
            (settings,) = TypeAdapter(tuple[NmtSettings], config=_STRICT).validate_python([table])
        return {key: getattr(settings, key) for key in table}

    def system(self, name: str) -> System:
        if name not in self.systems:
            raise InputError(f"there is no system '{name}'; choose from {', '.join(self.systems)}")
        return self.systems[name]

    def own_systems(self) -> list[str]:
        """Those whose translations this program makes."""
        return [name for name, own in self.systems.items() if own.kind not in ("outside", "stored")]

    @property
    def languages(self) -> tuple[str, str]:
        return self.source, self.target

    @property
    def has_memory(self) -> bool:
        return any(getattr(system, "memory", False) for system in self.systems.values())

    def neural_settings(self) -> NmtSettings:
        return NmtSettings(**self.neural)

    def oracle_settings(self) -> NmtSettings:
        return replace(self.neural_settings().for_fine_tuning(), **self.oracle)

    def settings_of(self, name: str) -> dict[str, Any]:
        """All that the file says about a system's results, but for the text and the seed."""
        system = self.systems[name]
        shared: dict[str, dict[str, Any]] = {
            "phrase-based": {"tuning_iterations": self.tuning_iterations}
            | ({"held_out_dev": True} if self.held_out_dev else {}),
            "neural": {"neural": self.neural},
            "oracle": {"neural": self.neural, "oracle": self.oracle},
        }
        return system.model_dump(mode="json", exclude_defaults=True) | shared.get(system.kind, {})


def _inherited(tables: dict[str, Any], file: PlanFile) -> dict[str, dict[str, Any]]:
    """Each system with its kind, and with the keys of the one that it is `like`."""
    whole: dict[str, dict[str, Any]] = {}
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise file.fault(("systems", name), "a system must be a table, in { and }")
        if "like" not in table:
            start = {"kind": "outside" if "translations" in table else "phrase-based"}
        elif str(table["like"]) in whole:
            start = whole[str(table["like"])]
        else:
            raise file.fault(("systems", name, "like"), f"'{table['like']}' is no earlier system")
        whole[name] = start | {key: value for key, value in table.items() if key != "like"}
    return whole


@contextmanager
def _as_invalid() -> Iterator[None]:
    """Pydantic adds the key's place only to a ValueError."""
    try:
        yield
    except InputError as error:
        raise ValueError(str(error)) from None

"""A study's TOML file: the corpora, the systems and what to compare."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveInt,
    TypeAdapter,
    ValidationError,
    field_validator,
)

from hybrid_mt import InputError
from hybrid_mt.nmt import NmtSettings
from hybrid_mt.nmt.settings import Strategy
from hybrid_mt.nnjm import AdaptationSettings, JointModelSettings
from hybrid_mt.selection.settings import Keep
from hybrid_mt.training import methods

Name = Annotated[str, Field(pattern=r"^[\w-]+$")]  # Files are named after it.
Minutes = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Names = Annotated[list[str], Field(min_length=1)]

_STRICT = ConfigDict(extra="forbid", frozen=True)
_NOT_FOR_TRAINING = ("kind", "memory", "matches")


class Corpora(BaseModel):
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
    nnjm_settings: JointModelSettings | None = None
    adaptation: AdaptationSettings | None = None
    pretrained: str | None = None
    pretrained_minutes: Minutes | None = None
    memory: bool = False
    matches: PositiveInt | None = None

    @field_validator("keep")
    @classmethod
    def _is_an_amount(cls, keep: str | int) -> str | int:
        Keep.parse(keep)
        return keep

    def training_options(self) -> dict[str, Any]:
        return {key: own for key, own in self if own is not None and key not in _NOT_FOR_TRAINING}


class Neural(BaseModel):
    model_config = _STRICT
    kind: Literal["neural"]
    memory: bool = False
    matches: PositiveInt | None = None
    strategy: Strategy = "dynamic"


class Pretrained(BaseModel):
    model_config = _STRICT
    kind: Literal["pretrained"]
    model: str
    minutes: Minutes = 0


class Other(BaseModel):
    """Fine-tuned neural models, one for each domain; or results that another program stored."""

    model_config = _STRICT
    kind: Literal["oracle", "stored"]


System = PhraseBased | Neural | Pretrained | Other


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
    seeds: Annotated[list[int], Field(min_length=1)] = [1, 2, 3]  # Of tuning.
    tuning_iterations: int = methods.DEFAULT_TUNING_ITERATIONS
    corpora: Corpora
    neural: dict[str, Any] = {}
    oracle: dict[str, Any] = {}
    systems: dict[Name, Annotated[System, Field(discriminator="kind")]]
    comparisons: list[Comparison] = []

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            plan = cls.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
            for comparison in plan.comparisons:
                for name in comparison.baseline, *comparison.systems:
                    plan.system(name)
        except ValidationError as error:
            # A misspelt key says more than the one that is then missing.
            first = min(error.errors(), key=lambda own: own["type"] == "missing")
            place = ".".join(str(part) for part in first["loc"] if part != "phrase-based")
            raise InputError.at(path, None, f"{place}: {first['msg']}") from None
        except (InputError, tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise InputError.at(path, None, str(error)) from None
        return plan

    @field_validator("systems", mode="before")
    @classmethod
    def _inherit(cls, tables: Any) -> Any:
        if not isinstance(tables, dict) or not all(isinstance(t, dict) for t in tables.values()):
            raise ValueError("each system must be a table")
        whole: dict[str, dict[str, Any]] = {}
        for name, table in tables.items():
            if "like" in table and str(table["like"]) not in whole:
                raise ValueError(f"{name} is like '{table['like']}', which is no earlier system")
            start = whole[table["like"]] if "like" in table else {"kind": "phrase-based"}
            whole[name] = start | {key: value for key, value in table.items() if key != "like"}
        return whole

    @field_validator("neural", "oracle")
    @classmethod
    def _are_neural_settings(cls, table: dict[str, Any]) -> dict[str, Any]:
        (settings,) = TypeAdapter(tuple[NmtSettings], config=_STRICT).validate_python([table])
        return {key: getattr(settings, key) for key in table}

    def system(self, name: str) -> System:
        if name not in self.systems:
            raise InputError(f"there is no system '{name}'; choose from {', '.join(self.systems)}")
        return self.systems[name]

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
            "phrase-based": {"tuning_iterations": self.tuning_iterations},
            "neural": {"neural": self.neural},
            "oracle": {"neural": self.neural, "oracle": self.oracle},
        }
        return system.model_dump(mode="json", exclude_defaults=True) | shared.get(system.kind, {})

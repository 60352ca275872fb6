"""The choices of `select-data`. The command line reads them without loading numpy."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

from hybrid_mt.errors import InputError, argument

MethodName = Literal["combined", "mml", "moore-lewis", "nnjm", "classifier"]
Side = Literal["both", "source", "target"]

_AMOUNT = re.compile(r"(?P<count>\d{1,18})|(?P<percent>\d{0,3}\.?\d{1,18}) ?%", re.ASCII)


@dataclass(frozen=True)
class Keep:
    """How much of the pool to keep. With neither a count nor a share, the data decides."""

    text: str
    count: int | None = None
    share: Fraction | None = None

    @classmethod
    def parse(cls, keep: str | int) -> Self:
        text = str(keep).strip()
        if text == "auto":
            return cls(text)
        if amount := _AMOUNT.fullmatch(text):
            if amount["count"] and int(text) > 0:
                return cls(text, count=int(text))
            if amount["percent"] and 0 < (percent := Fraction(amount["percent"])) <= 100:
                return cls(text, share=percent / 100)
        raise InputError(
            f"{argument('keep')} takes auto, a whole number above 0 such as 50000, "
            f"or a share of at most 100% such as 2.5%, not '{text}'"
        )

    @property
    def is_auto(self) -> bool:
        return self.count is None and self.share is None

    def of(self, available: int) -> int:
        return min(available, self.count or math.ceil(available * (self.share or 1)))


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What the steps after scoring need to know of the options."""

    keep: Keep
    sort: bool
    clean: bool
    drop_duplicates: bool
    seed: int
    threads: int

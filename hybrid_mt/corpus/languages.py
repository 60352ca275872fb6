"""Language codes, as people and tools spell them."""

import re
from collections.abc import Sequence
from functools import lru_cache


@lru_cache(maxsize=256)  # It is asked several times for each sentence.
def base_language(code: str) -> str:
    """`pt` for `pt`, `PT`, `pt-BR` and `pt_BR.UTF-8`."""
    return _subtags(code)[0]


def closeness(code: str, other: str) -> int:
    """2 for the same code however it is spelled, 1 for the same base language, else 0."""
    return (base_language(code) == base_language(other)) + (_subtags(code) == _subtags(other))


def closest(codes: Sequence[str], source: str, target: str) -> tuple[int, int] | None:
    """The places of the two languages among the codes, if both are there."""
    fits = {
        (first, second): to_source + to_target
        for first, code in enumerate(codes)
        if (to_source := closeness(code, source))
        for second, other in enumerate(codes)
        if second != first and (to_target := closeness(other, target))
    }
    return max(fits, key=fits.__getitem__, default=None)


def fit(codes: tuple[str, str], source: str, target: str) -> int:
    """0 if a file's languages are others, and more the closer they are. It may leave one empty."""
    wanted = zip(codes, (source, target), strict=True)
    first, second = (closeness(code, own) if code else 1 for code, own in wanted)
    return first * second


def direction(codes: tuple[str, str]) -> str:
    return " into ".join(code or "an unnamed language" for code in codes)


def other_direction(codes: tuple[str, str], own: tuple[str, str]) -> str:
    return f"it translates {direction(codes)}, but the system {direction(own)}"


def _subtags(code: str) -> list[str]:
    return re.split(r"[-_@.]", code.strip().lower())

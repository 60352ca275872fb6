"""The one exception that users are meant to see, and the checks of settings that raise it."""

import math
import os
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Self

StrPath = str | os.PathLike[str]
Paths = StrPath | Sequence[StrPath]

MOST_SEED = 2**32 - 1

_ARGUMENT_MARK = "\ufdd0"  # Unicode keeps this code for a program's own use.
_ARGUMENT = re.compile(
    rf'{_ARGUMENT_MARK}(?P<name>\w+)(?:=(?P<quote>"?)(?P<value>.*?)(?P=quote))?{_ARGUMENT_MARK}',
    re.DOTALL,
)


def as_paths(paths: Paths) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def argument(name: str, value: str | int | None = None) -> str:
    """Names one of the library's arguments in a message, so that each caller can respell it.

    `argument("device", "cpu")` is `device="cpu"` in Python, and --device cpu on the command line.
    `argument("clean", False)` is --no-clean there.
    """
    if value is not None:
        name += f'="{value}"' if isinstance(value, str) else f"={value}"
    return f"{_ARGUMENT_MARK}{name}{_ARGUMENT_MARK}"


@dataclass(frozen=True)
class Message:
    """Text that names arguments. Log one in place of a string, which would show the marks."""

    marked: str

    def __str__(self) -> str:
        return _ARGUMENT.sub(lambda found: f"`{found[0].strip(_ARGUMENT_MARK)}`", self.marked)

    def spelled(self, spell: Callable[[str], str]) -> str:
        """With each argument's name as `spell` gives it, and then its value, if it has one."""

        def respell(found: re.Match[str]) -> str:
            if found["value"] == "False" and not found["quote"]:
                return spell(f"no_{found['name']}")
            name = spell(found["name"])
            return name if found["value"] is None else f"{name} {found['value']}"

        return _ARGUMENT.sub(respell, self.marked)


class InputError(Exception):
    """A fault in the user's files or settings. The message names the place and the cause."""

    def __str__(self) -> str:
        return str(Message(self.marked))

    @property
    def marked(self) -> str:
        """The message to put in another error. After `str`, no caller could respell it."""
        return super().__str__()

    def spelled(self, spell: Callable[[str], str]) -> str:
        """The message, with each argument's name as `spell` gives it."""
        return Message(self.marked).spelled(spell)

    @classmethod
    def at(cls, path: StrPath, line: int | None, cause: str) -> Self:
        place = os.fspath(path) if line is None else f"{os.fspath(path)}, line {line}"
        return cls(f"{place}: {cause}")

    @classmethod
    def unequal_lines(cls, counts: dict[str, int]) -> Self:
        """For files that belong together, given each one's number of lines."""
        sizes = " and ".join(f"{name} has {count}" for name, count in counts.items())
        longest = max(counts, key=counts.__getitem__)
        return cls.at(longest, min(counts.values()) + 1, f"unequal line counts: {sizes}")


def require_within(what: str, value: int, least: int, most: int) -> None:
    if not isinstance(value, int) or not least <= value <= most:
        raise InputError(f"{what} must be a whole number from {least} to {most:,}, not {value!r}")


def require_seed(seed: int) -> None:
    require_within("the seed", seed, 0, MOST_SEED)


def require_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"unknown {what} '{value}'; choose from {', '.join(choices)}")


def as_shares(weights: Sequence[float], models: int) -> tuple[float, ...]:
    """One weight for each model, scaled to sum to 1."""
    if len(weights) != models:
        raise InputError(f"give one weight per model: {models}, not {len(weights)}")
    total = sum(weights)
    if not (0 < total < math.inf and min(weights) / total > 0):
        raise InputError("the weights must be finite numbers above 0")
    return tuple(float(weight / total) for weight in weights)

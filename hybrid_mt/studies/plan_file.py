"""A study's TOML text, and errors that name the line of a key in it."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from hybrid_mt.corpus.lines import read_lines
from hybrid_mt.errors import InputError

Place = Sequence[str | int]  # Keys and indices, from the top of the file.

_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_CAUSES = {
    "missing": "this key is missing",
    "extra_forbidden": "there is no such key",
    "unexpected_keyword_argument": "there is no such key",
    "string_pattern_mismatch": "a name may hold only letters, digits, - and _",
}


@dataclass(frozen=True)
class PlanFile:
    path: Path
    lines: list[str]

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(path, list(read_lines(path, advice="save the file as UTF-8")))

    def parsed(self) -> dict[str, Any]:
        try:
            return tomllib.loads("\n".join(self.lines))
        except tomllib.TOMLDecodeError as error:
            found = _POSITION.search(str(error))
            line = int(found[1]) if found and found[1] else len(self.lines)
            cause = _POSITION.sub("", str(error))
            raise InputError.at(self.path, line, f"not TOML: {cause}") from None

    def fault(self, place: Place, cause: str) -> InputError:
        keys = ".".join(own for own in place if isinstance(own, str))
        return InputError.at(self.path, self._line(place), f"{keys}: {cause}")

    def invalid(self, error: ValidationError) -> InputError:
        # A misspelt key says more than the one that is then missing.
        first = min(error.errors(), key=lambda own: own["type"] == "missing")
        place = [own for own in first["loc"] if own != "[key]"]
        if place[0] == "systems" and len(place) > 2:
            del place[2]  # Pydantic puts the system's kind here.
        if place[0] in ("neural", "oracle"):
            del place[1:2]  # Their settings are checked as the only item of a tuple.
        # It also names the type that it tried, where a key may have several.
        while first["type"] != "missing" and isinstance(place[-1], str) and _is_type(place[-1]):
            place.pop()
        cause = _CAUSES.get(first["type"], first["msg"].removeprefix("Value error, "))
        return self.fault(place, cause)

    def _line(self, place: Place) -> int | None:
        """tomllib keeps no positions, so ever longer starts of the file are parsed."""
        line, deepest, start = None, 0, 1
        for end in range(1, len(self.lines) + 1):
            with suppress(tomllib.TOMLDecodeError):
                depth = _depth(tomllib.loads("\n".join(self.lines[:end])), place)
                if depth > deepest:
                    line, deepest = start, depth
                start = end + 1
        return line


def _is_type(name: str) -> bool:
    return name in ("str", "int", "bool") or name.startswith(("list[", "dict["))


def _depth(table: Any, place: Place) -> int:
    """How many steps towards the place exist."""
    for depth, step in enumerate(place):
        try:
            table = table[step]
        except (LookupError, TypeError):
            return depth
    return len(place)

"""The one exception that users are meant to see."""

import os
from typing import Self

StrPath = str | os.PathLike[str]


class InputError(Exception):
    """A fault in the user's files or settings. The message names the place and the cause."""

    @classmethod
    def at(cls, path: StrPath, line: int | None, cause: str) -> Self:
        place = os.fspath(path) if line is None else f"{os.fspath(path)}, line {line}"
        return cls(f"{place}: {cause}")

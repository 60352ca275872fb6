"""Plain pairs: one file per language, under a common prefix."""

import os
from pathlib import Path

from hybrid_mt.errors import InputError, StrPath

_COMPRESSION_SUFFIXES = ("", ".gz", ".bz2", ".xz", ".zst")


def side_file(prefix: StrPath, language: str) -> Path:
    """The file `prefix.language`, compressed or not."""
    name = f"{os.fspath(prefix)}.{language}"
    found = [path for suffix in _COMPRESSION_SUFFIXES if (path := Path(name + suffix)).exists()]
    if not found:
        raise InputError.at(name, None, "no such file, compressed or not")
    if len(found) > 1:
        raise InputError.at(name, None, f"both {found[0]} and {found[1]} exist; keep one")
    return found[0]

"""Finding a phrase table and the files that Moses keeps beside it."""

import os
from collections.abc import Sequence
from pathlib import Path

from hybrid_mt.errors import InputError, StrPath

PHRASES = "phrase-table"
REORDERING = "reordering-table.wbe-msd-bidirectional-fe"
WORD_COUNTS = ("lex.counts.e2f", "lex.counts.f2e")

_SUFFIXES = ("", ".gz", ".bz2", ".xz", ".zst")


def phrase_table_of(given: StrPath) -> Path:
    """The file itself, or the table in a folder from `tables build` or Moses's training."""
    path = Path(given)
    if not path.is_dir():
        if os.fspath(given) != "-" and not path.exists():
            raise InputError.at(given, None, "no such file or folder")
        return path
    found = _find(path, PHRASES) or _find(path / "model", PHRASES)
    if found is None:
        raise InputError.at(given, None, f"this folder holds no {PHRASES}, compressed or not")
    return found


def files_beside(tables: Sequence[Path], name: str, advice: str) -> list[Path]:
    """For each table, the file of that name in its folder."""
    files = []
    owners: dict[Path, Path] = {}
    for table in tables:
        found = _find(table.parent, name)
        if found is None:
            raise InputError.at(table, None, f"there is no {name} beside it; {advice}")
        owner = owners.setdefault(table.parent.resolve(), table)
        if owner.resolve() != table.resolve():
            cause = f"cannot belong to both {owner} and {table}; give each table its own folder"
            raise InputError.at(found, None, cause)
        files.append(found)
    return files


def _find(folder: Path, name: str) -> Path | None:
    paths = (folder / f"{name}{suffix}" for suffix in _SUFFIXES)
    return next((path for path in paths if path.exists()), None)

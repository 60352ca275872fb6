"""Plain pairs: one file per language, under a common prefix."""

import os
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from hybrid_mt.corpus.lines import read_lines
from hybrid_mt.errors import InputError, StrPath

_COMPRESSION_SUFFIXES = ("", ".gz", ".bz2", ".xz", ".zst")


def side_candidates(prefix: StrPath, language: str) -> list[Path]:
    name = f"{os.fspath(prefix)}.{language}"
    return [path for suffix in _COMPRESSION_SUFFIXES if (path := Path(name + suffix)).exists()]


def side_file(prefix: StrPath, language: str) -> Path:
    """The file `prefix.language`, compressed or not."""
    name = f"{os.fspath(prefix)}.{language}"
    found = side_candidates(prefix, language)
    if not found:
        raise InputError.at(name, None, "no such file, compressed or not")
    if len(found) > 1:
        raise InputError.at(name, None, f"both {found[0]} and {found[1]} exist; keep one")
    return found[0]


def uncompressed_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix and path.suffix in _COMPRESSION_SUFFIXES else path


def plain_files(prefix: StrPath, source: str, target: str) -> list[Path]:
    if source == target:
        raise InputError.at(prefix, None, f"the source and target languages are both '{source}'")
    return [side_file(prefix, source), side_file(prefix, target)]


def read_plain(source: Path, target: Path, encoding: str) -> Iterator[tuple[str, str]]:
    pairs = zip_longest(read_lines(source, encoding), read_lines(target, encoding))
    for paired, (source_line, target_line) in enumerate(pairs):
        if source_line is None or target_line is None:
            total = paired + 1 + sum(1 for _ in pairs)
            sizes = (paired, total) if source_line is None else (total, paired)
            error = InputError.unequal_lines({str(source): sizes[0], str(target): sizes[1]})
            blank = not (source_line or target_line or "").strip()
            raise InputError(f"{error}; blank lines count too") if blank else error
        yield source_line, target_line

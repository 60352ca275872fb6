"""Plain pairs: one file per language, under a common prefix."""

import os
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from hybrid_mt.corpus.lines import COMPRESSION_SUFFIXES
from hybrid_mt.corpus.segments import read_sentences
from hybrid_mt.errors import InputError, StrPath

# Later ones count only if no earlier one is there.
_SIDE_NAMES = ("{}.{}", "{}.{}.txt", "{}.{}.xml", "{}.{}.sgm", "{}-src.{}.sgm", "{}-ref.{}.sgm")


def side_candidates(prefix: StrPath, language: str) -> list[Path]:
    for form in _SIDE_NAMES:
        name = form.format(os.fspath(prefix), language)
        paths = (Path(name + suffix) for suffix in ("", *COMPRESSION_SUFFIXES))
        if found := list(filter(Path.exists, paths)):
            return found
    return []


def side_file(prefix: StrPath, language: str) -> Path:
    """The file `prefix.language`, compressed or not."""
    name = f"{os.fspath(prefix)}.{language}"
    found = side_candidates(prefix, language)
    if not found:
        raise InputError.at(name, None, "no such file, compressed or not")
    if len(found) > 1:
        raise InputError.at(name, None, f"both {found[0]} and {found[1]} exist; keep one")
    return found[0]


def plain_files(prefix: StrPath, source: str, target: str) -> list[Path]:
    if source == target:
        raise InputError.at(prefix, None, f"the source and target languages are both '{source}'")
    return [side_file(prefix, source), side_file(prefix, target)]


def read_plain(source: StrPath, target: StrPath, encoding: str) -> Iterator[tuple[str, str]]:
    pairs = zip_longest(read_sentences(source, encoding), read_sentences(target, encoding, "ref"))
    for paired, (source_line, target_line) in enumerate(pairs):
        if source_line is None or target_line is None:
            total = paired + 1 + sum(1 for _ in pairs)
            sizes = (paired, total) if source_line is None else (total, paired)
            names = os.fspath(source), os.fspath(target)
            error = InputError.unequal_lines(dict(zip(names, sizes, strict=True)))
            blank = not (source_line or target_line or "").strip()
            raise InputError(f"{error}; blank lines count too") if blank else error
        yield source_line, target_line

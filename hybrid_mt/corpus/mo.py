"""Pairs from a compiled gettext catalogue."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from hybrid_mt.corpus.lines import read_whole
from hybrid_mt.corpus.po import Catalogue, catalogue_units
from hybrid_mt.corpus.unit import Unit
from hybrid_mt.formats.mo import MOST_BYTES, parse_mo
from hybrid_mt.formats.po_header import Header


def read_compiled(path: Path, encoding: str) -> Catalogue:
    """`encoding` serves where the header declares no charset."""
    content = read_whole(path, MOST_BYTES, f"an MO file may have at most {MOST_BYTES // 10**6} MB")
    entries = parse_mo(path, content, encoding)
    return Catalogue(Header.among(entries), entries)


def mo_units(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> Iterator[Unit]:
    return catalogue_units(path, read_compiled(path, encoding), source, target, skipped)

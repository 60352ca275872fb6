"""Pairs from and to TMX."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from hybrid_mt import __version__
from hybrid_mt.corpus.frame import Frame
from hybrid_mt.corpus.languages import closest
from hybrid_mt.corpus.lines import read_chunks
from hybrid_mt.corpus.tmx_units import as_tu, unit_of
from hybrid_mt.corpus.unit import Unit
from hybrid_mt.errors import InputError
from hybrid_mt.formats.tmx import UNITS, date_of, language_of, variants_of
from hybrid_mt.formats.xml import (
    NOT_IN_XML,
    XML_DECLARATION,
    line_of,
    read_units,
    xml_language,
    xml_text,
)

_CODES_LISTED = 20

_closest = lru_cache(maxsize=256)(closest)


def tmx_units(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> Iterator[Unit]:
    found, others, file_date = False, set[str](), None
    for unit in read_units(path, read_chunks(path), "tmx", ("header", *UNITS)):
        if unit.tag.endswith("header"):
            file_date = date_of(unit)
            continue
        variants = variants_of(unit)
        codes = tuple(map(language_of, variants))
        if places := _closest(codes, source, target):
            found = True
            try:
                yield unit_of(unit, (variants[places[0]], variants[places[1]]), file_date)
            except (ValueError, RecursionError) as error:
                cause = f"the unit's x-hybrid-mt property is damaged ({error}); remove it"
                raise InputError.at(path, line_of(unit), cause) from None
        else:
            skipped[f"without both {source} and {target}"] += 1
            if len(others) < _CODES_LISTED:
                others.update(code or "none" for code in codes)
    if others and not found:
        cause = f"no unit has both {source} and {target}; the languages are"
        raise InputError.at(path, None, f"{cause} {', '.join(sorted(others))}")


def write_tmx(stream: BinaryIO, units: Iterable[Unit], source: str, target: str) -> None:
    frame, languages = tmx_frame(source, target), (xml_language(source), xml_language(target))
    stream.write(frame.head.encode())
    stream.writelines(as_tu(unit, languages).encode() for unit in units)
    stream.write(frame.tail.encode())


def tmx_frame(source: str, target: str) -> Frame:
    first, second = map(xml_language, (source, target))
    head = (
        f'{XML_DECLARATION}<tmx version="1.4">\n<header creationtool="hybrid-mt" '
        f'creationtoolversion="{__version__}" segtype="sentence" o-tmf="hybrid-mt" adminlang="en" '
        f'srclang={first} datatype="plaintext"/>\n<body>\n'
    )

    def unit(_: int, original: str, translation: str) -> str:
        return (
            f"<tu><tuv xml:lang={first}><seg>{xml_text(original)}</seg></tuv>"
            f"<tuv xml:lang={second}><seg>{xml_text(translation)}</seg></tuv></tu>\n"
        )

    return Frame(head, unit, "</body>\n</tmx>\n", NOT_IN_XML)

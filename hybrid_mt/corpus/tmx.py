"""Pairs from and to TMX."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from hybrid_mt import __version__
from hybrid_mt.corpus.frame import Frame
from hybrid_mt.corpus.inline import segment_text
from hybrid_mt.corpus.languages import closest
from hybrid_mt.corpus.lines import read_chunks
from hybrid_mt.errors import InputError
from hybrid_mt.formats.tmx import UNITS, language_of, segment_of, variants_of
from hybrid_mt.formats.xml import (
    NOT_IN_XML,
    XML_DECLARATION,
    Element,
    read_units,
    xml_language,
    xml_text,
)

_CODES_LISTED = 20

_closest = lru_cache(maxsize=256)(closest)


def read_tmx(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> Iterator[tuple[str, str]]:
    found, others = False, set[str]()
    for unit in read_units(path, read_chunks(path), "tmx", UNITS):
        variants = variants_of(unit)
        codes = tuple(map(language_of, variants))
        if places := _closest(codes, source, target):
            found = True
            yield _text(variants[places[0]]), _text(variants[places[1]])
        else:
            skipped[f"without both {source} and {target}"] += 1
            if len(others) < _CODES_LISTED:
                others.update(code or "none" for code in codes)
    if others and not found:
        cause = f"no unit has both {source} and {target}; the languages are"
        raise InputError.at(path, None, f"{cause} {', '.join(sorted(others))}")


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


def _text(variant: Element) -> str:
    segment = segment_of(variant)
    return "" if segment is None else segment_text(segment)

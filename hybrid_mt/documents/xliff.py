"""Filling in an XLIFF file, of version 1.2 or 2."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hybrid_mt.corpus.languages import fit, other_direction
from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.inline import as_xml, segment_of
from hybrid_mt.errors import InputError
from hybrid_mt.formats.xliff import (
    DONE_STATES,
    NEEDS_REVIEW,
    SEGMENT_MARK,
    SUB_STATE,
    UNITS,
    is_copy,
    is_translatable,
    languages_of,
    source_of,
    words_of,
)
from hybrid_mt.formats.xml import Element, name_of, require_root
from hybrid_mt.formats.xml_source import XmlSource, with_attributes


class _Gap(NamedTuple):
    unit: Element
    original: Element
    translation: Element | None  # What stands there now.


def fill_xliff(path: Path, content: bytes, filler: Filler) -> tuple[bytes, int]:
    languages = filler.languages
    document = XmlSource(path, content)
    require_root(path, document.root, "xliff")
    units = list(document.root.iter(*(f"{{*}}{name}" for name in UNITS)))
    ours = [unit for unit in units if fit(languages_of(unit), *languages)]
    if units and not ours:
        raise InputError.at(path, None, other_direction(languages_of(units[0]), languages))
    gaps = [gap for unit in ours if _is_open(unit) for gap in _gaps(path, unit)]
    results = filler.translated([segment_of(document, gap.original) for gap in gaps])
    for gap, result in zip(gaps, results, strict=True):
        _fill(document, gap, as_xml(result))
    if gaps and document.root.get("srcLang") and not document.root.get("trgLang"):
        # Version 2 requires it of a file with targets.
        document.set_attributes(document.root, {"trgLang": re.sub(r"\W|_", "-", languages[1])})
    return document.edited(), len(gaps)


def _is_open(unit: Element) -> bool:
    target = unit.find("{*}target")
    state = unit.get("state") or (None if target is None else target.get("state"))
    return (
        is_translatable(unit)
        and unit.get("approved") != "yes"
        and state not in DONE_STATES
        and unit.get("subState") != SUB_STATE
    )


def _gaps(path: Path, unit: Element) -> Iterator[_Gap]:
    original, target = source_of(path, unit), unit.find("{*}target")
    places = [(original, target)]
    if (segmented := unit.find("{*}seg-source")) is not None:
        sources = {own.get("mid"): own for own in segmented.iterfind(f".//{SEGMENT_MARK}")}
        marks = [] if target is None else target.findall(f".//{SEGMENT_MARK}")
        places = [(sources[own.get("mid")], own) for own in marks if own.get("mid") in sources]
        places = places or [(segmented, target)]
    for source, own in places:
        is_empty = own is None or not (words_of(own) or len(own))
        if words_of(source) and (is_empty or (own is not None and is_copy(unit, source, own))):
            yield _Gap(unit, source, own)


def _fill(document: XmlSource, gap: _Gap, text: str) -> None:
    state = {"state": NEEDS_REVIEW}
    if name_of(gap.unit) == "segment":
        document.set_attributes(gap.unit, {"state": "initial", "subState": SUB_STATE})
        state = {}
    if gap.translation is None:
        opening, closing = document.tags(gap.original)
        name = re.sub("(seg-)?source$", "target", closing[2:-1].strip())
        space = "".join(re.findall(r"""\sxml:space\s*=\s*["']\w+["']""", opening))
        target = f"{with_attributes(f'<{name}{space}>', state)}{text}</{name}>"
        document.insert_after(gap.original, document.space_before(gap.original) + target)
        return
    opening, closing = document.tags(gap.translation)
    if name_of(gap.translation) == "mrk":
        document.set_attributes(next(gap.translation.iterancestors("{*}target")), state)
        state = {}
    document.replace(gap.translation, with_attributes(opening, state) + text + closing)

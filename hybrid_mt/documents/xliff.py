"""Filling in an XLIFF file, of version 1.2 or 2."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hybrid_mt.corpus.languages import fit, other_direction
from hybrid_mt.corpus.xliff import Naming, with_source
from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.documents.inline import as_xml, segment_of
from hybrid_mt.documents.review import EXACT_MATCHES, weakest
from hybrid_mt.documents.xliff_notes import annotate_version_1, annotate_version_2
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
    trados_segment,
    words_of,
)
from hybrid_mt.formats.xml import Element, name_of, require_root
from hybrid_mt.formats.xml_source import XmlSource, with_attributes
from hybrid_mt.text.segment import Segment


class _Gap(NamedTuple):
    unit: Element
    original: Element
    translation: Element | None  # What stands there now.
    segment: Segment


def fill_xliff(path: Path, content: bytes, filler: Filler) -> tuple[bytes, int]:
    languages = filler.languages
    document = XmlSource(path, content)
    require_root(path, document.root, "xliff")
    units = list(document.root.iter(*(f"{{*}}{name}" for name in UNITS)))
    ours = [unit for unit in units if fit(languages_of(unit), *languages)]
    if units and not ours:
        raise InputError.at(path, None, other_direction(languages_of(units[0]), languages))
    naming = Naming()
    entries = {unit: naming.unit(unit) for unit in units}
    gaps = [
        _Gap(unit, source, target, segment_of(document, source, with_source(entries[unit], source)))
        for unit in ours
        if _is_open(unit)
        for source, target in _gaps(path, unit)
        if not _needs_match(unit, source)
        or (filler.has_memory and (len(source) or words_of(source)))
    ]
    drafts = filler.translated([gap.segment for gap in gaps])
    by_unit: dict[Element, list[tuple[_Gap, Draft]]] = {}
    for gap, draft in zip(gaps, drafts, strict=True):
        if _needs_match(gap.unit, gap.original) and draft.review.origin not in EXACT_MATCHES:
            continue
        unit = gap.unit.getparent() if name_of(gap.unit) == "segment" else gap.unit
        by_unit.setdefault(gap.unit if unit is None else unit, []).append((gap, draft))
    for unit, filled in by_unit.items():
        (_fill_version_1 if name_of(unit) == "trans-unit" else _fill_version_2)(
            document, unit, filled
        )
    if by_unit and document.root.get("srcLang") and not document.root.get("trgLang"):
        # Version 2 requires it of a file with targets.
        document.set_attributes(document.root, {"trgLang": re.sub(r"\W|_", "-", languages[1])})
    return document.edited(), sum(map(len, by_unit.values()))


def _is_open(unit: Element) -> bool:
    is_done = _state(unit) in DONE_STATES and _state(unit) != "translated"
    return is_translatable(unit) and unit.get("approved") != "yes" and not is_done


def _needs_match(unit: Element, source: Element) -> bool:
    """Only the memory fills a source with no words, or a target that may be empty on purpose."""
    return not words_of(source) or _state(unit) == "translated"


def _state(unit: Element) -> str | None:
    target = unit.find("{*}target")
    return unit.get("state") or (None if target is None else target.get("state"))


def _gaps(path: Path, unit: Element) -> Iterator[tuple[Element, Element | None]]:
    original, target = source_of(path, unit), unit.find("{*}target")
    places = [(original, target)]
    if (segmented := unit.find("{*}seg-source")) is not None:
        sources = {own.get("mid"): own for own in segmented.iterfind(f".//{SEGMENT_MARK}")}
        marks = [] if target is None else target.findall(f".//{SEGMENT_MARK}")
        places = [(sources[own.get("mid")], own) for own in marks if own.get("mid") in sources]
        places = places or [(segmented, target)]
    is_ours = unit.get("subState") == SUB_STATE
    for source, own in places:
        is_empty = own is None or not (words_of(own) or len(own))
        # A translation of ours may be the same as its source.
        is_copied = own is not None and is_copy(unit, source, own) and not is_ours
        trados = trados_segment(unit, source.get("mid"))
        is_locked = trados is not None and trados.get("locked") == "true"
        if (is_empty or is_copied) and not is_locked:
            yield source, own


def _fill_version_1(document: XmlSource, unit: Element, filled: list[tuple[_Gap, Draft]]) -> None:
    reviews = {gap.original.get("mid"): draft.review for gap, draft in filled}
    origin = weakest(list(reviews.values())).origin
    state = {"state": NEEDS_REVIEW, "state-qualifier": origin.value.state_qualifier}
    for gap, draft in filled:
        if gap.translation is not None and name_of(gap.translation) == "mrk":
            document.set_attributes(next(gap.translation.iterancestors("{*}target")), state)
            _write_target(document, gap, draft, {})
        else:
            _write_target(document, gap, draft, state)
    annotate_version_1(document, unit, reviews)


def _fill_version_2(document: XmlSource, unit: Element, filled: list[tuple[_Gap, Draft]]) -> None:
    names = annotate_version_2(document, unit, {gap.unit: draft.review for gap, draft in filled})
    for gap, draft in filled:
        name = {"id": names[gap.unit]} if gap.unit in names else {}
        document.set_attributes(gap.unit, name | {"state": "initial", "subState": SUB_STATE})
        _write_target(document, gap, draft, {})


def _write_target(document: XmlSource, gap: _Gap, draft: Draft, state: dict[str, str]) -> None:
    text = as_xml(draft.segment, gap.segment, gap.original.prefix)
    if gap.translation is None:
        opening, closing = document.tags(gap.original)
        name = re.sub("(seg-)?source$", "target", closing[2:-1].strip())
        space = "".join(re.findall(r"""\sxml:space\s*=\s*["']\w+["']""", opening))
        opening = with_attributes(f"<{name}{space}>", state)
        document.insert_after(gap.original, f"{opening}{text}</{name}>")
    else:
        opening, closing = document.tags(gap.translation)
        document.replace(gap.translation, with_attributes(opening, state) + text + closing)

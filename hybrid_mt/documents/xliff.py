"""Filling in an XLIFF file, of version 1.2 or 2."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hybrid_mt.corpus.languages import fit, other_direction
from hybrid_mt.corpus.xliff import Naming, with_source
from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.documents.inline import as_xml, segment_of, without_codes_outside
from hybrid_mt.documents.locales import OtherLanguage
from hybrid_mt.documents.review import AUTHOR, EXACT_MATCHES, Origin, weakest
from hybrid_mt.documents.xliff_gaps import gaps_in, needs_match, source_marks, unreviewed_in
from hybrid_mt.documents.xliff_notes import annotate_version_1, annotate_version_2
from hybrid_mt.formats.xliff import (
    NEEDS_REVIEW,
    SUB_STATE,
    UNITS,
    kept_spans,
    languages_of,
    words_of,
)
from hybrid_mt.formats.xliff_tools import status_of, without_embedded_files
from hybrid_mt.formats.xml import Element, name_of, require_root
from hybrid_mt.formats.xml_source import XmlSource, with_attributes
from hybrid_mt.text.segment import Segment

log = logging.getLogger(__name__)

_CHUNK_BYTES = 1 << 16


class _Gap(NamedTuple):
    unit: Element
    original: Element
    translation: Element | None  # What stands there now.
    segment: Segment


def fill_xliff(path: Path, content: bytes, filler: Filler) -> tuple[bytes, int]:
    chunks = (content[at : at + _CHUNK_BYTES] for at in range(0, len(content), _CHUNK_BYTES))
    document = XmlSource(path, content, b"".join(without_embedded_files(chunks)))
    require_root(path, document.root, "xliff")
    gaps = list(_gaps(path, document, filler))
    drafts = filler.translated([gap.segment for gap in gaps])
    by_unit: dict[Element, list[tuple[_Gap, Draft]]] = {}
    unreviewed: set[Element] = set()
    for gap, draft in zip(gaps, drafts, strict=True):
        if draft.review.origin is Origin.IN_FILE:
            unreviewed.add(gap.unit)
            continue
        takes_only_match = needs_match(gap.unit, gap.original) and not gap.segment.earlier
        if takes_only_match and draft.review.origin not in EXACT_MATCHES:
            continue
        unit = gap.unit.getparent() if name_of(gap.unit) == "segment" else gap.unit
        by_unit.setdefault(gap.unit if unit is None else unit, []).append((gap, draft))
    for unit, filled in by_unit.items():
        if name_of(unit) == "trans-unit":
            _fill_version_1(document, unit, filled, unit in unreviewed)
        else:
            _fill_version_2(document, unit, filled)
    if by_unit and document.root.get("srcLang") and not document.root.get("trgLang"):
        # Version 2 requires it of a file with targets.
        language = re.sub(r"\W|_", "-", filler.languages[1])
        document.set_attributes(document.root, {"trgLang": language})
    return document.edited(), sum(map(len, by_unit.values()))


def _gaps(path: Path, document: XmlSource, filler: Filler) -> Iterator[_Gap]:
    units = list(document.root.iter(*(f"{{*}}{name}" for name in UNITS)))
    ours = {unit for unit in units if fit(languages_of(unit), *filler.languages)}
    if units and not ours:
        raise OtherLanguage.at(
            path, None, other_direction(languages_of(units[0]), filler.languages)
        )
    naming, spans, sourceless = Naming(), kept_spans(document.root), 0
    for unit in units:
        named = naming.unit(unit)
        if (original := unit.find("{*}source")) is None:
            sourceless += 1
            continue
        if unit not in ours:
            continue
        places = {
            source: (target, False)
            for source, target in gaps_in(unit, original)
            if not needs_match(unit, source)
            or (filler.has_memory and (len(source) or words_of(source)))
        }
        if filler.reopens:
            places |= {source: (own, True) for source, own in unreviewed_in(unit, original)}
        for source in filter(places.__contains__, (original, *source_marks(unit))):
            target, is_reopened = places[source]
            entry = with_source(named, source, kept := spans.get(source, ()))
            segment = segment_of(document, source, entry, kept)
            if is_reopened and target is not None:
                segment = replace(segment, earlier=segment_of(document, target, entry, kept))
            yield _Gap(unit, source, target, segment)
    if sourceless:
        log.warning("%s: skipped units without a source: %s", path, f"{sourceless:,}")


def _fill_version_1(
    document: XmlSource, unit: Element, filled: list[tuple[_Gap, Draft]], has_unreviewed: bool
) -> None:
    reviews = {gap.original.get("mid"): draft.review for gap, draft in filled}
    origin = weakest(list(reviews.values())).origin
    state = {"state": NEEDS_REVIEW, "state-qualifier": origin.value.state_qualifier}
    marks, target = source_marks(unit), unit.find("{*}target")
    if origin is Origin.CONFIRMED:
        if target is None or not target.get("state-qualifier"):
            del state["state-qualifier"]
        state = {} if has_unreviewed else state | {"state": "translated"}
    if any(status_of(unit, own.get("mid")) for own in marks if own.get("mid") not in reviews):
        state = {}  # It would speak for the unit's other segments too.
    first, draft = filled[0]
    if not marks:
        _write(document, first.original, target, _as_xml(document, first, draft), state)
    elif target is None or first.translation is None:
        segmented = next(marks[0].iterancestors("{*}seg-source"))
        _write(document, segmented, target, _marked(document, segmented, marks, filled), state)
    else:
        document.set_attributes(target, state)
        for gap, draft in filled:
            moved = without_codes_outside(draft.segment, gap.segment, unit)
            text = _as_xml(document, gap, draft._replace(segment=moved))
            _write(document, gap.original, gap.translation, text, {})
    annotate_version_1(document, unit, reviews)


def _marked(
    document: XmlSource, segmented: Element, marks: list[Element], filled: list[tuple[_Gap, Draft]]
) -> str:
    """A new target, cut into sentences as its source is. Those with no words are copied."""
    texts = {mark: "" for mark in marks if words_of(mark)}
    texts |= {gap.original: _as_xml(document, gap, draft) for gap, draft in filled}
    return document.inside(segmented, texts)


def _fill_version_2(document: XmlSource, unit: Element, filled: list[tuple[_Gap, Draft]]) -> None:
    names = annotate_version_2(document, unit, {gap.unit: draft.review for gap, draft in filled})
    for gap, draft in filled:
        name = {"id": names[gap.unit]} if gap.unit in names else {}
        state = {"state": "initial", "subState": SUB_STATE}
        if draft.review.origin is Origin.CONFIRMED:
            state = {"state": "translated"}
            state |= {"subState": f"{AUTHOR}:confirmed"} if gap.unit.get("subState") else {}
        document.set_attributes(gap.unit, name | state)
        _write(document, gap.original, gap.translation, _as_xml(document, gap, draft), {})


def _as_xml(document: XmlSource, gap: _Gap, draft: Draft) -> str:
    """An unchanged translation keeps its spelling, its comments and its tracked changes."""
    earlier = gap.segment.earlier
    if earlier and gap.translation is not None and earlier.text == draft.segment.text:
        return document.inside(gap.translation, {})
    return as_xml(draft.segment, gap.segment, gap.original)


def _write(
    document: XmlSource, source: Element, target: Element | None, text: str, state: dict[str, str]
) -> None:
    if target is None:
        opening, closing = document.tags(source)
        name = re.sub("(seg-)?source$", "target", closing[2:-1].strip())
        space = "".join(re.findall(r"""\sxml:space\s*=\s*["']\w+["']""", opening))
        opening = with_attributes(f"<{name}{space}>", state)
        segmented = next(source.itersiblings("{*}seg-source"), source)
        document.insert_after(segmented, f"{opening}{text}</{name}>")
    else:
        opening, closing = document.tags(target)
        document.replace(target, with_attributes(opening, state) + text + closing)

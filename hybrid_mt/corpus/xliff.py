"""Pairs from and to XLIFF 1.2 and 2."""

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from hybrid_mt.corpus.frame import Frame
from hybrid_mt.corpus.languages import direction, fit
from hybrid_mt.corpus.lines import read_chunks
from hybrid_mt.corpus.unit import Unit, seconds_of
from hybrid_mt.errors import InputError
from hybrid_mt.formats.xliff import (
    SEGMENT_MARK,
    UNITS,
    WAITING_STATES,
    content_of,
    is_copy,
    is_translatable,
    languages_of,
    needs_review,
)
from hybrid_mt.formats.xliff_tools import status_of, without_embedded_files
from hybrid_mt.formats.xml import (
    NOT_IN_XML,
    XML_DECLARATION,
    Element,
    name_of,
    read_units,
    xml_language,
    xml_text,
)


class Naming:
    """Tells a file's segments apart. It must see all its units, in order."""

    def __init__(self) -> None:
        self._last, self._repeats = "", 0

    def unit(self, element: Element) -> Unit:
        """With no text yet."""
        is_segment, above = name_of(element) == "segment", element.getparent()
        named = above if is_segment and above is not None else element
        file = next(element.iterancestors("{*}file"), element)
        place = f"{file.get('original') or file.get('id', '')}/{named.get('id', '')}"
        self._repeats = self._repeats + 1 if place == self._last else 1
        self._last = place
        return Unit(
            "",
            "",
            "xliff2" if is_segment else "xliff1",
            named.get("resname") or named.get("name") or named.get("id"),
            f"{place}/{self._repeats}",
            date=seconds_of(file.get("date")),
        )


def with_source(unit: Unit, original: Element, kept: Collection[str] = ()) -> Unit:
    """`original` is the whole source, or one of the sentences that a tool has cut it into."""
    mark = original.get("mid")
    place = unit.place if mark is None else f"{unit.place}/{mark}"
    return unit._replace(source=content_of(original, kept=kept), place=place)


def xliff_units(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> Iterator[Unit]:
    found, others, naming = False, set[str](), Naming()
    for unit in read_units(path, without_embedded_files(read_chunks(path)), "xliff", UNITS):
        named = naming.unit(unit)
        original, translation = unit.find("{*}source"), unit.find("{*}target")
        codes = languages_of(unit)
        forwards, backwards = fit(codes, source, target), fit(codes, target, source)
        if not forwards and not backwards:
            others.add(direction(codes))
            skipped["in other languages"] += 1
            continue
        found = True
        if original is None:
            skipped["without a source"] += 1
        elif not is_translatable(unit):
            skipped["not to be translated"] += 1
        elif translation is None:
            skipped["untranslated"] += 1
        else:
            for given, other in _segments(unit, original, translation):
                if reason := _reason_to_skip(unit, given, other, translation):
                    skipped[reason] += 1
                    continue
                own = with_source(named, given)
                sides = own.source, "" if other is None else content_of(other)
                first, second = sides[::-1] if backwards > forwards else sides
                yield own._replace(source=first, target=second)
    if others and not found:
        cause = f"it translates {', '.join(sorted(others))}, not between {source} and {target}"
        raise InputError.at(path, None, cause)


def xliff_frame(source: str, target: str) -> Frame:
    head = (
        f'{XML_DECLARATION}<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">\n'
        f'<file original="corpus" datatype="plaintext" source-language={xml_language(source)} '
        f"target-language={xml_language(target)}>\n<body>\n"
    )

    def unit(number: int, original: str, translation: str) -> str:
        return (
            f'<trans-unit id="{number}" xml:space="preserve"><source>{xml_text(original)}</source>'
            f'<target state="translated">{xml_text(translation)}</target></trans-unit>\n'
        )

    return Frame(head, unit, "</body>\n</file>\n</xliff>\n", NOT_IN_XML)


def xliff_2_frame(source: str, target: str) -> Frame:
    head = (
        f'{XML_DECLARATION}<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" '
        f"srcLang={xml_language(source)} trgLang={xml_language(target)}>\n"
        '<file id="corpus" xml:space="preserve">\n'
    )

    def unit(number: int, original: str, translation: str) -> str:
        return (
            f'<unit id="{number}"><segment state="translated"><source>{xml_text(original)}</source>'
            f"<target>{xml_text(translation)}</target></segment></unit>\n"
        )

    return Frame(head, unit, "</file>\n</xliff>\n", NOT_IN_XML)


def _reason_to_skip(
    unit: Element, given: Element, other: Element | None, target: Element
) -> str | None:
    if status := status_of(unit, given.get("mid")):
        return None if status.is_confirmed else "not confirmed"
    if target.get("state") in WAITING_STATES or (other is not None and is_copy(unit, given, other)):
        return "untranslated"
    return "needs review" if needs_review(unit, target) else None


def _segments(
    unit: Element, original: Element, translation: Element
) -> list[tuple[Element, Element | None]]:
    """A translation tool may have cut a unit of version 1 into sentences."""
    sources = unit.findall(f"{{*}}seg-source//{SEGMENT_MARK}")
    targets = {mark.get("mid"): mark for mark in translation.iterfind(f".//{SEGMENT_MARK}")}
    if not sources or not targets:
        return [(original, translation)]
    return [(mark, targets.get(mark.get("mid"))) for mark in sources]

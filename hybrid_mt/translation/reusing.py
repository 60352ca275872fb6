"""A stored translation as the answer: with the new source's codes, numbers and layout."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hybrid_mt.backends.protocol import Action, Candidate, Result
from hybrid_mt.corpus.inline import as_line
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.corpus.lines import one_line
from hybrid_mt.corpus.unit import Unit
from hybrid_mt.formats.inline import Inline, Text, codes_of, counterparts, joined, parts_of
from hybrid_mt.memory.match import spelling
from hybrid_mt.memory.memory import Memory
from hybrid_mt.memory.ranking import Stored
from hybrid_mt.memory.row import plain
from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.codes.layout import find_layout, with_wraps
from hybrid_mt.text.segment import PAIRED, STANDING, Code, Part, Role, Segment
from hybrid_mt.translation.replacing import replaced
from hybrid_mt.translation.stored_checks import DIFFERENT_PLACEHOLDERS, stored_warnings

_ROLES = {"opening": Role.OPENING, "closing": Role.CLOSING}
_XLIFF_CODES = ("g", "x", "bx", "ex", "bpt", "ept", "it", "ph", "mrk", "pc", "sc", "ec", "sm", "em")
_REFERENCE = re.compile(r'\s(?:dataRef|subFlows|ref)\w*="([^"]*)"')
_LINE_BREAK = re.compile(r"(?<![ \t])[ \t]*+\r?\n\s*")
_OTHER_LINES = "different line breaks: the stored translation does not have the source's"


class _Reused(NamedTuple):
    translation: Segment
    action: Action = "exact"
    warnings: tuple[str, ...] = ()


def reused(memory: Memory, segment: Segment, languages: tuple[str, str]) -> Result | None:
    """The answer that the memory has for the segment, if it has one."""
    source = Segment.of(p if isinstance(p, str) or p.is_native else p.text for p in segment.parts)
    wanted = segment.entry or _as_unit(source)
    found = memory.translations_for(wanted)
    for stored, (translation, action, warnings) in _Reuse(source, wanted, languages).of(found):
        if segment.entry and stored.is_from_other_context:
            warnings += (f"other context: it was stored for {stored.unit.context!r}",)
        line = plain(wanted.source, wanted.format)
        is_exact = action == "exact"
        similarity = 1.0 if is_exact else memory.similarity(line, stored.row.source)
        match = stored.row.match(similarity, is_exact, stored.in_context)
        return Result([Candidate(translation, warnings=warnings)], action, (match,))
    return None


class _Reuse:
    def __init__(self, source: Segment, wanted: Unit, languages: tuple[str, str]) -> None:
        self._source, self._wanted, self._languages = source, wanted, languages

    def of(self, found: list[Stored]) -> Iterator[tuple[Stored, _Reused]]:
        """Best first."""
        for stored in found:
            if answer := self._as_it_was(stored) or self._with_same_words(stored.unit):
                yield stored, answer
        best = {spelling(own.row.source): own for own in reversed(found)}
        for stored in found:
            is_best = best[spelling(stored.row.source)] is stored
            if is_best and (answer := self._with_replacements(stored.unit)):
                yield stored, answer

    def _as_it_was(self, stored: Stored) -> _Reused | None:
        """For the same source in the same kind of file, byte for byte."""
        unit, wanted = stored.unit, self._wanted
        is_same = unit.source == wanted.source
        if unit.plural and wanted.plural:
            is_same = unit.plural[:2] == wanted.plural[:2]
        if not is_same or unit.format != wanted.format or unit.format in ("text", "tmx"):
            return None
        given, written = codes_of(unit.source), codes_of(unit.target)
        if (given or written) and not (stored.in_context and _stand_alone(written, given)):
            return None
        own = dict(zip(given, self._source.codes, strict=True))
        translation = Segment.of(
            p if isinstance(p, str) else own.get(p) or Code(p.markup, Role.FIXED, is_native=True)
            for p in parts_of(unit.target)
        )
        warnings = stored_warnings(self._source.prose, translation.prose, wanted)
        places = counterparts(given, written)
        is_added = (
            at is None and code.pair is None for at, code in zip(places, written, strict=True)
        )
        if len(set(places) - {None}) < len(given) or any(is_added):
            warnings = tuple(dict.fromkeys((*warnings, DIFFERENT_PLACEHOLDERS)))
        return _Reused(translation, warnings=warnings)

    def _with_same_words(self, unit: Unit) -> _Reused | None:
        old = self._source_of(unit)
        for start, new, end in _layers(self._source):
            if not new.codes and all(map(_is_formatting, codes_of(old))) and codes_of(old):
                unit = unit._replace(source=as_line(old), target=as_line(unit.target))
                old = unit.source
            if spelling(_masked(old)) != spelling(_masked(_as_unit(new).source)):
                continue
            translation = _with_codes(unit, new.codes)
            if translation and _are_nested(translation, new):
                translation, warnings = self._laid_out(unit, new, translation)
                warnings += stored_warnings(new.prose, translation.prose, self._wanted)
                return _Reused(Segment.of([*start, *translation.parts, *end]), warnings=warnings)
        return None

    def _with_replacements(self, unit: Unit) -> _Reused | None:
        codes = [_as_code(own, number) for number, own in enumerate(codes_of(unit.source))]
        waiting, new = iter(codes), self._source
        old = Segment.of(p if isinstance(p, str) else next(waiting) for p in parts_of(unit.source))
        stored = _with_codes(unit, tuple(codes))
        translation = stored and replaced(old, stored, new, self._languages)
        if not translation or not _are_nested(translation, new):
            return None
        if stored_warnings(new.prose, translation.prose):
            return None
        translation, warnings = self._laid_out(unit, new, translation)
        return _Reused(translation, "replaced", warnings)

    def _source_of(self, unit: Unit) -> Text:
        """A form's source may be either of its entry's two."""
        if unit.plural and (wanted := self._wanted.plural):
            return (
                unit.plural.singular
                if self._wanted.source == wanted.singular
                else unit.plural.plural
            )
        return unit.source

    def _laid_out(
        self, unit: Unit, new: Segment, translation: Segment
    ) -> tuple[Segment, tuple[str, ...]]:
        """With the white space at the new source's edges, and line breaks that suit it."""
        text = _masked(_as_unit(new).source)
        before, core, after = text.partition(text.strip())
        parts, lines = _stripped(translation), _lines(core)
        # In XML, a line break is most often only there to keep the file's lines short.
        is_meant = self._wanted.format == "po" and unit.format in ("po", "text")
        may_break = is_meant or len(lines) > 1
        warnings: tuple[str, ...] = ()
        if not may_break or lines != _lines(_masked(self._source_of(unit))):
            parts = [_on_one_line(p, unit) if isinstance(p, str) else p for p in parts]
            if len(lines) > 1:
                parts, warnings = self._wrapped(parts, Segment.of(_stripped(new)))
        return Segment.of([before, *parts, after]), warnings

    def _wrapped(self, parts: list[Part], source: Segment) -> tuple[list[Part], tuple[str, ...]]:
        first, second = map(base_language, self._languages)
        source = with_codes(source, (first, second), [(find_layout, "")])
        if any(code.role is Role.BREAK and "\n" in code.text for code in source.codes):
            return parts, (_OTHER_LINES,)
        wrapped = with_wraps(Segment.of(parts), source).parts
        return [p if isinstance(p, str) or p.is_native else p.text for p in wrapped], ()


def _as_unit(source: Segment) -> Unit:
    text = joined(
        p if isinstance(p, str) else Inline(p.text, "", pair=p.pair if p.role in PAIRED else None)
        for p in source.parts
    )
    return Unit(text, "", "text" if isinstance(text, str) else "tmx")


def _as_code(code: Inline, number: int) -> Code:
    role = Role.FIXED if code.pair is None else _ROLES[code.half]
    return Code(f"<stored {number}>", role, pair=code.pair, is_native=True)


def _with_codes(unit: Unit, codes: tuple[Code, ...]) -> Segment | None:
    """The target, with these in place of the source's codes. It must have each of them once."""
    written = codes_of(unit.target)
    places = counterparts(codes_of(unit.source), written)
    added = [own for own, at in zip(written, places, strict=True) if at is None]
    if len(written) - len(added) != len(codes) or any(own.pair is None for own in added):
        return None
    waiting = ("" if at is None else codes[at] for at in places)
    return Segment.of(p if isinstance(p, str) else next(waiting) for p in parts_of(unit.target))


def _layers(source: Segment) -> Iterator[tuple[list[Part], Segment, list[Part]]]:
    """The source, and then what is inside each pair of codes that encloses all of it."""
    yield [], source, []
    parts = list(source.parts)
    edge = [at for at, own in enumerate(parts) if isinstance(own, Code) or own.strip()]
    while len(edge) > 2:
        first, *edge, last = edge
        opening, closing = parts[first], parts[last]
        if isinstance(opening, str) or isinstance(closing, str):
            return
        if opening.pair is None or opening.pair != closing.pair:
            return
        yield parts[: first + 1], Segment.of(parts[first + 1 : last]), parts[last:]


def _are_nested(translation: Segment, source: Segment) -> bool:
    opened: list[int | None] = []
    for code in translation.codes if translation.codes != source.codes else ():
        if code.role is Role.OPENING:
            opened.append(code.pair)
        elif code.role is Role.CLOSING and (not opened or opened.pop() != code.pair):
            return False
    return True


def _stand_alone(written: list[Inline], given: list[Inline]) -> bool:
    """Whether a target's codes need nothing from their old file that the source's do not."""
    known = {found for code in given for found in _REFERENCE.findall(code.markup)}
    return all(
        code.name in _XLIFF_CODES and known.issuperset(_REFERENCE.findall(code.markup))
        for code in written
    )


def _is_formatting(code: Inline) -> bool:
    """It stands for no word."""
    return bool(code.half) or code.name == "it" or code.native.startswith(("<", "{\\", "\\"))


def _masked(text: Text) -> str:
    return "".join(part if isinstance(part, str) else STANDING for part in parts_of(text))


def _lines(text: str) -> list[int]:
    """How many words each has."""
    return [len(line.split()) for line in text.strip().split("\n")]


def _on_one_line(prose: str, unit: Unit) -> str:
    flat = _LINE_BREAK.sub(" ", prose)
    return flat if unit.format == "text" else one_line(flat)


def _stripped(segment: Segment) -> list[Part]:
    parts = list(segment.parts)
    if parts and isinstance(parts[0], str):
        parts[0] = parts[0].lstrip()
    if parts and isinstance(parts[-1], str):
        parts[-1] = parts[-1].rstrip()
    return parts

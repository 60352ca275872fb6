"""TBX 2 and 3. An entry is a concept, which has a section for each language, and terms in those."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from hybrid_mt.corpus.languages import closest, suitability
from hybrid_mt.corpus.lines import read_chunks
from hybrid_mt.errors import InputError
from hybrid_mt.formats.xml import XML_LANGUAGE, Element, line_of, read_units
from hybrid_mt.glossary.files import labels
from hybrid_mt.glossary.files.entries import Concept, Wording, entries_of, terms_of
from hybrid_mt.glossary.term import Term

_ROOTS = ("martif", "tbx")
_ENTRIES = ("termEntry", "conceptEntry")
_SHOWN_LANGUAGES = 30

# The DCA style names a field in the attribute `type`, and the DCT style in the element's own name.
_TYPED = ("descrip", "termnote", "admin")
_NAMES = {
    "language": "langset langsec",
    "section": "tig ntig termsec",
    "group": "termgrp termnotegrp descripgrp admingrp",
    "term": "term",
    "status": "administrativestatus normativeauthorization usagestatus termstatus status",
    "forbidden": "forbidden",
    "preferred": "preferred",
    "keep": "donottranslate dnt nontranslatable",
    "translatable": "translatable translationneeded",
    "part": "partofspeech pos",
    "gender": "grammaticalgender gender",
    "note": "definition subjectfield note usagenote explanation descrip",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}


def read_tbx(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> list[Term]:
    """The XML parser knows the encoding."""
    entries = entries_of(_Reader(path, source, target).concepts(skipped))
    return terms_of(entries, str(path), skipped)


class _Reader:
    def __init__(self, path: Path, source: str, target: str) -> None:
        self._path = path
        self._languages = source, target
        self._choices: dict[tuple[str, ...], tuple[str | None, str | None]] = {}
        self._notes: list[str] = []  # Of the entry that is being read.

    def concepts(self, skipped: Counter[str]) -> Iterator[Concept]:
        first_line = None
        for entry in read_units(self._path, read_chunks(self._path), _ROOTS, _ENTRIES):
            first_line = first_line or line_of(entry)
            concept = self._concept(entry)
            if not concept.sources and not concept.targets:
                skipped["other languages"] += 1
            yield concept
        self._require_languages(first_line)

    def _concept(self, entry: Element) -> Concept:
        self._notes = []
        flags = entry.get("weblate-flags")
        status = (labels.status_in("flags", flags) or "") if flags else ""
        sections, _, status, part, _ = self._read(entry, status, "")
        codes = tuple([own.get(XML_LANGUAGE) or own.get("lang") or "" for own in sections])
        source, target = self._choices.get(codes) or self._choose(codes)
        sources: list[Wording] = []
        targets: list[Wording] = []
        for code, section in zip(codes, sections, strict=True):
            if code in (source, target):
                self._add_terms(section, status, part, sources if code == source else targets)
        return Concept(sources, targets, "; ".join(dict.fromkeys(self._notes)))

    def _add_terms(self, section: Element, status: str, part: str, terms: list[Wording]) -> None:
        inner, term, status, part, gender = self._read(section, status, part)
        if term is not None and (text := _text(term)):
            terms.append(Wording(text, status, part, gender, line_of(term) or 0))
        for own in inner:
            self._add_terms(own, status, part, terms)

    def _read(
        self, element: Element, status: str, part: str
    ) -> tuple[list[Element], Element | None, str, str, str]:
        """Its sections, its term, the status and part of speech within it, and its own gender."""
        sections, term, gender = [], None, ""
        children: list[Element] = element[:]  # type: ignore[assignment,index]
        for child in children:
            kind = _kind(child.tag, None)
            if kind == "typed":
                kind = _kind(child.tag, child.get("type", ""))
            if kind in ("language", "section"):
                sections.append(child)
            elif kind == "term":
                term = child
            elif kind == "group":
                children += child
            elif not kind or not (value := _text(child)):
                continue
            elif kind == "part":
                part = labels.part_of_speech(value)
            elif kind == "gender":
                gender = labels.gender(value)
            elif kind == "note":
                self._notes.append(value)
            elif (own := labels.status_in(kind, value)) is None:
                raise labels.unknown_status(str(self._path), line_of(child) or 0, kind, value)
            elif own:
                status = labels.strongest((status, own)) if status else own
        return sections, term, status, part, gender

    def _choose(self, codes: tuple[str, ...]) -> tuple[str | None, str | None]:
        """The closest code to each language. An entry may lack either."""
        source, target = self._languages
        distinct = list(dict.fromkeys(codes))
        if places := closest(distinct, source, target):
            return self._choices.setdefault(codes, (distinct[places[0]], distinct[places[1]]))
        return self._choices.setdefault(codes, (_best(codes, source), _best(codes, target)))

    def _require_languages(self, line: int | None) -> None:
        if self._choices and not all(map(any, zip(*self._choices.values(), strict=True))):
            codes = sorted({code or "an unnamed one" for own in self._choices for code in own})
            found = ", ".join(codes[:_SHOWN_LANGUAGES]) or "none"
            cause = f"no terms in {' and '.join(self._languages)}; its languages are {found}"
            raise InputError.at(self._path, line, cause)


def _best(codes: tuple[str, ...], language: str) -> str | None:
    fitting = [code for code in codes if suitability(code, language)]
    return max(fitting, key=lambda code: suitability(code, language), default=None)


@lru_cache(maxsize=1024)
def _kind(tag: object, field: str | None) -> str:
    """Empty for a field of no use here, and for a comment, whose tag is no string."""
    name = tag.rpartition("}")[2].lower() if isinstance(tag, str) else ""
    if field is None and name in _TYPED:
        return "typed"
    return _KINDS.get(labels.bare(field or name), "")


def _text(element: Element) -> str:
    text = "".join(map(str, element.itertext())) if len(element) else element.text or ""
    # An editor that indents XML may break a line anywhere.
    return " ".join(text.split()) if "\n" in text else text.strip()

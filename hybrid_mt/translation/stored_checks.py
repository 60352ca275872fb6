"""Warnings about a stored translation, which is given as it was approved all the same."""

import re
from collections import Counter

from hybrid_mt.corpus.unit import Unit
from hybrid_mt.formats.po_header import FEW_COUNTS, PLURAL_COUNTS
from hybrid_mt.text.widths import with_narrow_letters

DIFFERENT_PLACEHOLDERS = "different placeholders: the stored translation does not have the source's"
_DIFFERENT_NUMBERS = "different numbers: the stored translation does not have the source's"
_BLANK = "blank: the stored translation is only white space"

_GROUPING = re.compile(r"(?<=\d)[.,'\s](?=\d{3}(?!\d))")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_PLACEHOLDER = re.compile(
    r"%%"
    r"|%(?:(?P<position>\d)\$)?[-+#0'I]*+[\d*]*+(?:\.[\d*]++)?"
    r"(?P<kind><PRI\w+>|(?:hh?|ll?|[Lqjzt])?[diouxXeEfFgGcsSp@])(?![a-z]*%(?![\w%]))"
    r"|(?P<name>%\([\w ]+\)|%[a-z]\w\w+%|%L?\d(?![\d$]|\.\d)|%[a-zA-Z](?![a-z])"
    r"|\{\{?\s*[\w.]*+(?=\s*[},:!|])|\$[A-Z][A-Z_]+|</[\w:-]+>)",
    re.ASCII,
)
_PERCENTAGE = re.compile(r"\b(\d{1,3}) ?%")
_CASES = re.compile(r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal|choice)\s*,")


def stored_warnings(source: str, stored: str, entry: Unit | None = None) -> tuple[str, ...]:
    """A plural form may follow either of its entry's sources."""
    if not stored.strip() and source.strip():
        return (_BLANK,)
    if _CASES.search(source) and _CASES.search(stored):
        return ()  # Languages differ in their cases, and a case may look like {word}.
    for number in set(_PERCENTAGE.findall(source)) if "%" in stored else ():
        if f"%{number}" not in source:  # Turkish puts the sign first.
            stored = stored.replace(f"%{number}", f" {number}")
    plural = entry.plural if entry else None
    sources = [source, plural.singular, plural.plural] if plural else [source]
    found = _placeholders(stored)
    if plural and sum(map(plural.serves, PLURAL_COUNTS)) <= FEW_COUNTS:  # It may spell them out.
        fits = any(found <= _placeholders(own) for own in sources)
        return () if fits else (DIFFERENT_PLACEHOLDERS,)
    warnings = () if found == _placeholders(source) else (DIFFERENT_PLACEHOLDERS,)
    has_numbers = _numbers(stored) in map(_numbers, sources)
    return warnings if has_numbers else (*warnings, _DIFFERENT_NUMBERS)


def _placeholders(text: str) -> set[object]:
    """Those that take their arguments in turn count with their turn."""
    found: set[object] = set()
    turn = 0
    for own in _PLACEHOLDER.finditer(text):
        if own["kind"] or own["name"] == "{":
            turn += not own["position"]
            kind = re.sub(r"i\Z", "d", own["kind"] or "")
            found.add((int(own["position"] or turn), kind))
        elif own["name"]:
            found.add("".join(own["name"].split()))
    return found


def _numbers(text: str) -> Counter[str]:
    bare = _GROUPING.sub("", _PLACEHOLDER.sub(" ", with_narrow_letters(text)))
    return Counter(own.replace(",", ".") for own in _NUMBER.findall(bare))

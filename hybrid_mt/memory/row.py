"""A unit as a row of the store. Its keys are part of the stored format."""

import json
import re
from hashlib import blake2b
from typing import NamedTuple, Self

from hybrid_mt.corpus.inline import PLACEHOLDER, as_line
from hybrid_mt.corpus.lines import one_line
from hybrid_mt.corpus.unit import Format, Plural, Remarks, Unit, iso_date
from hybrid_mt.formats.inline import Text, as_fragment, from_fragment
from hybrid_mt.memory.match import Match, composed, spelling

_MAY_VARY = re.compile(r"[0-9%{<$]")
_NO_WORD = re.compile(
    r"[^\w%{<$]+|<[^<>]*>|[%$]?\{\{?[^{}]*\}+|(?a:%[a-z]\w\w+%|\$\w+)"
    r"|%(?:\(\w+\))?[-+#0-9.$*]*[a-zA-Z]{0,3}|[\W\d_]"
)


class Row(NamedTuple):
    source: str  # One line of plain text, as is the target.
    target: str
    format: Format
    context: str | None
    date: int | None
    since: int
    origin: str | None
    correction: bool
    details: str | None  # JSON with the rest, if there is more to it.

    @classmethod
    def of(cls, unit: Unit, file_name: str | None = None) -> Self:
        """A unit from a memory's export knows its origin. That of any other is its file."""
        source, target = plain(unit.source, unit.format), plain(unit.target, unit.format)
        is_plain = source == unit.source and target == unit.target
        has_details = not is_plain or unit.place or unit.plural or unit.remarks
        details = _details(unit, source, target) if has_details else None
        origin = file_name if unit.origin is None else unit.origin or None
        about = unit.context, unit.date, unit.since or 0, origin, unit.correction
        return cls(source, target, unit.format, *about, details)

    def unit(self) -> Unit:
        details = json.loads(self.details) if self.details else {}

        def text(side: str, line: str) -> Text:
            fragment = details.get(f"{side} XML")
            return from_fragment(fragment) if fragment else details.get(side, line)

        return Unit(
            text("source", self.source),
            text("target", self.target),
            self.format,
            self.context,
            details.get("place"),
            Plural(*details["plural"]) if "plural" in details else None,
            self.date,
            self.origin,
            bool(self.correction),
            self.since,
            tuple(Remarks(*own) for own in details.get("remarks", ())),
        )

    def bare(self) -> tuple[str, str]:
        """The pair with no placeholders for inline codes, as a corpus gives it."""
        if self.format in ("text", "po") or PLACEHOLDER not in self.source + self.target:
            return self.source, self.target
        unit = self.unit()
        return as_line(unit.source).strip(), as_line(unit.target).strip()

    def bare_identity(self) -> bytes:
        """That of its bare pair, which is all that version 1 kept of a unit."""
        return _pair_identity(*self.bare())

    def match(self, similarity: float, exact: bool, in_context: bool = False) -> Match:
        date = None if self.date is None else iso_date(self.date)
        about = bool(self.correction), self.context, in_context, date, self.origin
        return Match(self.source, self.target, similarity, exact, *about)


def _details(unit: Unit, source: str, target: str) -> str:
    details: dict[str, object] = {}
    for side, text, line in ("source", unit.source, source), ("target", unit.target, target):
        if not isinstance(text, str):
            details[f"{side} XML"] = as_fragment(text)
        elif text != line:
            details[side] = text
    for name in "place", "plural", "remarks":
        if value := getattr(unit, name):
            details[name] = value
    return json.dumps(details, ensure_ascii=False)


def plain(text: Text, kind: Format) -> str:
    """The one line that is searched, and that a system follows."""
    if kind == "text":
        return str(text).replace("\r\n", " ").replace("\n", " ").strip()
    return (one_line(str(text)) if kind == "po" else as_line(text, with_placeholders=True)).strip()


def digest_of(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=16).digest()


def identity_of(unit: Unit, row: Row) -> bytes:
    """Units that share it are one entry, whatever their dates and origins."""
    source = spelling(row.source)
    is_bare = unit.context is None and unit.plural is None and unit.target == row.target
    if is_bare and unit.source == (row.source if unit.format == "text" else source):
        return _pair_identity(source, row.target)
    sides = as_fragment(unit.source), as_fragment(unit.target)
    return digest_of(json.dumps([*sides, unit.context, unit.place, unit.plural]))


def _pair_identity(source: str, target: str) -> bytes:
    # In a target, a no-break space in place of a plain one is a correction.
    return digest_of(f"{spelling(source)}\n{composed(target)}")


def shape_of(line: str) -> int:
    """Sources that differ only in numbers and codes share it, though not only those."""
    letters = _NO_WORD.sub("", composed(line))
    return int.from_bytes(digest_of(letters)[:6])


def stored_shape(line: str) -> int | None:
    return shape_of(line) if _MAY_VARY.search(line) else None

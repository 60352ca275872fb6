"""A translation with all that its file says about it."""

from collections import Counter
from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal, NamedTuple

from hybrid_mt.formats.inline import Text
from hybrid_mt.formats.po_header import PLURAL_COUNTS, rule_of

Format = Literal["text", "po", "tmx", "xliff1", "xliff2"]

# Counts that select the singular and an ordinary plural. In Arabic these are forms 1 and 3.
ONE, SEVERAL = 1, 5


class Plural(NamedTuple):
    """One form of a plural entry."""

    singular: str  # The entry's two sources.
    plural: str
    form: int
    forms: int  # How many the entry has.
    rule: str  # The header's formula, from a count to its form.

    def serves(self, count: int) -> bool:
        return rule_of(self.rule)(count) == self.form

    def answers(self, wanted: "Plural") -> bool:
        """Whether it serves most of the counts that `wanted` does, whatever their files' rules."""
        return self.form == _form_under(self.rule, wanted.rule, wanted.form)


class Remarks(NamedTuple):
    """What a TMX file says about a unit, or about one of its sides."""

    attributes: dict[str, str]
    elements: str  # Its <prop> and <note> elements, as XML.


class Unit(NamedTuple):
    source: Text
    target: Text
    format: Format = "text"  # Of the file that first held it.
    context: str | None = None  # A msgctxt, or the name of an XLIFF unit.
    place: str | None = None  # Tells apart the XLIFF segments that share a name.
    plural: Plural | None = None
    date: int | None = None  # In seconds since 1970.
    origin: str | None = None  # The name of that file.
    correction: bool = False
    since: int | None = None  # In microseconds. A memory ranks its translations by this.
    remarks: tuple[Remarks, ...] = ()  # If any: of the unit, the source and the target.


def is_usual(unit: Unit) -> bool:
    """Whether it translates its source where nothing says which plural form is wanted."""
    if (plural := unit.plural) is None:
        return True
    ordinary = min(rule_of(plural.rule)(SEVERAL), plural.forms - 1)
    is_singular = unit.source == plural.singular and plural.serves(ONE)
    return is_singular or (unit.source == plural.plural and plural.form == ordinary)


def seconds_of(date: str | None) -> int | None:
    """None for anything but a date, such as the YEAR-MO-DA of a PO template."""
    try:
        moment = datetime.fromisoformat((date or "").strip())
        return int(moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).timestamp())
    except (ValueError, OverflowError):
        return None


def iso_date(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")


@lru_cache(maxsize=256)
def _form_under(rule: str, wanted_rule: str, wanted_form: int) -> int | None:
    if rule == wanted_rule:
        return wanted_form
    # 0 comes last, since rules for one language differ most about it.
    counts = [n for n in (*PLURAL_COUNTS[1:], 0) if rule_of(wanted_rule)(n) == wanted_form]
    return Counter(map(rule_of(rule), counts)).most_common(1)[0][0] if counts else None

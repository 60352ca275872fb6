"""Pairs from and to a gettext PO catalogue."""

import hashlib
import logging
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hybrid_mt.corpus.frame import Frame
from hybrid_mt.corpus.languages import closeness, direction, fit, suitability
from hybrid_mt.corpus.lines import read_lines
from hybrid_mt.corpus.unit import ONE, SEVERAL, Plural, Unit, is_usual, seconds_of
from hybrid_mt.errors import InputError
from hybrid_mt.formats.po import Entry, parse_entries, statement
from hybrid_mt.formats.po_escapes import escape
from hybrid_mt.formats.po_header import Header, declared_charset

log = logging.getLogger(__name__)


class Catalogue(NamedTuple):
    header: Header
    entries: list[Entry]  # All of them, the header's and the obsolete ones too.


def read_catalogue(path: Path, encoding: str) -> Catalogue:
    """`encoding` serves where the header declares no charset."""
    if path.is_fifo():
        raise InputError.at(path, None, "is a pipe; a PO file is read twice, so give a real file")
    is_wide = re.match(r"utf.?(16|32)", encoding, re.I)
    declared = None if is_wide else declared_charset(path, read_lines(path, "latin-1"))
    if declared:
        advice = f"save the file as {declared}, or correct the charset in its header"
        lines = read_lines(path, declared, advice=advice)
    else:
        lines = read_lines(path, encoding)
    entries = list(parse_entries(path, lines, declared or encoding))
    return Catalogue(Header.among(entries), entries)


def po_units(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> Iterator[Unit]:
    catalogue = read_catalogue(path, encoding)
    header, entries = catalogue
    singular, plural = map(header.plural_rule(), (ONE, SEVERAL))
    if entries and _has_only_first_form(entries[-1]) and max(singular, plural) > 0:
        cause = "the last entry has only one of its plural forms: it is cut short"
        raise InputError.at(path, entries[-1].lines.start + 1, cause)
    yield from catalogue_units(path, catalogue, source, target, skipped)


def catalogue_units(
    path: Path, catalogue: Catalogue, source: str, target: str, skipped: Counter[str]
) -> Iterator[Unit]:
    header, entries = catalogue
    swap = _translates_into_source(path, header.languages, source, target)
    formula, date = header.plural_formula, seconds_of(header.fields.get("PO-Revision-Date"))
    singular, plural = map(header.plural_rule(), (ONE, SEVERAL))
    for entry in entries:
        if entry.is_header:
            skipped["header"] += 1
        elif entry.obsolete or entry.is_fuzzy:
            skipped["obsolete" if entry.obsolete else "fuzzy"] += 1
        else:
            for text, form in _forms(entry, singular, plural):
                unit = entry_unit(entry, text, form, formula)
                unit = unit._replace(target=entry.translations.get(form, ""), date=date)
                if not swap:
                    yield unit
                elif is_usual(unit):
                    yield unit._replace(source=unit.target, target=text, plural=None)


def entry_unit(entry: Entry, source: str, form: int, formula: str) -> Unit:
    """One form of an entry, with no translation."""
    plural = None
    if entry.plural_source is not None:
        plural = Plural(entry.source, entry.plural_source, form, len(entry.translations), formula)
    return Unit(source, "", "po", entry.context, plural=plural)


def po_frame(source: str, target: str) -> Frame:
    seen: set[bytes] = set()

    def unit(number: int, original: str, translation: str) -> str:
        # gettext refuses a repeated msgid, unless its context differs.
        digest = hashlib.blake2b(original.encode(), digest_size=12).digest()
        context = f'msgctxt "{number}"\n' if digest in seen else ""
        seen.add(digest)
        return f"\n{context}{statement('msgid', original)}\n{statement('msgstr', translation)}\n"

    fields = {
        "Language": target.replace("-", "_"),
        "X-Source-Language": source.replace("-", "_"),
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
    }
    lines = (f'"{name}: {escape(value)}\\n"\n' for name, value in fields.items())
    return Frame('msgid ""\nmsgstr ""\n' + "".join(lines), unit, "", re.compile("[\0\4]"))


def _has_only_first_form(entry: Entry) -> bool:
    return entry.plural_source is not None and list(entry.translations) == [0]


def _forms(entry: Entry, singular: int, plural: int) -> list[tuple[str, int]]:
    """Each form with its source. The ordinary plural comes last, and so counts as the newest."""
    if entry.plural_source is None:
        return [(entry.source, 0)]
    plural = min(plural, max(entry.translations))
    others = [form for form in entry.translations if form not in (singular, plural)]
    return [(entry.source, singular), *((entry.plural_source, own) for own in (*others, plural))]


def _translates_into_source(path: Path, codes: tuple[str, str], source: str, target: str) -> bool:
    original, language = codes
    if original:
        if not any(fits := (fit(codes, source, target), fit(codes, target, source))):
            cause = f"it translates {direction(codes)}, not between {source} and {target}"
            raise InputError.at(path, None, cause)
        return fits[1] > fits[0]
    to_source, to_target = suitability(language, source), suitability(language, target)
    if language and not to_source and not to_target:
        cause = f"the header's Language is '{language}', which is neither {source} nor {target}"
        raise InputError.at(path, None, cause)
    if not language and closeness("en", target):
        log.warning("%s names no Language; taking each msgid as %s, not English", path, source)
    return to_source > to_target

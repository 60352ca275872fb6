"""Filling in a PO file, line by line."""

import codecs
import logging
from collections import Counter
from pathlib import Path

from hybrid_mt import _native
from hybrid_mt.corpus.languages import fit, other_direction
from hybrid_mt.corpus.po import read_catalogue
from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.po_strings import PoString
from hybrid_mt.errors import InputError
from hybrid_mt.formats.po import Entry
from hybrid_mt.formats.po_editing import filled_text, in_utf8
from hybrid_mt.formats.po_header import PLURAL_COUNTS, Header, declaring_utf8

log = logging.getLogger(__name__)

_FEW_COUNTS = 5  # msgfmt lets a form that serves no more than these leave out a placeholder.


def fill_po(path: Path, content: bytes, filler: Filler, encoding: str) -> tuple[bytes, int]:
    header, entries, declared = read_catalogue(path, encoding)
    if not fit(header.languages, *filler.languages):
        raise InputError.at(path, None, other_direction(header.languages, filler.languages))
    gaps = list(filter(_is_untranslated, entries))
    strings = [[PoString(text, gap.flags) for text in _sources(gap, header)] for gap in gaps]
    results = iter(filler.translated([string.segment for forms in strings for string in forms]))
    translations = [[string.restored(next(results)) for string in forms] for forms in strings]
    charset = _with_byte_order(declared or encoding, content)
    original = content.decode(charset)
    filled = list(zip(gaps, translations, strict=True))
    text = filled_text(original, filled)
    if gaps and not declared and charset == "utf-8":
        text = declaring_utf8(text)  # A template says CHARSET.
    try:
        return text.encode(charset), len(gaps)
    except UnicodeEncodeError:
        log.warning("%s: %s cannot hold the translations, so the output is UTF-8", path, charset)
        return filled_text(in_utf8(original, entries), filled).encode(), len(gaps)


def _is_untranslated(entry: Entry) -> bool:
    return bool(entry.source) and not entry.obsolete and not any(entry.translations.values())


def _with_byte_order(charset: str, content: bytes) -> str:
    """A codec that leaves any byte-order mark in the text."""
    name = codecs.lookup(charset).name.removesuffix("-sig")
    if name in ("utf-16", "utf-32"):
        return f"{name}-le" if content.startswith(codecs.BOM_LE) else f"{name}-be"
    return name


def _sources(entry: Entry, header: Header) -> list[str]:
    """What each msgstr translates."""
    singular, plural = entry.source, entry.plural_source
    if plural is None:
        return [singular]
    size, rule = header.form_count or len(entry.translations), header.plural_rule()
    serves_few = sum(rule(count) == rule(1) for count in PLURAL_COUNTS) <= _FEW_COUNTS
    fits = size > 1 and (
        serves_few or _placeholders(singular, entry) == _placeholders(plural, entry)
    )
    return [singular if fits and form == rule(1) else plural for form in range(size)]


def _placeholders(text: str, entry: Entry) -> Counter[str]:
    return PoString(text, entry.flags).arguments() or Counter(
        _native.split_protected(text, False)[1::2]
    )

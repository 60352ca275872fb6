"""Filling in a PO file, line by line."""

import codecs
import logging
import re
from pathlib import Path

from hybrid_mt.corpus.languages import fit, other_direction
from hybrid_mt.corpus.po import PLURAL_COUNTS, header_languages, plural_rule
from hybrid_mt.corpus.po_syntax import declared_charset, parse_catalogue
from hybrid_mt.documents.message import Filler
from hybrid_mt.documents.po_entries import Entry, untranslated_entries
from hybrid_mt.documents.po_strings import PoString, protected_tokens
from hybrid_mt.errors import InputError

log = logging.getLogger(__name__)

_CHARSET = re.compile(r'(?m)^(\s*"Content-Type:.*\bcharset=)[\w.:-]+')
_MOST_FORMS = 10
_FEW_COUNTS = 5  # msgfmt lets a form that serves no more than these leave out a placeholder.


def fill_po(path: Path, content: bytes, filler: Filler, encoding: str) -> tuple[bytes, int]:
    header = parse_catalogue(path, encoding).metadata
    if not fit(codes := header_languages(header), *filler.languages):
        raise InputError.at(path, None, other_direction(codes, filler.languages))
    declared = declared_charset(path, encoding)
    charset = _with_byte_order(declared or encoding, content)
    lines = content.decode(charset).split("\n")
    entries = list(untranslated_entries(lines))
    jobs = [
        (entry, form, PoString(string, _flags(entry, lines), filler))
        for entry in entries
        for form, string in _sources(entry, header.get("Plural-Forms", "")).items()
    ]
    results = filler.translated([string.message for *_, string in jobs])
    statements: dict[int, list[str]] = {entry.start: [] for entry in entries}
    for (entry, form, string), result in zip(jobs, results, strict=True):
        statements[entry.start].append(f'{form} "{string.escaped(result)}"')
    for entry in reversed(entries):
        _fill(lines, entry, statements[entry.start])
    text = "\n".join(lines)
    if entries and not declared and _CHARSET.search(text) and charset == "utf-8":
        text = _in_utf8(text)  # A template says CHARSET.
    try:
        return text.encode(charset), len(entries)
    except UnicodeEncodeError:
        log.warning("%s: %s cannot hold the translations, so the output is UTF-8", path, charset)
        return _in_utf8(text).encode(), len(entries)


def _with_byte_order(charset: str, content: bytes) -> str:
    """A codec that leaves any byte-order mark in the text."""
    name = codecs.lookup(charset).name.removesuffix("-sig")
    if name in ("utf-16", "utf-32"):
        return f"{name}-le" if content.startswith(codecs.BOM_LE) else f"{name}-be"
    return name


def _in_utf8(text: str) -> str:
    return _CHARSET.sub(r"\1UTF-8", text, count=1)


def _flags(entry: Entry, lines: list[str]) -> list[str]:
    return [] if entry.flags is None else re.findall(r"[\w-]+", lines[entry.flags])


def _sources(entry: Entry, plural_forms: str) -> dict[str, str]:
    """What each msgstr translates."""
    singular, plural = entry.strings["msgid"], entry.strings.get("msgid_plural")
    if plural is None:
        return {"msgstr": singular}
    stated = re.search(r"\bnplurals\s*=\s*([1-9]\d?)\b", plural_forms)
    size = min(int(stated[1]), _MOST_FORMS) if stated else len(entry.forms)
    rule = plural_rule(plural_forms)
    serves_few = sum(rule(count) == rule(1) for count in PLURAL_COUNTS) <= _FEW_COUNTS
    fits = size > 1 and (serves_few or protected_tokens(singular) == protected_tokens(plural))
    return {f"msgstr[{n}]": singular if fits and n == rule(1) else plural for n in range(size)}


def _fill(lines: list[str], entry: Entry, statements: list[str]) -> None:
    ending = "\r" if lines[entry.start].endswith("\r") else ""
    last_ending = "\r" if lines[entry.translation[-1]].endswith("\r") else ""
    filled = f"{ending}\n".join(statements) + last_ending
    lines[entry.translation.start : entry.translation.stop] = [filled]
    if entry.flags is None:
        mark, line = re.split("(?!\ufeff)", lines[entry.start], maxsplit=1)
        lines[entry.start] = f"{mark}#, fuzzy{ending}\n{line}"
    elif not re.search(r"\bfuzzy\b", lines[entry.flags]):
        lines[entry.flags] = lines[entry.flags].replace("#,", "#, fuzzy,", 1)

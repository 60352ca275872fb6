"""Filling in a PO file, line by line."""

import codecs
import logging
import re
from collections import Counter
from pathlib import Path

from hybrid_mt import _native
from hybrid_mt.catalogues.message import Message, Translate, translated, with_layout
from hybrid_mt.catalogues.po_entries import Entry, untranslated_entries
from hybrid_mt.corpus.languages import closeness
from hybrid_mt.corpus.po import PLURAL_COUNTS, plural_rule
from hybrid_mt.corpus.po_syntax import declared_charset, parse_catalogue
from hybrid_mt.errors import InputError
from hybrid_mt.text.capitals import prose_of

log = logging.getLogger(__name__)

_ESCAPE = re.compile(r"(\\(?:[0-7]{1,3}|x[0-9a-fA-F]+|.))")
# In prose these are not placeholders, so only an entry's flag tells: "% d", "100%s", "%<PRIu64>".
_DIRECTIVE = re.compile(r"([%{}](?:<\w+>|[-+ #0-9.*'$]*[hlLqjzt]*[a-zA-Z](?![a-zA-Z]{2}))?)")
_CHARSET = re.compile(r'(?m)^(\s*"Content-Type:.*\bcharset=)[\w.:-]+')
_MOST_FORMS = 10
_FEW_COUNTS = 5  # msgfmt lets a form that serves no more than these leave out a placeholder.


def fill_po(
    path: Path, content: bytes, target: str, translate: Translate, encoding: str
) -> tuple[bytes, int]:
    header = parse_catalogue(path, encoding).metadata
    if (language := header.get("Language", "")) and not closeness(language, target):
        cause = f"the header's Language is '{language}', but the system translates into {target}"
        raise InputError.at(path, None, cause)
    declared = declared_charset(path, encoding)
    charset = _with_byte_order(declared or encoding, content)
    lines = content.decode(charset).split("\n")
    entries = list(untranslated_entries(lines))
    jobs = [
        (entry, form, _message(string, _is_format(entry, lines)))
        for entry in entries
        for form, string in _sources(entry, header.get("Plural-Forms", "")).items()
    ]
    results = translated([message for *_, message in jobs], translate)
    statements: dict[int, list[str]] = {entry.start: [] for entry in entries}
    for (entry, form, source), result in zip(jobs, results, strict=True):
        string = _escaped(source, result, _is_format(entry, lines))
        statements[entry.start].append(f'{form} "{string}"')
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


def _is_format(entry: Entry, lines: list[str]) -> bool:
    flags = [] if entry.flags is None else re.findall(r"[\w-]+", lines[entry.flags])
    return any(flag.endswith("-format") and not flag.startswith("no-") for flag in flags)


def _sources(entry: Entry, plural_forms: str) -> dict[str, str]:
    """What each msgstr translates."""
    singular, plural = entry.strings["msgid"], entry.strings.get("msgid_plural")
    if plural is None:
        return {"msgstr": singular}
    stated = re.search(r"\bnplurals\s*=\s*([1-9]\d?)\b", plural_forms)
    size = min(int(stated[1]), _MOST_FORMS) if stated else len(entry.forms)
    rule = plural_rule(plural_forms)
    serves_few = sum(rule(count) == rule(1) for count in PLURAL_COUNTS) <= _FEW_COUNTS
    fits = size > 1 and (serves_few or _protected(singular) == _protected(plural))
    return {f"msgstr[{n}]": singular if fits and n == rule(1) else plural for n in range(size)}


def _protected(text: str) -> Counter[str]:
    return Counter(_native.split_protected(text, False)[1::2])


def _message(string: str, is_format: bool) -> Message:
    """Escapes other than those of a quote and a backslash stay as they were written."""
    message = [""]
    for number, part in enumerate(_ESCAPE.split(string)):
        if number % 2 and part[1] not in '"\\':
            message += [part, ""]
        else:
            message[-1] += part[1] if number % 2 else part
    if not is_format:
        return with_layout(message)
    parts = [""]
    for number, part in enumerate(message):
        if number % 2:
            parts += [part, ""]
            continue
        for place, piece in enumerate(_native.split_protected(part, False)):
            first, *rest = [piece] if place % 2 else _DIRECTIVE.split(piece)
            parts[-1] += first
            parts += rest
    return with_layout(parts)


def _escaped(source: Message, result: Message, is_format: bool) -> str:
    for number in range(0, len(result), 2):
        text = result[number]
        # A system may write % for "per cent", which a program would take for a directive.
        if is_format and (
            _DIRECTIVE.search(prose_of(text)) or _protected(text) != _protected(source[number])
        ):
            log.warning("the translation of %.60r is no valid format; copying it", source[number])
            text = source[number]
        result[number] = text.replace("\\", "\\\\").replace('"', '\\"')
    return "".join(result)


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

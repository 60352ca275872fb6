"""Changing some lines of a PO file's text, and keeping all the rest as it is."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hybrid_mt.formats.po import STATEMENT, Entry, statement
from hybrid_mt.formats.po_escapes import escape
from hybrid_mt.formats.po_header import declaring_utf8

_BYTE_ORDER_MARK = "\ufeff"
_DROPPED = "#,\n"  # Keeps a removed line's place. No line of a file holds a line break.
_FUZZY = re.compile(r",\s*fuzzy(?=\s*(?:,|$))")
_COMMENT_OR_BLANK = re.compile(r"\s*(?:#(?!~)|$)")
_TOOLS_COMMENT = re.compile(r"\s*#[.:,|]")
# A backslash at its end would join the next line to a comment.
_NOT_IN_COMMENT = re.compile(r"[\0-\x1f\x7f\x85\u2028\u2029]|(?<=\\)\Z")
_BYTE_ABOVE_ASCII = re.compile(r"\\(?:[2367][0-7]{2}|x[0-9a-fA-F]*[89a-fA-F][0-9a-fA-F])")


class Filled(NamedTuple):
    entry: Entry
    translations: Sequence[str]  # One for each form.
    comments: Sequence[str]
    is_fuzzy: bool = True


def filled_text(text: str, filled: Iterable[Filled], author: str) -> str:
    """Each entry's comments take the place of the author's earlier ones."""
    mark, lines = _split(text)
    # From the end, so that the lines of the entries still to be filled keep their numbers.
    last_first = sorted(filled, key=lambda own: -own.entry.lines.start)
    for entry, translations, comments, is_fuzzy in last_first:
        ending = _ending(lines[entry.lines.start])
        place = entry.translation_lines
        statements = f"{ending}\n".join(_translation_statements(entry, translations))
        lines[place.start : place.stop] = [statements + _ending(lines[place[-1]])]
        if not is_fuzzy:
            _drop_fuzzy(lines, entry)
        elif entry.flags_line is None:
            first = entry.lines.start if entry.previous_line is None else entry.previous_line
            lines[first] = f"#, fuzzy{ending}\n{lines[first]}"
        elif not entry.is_fuzzy:
            lines[entry.flags_line] = lines[entry.flags_line].replace("#,", "#, fuzzy,", 1)
        _comment(lines, entry.lines.start, f"# {author}: ", comments, ending)
    return mark + "\n".join(line for line in lines if line != _DROPPED)


def in_utf8(text: str, entries: Iterable[Entry]) -> str:
    """The text for saving as UTF-8, with every entry still on its lines.

    Octal and hex escapes would change their meaning with the charset, so they are spelled out.
    """
    mark, lines = _split(text)
    for entry in entries:
        if any(_BYTE_ABOVE_ASCII.search(lines[number]) for number in entry.lines):
            _spell_out(lines, entry)
    return mark + declaring_utf8("\n".join(lines))


def _drop_fuzzy(lines: list[str], entry: Entry) -> None:
    if entry.flags_line is not None and entry.is_fuzzy:
        rest = _FUZZY.sub("", lines[entry.flags_line])
        lines[entry.flags_line] = _DROPPED if rest.strip() == "#" else rest


def _comment(lines: list[str], start: int, prefix: str, comments: Sequence[str], end: str) -> None:
    """gettext keeps translators' comments above the others, so these follow the last of them."""
    first = start
    while first and _COMMENT_OR_BLANK.match(lines[first - 1]):
        first -= 1
    kept = [line for line in lines[first:start] if not line.startswith(prefix)]
    at = next((at for at, line in enumerate(kept) if _TOOLS_COMMENT.match(line)), len(kept))
    kept[at:at] = (prefix + _NOT_IN_COMMENT.sub(" ", comment) + end for comment in comments)
    lines[first:start] = kept


def _split(text: str) -> tuple[str, list[str]]:
    mark = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
    return mark, text.removeprefix(mark).split("\n")


def _spell_out(lines: list[str], entry: Entry) -> None:
    """Puts each whole string on its keyword's line, since a character's bytes may span lines."""
    strings = [entry.context, entry.source, entry.plural_source, *entry.translations.values()]
    waiting = (string for string in strings if string is not None)
    for number in entry.lines:
        line = lines[number]
        if found := STATEMENT.fullmatch(line.strip()):
            string = escape(next(waiting)) if found["keyword"] else ""
            lines[number] = line[: line.index('"') + 1] + string + line[line.rindex('"') :]


def _translation_statements(entry: Entry, translations: Sequence[str]) -> list[str]:
    if entry.plural_source is None:
        return [statement("msgstr", translations[0])]
    return [statement(f"msgstr[{form}]", text) for form, text in enumerate(translations)]


def _ending(line: str) -> str:
    return "\r" if line.endswith("\r") else ""

"""The entries of a gettext PO file, each with its place among the file's lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hybrid_mt.errors import InputError
from hybrid_mt.formats.po_escapes import escape, unescape

STATEMENT = re.compile(
    r'(#~\s*)?(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\[\d\])?|)\s*"((?:[^"\\]++|\\.)*+)"'
)
_OBSOLETE = re.compile(r'#~\s*(?:msg|")')
_FLAG = re.compile(r"[^,\s](?:[^,]*[^,\s])?")
_PLURAL_FORMS = tuple(f"msgstr[{form}]" for form in range(10))
MOST_FORMS = len(_PLURAL_FORMS)
# The keywords that may follow each keyword within one entry.
_FOLLOWERS: dict[str, tuple[str, ...]] = {
    "": ("msgctxt", "msgid"),
    "msgctxt": ("msgid",),
    "msgid": ("msgid_plural", "msgstr"),
    "msgid_plural": _PLURAL_FORMS,
    "msgstr": (),
} | dict.fromkeys(_PLURAL_FORMS, _PLURAL_FORMS)


@dataclass(frozen=True, slots=True)
class Entry:
    """Its strings are unescaped. Its lines count from 0, so that they index the file's lines."""

    context: str | None
    source: str
    plural_source: str | None
    translations: dict[int, str]  # By plural form. An entry without a plural has only form 0.
    flags: tuple[str, ...]
    obsolete: bool
    lines: range  # From its first keyword to the end of its last msgstr.
    translation_lines: range
    flags_line: int | None  # The last, if there are several.
    previous_line: int | None  # The first of the `#|` comments, which quote an earlier source.

    @property
    def is_header(self) -> bool:
        return not self.source and self.context is None and not self.obsolete

    @property
    def is_fuzzy(self) -> bool:
        return "fuzzy" in self.flags


def parse_entries(path: Path, lines: Iterable[str], charset: str) -> Iterator[Entry]:
    """Every entry, the header included. `charset` is that of the octal and hex escapes."""
    draft, comments = _Draft(), _Comments()
    for number, line in enumerate(lines):
        if "\rmsg" in line:
            cause = "lines end in a carriage return alone; save the file with LF or CRLF"
            raise InputError.at(path, number + 1, cause)
        if not (line := line.strip()):
            continue
        if line[0] == "#" and not _OBSOLETE.match(line):
            comments.add(number, line)
            continue
        if not (found := STATEMENT.fullmatch(line)):
            cause = "expected a keyword and one quoted string; the file may be cut short"
            raise _syntax_error(path, number, cause)
        obsolete, keyword, piece = found.groups()
        if keyword in _FOLLOWERS[""] and draft.translation_start is not None:
            yield draft.finished(path, charset)
            draft = _Draft()
        if not draft.keyword:
            draft.start, draft.obsolete, draft.comments = number, bool(obsolete), comments
            comments = _Comments()
        elif draft.obsolete != bool(obsolete):
            raise _syntax_error(path, number, "only a part of the entry is marked obsolete by #~")
        draft.add(path, number, keyword, piece)
    if draft.translation_start is not None:
        yield draft.finished(path, charset)
    elif draft.keyword:
        raise InputError.at(path, draft.start + 1, "the last entry has no msgstr: it is cut short")


def statement(keyword: str, text: str) -> str:
    """One line of an entry, without its line end."""
    return f'{keyword} "{escape(text)}"'


@dataclass(slots=True)
class _Comments:
    flags: tuple[str, ...] = ()
    flags_line: int | None = None
    previous_line: int | None = None

    def add(self, number: int, line: str) -> None:
        if line.startswith("#,"):
            self.flags += tuple(_FLAG.findall(line, 2))
            self.flags_line = number
        elif line.startswith("#|") and self.previous_line is None:
            self.previous_line = number


@dataclass(slots=True)
class _Draft:
    """The entry that is being read."""

    comments: _Comments = field(default_factory=_Comments)
    obsolete: bool = False
    start: int = 0
    translation_start: int | None = None
    end: int = 0
    keyword: str = ""  # The latest, whose string a line without a keyword continues.
    pieces: dict[str, list[str]] = field(default_factory=dict)  # By keyword, still escaped.

    def add(self, path: Path, number: int, keyword: str, piece: str) -> None:
        self.end = number + 1
        if self.keyword and not keyword:
            self.pieces[self.keyword].append(piece)
            return
        if keyword not in _FOLLOWERS[self.keyword] or keyword in self.pieces:
            raise self._misplaced(path, number, keyword)
        self.keyword, self.pieces[keyword] = keyword, [piece]
        if self.translation_start is None and keyword.startswith("msgstr"):
            self.translation_start = number

    def finished(self, path: Path, charset: str) -> Entry:
        assert self.translation_start is not None
        try:
            strings = {keyword: unescape(own, charset) for keyword, own in self.pieces.items()}
        except UnicodeError:
            cause = f"the entry's octal or hex escapes are not valid {charset.upper()}"
            advice = "correct them, or the charset in the header"
            raise InputError.at(path, self.start + 1, f"{cause}; {advice}") from None
        return Entry(
            context=strings.pop("msgctxt", None),
            source=strings.pop("msgid"),
            plural_source=strings.pop("msgid_plural", None),
            translations={int(keyword[7:-1] or 0): text for keyword, text in strings.items()},
            flags=self.comments.flags,
            obsolete=self.obsolete,
            lines=range(self.start, self.end),
            translation_lines=range(self.translation_start, self.end),
            flags_line=self.comments.flags_line,
            previous_line=self.comments.previous_line,
        )

    def _misplaced(self, path: Path, number: int, keyword: str) -> InputError:
        if self.keyword.startswith("msgid") and keyword in _FOLLOWERS[""]:
            return _syntax_error(path, self.start, "the entry has no msgstr")
        cause = "an entry is a msgid and then its msgstr"
        if self.keyword.startswith("msgid") or keyword in _PLURAL_FORMS:
            cause += ", or a msgid, a msgid_plural and then msgstr[0], msgstr[1] and so on"
        return _syntax_error(path, number, cause)


def _syntax_error(path: Path, number: int, cause: str) -> InputError:
    return InputError.at(path, number + 1, f"PO syntax error: {cause}")

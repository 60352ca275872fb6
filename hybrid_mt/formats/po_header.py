"""What the header of a PO file says: its charset, its languages and its plural forms."""

import codecs
import gettext
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Self

from hybrid_mt.errors import InputError
from hybrid_mt.formats.po import MOST_FORMS, Entry

PLURAL_COUNTS = range(1001)  # Those that msgfmt tries.
FEW_COUNTS = 5  # It lets a form that serves no more than these leave out a placeholder.

_CHARSET = re.compile(r'(?m)^([ \t]*(?:msgstr\s*)?"(?:.*\\n)?Content-Type:.*\bcharset=)([\w.:-]+)')
_PLURAL_FORMS = re.compile(r'(?m)^([ \t]*")Plural-Forms:[^"\\]*(?=\\n)')
_CONTENT_TYPE = re.compile(r'(?m)^[ \t]*(?:msgstr\s*)?".*Content-Type:.*\\n"(\r?\n)')
_HEADER_LINES = 2000


@dataclass(frozen=True)
class Header:
    fields: dict[str, str]

    @classmethod
    def among(cls, entries: Iterable[Entry]) -> Self:
        """It has no fields if no entry is a header."""
        text = next((entry.translations.get(0, "") for entry in entries if entry.is_header), "")
        parts = (line.partition(":") for line in text.split("\n"))
        return cls({name.strip(): value.strip() for name, colon, value in parts if colon})

    @property
    def languages(self) -> tuple[str, str]:
        """Empty where it does not say. Qt writes C for the source code's own language."""
        original = self.fields.get("X-Source-Language", "")
        return "" if original == "C" else original, self.fields.get("Language", "")

    @property
    def form_count(self) -> int | None:
        stated = re.search(r"\bnplurals\s*=\s*([1-9]\d?)\b", self.fields.get("Plural-Forms", ""))
        return min(int(stated[1]), MOST_FORMS) if stated else None

    @property
    def plural_formula(self) -> str:
        found = re.search(r"\bplural\s*=([^;]+)", self.fields.get("Plural-Forms", ""))
        return "".join(found[1].split()) if found else ""

    def plural_rule(self) -> Callable[[int], int]:
        return rule_of(self.plural_formula)


@lru_cache(maxsize=64)
def rule_of(formula: str) -> Callable[[int], int]:
    """From a count to its form. Like gettext, takes the English rule for an invalid formula."""
    try:
        form = gettext.c2py(formula)
        return [form(count) for count in PLURAL_COUNTS].__getitem__
    except (ValueError, ZeroDivisionError):
        return lambda count: int(count != 1)


def declared_charset(path: Path, latin1_lines: Iterable[str]) -> str | None:
    """The lines are read as Latin-1, which takes any byte, since the charset is not yet known."""
    for number, line in enumerate(islice(latin1_lines, _HEADER_LINES), 1):
        if number == 1 and line.startswith(codecs.BOM_UTF8.decode("latin-1")):
            return "UTF-8"  # An editor that adds the mark does not update the header.
        if declared := _CHARSET.match(line):
            if (charset := declared[2]) == "CHARSET":  # Left over from the template.
                return None
            try:
                "".encode(charset)
            except (LookupError, UnicodeError):
                raise InputError.at(path, number, f"unknown charset '{charset}'") from None
            return charset
    return None


def declaring_utf8(text: str) -> str:
    """The file's text, with UTF-8 for the charset if its header names one."""
    return _CHARSET.sub(r"\1UTF-8", text, count=1)


def usual_plural_forms(language: str) -> str | None:
    """The value of Plural-Forms that gettext's users give this language, if it is known."""
    from babel import UnknownLocaleError
    from babel.messages.plurals import get_plural

    try:
        return get_plural(language.replace("-", "_")).plural_forms
    except (UnknownLocaleError, ValueError):
        return None


def declaring_plural_forms(text: str, value: str) -> str:
    """The file's text, with this in place of a template's Plural-Forms, or else as a new field."""
    field = f"Plural-Forms: {value}"
    text, count = _PLURAL_FORMS.subn(lambda found: found[1] + field, text, count=1)
    if count:
        return text
    return _CONTENT_TYPE.sub(lambda found: f'{found[0]}"{field}\\n"{found[1]}', text, count=1)

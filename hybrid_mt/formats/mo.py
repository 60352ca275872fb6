"""The entries of a compiled gettext catalogue, as its PO file had them.

The gettext module forgets each plural source, and Babel rewrites the header. Neither reads the
strings with system-dependent directives, such as `%<PRIu64>`.
"""

import re
import struct
from collections.abc import Iterator
from pathlib import Path

from hybrid_mt.errors import InputError
from hybrid_mt.formats.po import Entry

MOST_BYTES = 200_000_000

_BYTE_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}
_CHARSET = re.compile(rb"(?m)^Content-Type:.*\bcharset=(?!CHARSET)([\w.:-]+)")
_LAST_PIECE = 0xFFFFFFFF


def parse_mo(path: Path, content: bytes, encoding: str) -> list[Entry]:
    if (order := _BYTE_ORDERS.get(content[:4])) is None:
        raise InputError.at(path, None, "this is no compiled gettext catalogue")
    try:
        messages = list(_Tables(content, order).messages())
    except (struct.error, ValueError):
        raise InputError.at(path, None, "the catalogue is damaged, or cut short") from None
    declared = _CHARSET.search(next((text for key, text in messages if not key), b""))
    charset = declared[1].decode() if declared else encoding
    entries = []
    for number, (key, text) in enumerate(messages, 1):
        try:
            # Headers often name their translators in another charset.
            entries.append(_entry(key.decode(charset), text.decode(charset if key else "latin-1")))
        except LookupError:
            raise InputError.at(path, None, f"unknown charset '{charset}'") from None
        except UnicodeError:
            cause = f"message {number:,} is not valid {charset.upper()}"
            raise InputError.at(path, None, cause) from None
    return entries


def _entry(key: str, text: str) -> Entry:
    context, has_context, sources = key.rpartition("\4")
    source, has_plural, plural = sources.partition("\0")
    return Entry(
        context=context if has_context else None,
        source=source,
        plural_source=plural if has_plural else None,
        translations=dict(enumerate(text.split("\0"))),
        flags=(),
        obsolete=False,
        lines=range(0),
        translation_lines=range(0),
        flags_line=None,
        previous_line=None,
    )


class _Tables:
    def __init__(self, content: bytes, order: str) -> None:
        self._content, self._order = content, order
        # Strings may overlap, so a small file could stand for any amount of text.
        self._room = min(4 * len(content), 2 * MOST_BYTES)

    def messages(self) -> Iterator[tuple[bytes, bytes]]:
        revision, count, sources, targets = self._numbers(4, 4)
        for at in range(0, 8 * count, 8):
            yield self._string(sources + at), self._string(targets + at)
        if revision & 0xFFFF:
            _, directives, count, sources, targets = self._numbers(28, 5)
            for at in range(0, 4 * count, 4):
                yield self._joined(sources + at, directives), self._joined(targets + at, directives)

    def _joined(self, entry: int, directives: int) -> bytes:
        """A string that is stored as pieces of text, each followed by a directive's number."""
        (at,) = self._numbers(entry, 1)
        (start,), text = self._numbers(at, 1), bytearray()
        while True:
            length, number = self._numbers(at + 4, 2)
            text += self._bytes(start, length)
            if number == _LAST_PIECE:
                return bytes(text.removesuffix(b"\0"))
            name = self._string(directives + 8 * number).removesuffix(b"\0")
            text += name if name == b"I" else b"<%s>" % name
            at, start = at + 8, start + length

    def _string(self, entry: int) -> bytes:
        length, start = self._numbers(entry, 2)
        return self._bytes(start, length)

    def _bytes(self, start: int, length: int) -> bytes:
        self._room -= length + 1
        if self._room < 0 or start + length > len(self._content):
            raise ValueError
        return self._content[start : start + length]

    def _numbers(self, at: int, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"{self._order}{count}I", self._content, at)

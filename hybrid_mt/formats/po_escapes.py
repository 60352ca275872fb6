"""The backslash escapes of a PO string."""

import re

_CHARACTERS = dict(zip('"\\abfnrtv', '"\\\a\b\f\n\r\t\v', strict=True))
_ESCAPES = str.maketrans(
    {chr(code): f"\\{code:03o}" for code in (*range(0x20), 0x7F)}
    | {character: f"\\{name}" for name, character in _CHARACTERS.items()}
)
_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|(.))", re.DOTALL)
# A byte above 127 waits as a lone surrogate, which decoded text never holds.
_WAITING_BYTE = re.compile("[\udc80-\udcff]")
_FIRST_SURROGATE = 0xDC00


def escape(text: str) -> str:
    """The text as it is written between quotes."""
    return text.translate(_ESCAPES)


def unescape(pieces: list[str], charset: str) -> str:
    r"""The text of a string, given what stands between the quotes on each of its lines.

    Octal and hex escapes are bytes in the charset, so `caf\303\251` is `café` in UTF-8. Raises
    UnicodeError if they spell no character there.
    """
    text = "".join([_ESCAPE.sub(_unescaped, piece) if "\\" in piece else piece for piece in pieces])
    if text.isascii() or not _WAITING_BYTE.search(text):
        return text
    if re.match(r"utf.?(8|16|32)", charset, re.I):
        charset = "utf-8"  # gettext reads a UTF-16 file only after its conversion to UTF-8.
    return text.encode(charset, "surrogateescape").decode(charset)


def _unescaped(found: re.Match[str]) -> str:
    octal, hexadecimal, name = found.groups()
    if name:
        # gettext refuses an unknown escape. Other tools take the backslash for text, as we do.
        return _CHARACTERS.get(name, found[0])
    byte = (int(octal, 8) if octal else int(hexadecimal, 16)) & 0xFF
    return chr(byte if byte < 0x80 else _FIRST_SURROGATE + byte)

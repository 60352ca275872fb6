"""A document's bytes as text, and text back as bytes in the same encoding."""

import codecs
import logging
from dataclasses import dataclass
from pathlib import Path

from hybrid_mt.corpus.lines import ENCODING_ADVICE
from hybrid_mt.documents.filler import Filler
from hybrid_mt.errors import InputError

log = logging.getLogger(__name__)

Edit = tuple[int, int, str]  # The new text for a span.

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_BY_MARK = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


@dataclass(frozen=True)
class TextFile:
    path: Path
    text: str  # Without the byte-order mark, and with its line ends as they are.
    encoding: str
    mark: bytes

    def encoded(self, text: str, errors: str = "strict") -> bytes:
        """A format with escapes for any character names them in `errors`, as for `str.encode`.

        Otherwise a translation that the file's encoding cannot hold is written in UTF-8.
        """
        try:
            return self.mark + text.encode(self.encoding, errors)
        except UnicodeEncodeError as error:
            lacking = f"{self.encoding.upper()} has no {error.object[error.start]!r}"
            log.warning("%s: %s, so the translation is in UTF-8", self.path, lacking)
            return text.encode()

    def fault(self, position: int, cause: str) -> InputError:
        return InputError.at(self.path, self.text.count("\n", 0, position) + 1, cause)


def by_byte_order_mark(content: bytes) -> tuple[bytes, str | None]:
    """The mark that the content starts with, and the encoding that it stands for."""
    return next((own for own in _BY_MARK.items() if content.startswith(own[0])), (b"", None))


def decoded(path: Path, content: bytes, filler: Filler, declared: str | None = None) -> TextFile:
    """A byte-order mark settles the encoding, or else what the file declares, or else the user."""
    mark, marked = by_byte_order_mark(content)
    encoding = marked or declared or filler.encoding
    body = content[len(mark) :]
    try:
        text = body.decode(encoding)
    except LookupError:
        raise InputError.at(path, None, f"unknown encoding '{encoding}'") from None
    except UnicodeDecodeError as error:
        line = body[: error.start].decode(encoding, "replace").count("\n") + 1
        advice = "" if mark or declared else f"; {ENCODING_ADVICE}"
        cause = f"byte 0x{body[error.start]:02x} is not valid {encoding.upper()}{advice}"
        raise InputError.at(path, line, cause) from None
    name = codecs.lookup(encoding).name
    file = TextFile(path, text, name.removesuffix("-sig"), mark)
    if (zero := text.find("\0")) >= 0:
        raise file.fault(zero, f"this is not text, or it is UTF-16; {ENCODING_ADVICE}")
    return file


def edited(text: str, edits: list[Edit]) -> str:
    pieces: list[str] = []
    position = 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        pieces += text[position:start], new
        position = end
    return "".join([*pieces, text[position:]])

"""Bytes to lines: every text file that hybrid-mt reads comes through here.

Only LF ends a line, a leading byte-order mark is dropped, and `-` is standard input.
"""

import codecs
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from xopen import xopen

from hybrid_mt import _native
from hybrid_mt.errors import InputError, StrPath, argument

MAX_LINE_CHARACTERS = 1 << 24
COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
STORED_MAGIC = "hybrid-mt\0"

_BLOCK_BYTES = 1 << 16
ENCODING_ADVICE = f"save the file as UTF-8 or pass {argument('encoding')}"
_LINE_BREAK = re.compile("\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]")
# Without a byte-order mark, UTF-16 text in a Latin script is also valid UTF-8.
_UTF16_START = re.compile("[\udcfe\udcff]{0,2}(?:(?:[^\0]\0){3}|(?:\0[^\0]){3})")


@dataclass(frozen=True)
class Packed:
    """A file inside an archive. It may be read wherever a path may."""

    name: str
    open: Callable[[], IO[bytes]]

    def __fspath__(self) -> str:
        return self.name


@dataclass(frozen=True)
class StandIn:
    """A file that is read in place of something else, such as a pipe, and goes by its name."""

    path: Path
    name: str
    is_utf8: bool = False  # We wrote it, so the caller's encoding is not its own.

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Tolerated:
    """A file whose reader finds invalid UTF-8 itself. In text, such bytes come as surrogates."""

    path: StrPath

    def __fspath__(self) -> str:
        return os.fspath(self.path)


def uncompressed_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix in COMPRESSION_SUFFIXES else path


def one_line(text: str) -> str:
    return _LINE_BREAK.sub(" ", text)


def display_name(path: StrPath) -> str:
    if isinstance(path, StandIn):
        return path.name
    return "standard input" if os.fspath(path) == "-" else os.fspath(path)


def read_lines(
    path: StrPath, encoding: str = "utf-8", *, advice: str = ENCODING_ADVICE
) -> Iterator[str]:
    """The lines of a file, compressed or not, without their LF or CRLF.

    A line from a pipe is given as soon as it arrives. `advice` ends a decoding error.
    """
    for block in read_blocks(path, encoding, advice=advice):
        for line in block.removesuffix("\n").split("\n"):
            yield line.removesuffix("\r")


def native_lines(
    path: StrPath, encoding: str = "utf-8", *, advice: str = ENCODING_ADVICE
) -> _native.LineReader:
    """The same lines, for C++ to read."""
    blocks = _utf8_blocks(path, encoding, advice)
    return _native.LineReader(display_name(path).encode(errors="replace").decode(), blocks)


def read_blocks(
    path: StrPath, encoding: str = "utf-8", *, advice: str = ENCODING_ADVICE
) -> Iterator[str]:
    """The text in non-empty blocks of whole lines."""
    blocks = _utf8_blocks(path, encoding, advice)
    return (block.decode(errors="surrogateescape") for block in blocks)


def read_byte_lines(path: StrPath, encoding: str) -> Iterator[list[bytes]]:
    """The lines in UTF-8, some at a time. Each keeps its CR, and loses its LF."""
    for block in _utf8_blocks(path, encoding, ENCODING_ADVICE):
        yield block.removesuffix(b"\n").split(b"\n")


def _utf8_blocks(path: StrPath, encoding: str, advice: str) -> Iterator[bytes]:
    name = display_name(path)
    line = 1
    unfinished, characters = bytearray(), 0
    try:
        for text, utf8 in _decoded(path, encoding, advice):
            if line == 1 and not characters:
                text = text.removeprefix("\ufeff")
                if text.startswith(STORED_MAGIC):
                    raise _UnreadableError("this is a stored model, not text; export it first")
                if _UTF16_START.match(text):
                    raise _UnreadableError(f"this looks like UTF-16; {advice}")
            if end := utf8.rfind(b"\n") + 1:
                block = b"".join((unfinished, memoryview(utf8)[:end]))
                yield block.removeprefix(codecs.BOM_UTF8) if line == 1 else block
                line += _native.count_line_ends(utf8)
                unfinished, characters = bytearray(), 0
            unfinished += utf8[end:]
            characters += len(text) - (text.rfind("\n") + 1)
            if characters > MAX_LINE_CHARACTERS:
                raise _UnreadableError(
                    f"a line may have at most {MAX_LINE_CHARACTERS:,} characters"
                )
    except _UnreadableError as error:
        raise InputError.at(name, line, str(error)) from None
    if characters:
        yield bytes(unfinished.removeprefix(codecs.BOM_UTF8) if line == 1 else unfinished)


class _UnreadableError(Exception):
    """The cause of a fault, before its line is known."""


def _decoded(path: StrPath, encoding: str, advice: str) -> Iterator[tuple[str, bytes]]:
    """All the text up to the first fault, so that the caller's line count points at it.

    Each piece comes as UTF-8 too, which may end inside a character.
    """
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"unknown encoding '{encoding}'") from None
    is_utf8 = codecs.lookup(encoding).name == "utf-8"
    errors = "surrogateescape" if is_utf8 and isinstance(path, Tolerated) else "strict"
    decoder = codecs.getincrementaldecoder(encoding)(errors)

    def decode(chunk: bytes, final: bool = False) -> tuple[str, bytes]:
        text = decoder.decode(chunk, final)
        return text, chunk if is_utf8 else text.encode()

    for chunk in _chunks(path):
        state = decoder.getstate()
        try:
            yield decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            decoder.setstate(state)
            valid_bytes = len(chunk) - (len(error.object) - error.start)
            yield decode(chunk[: max(valid_bytes, 0)])
            byte = error.object[error.start]
            cause = f"byte 0x{byte:02x} is not valid {encoding.upper()}; {advice}"
            raise _UnreadableError(cause) from None
        except UnicodeError as error:
            raise _UnreadableError(f"{error}; {advice}") from None


def read_chunks(path: StrPath) -> Iterator[bytes]:
    """The decompressed bytes, for a parser that decodes them itself."""
    try:
        yield from filter(None, _chunks(path))
    except _UnreadableError as error:
        raise InputError.at(display_name(path), None, str(error)) from None


def read_whole(path: StrPath, most_bytes: int, too_large: str) -> bytes:
    """`too_large` is the cause that the error gives, as soon as there are more bytes than that."""
    content = io.BytesIO()
    for chunk in read_chunks(path):
        content.write(chunk)
        if content.tell() > most_bytes:
            raise InputError.at(display_name(path), None, too_large)
    return content.getvalue()


def _opened(path: StrPath) -> IO[bytes]:
    if isinstance(path, Packed):
        return path.open()
    try:
        if os.fspath(path) == "-":
            # A buffer of our own: a thread blocked in sys.stdin's would abort the exit.
            return open(sys.stdin.fileno(), "rb", closefd=False)
        return Path(path).open("rb")
    except OSError as error:
        raise InputError.at(path, None, error.strerror or str(error)) from None


def _chunks(path: StrPath) -> Iterator[bytes]:
    """Decompressed bytes as they arrive. The last chunk is empty."""
    with ExitStack() as stack:
        try:
            file = stack.enter_context(_opened(path))
            # Standard input is always text, even a line that starts as bzip2 files do. So is a
            # packed file, since its archive's limit would not hold for a second compression.
            is_text = os.fspath(path) == "-" or isinstance(path, Packed)
            opened = file if is_text else xopen(file, "rb", threads=0)
            stream = cast(io.BufferedIOBase, stack.enter_context(opened))
            while chunk := stream.read1(_BLOCK_BYTES):
                yield chunk
        except InputError:
            raise
        except EOFError:
            raise _UnreadableError("the compressed file is cut short") from None
        except Exception as error:  # Each decompressor has an error type of its own.
            raise _UnreadableError(f"the file is damaged or unreadable: {error}") from None
    yield b""

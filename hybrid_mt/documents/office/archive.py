"""The zip archive of an office file, and the limits on what it unpacks to."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from hybrid_mt.corpus.zip_members import is_encrypted, unpacks_in_pieces
from hybrid_mt.errors import InputError

MOST_PARTS = 20_000
MOST_BYTES = 1_000_000_000

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")
_ENCRYPTED = "it is encrypted; save a copy without the password"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
_CHUNK = 1 << 20


@dataclass
class Totals:
    """What counts towards the limits. A file shares them with the workbooks inside it."""

    parts: int = 0
    size: int = 0
    xml_size: int = 0


def part_name(name: str) -> str:
    """In small letters, since the standard ignores case. Some programs write backslashes."""
    return posixpath.normpath(unquote(name).replace("\\", "/")).lstrip("/").lower()


class Archive:
    def __init__(self, path: Path, content: bytes, kind: str, totals: Totals) -> None:
        self.path, self._content = path, content
        self._zip = self._opened(kind)
        self.members = {part_name(own.filename): own for own in self._zip.infolist()}
        self._check_members(totals)

    def read(self, part: str) -> bytes:
        return b"".join(self._chunks(part))

    def verify(self) -> None:
        """Finds a damaged picture before any time is spent on translating."""
        for part in self.members:
            for _ in self._chunks(part):
                pass

    def with_parts(self, new: dict[str, bytes]) -> bytes:
        if not new:
            return self._content
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as archive:
            for part, member in self.members.items():
                entry = zipfile.ZipInfo(member.filename, member.date_time)
                entry.external_attr, entry.create_system = (
                    member.external_attr,
                    member.create_system,
                )
                content = new[part] if part in new else self.read(part)
                archive.writestr(entry, content, member.compress_type)
        return output.getvalue()

    def place(self, part: str) -> Path:
        return Path(f"{self.path}, part {self.members[part].filename}")

    def error(self, cause: str) -> InputError:
        return InputError.at(self.path, None, cause)

    def _opened(self, kind: str) -> zipfile.ZipFile:
        content = self._content
        if content.startswith(_COMPOUND_FILE):
            older = f"it is in Office's older binary format; save it as {kind}"
            raise self.error(_ENCRYPTED if _ENCRYPTED_PACKAGE in content else older)
        if not content.startswith(b"PK"):
            raise self.error(f"it is {'no zip archive' if content else 'empty'}, and so not {kind}")
        try:
            return zipfile.ZipFile(io.BytesIO(content))
        except _ZIP_ERRORS:
            raise self.error("damaged or cut short: its list of parts cannot be read") from None

    def _check_members(self, totals: Totals) -> None:
        members = self._zip.infolist()
        totals.parts += len(members)
        totals.size += sum(own.file_size for own in members)
        if totals.parts > MOST_PARTS:
            raise self.error(f"an office file may have at most {MOST_PARTS:,} parts")
        if totals.size > MOST_BYTES:
            raise self.error(f"an office file may unpack to at most {MOST_BYTES // 10**6:,} MB")
        for own in members:
            if is_encrypted(own):
                raise self.error(_ENCRYPTED)
            if own is not self.members[part_name(own.filename)]:
                raise self.error(f"damaged: it has two parts named {own.filename}")
            if not unpacks_in_pieces(own):
                raise self.error(f"{own.filename} is compressed in a way that Office does not read")

    def _chunks(self, part: str) -> Iterator[bytes]:
        """One whole read would unpack all there is, even past the size that was declared."""
        try:
            with self._zip.open(self.members[part]) as stream:
                while chunk := stream.read(_CHUNK):
                    yield chunk
        except _ZIP_ERRORS:
            raise InputError.at(self.place(part), None, "damaged: it cannot be unpacked") from None

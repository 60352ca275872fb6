"""The zip archive of an office file: its parts, their types and links, and the limits on them."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from hybrid_mt.documents.office.names import name, named
from hybrid_mt.errors import InputError
from hybrid_mt.formats.xml import SAFE_PARSING, Element, syntax_error

MOST_PARTS = 20_000
MOST_BYTES = 1_000_000_000
MOST_XML_BYTES = 200_000_000  # A parsed part takes ten to twenty times its size.

_KINDS = {"w:document": "DOCX", "p:presentation": "PPTX", "x:workbook": "XLSX"}
_TYPES = "[content_types].xml"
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


class Package:
    """A part is known by its name in small letters, since the standard ignores case."""

    def __init__(self, path: Path, content: bytes, kind: str, totals: Totals | None = None) -> None:
        self.path, self._content, self._totals = path, content, totals or Totals()
        self._archive = self._opened(kind)
        self._members = {_key(own.filename): own for own in self._archive.infolist()}
        self._check_members()
        self._roots: dict[str, Element] = {}
        self._embedded: dict[str, Package] = {}
        self.main = self._main_part(kind)
        self._types = self._content_types()

    def parts(self, *types: str) -> Iterator[str]:
        """Those whose content type ends in one of these, and then in +xml."""
        endings = tuple(f"{own}+xml" for own in types)
        return (part for part, own in self._types.items() if own.endswith(endings))

    def roots(self, *types: str) -> list[Element]:
        return [self.root(part) for part in self.parts(*types)]

    def root(self, part: str) -> Element:
        if part not in self._roots:
            self._totals.xml_size += self._members[part].file_size
            if self._totals.xml_size > MOST_XML_BYTES:
                cause = f"an office file may unpack to at most {MOST_XML_BYTES // 10**6} MB of XML"
                raise InputError.at(self._place(part), None, cause)
            self._roots[part] = _parsed(self._place(part), self._read(part))
        return self._roots[part]

    def holds(self, part: str, text: bytes) -> bool:
        return text in self._read(part)

    def links(self, part: str) -> Iterator[tuple[str, str, str]]:
        """The id, kind and target of each link from the part to another part."""
        folder, file = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        for link in named(self.root(listing), "Relationship") if listing in self._members else ():
            target = _key(posixpath.join("/", folder, link.get("Target", "").replace("\\", "/")))
            if link.get("TargetMode") != "External" and target in self._members:
                yield link.get("Id", ""), link.get("Type", "").rpartition("/")[2], target

    def workbook(self, part: str) -> "Package":
        """One that is embedded in this file, and is written with it."""
        book = Package(self._place(part), self._read(part), "XLSX", self._totals)
        self._embedded[part] = book
        return book

    def written(self, changed: set[Element]) -> bytes:
        """With the parts that have these roots written again. The others keep their bytes."""
        new = {part: _serialised(own) for part, own in self._roots.items() if own in changed}
        books = self._embedded.items()
        new |= {part: own.written(changed) for part, own in books if own._has_any(changed)}
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as archive:
            for part, member in self._members.items():
                entry = zipfile.ZipInfo(member.filename, member.date_time)
                entry.external_attr = member.external_attr
                content = new[part] if part in new else self._read(part)
                archive.writestr(entry, content, member.compress_type)
        return output.getvalue()

    def _has_any(self, roots: set[Element]) -> bool:
        return not roots.isdisjoint(self._roots.values())

    def _opened(self, kind: str) -> zipfile.ZipFile:
        content = self._content
        if content.startswith(_COMPOUND_FILE):
            older = f"it is in Office's older binary format; save it as {kind}"
            raise self._error(_ENCRYPTED if _ENCRYPTED_PACKAGE in content else older)
        if not content.startswith(b"PK"):
            raise self._error(
                f"not a {kind} file: it is {'no zip archive' if content else 'empty'}"
            )
        try:
            return zipfile.ZipFile(io.BytesIO(content))
        except _ZIP_ERRORS:
            raise self._error("damaged or cut short: its list of parts cannot be read") from None

    def _check_members(self) -> None:
        members, totals = self._archive.infolist(), self._totals
        totals.parts += len(members)
        totals.size += sum(own.file_size for own in members)
        if totals.parts > MOST_PARTS:
            raise self._error(f"an office file may have at most {MOST_PARTS:,} parts")
        if totals.size > MOST_BYTES:
            raise self._error(f"an office file may unpack to at most {MOST_BYTES // 10**6:,} MB")
        for own in members:
            if own.flag_bits & 1:
                raise self._error(_ENCRYPTED)
            if own is not self._members[_key(own.filename)]:
                raise self._error(f"damaged: it has two parts named {own.filename}")
            if own.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise self._error(
                    f"{own.filename} is compressed in a way that Office does not read"
                )

    def _main_part(self, kind: str) -> str:
        if "mimetype" in self._members and _TYPES not in self._members:
            raise self._error(f"it is an OpenDocument or EPUB file; save it as {kind}")
        main = next((part for _, own, part in self.links("") if own == "officeDocument"), None)
        if main is None or _TYPES not in self._members:
            raise self._error(f"not a {kind} file, or damaged: the archive holds no document")
        found = "XLSB" if main.endswith(".bin") else _KINDS.get(name(self.root(main)))
        if found != kind:
            raise self._error(f"it is {found or 'another kind of document'}, not {kind}")
        return main

    def _content_types(self) -> dict[str, str]:
        def listed(tag: str, key: str) -> dict[str, str]:
            entries = named(self.root(_TYPES), tag)
            return {_key(own.get(key, "")): own.get("ContentType", "") for own in entries}

        by_suffix, by_name = listed("Default", "Extension"), listed("Override", "PartName")
        return {
            part: by_name.get(part) or by_suffix.get(part.rpartition(".")[2], "")
            for part in self._members
        }

    def _read(self, part: str) -> bytes:
        try:
            with self._archive.open(self._members[part]) as stream:
                # One whole read would unpack all there is, even past the size that was declared.
                return b"".join(iter(lambda: stream.read(_CHUNK), b""))
        except _ZIP_ERRORS:
            raise InputError.at(self._place(part), None, "damaged: it cannot be unpacked") from None

    def _place(self, part: str) -> Path:
        return Path(f"{self.path}, part {self._members[part].filename}")

    def _error(self, cause: str) -> InputError:
        return InputError.at(self.path, None, cause)


def _key(part: str) -> str:
    return posixpath.normpath(unquote(part).replace("\\", "/")).lstrip("/").lower()


def _parsed(place: Path, content: bytes) -> Element:
    try:
        root = etree.fromstring(content, etree.XMLParser(**SAFE_PARSING))
    except etree.XMLSyntaxError as error:
        raise syntax_error(place, error) from None
    if root.getroottree().docinfo.internalDTD is not None:
        raise InputError.at(place, None, "it has a DOCTYPE, which office files may not have")
    return root


def _serialised(root: Element) -> bytes:
    return etree.tostring(root.getroottree(), encoding="UTF-8", standalone=True)

"""The parts of an office file: their XML, their types, and the links between them."""

import posixpath
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from hybrid_mt.documents.office.archive import Archive, Totals, part_name
from hybrid_mt.documents.office.names import name, named
from hybrid_mt.errors import InputError
from hybrid_mt.formats.xml import SAFE_PARSING, Element, syntax_error

MOST_XML_BYTES = 200_000_000  # A parsed part takes many times its size.

_KINDS = {"w:document": "DOCX", "p:presentation": "PPTX", "x:workbook": "XLSX"}
_TYPES = "[content_types].xml"
# Office opens a file that lacks a picture, but not one that lacks any of these.
_VITAL = ("officeDocument", "slide", "worksheet", "header", "footer", "footnotes", "endnotes")


class Package:
    def __init__(self, path: Path, content: bytes, kind: str, totals: Totals | None = None) -> None:
        self.path, self._totals = path, totals or Totals()
        self.archive = Archive(path, content, kind, self._totals)
        self._roots: dict[str, Element] = {}
        self._embedded: dict[str, Package] = {}
        self.notices: list[str] = []  # On text that stays, for when the file is translated.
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
            place = self.archive.place(part)
            self._totals.xml_size += self.archive.members[part].file_size
            if self._totals.xml_size > MOST_XML_BYTES:
                cause = f"an office file may unpack to at most {MOST_XML_BYTES // 10**6} MB of XML"
                raise InputError.at(place, None, cause)
            self._roots[part] = _parsed(place, self.archive.read(part))
        return self._roots[part]

    def links(self, part: str) -> Iterator[tuple[str, str, str]]:
        """The id, kind and target of each link from the part to another part."""
        folder, file = posixpath.split(part)
        listing, members = posixpath.join(folder, "_rels", f"{file}.rels"), self.archive.members
        for link in named(self.root(listing), "Relationship") if listing in members else ():
            if link.get("TargetMode") == "External":
                continue
            kind = link.get("Type", "").rpartition("/")[2]
            target = part_name(
                posixpath.join("/", folder, link.get("Target", "").replace("\\", "/"))
            )
            if target in members:
                yield link.get("Id", ""), kind, target
            elif kind in _VITAL:
                raise self.archive.error(f"damaged: its part {target} is missing")

    def workbook(self, part: str) -> "Package":
        """One that is embedded in this file, and is written with it."""
        book = Package(self.archive.place(part), self.archive.read(part), "XLSX", self._totals)
        book.archive.verify()
        self._embedded[part] = book
        return book

    def written(self, changed: set[Element]) -> bytes:
        """With the parts that have these roots written again. The others keep their bytes."""
        new = {part: _serialised(own) for part, own in self._roots.items() if own in changed}
        for part, book in self._embedded.items():
            if not changed.isdisjoint(book._roots.values()):
                new[part] = book.written(changed)
        return self.archive.with_parts(new)

    def _main_part(self, kind: str) -> str:
        members, error = self.archive.members, self.archive.error
        if "mimetype" in members and _TYPES not in members:
            raise error(f"it is an OpenDocument or EPUB file; save it as {kind}")
        main = next((part for _, own, part in self.links("") if own == "officeDocument"), None)
        if main is None or _TYPES not in members:
            raise error(f"it is damaged, or not {kind}: the archive holds no document")
        found = "XLSB" if main.endswith(".bin") else _KINDS.get(name(self.root(main)))
        if found != kind:
            raise error(f"it is {found or 'another kind of document'}, not {kind}")
        return main

    def _content_types(self) -> dict[str, str]:
        def listed(tag: str, key: str) -> dict[str, str]:
            entries = named(self.root(_TYPES), tag)
            return {part_name(own.get(key, "")): own.get("ContentType", "") for own in entries}

        by_suffix, by_name = listed("Default", "Extension"), listed("Override", "PartName")
        return {
            part: by_name.get(part) or by_suffix.get(part.rpartition(".")[2], "")
            for part in self.archive.members
        }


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

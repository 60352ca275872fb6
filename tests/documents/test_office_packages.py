"""What the three office formats share: copying, ordinary variants, and bad files."""

import random
import re
import struct
import zipfile

import openpyxl
import pptx
import pytest
from lxml import etree

from hybrid_mt.errors import InputError
from tests.fixtures.office import edited, filled, parts_of, run, saved, word_file, zipped

TEXT = "Open the door (slowly) & wait."
BODY = "word/document.xml"


@pytest.fixture(scope="module")
def files():
    deck, book = pptx.Presentation(), openpyxl.Workbook()
    deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = TEXT
    book.active["A1"] = TEXT
    document = word_file(run("Open the ") + run("door", "<w:b/>") + run(" (slowly) &amp; wait."))
    return {"docx": document, "pptx": saved(deck), "xlsx": saved(book)}


def strict(name, content):
    pattern = rb"schemas\.openxmlformats\.org/(\w+ml|officeDocument)/2006/"
    return name, re.sub(pattern, rb"purl.oclc.org/ooxml/\1/", content)


def in_utf16(name, content):
    return name, etree.tostring(etree.fromstring(content), encoding="UTF-16")


def with_other_prefixes(name, content):
    return name, re.sub(
        rb"(?<=[</ ])([wa]):(?=\w)|(?<=xmlns:)([wa])(?==)", lambda own: b"my" + own[0], content
    )


def indented(name, content):
    tree = etree.fromstring(content)
    etree.indent(tree)
    return name, b"\xef\xbb\xbf" + etree.tostring(tree).replace(b"\n", b"\r\n")


def with_windows_names(name, content):
    return name.replace("/", "\\").upper(), content


def all_text(content):
    parts = parts_of(content).items()
    roots = (etree.fromstring(own) for name, own in parts if name.lower().endswith(".xml"))
    return [own.text for root in roots for own in root.iter("{*}t")]


@pytest.mark.parametrize("kind", ["docx", "pptx", "xlsx"])
def test_copying_gives_the_same_file(kind, files, rewriting, tmp_path):
    (path := tmp_path / f"in.{kind}").write_bytes(files[kind])
    assert rewriting("copying", "en", "en").fill(path, tmp_path / f"out.{kind}") > 0
    assert (tmp_path / f"out.{kind}").read_bytes() == files[kind]


@pytest.mark.parametrize("kind", ["docx", "pptx", "xlsx"])
@pytest.mark.parametrize(
    "variant", [strict, in_utf16, with_other_prefixes, indented, with_windows_names]
)
def test_variants_give_the_same_text(kind, variant, files):
    parts = parts_of(files[kind]).items()
    varied = dict(variant(*own) if own[0].endswith((".xml", ".rels")) else own for own in parts)
    expected = all_text(filled(kind, files[kind])[0])
    assert TEXT.upper() in "".join(filter(None, expected))
    assert all_text(filled(kind, zipped(varied, zipfile.ZIP_STORED))[0]) == expected


def test_parts_without_text_keep_their_bytes_and_order(files):
    old, new = parts_of(files["docx"]), parts_of(filled("docx", files["docx"])[0])
    assert list(old) == list(new)
    assert {name for name in old if old[name] != new[name]} == {BODY, "word/styles.xml"}


def with_entry_field(content, offset, layout, value):
    """Changes what the archive's list says of the document's body."""
    at = content.rindex(BODY.encode()) - 46 + offset
    return content[:at] + struct.pack(layout, value) + content[at + struct.calcsize(layout) :]


def without(content, part):
    return zipped({name: own for name, own in parts_of(content).items() if name != part})


COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
FAULTS = {
    "it is empty": lambda _: b"",
    "it is no zip archive": lambda _: b"{\\rtf1 hello}",
    "older binary format": lambda _: COMPOUND,
    "it is encrypted": lambda _: COMPOUND + "EncryptedPackage".encode("utf-16-le"),
    "without the password": lambda own: with_entry_field(own, 8, "<H", 1),
    "OpenDocument": lambda _: zipped({"mimetype": "application/vnd.oasis.opendocument.text"}),
    "holds no document": lambda _: zipped({"notes.txt": "hello"}),
    "it is XLSX, not DOCX": lambda _: saved(openpyxl.Workbook()),
    "cut short": lambda own: own[:-100],
    f"its part {BODY} is missing": lambda own: without(own, BODY),
    "two parts named": lambda own: zipped(parts_of(own) | {BODY.upper(): ""}),
    "Office does not read": lambda own: zipped(parts_of(own), zipfile.ZIP_BZIP2),
    f"{BODY}: damaged: it cannot be unpacked": lambda own: with_entry_field(own, 24, "<I", 50),
    f"{BODY}, line 2: damaged XML": lambda own: edited(own, BODY, "</w:p>", ""),
    "Excessive depth": lambda own: edited(own, BODY, "<w:p>", "<a>" * 300 + "</a>" * 300 + "<w:p>"),
    "it has a DOCTYPE": lambda own: edited(own, BODY, "?>", '?><!DOCTYPE a SYSTEM "a.dtd">'),
    "at most 1,000 MB": lambda own: with_entry_field(own, 24, "<I", 10**9),
    "at most 200 MB of XML": lambda own: with_entry_field(own, 24, "<I", 2 * 10**8),
    "at most 20,000 parts": lambda _: zipped(
        dict.fromkeys(map(str, range(20_001)), ""), zipfile.ZIP_STORED
    ),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_bad_file_gets_one_error_before_any_translating(cause, files):
    with pytest.raises(InputError, match=rf"^in\.docx\b.*{re.escape(cause)}"):
        filled("docx", FAULTS[cause](files["docx"]), pytest.fail)


def test_the_deepest_nesting_that_is_allowed_works():
    content = word_file(run("a ") + "<w:ins>" * 245 + run("deep") + "</w:ins>" * 245)
    assert all_text(filled("docx", content)[0]) == ["A ", "DEEP"]


def test_seeded_damage_gives_an_error_or_a_whole_file(files):
    chance, refused = random.Random(2), 0
    for _ in range(200):
        content = bytearray(files["xlsx"])
        content[-1 - chance.randrange(chance.choice([700, len(content)]))] = chance.randrange(256)
        try:
            assert parts_of(filled("xlsx", bytes(content))[0])
        except InputError:
            refused += 1
    assert refused > 50

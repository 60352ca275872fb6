"""Workbooks, compiled catalogues, tab-separated text and zips, as corpora."""

import datetime
import gzip
import random
import shutil
import struct
import subprocess
import zipfile
from collections import Counter

import openpyxl
import polib
import pytest

from hybrid_mt import InputError, Memory, convert_corpus, select_data
from hybrid_mt.corpus.formats import read_corpus, read_whole_units, single_side_file
from hybrid_mt.documents.po_plurals import plural_examples

PAIRS = [("Open the file", "Ouvrir le fichier"), ('Say "no"', "Dites « non », l'été")]
NAMES = ["a.xlsx", "a.mo", "a.txt", "en-fr.txt.zip"]
PO = r"""msgid ""
msgstr "Language: ru\nContent-Type: text/plain; charset=KOI8-R\n"
"Plural-Forms: nplurals=3; plural=n%10==1 && n!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2;\n"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d файл"
msgstr[1] "%d файла"
msgstr[2] "%d файлов"

msgctxt "menu"
msgid "Open\nit"
msgstr "Открыть\nего"

#, c-format
msgid "%<PRIu64> of %<PRIu32> bytes"
msgstr "%<PRIu64> из %<PRIu32> байт"
"""


def read(path, source="en", target="fr", **options):
    return list(read_corpus(path, source, target, **options))


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def saved(path, pairs):
    if path.suffix == ".xlsx":
        workbook(path, pairs=[("English", "French"), *pairs])
    elif path.suffix == ".mo":
        catalogue = polib.POFile()
        catalogue.metadata = {"Language": "fr", "Content-Type": "text/plain; charset=UTF-8"}
        catalogue.extend(polib.POEntry(msgid=first, msgstr=second) for first, second in pairs)
        catalogue.save_as_mofile(path)
    elif path.suffix == ".txt":
        path.write_text("".join(f"{first}\t{second}\n" for first, second in pairs))
    else:
        english, french = ("\n".join(side) + "\n" for side in zip(*pairs, strict=True))
        others = dict.fromkeys(("README", "A.en-fr.ids", "__MACOSX/._A.en-fr.en"), "other")
        zipped(path, others | {"A.en-fr.fr": french, "A.en-fr.en": english})
    return path


@pytest.mark.parametrize("name", NAMES)
def test_each_is_converted_and_stored(tmp_path, name):
    path = saved(tmp_path / name, PAIRS)
    assert read(path) == PAIRS
    assert convert_corpus(path, "en", "fr", out=tmp_path / "b") == 2
    assert (tmp_path / "b.fr").read_text().splitlines() == [pair[1] for pair in PAIRS]
    with Memory.create(tmp_path / "memory", "en", "fr") as memory:
        memory.add_corpora(path)
        memory.export(tmp_path / "c.xlsx")
    assert sorted(read(tmp_path / "c.xlsx")) == PAIRS


@pytest.mark.parametrize("name", NAMES)
def test_each_is_a_pool_and_a_sample(tmp_path, name):
    chance, words = random.Random(1), [a + b + "o" for a in "bcdfgh" for b in "aeilr"]
    pairs = [tuple(" ".join(chance.sample(words, 5)) for _ in "ab") for _ in range(120)]
    pool, sample = saved(tmp_path / name, pairs), saved(tmp_path / f"in-{name}", pairs[:40])
    out = tmp_path / "best.xlsx"
    select_data("en", "fr", pool=pool, in_domain=sample, out=out, keep=30, method="mml", threads=1)
    assert len(read(out)) == 30 and set(read(out)) <= set(pairs)


@pytest.mark.parametrize("name", ["a.xlsx", "a.mo", "a.zip"])
def test_a_damaged_file_gets_an_error_of_ours(tmp_path, name):
    path = saved(tmp_path / name, PAIRS)
    whole, chance = path.read_bytes(), random.Random(1)
    for _ in range(100):
        place = chance.randrange(len(whole) - 1)
        path.write_bytes(whole[:place])
        with pytest.raises(InputError, match=name):
            read(path)
        path.write_bytes(whole[:place] + chance.randbytes(1) + whole[place + 1 :])
        try:
            pairs = read(path)
        except InputError as error:
            assert name in str(error)
        else:
            assert name == "a.mo" or pairs == PAIRS  # The others have checksums.


@pytest.mark.parametrize("name", ["b.mo", "b.zip"])
def test_some_are_only_read(tmp_path, name):
    with pytest.raises(InputError, match="cannot be written"):
        convert_corpus(saved(tmp_path / "a.txt", PAIRS), "en", "fr", out=tmp_path / name)


def test_every_sheet_with_both_languages_is_read(tmp_path):
    first = [("Strings",), (), ("id", "fr", "en"), (1, "un", "one"), (2, 2.5, 100)]
    second = [("en", "fr"), ("May 5", datetime.date(2024, 5, 5)), ("two", "deux")]
    path = workbook(tmp_path / "a.xlsx", a=first, notes=[("x", "y")], b=second)
    skipped = Counter()
    assert read(path, skipped=skipped) == [("one", "un"), ("100", "2.5"), ("two", "deux")]
    assert skipped == {"header": 4, "stored as a date": 1, "sheets without these languages": 1}


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
@pytest.mark.parametrize("order", ["big", "little"])
def test_a_compiled_catalogue_is_read_as_its_source_is(tmp_path, order):
    source, compiled = tmp_path / "a.po", tmp_path / "a.mo"
    source.write_text(PO, "koi8-r")
    subprocess.run(["msgfmt", f"--endianness={order}", source, "-o", compiled], check=True)
    units, expected = (
        list(read_whole_units(own, "en", "ru", "utf-8", Counter())) for own in (compiled, source)
    )
    assert units == expected and len(units) == 5
    assert ("5 files", "5 файлов") in plural_examples(compiled, "ru", "utf-8")


def test_a_catalogue_cannot_repeat_one_string_without_end(tmp_path):
    count, start = 1000, 28 + 8 * 1000
    head = struct.pack("<7I", 0x950412DE, 0, count, 28, 28, 0, 0)
    (tmp_path / "a.mo").write_bytes(head + struct.pack("<2I", 9999, start) * count + b"a" * 10000)
    with pytest.raises(InputError, match="damaged"):
        read(tmp_path / "a.mo")


def test_excels_unicode_text_needs_its_encoding(tmp_path):
    text = 'en\thi\r\n"Say ""no"""\tनहीं कहो\r\n'
    (path := tmp_path / "a.txt").write_bytes(text.encode("utf-16"))
    assert read(path, "en", "hi", encoding="utf-16") == [('Say "no"', "नहीं कहो")]
    with pytest.raises(InputError, match=r"a\.txt, line 1: .* pass `encoding`"):
        read(path, "en", "hi")


def test_text_in_one_language_stays_plain(cli, tmp_path):
    (path := tmp_path / "a.txt").write_text("One\ttwo three four five\n")
    assert single_side_file(path, "en") == path
    assert "100" in cli("evaluate", "-r", path, path).stdout
    path.write_text("One\ttwo\n3\tThree\n\tFour\n")
    with pytest.raises(InputError, match="no tab between en and fr"):
        read(path)


def test_a_zips_sides_are_picked_by_language(tmp_path):
    members = {"d/a.en": b"\xef\xbb\xbfSave\r\n", "d/a.zh_CN": "保存", "d/a.zh_TW": "儲存"}
    assert read(zipped(tmp_path / "a.zip", members), "zh-Hant", "en") == [("儲存", "Save")]


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"a.en": "a", "a.de": "b"}, "no two files such as corpus.en and corpus.fr.*'a.de'"),
        (dict.fromkeys(("a.en", "a.fr", "b.en", "b.fr"), "a"), r"several corpora \('a', 'b'\)"),
        ({"a.en": "a\nb\n", "a.fr": "a\n"}, r"a\.zip\[a\.en\], line 2: unequal line counts"),
        ({"a.en": "a\nb\n", "a.fr": b"a\n\xe9\n"}, r"a\.zip\[a\.fr\], line 2: byte 0xe9"),
        ({"a.en": gzip.compress(b"a"), "a.fr": "a"}, "byte 0x8b"),
        ({"a.en": "a\n" * 10**6, "a.fr": "a"}, "would unpack to 2 MB, over 100 times its size"),
    ],
)
def test_a_zip_that_is_no_corpus_is_refused(tmp_path, monkeypatch, members, cause):
    monkeypatch.setattr("hybrid_mt.corpus.zip.ALWAYS_ALLOWED_BYTES", 10**6)
    with pytest.raises(InputError, match=cause):
        read(zipped(tmp_path / "a.zip", members))


def test_a_zip_that_cannot_be_streamed_is_refused(tmp_path):
    members = {"a.en": "a", "a.fr": "b"}
    with pytest.raises(InputError, match="another method than Deflate"):
        read(zipped(tmp_path / "a.zip", members, zipfile.ZIP_BZIP2))
    content = bytearray(zipped(tmp_path / "a.zip", members).read_bytes())
    content[content.index(b"PK\1\2") + 8] |= 1
    (tmp_path / "a.zip").write_bytes(content)
    with pytest.raises(InputError, match="has a password"):
        read(tmp_path / "a.zip")

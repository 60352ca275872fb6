"""Glossaries in CSV, TSV, XLSX and OmegaT's text."""

import csv
import datetime
import gc
import gzip
import random
import re
import tempfile
import unicodedata
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid_mt.errors import InputError
from hybrid_mt.glossary.files.conflicts import require_no_conflicts
from hybrid_mt.glossary.files.reading import read_terms
from hybrid_mt.glossary.term import Term

TABLES = ["a.csv", "a.tsv", "a.xlsx"]


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"S{number}")
        for row in rows:
            sheet.append(row)
    return book


def saved(path, rows):
    if isinstance(rows, str):
        rows = [line.split("|") for line in rows.split("\n")]
    if path.suffix == ".xlsx":
        workbook(rows).save(path)
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter="," if path.suffix == ".csv" else "\t").writerows(rows)
    return path


def read(path, source="en", target="fr", **options):
    return [term[:3] for term in read_terms(path, source, target, **options)]


@pytest.mark.parametrize("name", TABLES)
def test_every_field_of_a_table(tmp_path, name, caplog):
    rows = """Our glossary

French|Status|English|Part of speech|Definition|Comment
 fichier |Approved|file|N.| on a disk |since 2020
dossier|Never use|file|||
classer|admitted|file|Verb||
|DO_NOT_TRANSLATE|Acme|Proper Noun||
Linux||Linux|||
courriel|deprecated||||
mail|forbidden|mail|||
||later|||
||||
orphelin|||||"""
    path = saved(tmp_path / name, rows)
    file = str(path)
    assert read_terms(path, "en", "fr") == [
        Term("file", "fichier", "preferred", "noun", "on a disk; since 2020", file, 4),
        Term("file", "dossier", "forbidden", "", "", file, 5),
        Term("file", "classer", "admitted", "verb", "", file, 6),
        Term("Acme", "Acme", "keep", "proper noun", "", file, 7),
        Term("Linux", "Linux", "keep", "", "", file, 8),
        Term("", "courriel", "forbidden", "", "", file, 9),
        Term("mail", "mail", "forbidden", "", "", file, 10),
    ]
    assert "7 terms (skipped no translation: 1; no source: 1)" in caplog.text


WANTED = [("file", "fichier", "preferred")]
BANNED = [("file", "dossier", "forbidden")]
KEPT = [("Acme", "Acme", "keep")]
LAYOUTS = {
    "no header": ("file|fichier\nAcme|Acme", WANTED + KEPT),
    "term and translation": ("Term|Preferred translation\nfile|fichier", WANTED),
    "many languages": ("de|fr-FR|en_GB\nDatei|fichier|file", WANTED),
    "the closest language": ("en|fr-CA|fr\nfile|filière|fichier", WANTED),
    "a comment": ("en|fr|Notes\nfile|fichier|keep\nAcme||Do not translate.", WANTED + KEPT),
    "statuses under any title": (
        "en|fr|Regel\nfile|fichier|\nfile|dossier|banned",
        WANTED + BANNED,
    ),
    "keys are no statuses": ("key|en|fr\nforbidden|file|fichier\nacme|Acme|Acme", WANTED + KEPT),
    "flags": (
        "source|target|flags\nfile|dossier|terminology, forbidden\nAcme||read-only",
        BANNED + KEPT,
    ),
    "four columns": ("key|context|EN|FR\nk1|menu|file|fichier", WANTED),
    "DeepL": ("file|fichier|EN|FR\nfile|Datei|EN|DE\nAcme|Acme|FR|EN", WANTED + KEPT),
    "languages in each row": (
        "sourceLang|targetLang|source|target\nen|de|file|Datei\nfr|en|fichier|file",
        WANTED,
    ),
    "Lokalise": (
        "term|description|casesensitive|translatable|forbidden|fr|fr_description\n"
        "file||no|yes|no|fichier|\nfile||no|yes|yes|dossier|\nAcme||yes|no|no||",
        WANTED + BANNED + KEPT,
    ),
    "Crowdin": (
        "Term [en]|Status [en]|Term [de]|Status [de]|Term [fr]|Status [fr]|Concept Definition\n"
        "file|OBSOLETE|Akte|NOT_RECOMMENDED|fichier|PREFERRED|\n"
        "file|PREFERRED|Datei|PREFERRED|dossier|NOT_RECOMMENDED|",
        WANTED + BANNED,
    ),
    "a status for each region": (
        "en|fr-CA|Status fr-CA|fr|Status fr\nfile|filière|forbidden|fichier|",
        WANTED,
    ),
    "memoQ": (
        "Entry_ID|English_United_States_Def|English_United_States|Term_Info|French|Term_Info"
        "|French|Term_Info|French|Term_Info|German|Term_Info\n"
        "0||file|HalfPrefix|dossier|HalfPrefix;NonTerm|fichier|HalfPrefix|document||Akte|NonTerm",
        BANNED + WANTED + [("file", "document", "admitted")],
    ),
    "Phrase": (
        "CID|en|status|forbidden|preferred|fr|status|forbidden|preferred\n"
        "c1|file|New|FALSE|FALSE|document|Approved|FALSE|FALSE\n"
        "c1|||||fichier|Approved|FALSE|TRUE\nc1|||||dossier|Approved|TRUE|FALSE",
        [("file", "document", "admitted"), *WANTED, *BANNED],
    ),
}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layouts_of_people_and_tools(tmp_path, name, layout):
    rows, expected = LAYOUTS[layout]
    assert read(saved(tmp_path / name, rows)) == expected


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("EN|DE\nfile|Datei", "line 1: cannot tell which columns hold en and fr.*'EN', 'DE'"),
        ("Terms\nEnglish|German|Note\nfile|Datei|", "line 2: .*'English', 'German', 'Note'"),
        ("term|de\nfile|Datei", "'term', 'de'"),
        ("Term|Definition\nfile|data on a disk", "'Term', 'Definition'"),
        ("file|Datei|fichier", "name them en and fr in the first row"),
        ("file|Datei|EN|DE", "line 1: no terms in en and fr; its rows translate EN into DE"),
        ("en|fr|status\na|b|draft\nc|d|prefered", "line 3: unknown status 'prefered'"),
        ("en|fr|forbidden\na|b|maybe", "line 2: the field 'forbidden' takes yes or no"),
        ("en|fr\na|b\nc|" + "d" * 1001, "line 3: a term may have at most 1,000 characters"),
        ("en|fr\nfile|", r"no terms from en into fr \(skipped no translation: 1\)"),
        ("en|fr", "no terms"),
        ("", "no terms"),
    ],
)
def test_bad_tables_are_refused(tmp_path, name, rows, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(saved(tmp_path / name, rows))
    assert gc.isenabled()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xls", b"", r"must be a \.csv, \.tsv"),
        ("a.csv", b"en,fr\nwell, no,non\n", "line 2: this row has 3 cells"),
        ("a.csv", b"en,fr\nfile,fich\0ier\n", "line 2: .*control character U.0000"),
        ("a.csv", b"en,fr\ncoffee,caf\xe9\n", "line 2: byte 0xe9"),
        ("a.txt", b"en\tde\nfile\tDatei\n", "line 1: .*'en', 'de'"),
        ("a.txt", b"file = fichier\n", "which columns"),
        ("a.txt", b"# Glossary\n", "no terms"),
        ("a.xlsx", b"en,fr\n", "no XLSX file"),
        ("a.xlsx", None, "No such file"),
    ],
)
def test_bad_files_are_refused(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / name)


_SYNTAX = st.sampled_from([*"\"'+,;\t#<&> \xa0", "e\u0301", "en", "007"])
_TEXT = st.lists(_SYNTAX | st.characters(categories=["L", "N"]), max_size=6).map("".join)


@pytest.mark.parametrize("name", TABLES)
@settings(max_examples=30)
@given(pairs=st.lists(st.tuples(*[_TEXT.filter(str.strip)] * 2), min_size=1, max_size=4))
def test_cells_are_only_trimmed_and_composed(name, pairs):
    # A semicolon on one side only would part alternatives.
    pairs = [(f"{a};", f"{b};") if ";" in a + b else (a, b) for a, b in pairs]
    pairs.append(("folder", "classeur"))  # So the sheet is not one in capitals.
    with tempfile.TemporaryDirectory() as folder:
        terms = read(saved(Path(folder, name), [("en", "fr"), *pairs]))
    clean = [tuple(unicodedata.normalize("NFC", own.strip()) for own in pair) for pair in pairs]
    assert [term[:2] for term in terms] == clean


def test_a_long_table_keeps_its_rows_and_their_lines(tmp_path):
    rows = [("en", "fr"), ("two\nlines", "deux"), *((f"a{n}", f"b{n}") for n in range(2500))]
    terms = read_terms(saved(tmp_path / "a.csv", rows), "en", "fr")
    assert terms[0].source == "two lines"
    assert [(term.source, term.row) for term in terms[1:]] == [
        (f"a{n}", n + 4) for n in range(2500)
    ]


@pytest.mark.parametrize("name", ["a.txt", "a.tab", "a.UTF8", "a.txt.gz"])
def test_omegats_text(tmp_path, name):
    content = (
        b"# Glossary in tab-separated format\n#old\tvieux\nsource\tsource\n\n"
        b'5" disk\tdisque 5"\tsmall\tmore\nfile\tdossier\tnever use\n'
    )
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    assert [
        (*term[:3], term.note, term.row) for term in read_terms(tmp_path / name, "en", "fr")
    ] == [
        ("source", "source", "preferred", "", 3),
        ('5" disk', 'disque 5"', "preferred", "small", 5),
        ("file", "dossier", "forbidden", "never use", 6),
    ]


def test_excels_unicode_text_is_a_table(tmp_path):
    (tmp_path / "a.txt").write_text("fr\ten\r\nfichier\tfile\r\n", "utf-16")
    assert read(tmp_path / "a.txt", encoding="utf-16") == WANTED


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_gets_advice_that_needs_no_option(tmp_path, name, encoding):
    (tmp_path / name).write_text("en\tfr\r\nkey\tclé\r\n", encoding)
    with pytest.raises(InputError, match=r"line \d: .*; save the glossary as UTF-8") as raised:
        read(tmp_path / name)
    assert "`encoding`" not in str(raised.value)


def test_only_a_name_is_kept_for_being_the_same(tmp_path):
    rows = "en|fr|status\njournal|journal|\niPod|iPod|\ngit|git|keep"
    found = read(saved(tmp_path / "a.csv", rows))
    assert [term[2] for term in found] == ["preferred", "keep", "keep"]


@pytest.mark.parametrize(
    ("rows", "languages", "genders"),
    [
        (
            "en|fr|Gender\na|b|M.\nc|d|fém\ne|f|m/f\ng|h|f. pl.",
            "en fr",
            "masculine,feminine,,feminine",
        ),
        ("fr|en|gender\na|b|f", "en fr", "feminine"),
        ("gender|source|target\nn|a|b", "en de", "neuter"),
        ("de|fr|gender\na|b|f", "de fr", "feminine"),
        ("de|fr|gender\na|b|f", "fr de", ""),
        ("en|fr|de|Genus\na|b|c|das", "en fr", ""),
        ("de|fr|Gender [de]|Gender [fr]\na|b|n|f", "fr de", "neuter"),
        ("de|gender|fr|gender|fr|gender\na|n|b|f|c|m", "de fr", "feminine,masculine"),
    ],
)
def test_the_gender_is_the_targets(tmp_path, rows, languages, genders):
    terms = read_terms(saved(tmp_path / "a.csv", rows), *languages.split())
    assert [term.gender for term in terms] == genders.split(",")


def test_cells_that_are_not_text(tmp_path):
    day = datetime.date(2020, 3, 1)
    rows = [("en", "fr", "forbidden", "made"), (404, 802.11, False, day), (True, "vrai", True, day)]
    path = saved(tmp_path / "a.xlsx", [*rows, ("sum", "=1+1")])
    assert read(path) == [("404", "802.11", "preferred"), ("TRUE", "vrai", "forbidden")]
    with pytest.raises(InputError, match=r"line 4: a term is stored as a date.*2020-03-01"):
        read(saved(path, [*rows, (day, "MARCH1")]))


def test_a_formula_gives_its_stored_result(tmp_path):
    path = saved(tmp_path / "a.xlsx", [("en", "fr"), ("file", '=LOWER("FICHIER")')])
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():
            xml = old.read(name).replace(b'<c r="B2"', b'<c r="B2" t="str"')
            new.writestr(name, re.sub(b"</f>.*?</c>", b"</f><v>fichier</v></c>", xml))
    assert read(tmp_path / "b.xlsx") == WANTED


def test_sheets_and_merged_cells(tmp_path):
    first = [("en", "fr", "status"), ("file", "fichier"), (None, "dossier", "forbidden")]
    second = [("fr", "en"), (), ("Acme", "Acme")]
    book = workbook([("Read me", "first")], first, [], second, [("en", "fr"), ("old", "vieux")])
    book["S2"].merge_cells("A2:A3")
    book["S4"].merge_cells("A1:A2")
    book["S5"].sheet_state = "hidden"
    book.save(path := tmp_path / "a.xlsx")
    assert read(path) == WANTED + BANNED + KEPT
    assert read_terms(path, "en", "fr")[-1][5:7] == (f"{path}[S4]", 3)


def test_a_workbook_cannot_ask_for_all_memory(tmp_path, monkeypatch):
    book = workbook([("en", "fr"), ("file", "fichier")])
    book["S1"]["XFD1048576"].font = openpyxl.styles.Font(bold=True)
    book.save(path := tmp_path / "a.xlsx")
    assert read(path) == WANTED
    book["S1"]["XFD1048576"] = "far"
    book.save(tmp_path / "b.xlsx")
    with pytest.raises(InputError, match="span 17,179,869,184 cells"):
        read(tmp_path / "b.xlsx")
    monkeypatch.setattr("hybrid_mt.corpus.workbook.MAX_UNPACKED_BYTES", 10**6)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/more.xml", b" " * 10**6)
    with pytest.raises(InputError, match="may unpack to at most 1 MB"):
        read(path)


def test_a_damaged_workbook_is_refused_or_read_whole(tmp_path):
    path = saved(tmp_path / "a.xlsx", "en|fr\nfile|fichier")
    whole, chance, refused = path.read_bytes(), random.Random(1), 0
    for _ in range(60):
        place = chance.randrange(len(whole))
        path.write_bytes(whole[:place] + chance.choice([b"", b"\xff" + whole[place + 1 :]]))
        try:
            assert read(path) == WANTED
        except InputError:
            refused += 1
    assert refused > 30


@pytest.mark.parametrize(
    ("name", "target", "columns"),
    [
        ("terms/contrary.en-fr.csv", "fr", ("en", "fr")),
        ("formats/tico19-terms.en-ar.csv", "ar", ("sourceString", "targetString")),
    ],
)
def test_real_glossaries(data, name, target, columns):
    with (data / name).open(encoding="utf-8") as file:
        rows = [[row[own].strip() for own in columns] for row in csv.DictReader(file)]
    terms = read_terms(data / name, "en", target)
    assert [list(term[:2]) for term in terms] == [
        [unicodedata.normalize("NFC", cell) for cell in row] for row in rows
    ]
    require_no_conflicts(terms)

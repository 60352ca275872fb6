import csv
import itertools
import zipfile

import openpyxl
import pytest

from hybrid_mt import convert_corpus
from hybrid_mt.corpus.formats import read_corpus
from hybrid_mt.errors import InputError

SIGNS = [("".join(own) + ".",) * 2 for own in itertools.product("'= a", repeat=5) if own[0] != " "]


def read(path):
    return list(read_corpus(path, "en", "fr"))


def converted(folder, pairs, name):
    for language, lines in zip(("en", "fr"), zip(*pairs, strict=True), strict=True):
        (folder / f"in.{language}").write_text("\n".join(lines))
    convert_corpus(folder / "in", "en", "fr", out=folder / name)
    return folder / name


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.tsv", "\t")])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_apostrophes_in_other_peoples_files_stay(tmp_path, name, delimiter, quoting, encoding):
    pairs = [("'-' is wrong", "'--all' manque"), ("'=1+1", "'- l'un"), ("- Yes", "''@a")]
    with (tmp_path / name).open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows([("en", "fr"), *pairs])
    assert read(tmp_path / name) == pairs


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx", "a.xlsx.gz"])
def test_any_mix_of_apostrophes_and_signs_is_read_back(tmp_path, name):
    assert read(converted(tmp_path, SIGNS, name)) == SIGNS


def test_no_cell_of_a_csv_file_is_a_formula(tmp_path):
    text = converted(tmp_path, SIGNS, "a.csv").read_text("utf-8-sig")
    assert {cell[0] for row in csv.reader(text.splitlines()) for cell in row} == set("'aef")


def test_a_workbook_holds_each_cell_as_text_and_unchanged(tmp_path):
    pairs = [
        ("=1+1", "- Merci."),
        ("007", "1/2"),
        (" a ", "http://a.org"),
        ("<r>a & b</r>", "{=A1}"),
    ]
    rows = list(openpyxl.load_workbook(converted(tmp_path, pairs, "a.xlsx")).active.rows)
    assert [tuple(cell.value for cell in row) for row in rows] == [("en", "fr"), *pairs]
    assert {(cell.data_type, cell.number_format) for row in rows for cell in row} == {("s", "@")}
    assert sorted(own.name for own in tmp_path.iterdir()) == ["a.xlsx", "in.en", "in.fr"]


def test_what_looks_like_a_workbooks_escapes_is_read_back(tmp_path):
    pairs = [("a\x01b", "_x0041_"), ("<r><t>a</t></r>", "&#10;")]
    assert read(converted(tmp_path, pairs, "a.xlsx")) == pairs


def test_a_workbook_that_cannot_be_unpacked_in_pieces_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    with pytest.raises(InputError, match="compressed in a way"):
        read(tmp_path / "a.xlsx")


def test_what_a_sheet_cannot_hold_is_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"a\.xlsx: pair 2 is too long for a cell"):
        converted(tmp_path, [("a", "b"), ("a" * 32768, "b")], "a.xlsx")
    monkeypatch.setattr("hybrid_mt.corpus.xlsx.MOST_ROWS", 3)
    with pytest.raises(InputError, match="at most 2 pairs"):
        converted(tmp_path, [("a", "b")] * 3, "a.xlsx")
    assert sorted(own.name for own in tmp_path.iterdir()) == ["in.en", "in.fr"]


@pytest.mark.parametrize(
    "pairs",
    [
        [("- Thanks.", "=1+1"), ('Say "no"', "@a")],
        [('"Yes"', '"Oui"')],
        [('"He said ""x"""', '"Il"')],
        [('"Say ""x""', 'Dis"')],
        [('"Yes, sir."', '"Oui, monsieur."')],
        [('"Stop', 'Halte"')],
        [("One", '"Un'), ('Two"', "Deux")],
    ],
)
def test_a_tsv_file_holds_its_text_unchanged(tmp_path, pairs):
    path = converted(tmp_path, pairs, "a.tsv")
    assert [tuple(line.split("\t")) for line in path.read_text().splitlines()[1:]] == pairs
    assert read(path) == pairs


def test_a_tab_cannot_add_a_column(tmp_path, caplog):
    assert converted(tmp_path, [("a\tb", "c")], "a.tsv").read_text() == "en\tfr\na b\tc\n"
    assert "1 tabs or returns inside a text became spaces" in caplog.text


@pytest.mark.parametrize(
    ("content", "pair"),
    [
        ('en\tfr\r\n"Yes, sir"\tOui\r\n', ("Yes, sir", "Oui")),
        ('en\tfr\n"Say ""no"""\tNon\n', ('Say "no"', "Non")),
        ('"en"\t"fr"\n"Say ""no"""\t"Non"\n', ('Say "no"', "Non")),
        ('en\tfr\n"a\tb"\tc\n', ("a\tb", "c")),
    ],
)
def test_a_spreadsheets_own_quotes_are_no_text(tmp_path, content, pair):
    (tmp_path / "a.tsv").write_bytes(content.encode())
    assert read(tmp_path / "a.tsv") == [pair]


@pytest.mark.parametrize("header", ["EN,DE", "En,De", "DE,ES"])
def test_a_header_of_other_languages_is_no_pair(tmp_path, header):
    (tmp_path / "a.csv").write_text(f"{header}\nSave,Speichern\n")
    with pytest.raises(InputError, match="line 1: cannot tell which columns hold en and fr"):
        list(read_corpus(tmp_path / "a.csv", "en", "fr"))

"""Glossaries as people write them, with more than terms in their cells."""

import random
from contextlib import suppress

import pytest

from hybrid_mt.errors import InputError
from hybrid_mt.glossary.files.reading import read_terms

FOLDER = ("folder", "classeur", "preferred", "", "")
FILE = ("file", "fichier", "preferred", "", "")


@pytest.fixture
def read(tmp_path):
    def terms(text, source="en", target="fr", name="a.csv"):
        (tmp_path / name).write_text(text + "\n", encoding="utf-8")
        return [(*own[:4], own.gender) for own in read_terms(tmp_path / name, source, target)]

    return terms


@pytest.mark.parametrize(
    ("language", "row", "expected"),
    [
        ("fr", "Acme,DO NOT TRANSLATE", ["Acme|Acme|keep||"]),
        ("fr", "Acme (n.),[dnt]", ["Acme|Acme|keep|noun|"]),
        ("fr", "folder (n.),classeur (m.)", ["folder|classeur|preferred|noun|masculine"]),
        ("fr", "folder,chemise [n.f.]", ["folder|chemise|preferred|noun|feminine"]),
        ("fr", "file (verb),classer", ["file|classer|preferred|verb|"]),
        ("de", "window,Fenster (n)", ["window|Fenster|preferred|noun|neuter"]),
        ("de", "folder (n),Ordner (n)", ["folder|Ordner|preferred|noun|"]),
        ("fr", "tab,onglet / patte", ["tab|onglet|preferred||", "tab|patte|admitted||"]),
        (
            "fr",
            "tab,onglet (m.); la patte",
            ["tab|onglet|preferred||masculine", "tab|patte|admitted||feminine"],
        ),
        ("fr", "bin / trash,bac", ["bin|bac|preferred||", "trash|bac|preferred||"]),
        ("fr", "folder,le classeur", ["folder|classeur|preferred||masculine"]),
        ("fr", "Tab,L’onglet", ["Tab|onglet|preferred||"]),
        ("de", "window,das Fenster", ["window|Fenster|preferred||neuter"]),
        ("de", "folders,die Ordner", ["folders|Ordner|preferred||"]),
        ("pt", "folder,a pasta", ["folder|pasta|preferred||feminine"]),
        ("fr", "\u200bfolder \u200e,\ufeffclasseur\u2060", ["folder|classeur|preferred||"]),
    ],
)
def test_a_row_is_read_as_it_was_meant(read, language, row, expected):
    found = read(f"en,{language}\nup,x\n{row}\ndown,y", target=language)
    assert ["|".join(own) for own in found] == ["up|x|preferred||", *expected, "down|y|preferred||"]


@pytest.mark.parametrize(
    "row",
    [
        "length (m),longueur (m)",
        "field (name),champ (nom)",
        "voltage,tension (V)",
        "student,étudiant(e)",
        "I/O,entrée / sortie",
        "R&D,R&amp;D",
        "TL;DR,en bref",
        "the folder,le classeur",
        "Cairo,Le Caire",
        "slightly,un peu",
        "File not found,Le fichier est introuvable",
        "not applicable,N/A",
        "N/A,S/O",
        "do not translate,ne pas traduire",
        "%d files,%d fichiers",
        "percent,%",
        "Englisch,anglais",
        "NATO,OTAN\nUNHCR,HCR\nWHO,OMS",
    ],
)
def test_what_only_looks_like_a_remark_stays(read, row):
    assert "\n".join(",".join(own[:2]) for own in read(f"en,fr\n{row}")) == row


def test_marks_for_no_translation_are_counted(read, caplog):
    text = "en,fr\nfolder,classeur\ntab,N/A\nbin,-\nkey,TBD\nAcme,DNT\nZed,DNT"
    assert [own[0] for own in read(text)] == ["folder", "Acme", "Zed"]
    assert "3" in caplog.messages[-1].partition(" terms")[2]
    assert ("Zed", "Zed", "keep", "", "") in read(text, "fr", "en")


@pytest.mark.parametrize("row", ["folder,classeur %s", "folder {0},classeur", "tab,%1$s onglet"])
def test_a_placeholder_on_one_side_is_refused(read, row):
    with pytest.raises(InputError, match=r"line 3.*placeholder"):
        read(f"en,fr\nfile,fichier\n{row}")


@pytest.mark.parametrize(("name", "comma"), [("a.csv", ","), ("a.txt", "\t")])
def test_a_header_in_a_third_language(read, name, comma):
    for text in "Französisch,Englisch\nclasseur,folder", "inglés,francés\nfolder,classeur":
        assert read(text.replace(",", comma), name=name) == [FOLDER]
    with pytest.raises(InputError, match="Deutsch"):
        read("Englisch,Deutsch\nfolder,Ordner".replace(",", comma), name=name)


def test_a_sheet_in_capitals(read, caplog):
    found = read("EN,FR\nFOLDER,CLASSEUR\nFILE,FICHIER\nPDF VIEWER,LE LECTEUR PDF\nWHO,OMS")
    assert found[:2] == [FOLDER, FILE]
    assert [own[:2] for own in found[2:]] == [("pdf viewer", "lecteur PDF"), ("WHO", "OMS")]
    assert "line 5" in caplog.text
    assert read("HARD LINK,HARTER VERWEIS", target="de")[0][:2] == ("hard link", "harter Verweis")
    assert read("folder,classeur\nERROR,ERREUR")[1][:2] == ("ERROR", "ERREUR")


def test_an_odd_row_changes_no_other(read):
    pieces = ["le ", "l'", "tab", "DNT", "-", " / ", ";", " (m.)", " (n)", "(", "%s", "\u200b", " "]
    chance = random.Random(1)
    for _ in range(200):
        row = ",".join("".join(chance.choices(pieces, k=chance.randint(1, 4))) for _ in range(2))
        with suppress(InputError):
            first, *found, last = read(f"en,fr\nfolder,classeur\n{row}\nfile,fichier")
            assert (first, last) == (FOLDER, FILE)
            assert all(own[0].strip() and own[1].strip() for own in found)

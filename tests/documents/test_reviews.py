import re
import shutil
import subprocess

import polib
import pytest
from lxml import etree

from hybrid_mt import Memory, Translator
from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.documents.filling import fill_file
from hybrid_mt.documents.kinds import KINDS
from hybrid_mt.documents.review import Origin, Review
from hybrid_mt.memory.match import Match

STORED = "Die Katze hat die Uhr gesehen."
SOURCES = [STORED, "Die Katze hat die Uhr gekauft.", "Giraffe"]
PO = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n' + "".join(
    f'\n# Theirs.\n#: a.c:1\nmsgid "{source}"\nmsgstr ""\n' for source in SOURCES
)
VERSION_1 = '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2"><file>{}</file></xliff>'.format(
    "".join(
        f"<trans-unit>\n <source>{source}</source>\n <note>Theirs.</note>\n"
        ' <tool:data xmlns:tool="urn:tool"/>\n</trans-unit>'
        for source in SOURCES
    )
)
VERSION_2 = '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0"><file>{}</file></xliff>'.format(
    "".join(
        f"<unit>\n {notes}<originalData/>\n <segment><source>{source}</source></segment>\n</unit>"
        for source, notes in zip(
            SOURCES, ["", "<notes><note>Theirs.</note></notes>", ""], strict=True
        )
    )
)
FILES = {"a.po": PO, "1.xlf": VERSION_1, "2.xlf": VERSION_2}
NOTES = [
    r"confidence 1\.00; exact match; match 100%; from a correction; dated [\d-]+; no warnings",
    r"confidence [01]\.\d\d; machine translation with the memory; match [5-9]\d%; no warnings",
    r"confidence [01]\.\d\d; machine translation; warning: unknown word: Giraffe",
]


@pytest.fixture
def filled(system, tmp_path):
    def fill(name, text, **options):
        (tmp_path / name).write_text(text)
        translator.fill(tmp_path / name, tmp_path / "out", overwrite=True, **options)
        return (tmp_path / "out").read_text()

    with Memory.create(tmp_path / "memory", "de", "en") as memory, Translator(system) as translator:
        memory.add(STORED, "The cat has seen the clock.")
        yield lambda name, text, with_memory=True: fill(
            name, text, memory=memory if with_memory else None
        )


def names(element):
    return [etree.QName(child).localname for child in element]


def test_po_comments_say_where_to_look(filled):
    entries = polib.pofile(filled("a.po", PO))
    for entry, note in zip(entries, NOTES, strict=True):
        assert entry.fuzzy and entry.occurrences == [("a.c", "1")]
        assert re.match(rf"Theirs\.\nhybrid-mt: {note}", entry.tcomment)
    assert entries[1].tcomment.endswith(f'"{STORED}" = "The cat has seen the clock."')


@pytest.mark.skipif(not shutil.which("msggrep"), reason="needs gettext's tools")
def test_gettext_can_approve_the_exact_matches(filled, tmp_path):
    filled("a.po", PO)
    for command in (
        ["msggrep", "-C", "-e", "exact match.*no warnings", "out", "-o", "sure.po"],
        ["msgattrib", "--clear-fuzzy", "--only-file=sure.po", "out", "-o", "done.po"],
    ):
        subprocess.run(command, check=True, cwd=tmp_path)
    assert [entry.fuzzy for entry in polib.pofile(tmp_path / "done.po")] == [False, True, True]


def test_xliff_1_says_where_to_look(filled):
    units = etree.fromstring(filled("1.xlf", VERSION_1)).findall(".//{*}trans-unit")
    for unit, note in zip(units, NOTES, strict=True):
        assert re.fullmatch(note, unit.findtext("{*}note[@from='hybrid-mt']"))
    qualifiers = [unit.find("{*}target").get("state-qualifier") for unit in units]
    assert qualifiers == ["exact-match", "mt-suggestion", "mt-suggestion"]
    assert names(units[1]) == ["source", "target", "note", "note", "alt-trans", "data"]
    assert units[0].find("{*}alt-trans").get("match-quality") == "100%"
    assert units[1].findtext("{*}alt-trans/{*}source") == STORED


def test_xliff_2_says_where_to_look(filled):
    units = etree.fromstring(filled("2.xlf", VERSION_2)).findall(".//{*}unit")
    for unit, note in zip(units, NOTES, strict=True):
        assert re.fullmatch(note, unit.findtext("{*}notes/{*}note[@category='hybrid-mt']"))
    for unit in units[:2]:
        assert names(unit) == ["matches", "notes", "originalData", "segment"]
        (match,) = unit[0]
        assert match.get("ref") == "#" + unit[-1].get("id")
        assert f"match {match.get('similarity')}%" in unit[1][-1].text


def test_trados_gets_its_own_states_and_keeps_its_locks(filled):
    marks = "".join(f'<mrk mtype="seg" mid="{n}">{text}</mrk>' for n, text in enumerate(SOURCES))
    text = (
        '<xliff xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"><file><trans-unit><source/>'
        f"<seg-source>{marks}</seg-source><target>{re.sub('>[^<]+<', '><', marks)}</target>"
        '<sdl:seg-defs><sdl:seg id="0"/><sdl:seg id="1" percent="70"/>'
        '<sdl:seg id="2" locked="true"/>'
        "</sdl:seg-defs></trans-unit></file></xliff>"
    )
    root = etree.fromstring(filled("a.sdlxliff", text))
    states = [tuple(map(own.get, ("conf", "origin", "percent"))) for own in root.iter("{*}seg")]
    assert states == [("Draft", "tm", "100"), ("Draft", "mt", "0"), (None, None, None)]
    assert not root.findtext(".//target/mrk[@mid='2']")


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("with_memory", [True, False])
def test_filling_again_replaces_our_notes(filled, name, with_memory):
    first = filled(name, FILES[name])
    emptied = re.sub(r'(?m)^msgstr "(?!Content).*', 'msgstr ""', first)
    emptied = re.sub(
        r"<target[^>]*>[^<]*</target>(?!</alt-trans|</mtc:match)", "<target/>", emptied
    )
    assert emptied != first
    again, fresh = (filled(name, text, with_memory) for text in (emptied, FILES[name]))
    assert re.sub(r' id="s1"', "", again) == re.sub(r' id="s1"', "", fresh)


@pytest.mark.parametrize("name", FILES)
def test_text_in_a_note_stays_text(tmp_path, name):
    nasty = '</note><a b="&amp;">]]>\0\r\nmsgid "x"\n#, c-format \\'
    review = Review(Origin.ADAPTED, 0.5, (nasty,), Match(nasty, nasty, 0.9, False), 90)
    filler = Filler(("de", "en"), lambda segments: [Draft(own, review) for own in segments])
    (tmp_path / name).write_text(FILES[name])
    kind = KINDS["po" if name == "a.po" else "xliff"]
    fill_file(tmp_path / name, tmp_path / "out", kind, filler, False)
    if name == "a.po":
        entries = polib.pofile(tmp_path / "out")
        assert [(own.msgid, own.flags) for own in entries] == [(s, ["fuzzy"]) for s in SOURCES]
        assert "\\\n" not in (tmp_path / "out").read_text()
    else:
        texts = [own.text for own in etree.parse(tmp_path / "out").iter("{*}source")]
        assert texts.count(nasty.replace("\0", "")) == len(SOURCES)

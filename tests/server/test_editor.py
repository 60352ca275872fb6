"""The routes behind the post-editing page."""

import asyncio
import io
import json
import sqlite3
import threading
from contextlib import closing

import docx
import openpyxl
import polib
import pptx
import pytest

from hybrid_mt.documents.kinds import KINDS
from hybrid_mt.server.editor import limits
from hybrid_mt.server.editor.cutting import in_sentences
from hybrid_mt.server.editor.lanes import Lane
from hybrid_mt.server.editor.store import SCHEMA, Store
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.state import Database
from hybrid_mt.server.uploads import Document
from hybrid_mt.text.segment import Segment
from tests.fixtures.office import saved
from tests.fixtures.post_editing import PAIR, PO_HEADER, Opened, added, xliff

TYPED = 'L\'outil "x" <b> & co: 1,5!'  # Typography or a parser would change most of this.


@pytest.fixture(scope="module")
def server(serve_module, french_system):
    return serve_module(french_system)


def stored(server, source):
    matches = server.get("/api/memory", params=PAIR | {"query": source}).json()["matches"]
    return [own["target"] for own in matches if own["exact"]]


def forget(server, source, target):
    entry = PAIR | {"source": source, "target": target}
    return server.request("DELETE", "/api/memory", json=entry).ok


def office_file(kind, *texts):
    if kind == "docx":
        document = docx.Document()
        for text in texts:
            document.add_paragraph(text)
    elif kind == "xlsx":
        document = openpyxl.Workbook()
        document.active.append(texts)
    else:
        document = pptx.Presentation()
        for text in texts:
            document.slides.add_slide(document.slide_layouts[5]).shapes.title.text = text
    return saved(document)


def office_texts(kind, content):
    stream = io.BytesIO(content)
    if kind == "docx":
        return [own.text for own in docx.Document(stream).paragraphs]
    if kind == "xlsx":
        return list(next(openpyxl.load_workbook(stream).active.values))
    return [own.shapes.title.text for own in pptx.Presentation(stream).slides]


CUES = "1\n00:00:01{0}000 --> 00:00:02{0}000\n@1\n\n2\n00:00:09{0}000 --> 00:00:10{0}000\n@2\n"
ESCAPED = 'L\'outil "x" &lt;b&gt; &amp; co: 1,5!'
IN_QUOTES = json.dumps(TYPED)
# Each kind's suffix, a file with two texts, and how that kind must write the typed one.
TEXT_FILES = {
    "text": ("txt", "@1\r\n\r\n@2\r\n", f"{TYPED}\r\n\r\n"),
    "html": ("html", "<p>@1</p><p>@2</p>", f"<p>{ESCAPED}</p>"),
    "markdown": ("md", "# @1\n\n@2\n", '# L\'outil "x" \\<b> & co: 1,5!\n'),
    "srt": ("srt", CUES.format(","), TYPED.replace("<b>", "‹b›")),
    "vtt": ("vtt", "WEBVTT\n\n" + CUES.format("."), ESCAPED),
    "json": ("json", '{"a": "@1", "b": "@2"}', IN_QUOTES),
    "yaml": ("yaml", "a: @1\nb: @2\n", IN_QUOTES),
    "android": (
        "xml",
        '<resources><string name="a">@1</string><string name="b">@2</string></resources>',
        'L\\\'outil \\"x\\" &lt;b&gt; &amp; co: 1,5!',
    ),
    "po": ("po", PO_HEADER + 'msgid "@1"\nmsgstr ""\n\nmsgid "@2"\nmsgstr ""\n', IN_QUOTES),
    "xliff": ("xlf", xliff("@1", "@2"), f'<target state="translated">{ESCAPED}</target>'),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_gets_the_confirmed_text_and_drafts_for_the_rest(server, kind):
    first, second = f"Zork blorb {kind}.", "Open the window."
    if kind in TEXT_FILES:
        suffix, template, expected = TEXT_FILES[kind]
        content = template.replace("@1", first).replace("@2", second)
    else:
        suffix, content = kind, office_file(kind, first, second)
    document = Opened(server, f"a.{suffix}", content)
    document.confirm(document.sources.index([first]), TYPED)
    if kind in TEXT_FILES:
        written = document.file().decode()
        assert expected in written and "Ouvrir la fenêtre." in written
    else:
        assert office_texts(kind, document.file()) == [TYPED, "Ouvrir la fenêtre."]


@pytest.mark.parametrize(
    ("text", "languages", "sentences", "gaps"),
    [
        (" One day.  Two days. ", ("en", "fr"), ["One day.", "Two days."], [" ", "  ", " "]),
        ("- Open it. Close it.", ("en", "fr"), ["- Open it.", "Close it."], ["", " ", ""]),
        ("One day. Two days.", ("en", "zh"), ["One day.", "Two days."], ["", "", ""]),
        ("打开文件。关闭窗口。", ("zh", "en"), ["打开文件。", "关闭窗口。"], ["", " ", ""]),
    ],
)
def test_sentences_hide_no_text_and_get_the_targets_gaps(text, languages, sentences, gaps):
    cut = in_sentences(Segment((text,)), languages)
    assert [own.text for own in cut.sentences] == sentences
    assert [own.text for own in cut.gaps] == gaps


def test_tags_are_checked_moved_and_remembered(server):
    page = '<p>Zap <b>this</b> and <a href="u">that</a>. <i>Zip it. Zop it.</i></p>'
    document = Opened(server, "a.html", page)
    assert document.sources[0] == ["Zap ", 0, "this", 1, " and ", 2, "that", 3, "."]
    assert document.sources[1:] == [["Zip it."], ["Zop it."]]
    for text, cause in [
        (["a", 0, 1], "tag 2 is missing"),
        (["a", 0, 2, 1, 3], "crosses"),
        (["a", 0, 1, 2, 3, 3], "twice"),
        (["a", 4], "its source lacks"),
        (["a\nb", 0, 1, 2, 3], "a line break"),
        ([" ", 0, 1, 2, 3], "empty"),
    ]:
        response = document.put(0, text)
        assert response.status_code == 400 and cause in response.json()["error"]
    document.put(0, ["Sans <b0>balises"], confirm=False)
    assert b'Sans &lt;b0&gt;balises<b></b><a href="u"></a>' in document.file()
    moved = [2, "Cela", 3, " et ", 0, "ceci", 1, "."]
    for place, text in enumerate([moved, ["Un."], ["Deux."]]):
        document.confirm(place, *text)
    assert document.file() == b'<p><a href="u">Cela</a> et <b>ceci</b>. <i>Un. Deux.</i></p>'
    again = Opened(server, "a.xlf", xliff('Zap <g id="7">this</g> and <g id="8">that</g>.'))
    assert (again.draft(0)["origin"], again.draft(0)["text"]) == ("exact", moved)


def test_confirming_teaches_and_confirming_again_replaces(server):
    text = "Copy the green cassette.\nAdd a cassette.\n" + "Copy the green cassette.\n" * 2
    document = Opened(server, "a.txt", text)
    assert document.draft(1)["text"] == ["Ajouter une cassette."]
    document.put(3, ["À moi"], confirm=False)
    document.confirm(0, "Copier la bande verte.")
    assert b"Ajouter une cassette." in document.file()  # As it was last shown.
    assert document.draft(1)["text"] == ["Ajouter une bande."]
    document.confirm(0, "Copier la bobine verte.")
    assert document.work()[2:] == [("repeat", ["Copier la bobine verte."]), ("edited", ["À moi"])]
    assert not forget(server, "Copy the green cassette.", "Copier la bande verte.")
    assert forget(server, "Copy the green cassette.", "Copier la bobine verte.")


def test_an_entry_that_the_memory_had_before_is_not_removed(server):
    server.post("/api/memory", json=PAIR | {"source": "Frob it. Do so.", "target": "Ancien."})
    document = Opened(server, "a.txt", "Frob it. Do so.")
    assert document.sources == [["Frob it. Do so."]]  # The memory has the paragraph whole.
    document.confirm(0, "Ancien.")
    document.confirm(0, "Nouveau.")
    assert forget(server, "Frob it. Do so.", "Nouveau.")
    assert stored(server, "Frob it. Do so.") == ["Ancien."]


def test_po_entries_keep_their_contexts_and_plurals_and_lose_fuzzy(server):
    catalogue = PO_HEADER + (
        '# hybrid-mt: old\n#, fuzzy\nmsgctxt "verb"\nmsgid "Quux\\n"\nmsgstr ""\n\n'
        'msgctxt "noun"\nmsgid "Quux\\n"\nmsgstr ""\n\n#, fuzzy, c-format\n'
        'msgid "%d quux"\nmsgid_plural "%d quuxes"\nmsgstr[0] ""\nmsgstr[1] ""\n\n'
        'msgid "Open the tool."\nmsgstr ""\n'
    )
    document, texts = Opened(server, "a.po", catalogue), ["Verbe", "Nom", "%d truc", "%d trucs"]
    assert "placeholders" in document.put(3, ["%s trucs"]).json()["error"]
    for place, text in enumerate(texts):
        document.confirm(place, text)
    verb, noun, plural, draft = polib.pofile(document.file().decode())
    assert (verb.msgstr, noun.msgstr) == ("Verbe\n", "Nom\n")
    assert list(plural.msgstr_plural.values()) == texts[2:]
    assert [own.flags for own in (verb, noun, plural, draft)] == [[], [], ["c-format"], ["fuzzy"]]
    assert [bool(own.tcomment) for own in (verb, noun, plural, draft)] == [False] * 3 + [True]
    again = Opened(server, "b.po", catalogue)
    drafts = [(again.draft(at)["origin"], *again.draft(at)["text"]) for at in range(4)]
    assert drafts == [("in_context", text) for text in texts]


def test_a_confirmed_xliff_unit_needs_no_review(server):
    second = (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en">'
        '<file id="f"><unit id="u"><segment><source>Glorp</source></segment></unit></file></xliff>'
    )
    for content in xliff("Glorp"), second:
        document = Opened(server, "a.xlf", content)
        document.put(0, ["Presque"], confirm=False)
        assert b"needs-review" in document.file() and b"not confirmed" in document.file()
        document.confirm(0, "Fini")
        written = document.file().decode()
        assert 'state="translated"' in written and "review" not in written
        assert "note" not in written


@pytest.mark.parametrize(
    ("namespace", "status", "confirmed"),
    [
        ("MQXliff", 't:status="NotStarted"', 't:status="ManuallyConfirmed"'),
        ("http://www.memsource.com/mxlf/2.0", 't:confirmed="0"', 't:confirmed="1"'),
    ],
)
def test_other_tools_read_a_unit_as_confirmed(server, namespace, status, confirmed):
    content = xliff("Snark").replace('id="u0"', f'id="u0" xmlns:t="{namespace}" {status}')
    document = Opened(server, "a.xlf", content)
    document.confirm(0, "Fini")
    assert confirmed in document.file().decode()


def test_work_outlasts_a_kill_and_another_way_of_cutting(server):
    document = Opened(server, "a.txt", "Wug one. Wug two.\nWug three.\n")
    document.confirm(0, "Un.")
    document.put(2, ["Troi"], confirm=False)
    server.kill()
    with closing(sqlite3.connect(server.data / "editor.sqlite")) as db, db:
        # As if an earlier release had found one more segment, before these.
        id = document.path.rpartition("/")[2]
        db.execute("UPDATE segments SET place = place + 10 WHERE document = ?", (id,))
        row = id, 0, '{"text": ["Gone."]}', "edited", '["Parti."]'
        db.execute("INSERT INTO segments VALUES (?, ?, ?, ?, ?, NULL, NULL)", row)
    server.start()
    assert document.work() == [("confirmed", ["Un."]), ("draft", None), ("edited", ["Troi"])]
    assert document.file().endswith(b"\nTroi\n")
    assert server.request("DELETE", document.path).status_code == 204
    assert server.get(document.path).status_code == 404
    assert not any(b"Troi" in own.read_bytes() for own in server.data.glob("editor.sqlite*"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF-1.4", "PDF"),
        ("a.docx", b"PK\3\4 cut short", "a.docx"),
        ("a.txt", b"caf\xe9", "UTF-8"),
        ("a.txt", b" \n", "no text to translate"),
        ("a.txt", b"<!DOCTYPE html>\n<html><body><p>Hi</p></body></html>", "HTML"),
        ("a.json", b'{"a": ', "a.json"),
        pytest.param("a.txt", b"a" * 100_001, "at most 100,000 characters", id="endless"),
        ("a.po", b'msgid "a"\nmsgstr "b"\n', "no entries to translate or review"),
    ],
)
def test_a_bad_file_gets_its_cause_in_plain_words(server, name, content, cause):
    response = added(server, name, content)
    error = response.json()["error"]
    assert response.status_code == 400 and cause in error
    assert not any(own in error for own in ("`", "/tmp", "\0", "the setting"))


def test_bad_requests_are_refused(server):
    document = Opened(server, "a.txt", "Open the file.")
    responses = [
        (404, document.put(1, ["a"])),
        (404, document.put(-1, ["a"])),
        (400, document.put(0, [1.5])),
        (400, document.put(0, None)),
        (404, server.post(f"{document.path}/drafts", json={"places": [10**30]})),
        (400, server.post(f"{document.path}/drafts", json={"places": [0] * 101})),
        (404, server.get("/api/documents/none/file")),
        (404, server.get("/page/none.js")),
        (400, server.post("/api/documents", json=PAIR | {"file": "text"})),
        (400, added(server, "a.txt", "Hi", target_language="de")),
        (400, added(server, "a.txt", "Hi", format="pdf")),
    ]
    assert [own.status_code for _, own in responses] == [status for status, _ in responses]


@pytest.mark.parametrize(("limit", "most"), [("MOST_DOCUMENTS", 1), ("MOST_STORED_BYTES", 5)])
def test_stored_documents_are_limited(tmp_path, monkeypatch, limit, most):
    monkeypatch.setattr(limits, limit, most)
    with closing(Database(tmp_path / "db", SCHEMA)) as database:
        store, file = Store(database), (Document("a.txt", KINDS["text"], b"One"), ("en", "fr"), [])
        first = store.add(*file)
        with pytest.raises(Refusal, match="delete one first"):
            store.add(*file)
        store.delete(first)
        store.add(*file)


def test_a_full_lane_refuses_until_it_has_room():
    async def fill(lane, gate):
        held = asyncio.create_task(lane.run(gate.wait))
        await asyncio.sleep(0)
        try:
            with pytest.raises(Refusal) as refused:
                await lane.run(int)
        finally:
            gate.set()
        await held
        return refused.value.status, await lane.run(int)

    with closing(Lane("jobs", threads=1, most=1)) as lane:
        assert asyncio.run(fill(lane, threading.Event())) == (429, 0)

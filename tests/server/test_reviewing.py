"""Post-editing the translations that a PO or XLIFF file has already."""

import polib
import pytest

from tests.fixtures.post_editing import PO_HEADER, Opened, xliff

CATALOGUE = PO_HEADER + (
    '# Ask Anne.\n#, fuzzy, c-format\n#| msgid "Old %s"\n'
    'msgid "Frob %s\\n"\nmsgstr ""\n"Vieux "\n"%s"\n\n'
    '#, fuzzy\nmsgid "A quux"\nmsgid_plural "Quuxes"\n'
    'msgstr[0] "Un"\nmsgstr[1] "Des "\nmsgstr[2] "Trop"\n\n'
    'msgid "Done"\nmsgstr "Fini"\n\n#, fuzzy\n#~ msgid "Gone"\n#~ msgstr "Parti"\n'
)
TRADOS = '<d:seg-defs xmlns:d="http://sdl.com/FileTypes/SdlXliff/1.0">{}</d:seg-defs>'


@pytest.fixture(scope="module")
def server(serve_module, french_system):
    return serve_module(french_system)


def with_target(source, rest):
    return xliff(source).replace("</source>", f"</source>{rest}")


def marks(*texts):
    return " ".join(f'<mrk mtype="seg" mid="{at}">{own}</mrk>' for at, own in enumerate(texts))


def drafts(document):
    return [document.draft(at)["text"] for at in range(len(document.sources))]


def test_a_fuzzy_entry_changes_only_by_a_valid_edit(server):
    document = Opened(server, "a.po", CATALOGUE)
    assert drafts(document) == [["Vieux %s"], ["Un"], ["Des"], ["Trop"]]
    assert document.file().decode() == CATALOGUE
    for text in ["Sans rien"], [" "]:
        document.put(0, text, confirm=False)
        assert document.file().decode() == CATALOGUE
    document.confirm(0, "Vieux %s")
    document.confirm(1, "Une")
    first, plural, *_ = polib.pofile(document.file().decode())
    assert (first.msgstr, first.flags, first.tcomment) == ("Vieux %s\n", ["c-format"], "Ask Anne.")
    assert plural.fuzzy and list(plural.msgstr_plural.values()) == ["Une", "Des ", "Trop"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.po", PO_HEADER + 'msgid "Open the file."\nmsgstr ""\n'),
        ("a.xlf", xliff("Open the file.")),
        (
            "a.xlf",
            '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en">'
            '<file id="f"><unit id="u"><segment><source>Open the file.</source></segment></unit>'
            "</file></xliff>",
        ),
    ],
    ids=["po", "xliff 1", "xliff 2"],
)
def test_a_file_that_we_filled_is_post_edited(server, name, content):
    fields = {"source": "en", "target": "fr"}
    answer = server.post("/translate_file", data=fields, files={"file": (name, content)}).json()
    filled = server.http.get(answer["translatedFileUrl"]).content
    document = Opened(server, name, filled)
    draft = document.draft(0)
    assert (draft["origin"], draft["text"]) == ("in_file", ["Ouvrir le fichier."])
    assert draft["confidence"] > 0 and document.file() == filled
    document.confirm(0, "Ouvrir le fichier.")
    written = document.file().decode()
    assert "Ouvrir le fichier." in written
    assert not any(own in written for own in ("fuzzy", "needs-review", "confidence", "suggestion"))


def test_a_target_keeps_its_own_markup_until_it_is_edited(server):
    inside = '<mrk mtype="x-comment">Vieux</mrk> &#233;t&#233; <x id="1"/>'
    target = f'<target state="needs-review-translation">{inside}</target><note>Hm</note>'
    document = Opened(server, "a.xlf", content := with_target('Blip <x id="1"/>', target))
    draft = document.draft(0)
    assert (draft["text"], draft["confidence"]) == (["Vieux été ", 0], 0)
    assert "the source lacks" in draft["warnings"][0] and document.file().decode() == content
    document.confirm(0, *draft["text"])
    assert document.file().decode() == content.replace("needs-review-translation", "translated")
    document.confirm(0, 0, " neuf")
    assert b'><x id="1"/> neuf</target><note>Hm' in document.file()


def test_a_unit_awaits_review_until_all_its_sentences_are_confirmed(server):
    rest = f"<seg-source>{marks('Zib.', 'Zib.')}</seg-source>"
    rest += f'<target state="needs-review-translation">{marks("Un.", "Deux.")}</target>'
    document = Opened(server, "a.xlf", content := with_target("Zib. Zib.", rest))
    document.confirm(0, "Premier.")
    assert document.file().decode() == content.replace("Un.", "Premier.")
    document.confirm(1, "Deux.")
    assert b'state="translated"' in document.file()


def test_only_a_tools_drafts_are_shown(server):
    states = 'conf="Translated"', 'conf="Draft"', 'conf="Draft" locked="true"'
    rest = f"<seg-source>{marks('Zab.', 'Zeb.', 'Zob.')}</seg-source>"
    rest += f"<target>{marks('Un.', 'Deux.', 'Trois.')}</target>"
    rest += TRADOS.format("".join(f'<d:seg id="{at}" {own}/>' for at, own in enumerate(states)))
    document = Opened(server, "a.xlf", content := with_target("Zab. Zeb. Zob.", rest))
    assert drafts(document) == [["Deux."]] and document.file().decode() == content

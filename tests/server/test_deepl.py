"""DeepL's protocol, through its real clients and as LibreOffice speaks it."""

import io
import time

import deepl
import pytest
from deep_translator import DeeplTranslator
from deepl.api_data import MultilingualGlossaryDictionaryEntries as Dictionary

KEY = "a-key"
HEADERS = {"Authorization": f"DeepL-Auth-Key {KEY}"}
LANGUAGES = {"source_lang": "EN", "target_lang": "FR"}


@pytest.fixture(scope="module")
def server(serve_module, french_system, system, tmp_path_factory):
    terms = tmp_path_factory.mktemp("terms") / "terms.tsv"
    terms.write_text("en\tfr\ndrawer\tcasier\nscreen\tmoniteur\n")
    return serve_module(french_system, system, "--glossary", terms, key=KEY)


@pytest.fixture
def client(server, monkeypatch):
    monkeypatch.setattr(deepl.http_client, "max_network_retries", 0)
    client = deepl.DeepLClient(KEY, server_url=server.url)
    yield client
    client.close()


def translated(client, text, **options):
    return client.translate_text(text, **LANGUAGES, **options).text


def test_texts_and_their_usage(client):
    before = client.get_usage().character.count
    texts = ["Die Katze hat die Maus gesehen.", "Die Frau hat die Uhr gekauft."]
    first, second = client.translate_text(texts, target_lang="EN-GB", formality="prefer_less")
    assert (first.text, first.detected_source_lang) == ("The cat has seen the mouse.", "DE")
    assert second.billed_characters == len(texts[1])
    assert client.get_usage().character.count == before + len("".join(texts))
    assert not client.get_usage().any_limit_reached


def test_languages(client):
    assert [own.code for own in client.get_source_languages()] == ["DE", "EN"]
    assert [own.code for own in client.get_target_languages()] == ["EN-GB", "EN-US", "FR"]
    pairs = [(own.source_lang, own.target_lang) for own in client.get_glossary_languages()]
    assert pairs == [("de", "en"), ("en", "fr")]


def test_a_line_break_may_be_inside_a_sentence(client):
    text = "Open the green\nfolder."
    assert translated(client, text, split_sentences="nonewlines") == "Ouvrir le dossier vert."
    assert "\n" in translated(client, text)


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ({"formality": "more"}, 400, "'formality' is not supported"),
        ({"custom_instructions": ["Be brief"]}, 400, "not supported"),
        ({"style_rule": "mine"}, 404, "style_id"),
        ({"glossary": "unknown"}, 404, "no glossary"),
        ({"tag_handling": "rtf"}, 400, "xml, html"),
    ],
)
def test_what_cannot_be_honoured_is_refused(client, options, status, cause):
    with pytest.raises(deepl.DeepLException, match=cause) as refused:
        translated(client, "Open the file.", **options)
    assert refused.value.http_status_code == status


def test_a_wrong_key(server):
    with pytest.raises(deepl.AuthorizationException, match="the key is wrong"):
        deepl.DeepLClient("wrong", server_url=server.url).get_usage()


def test_deep_translator(server):
    client = DeeplTranslator("en", "fr", api_key=KEY)
    assert client._base_url.endswith("/v2/")
    client._base_url = f"{server.url}/v2/"  # It has no argument for this.
    assert client.translate("Open the file.") == "Ouvrir le fichier."


def test_libreoffice_sends_a_paragraph_with_no_source_language(server):
    html = '<span style="line-height: 100%">{} <b>{}</b>{}</span>'
    text = html.format("Open the", "green", " folder.")
    form = {"auth_key": KEY, "target_lang": "FR", "text": text}
    answer = server.post("/v2/translate?tag_handling=html", data=form).json()
    assert answer["translations"][0]["text"] == html.format("Ouvrir le dossier", "vert", ".")


@pytest.mark.parametrize(
    ("text", "options", "wanted"),
    [
        (
            "Open the <w:b a='>'>green</w:b> folder.",
            {},
            "Ouvrir le dossier <w:b a='>'>vert</w:b>.",
        ),
        (
            "Open the file. <k>Open <i>the</i> file.</k>",
            {"ignore_tags": "j,k"},
            "Ouvrir le fichier. <k>Open <i>the</i> file.</k>",
        ),
        (
            "<d>\n <p>Open a file.</p>\n <p><![CDATA[Copy a file & a window.]]></p>\n</d>",
            {},
            "<d>\n <p>Ouvrir un fichier.</p>\n <p>Copier un fichier &amp; une fenêtre.</p>\n</d>",
        ),
        (
            '<?xml version="1.0"?><!DOCTYPE d [<!ENTITY e "a file">]><d>Open &e;.</d>',
            {},
            '<?xml version="1.0"?><!DOCTYPE d [<!ENTITY e "a file">]><d>Ouvrir &e;.</d>',
        ),
    ],
)
def test_xml(client, text, options, wanted):
    assert translated(client, text, tag_handling="xml", **options) == wanted


@pytest.mark.parametrize(
    ("text", "options", "splits"),
    [
        ("<a>green</a> <b>folder</b>", {}, True),
        ("<a>green</a> <b>folder</b>", {"non_splitting_tags": ["a", "b"]}, False),
        ("<a>green</a> <b>folder</b>", {"outline_detection": False}, False),
        ("<a>green</a> folder", {}, False),
        ("<a>green</a> folder", {"splitting_tags": ["a"]}, True),
    ],
)
def test_no_word_crosses_a_tag_that_splits(client, text, options, splits):
    french = translated(client, text, tag_handling="xml", **options)
    assert (french.index("<a>vert") < french.index("dossier")) == splits


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a <b>c", "character 3: <b> is never closed"),
        ("<a><b></a>", "</a> ends no open element"),
        ("1 < 2", "write it as &lt;"),
        ("a\0", "U\\+0000"),
        ("<a>" * 513 + "</a>" * 513, "nested at most 512"),
    ],
    ids=range(5),
)
def test_damaged_xml(client, text, cause):
    with pytest.raises(deepl.DeepLException, match=f"Bad request.*{cause}"):
        translated(client, text, tag_handling="xml")


def test_a_glossary_overrules_the_servers_terms_and_outlasts_a_crash(server, client):
    entries = {"drawer": "bac", "→": "vers"}
    glossary = client.create_glossary("Mine", "EN", "FR", entries)
    server.restart()
    text = "Open a drawer. Open a screen."
    assert translated(client, text, glossary=glossary) == "Ouvrir un bac. Ouvrir un moniteur."
    assert translated(client, text) == "Ouvrir un casier. Ouvrir un moniteur."
    assert client.get_glossary(glossary.glossary_id).entry_count == 2
    assert client.get_glossary_entries(glossary) == entries
    assert "Mine" in [own.name for own in client.list_glossaries()]
    client.delete_glossary(glossary)
    with pytest.raises(deepl.GlossaryNotFoundException):
        client.get_glossary(glossary.glossary_id)


def test_a_multilingual_glossary_is_used_as_it_is_edited(client):
    def used():
        return translated(client, "Open a file. Open a folder.", glossary=id)

    dictionaries = [
        Dictionary("en", "fr", {"file": "bac"}),
        Dictionary("de", "en", {"Uhr": "dial"}),
    ]
    id = client.create_multilingual_glossary("Both", dictionaries).glossary_id
    assert used() == "Ouvrir un bac. Ouvrir un dossier."
    assert id not in [own.glossary_id for own in client.list_glossaries()]
    client.update_multilingual_glossary_dictionary(id, Dictionary("en", "fr", {"folder": "sac"}))
    assert used() == "Ouvrir un bac. Ouvrir un sac."
    client.replace_multilingual_glossary_dictionary(id, Dictionary("en", "fr", {"folder": "pot"}))
    assert used() == "Ouvrir un fichier. Ouvrir un pot."
    assert client.update_multilingual_glossary_name(id, "Renamed").name == "Renamed"
    client.delete_multilingual_glossary_dictionary(id, source_lang="en", target_lang="fr")
    with pytest.raises(deepl.DeepLException, match="no dictionary from en into fr"):
        used()
    (left,) = client.get_multilingual_glossary_entries(id, "de", "en").dictionaries
    assert left.entries == "Uhr\tdial"
    client.delete_multilingual_glossary(id)
    assert id not in [own.glossary_id for own in client.list_multilingual_glossaries()]


def test_of_several_glossaries_the_first_counts(client):
    first = client.create_glossary_from_csv("a", "EN", "FR", 'file,"bac"\nfolder,Ordner,en,de\n')
    second = client.create_glossary("b", "EN", "FR", {"file": "pot", "folder": "sac"})
    text = translated(client, "Open a file. Open a folder.", glossary_ids=[first, second])
    assert text == "Ouvrir un bac. Ouvrir un sac."


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"entries": "a\tb\na\tc"}, "line 2: an earlier line"),
        ({"entries": "a"}, "one term and one translation"),
        ({"entries": "a\0\tb"}, "control character"),
        ({"entries": "\n"}, "no entry"),
        ({"entries": '"a,b', "entries_format": "csv"}, "damaged CSV"),
        ({"target_lang": "ja"}, "does not translate"),
        ({"name": ""}, "'name'"),
    ],
)
def test_a_bad_glossary(server, fields, cause):
    form = {"name": "a", "entries": "a\tb", "entries_format": "tsv"} | LANGUAGES | fields
    refused = server.post("/v2/glossaries", data=form, headers=HEADERS)
    assert refused.status_code == 400 and cause in refused.json()["message"]


def ended(client, handle):
    while (status := client.translate_document_get_status(handle)).ok and not status.done:
        time.sleep(0.02)
    return status


def test_a_document_needs_its_key_and_is_fetched_once(client):
    glossary = client.create_glossary("c", "EN", "FR", {"file": "bac"})
    handle = client.translate_document_upload(
        b"# Open a *file*.\n", filename="a.md", glossary=glossary, **LANGUAGES
    )
    assert ended(client, handle).billed_characters > 0
    with pytest.raises(deepl.DeepLException, match="Not found"):
        client.translate_document_get_status(deepl.DocumentHandle(handle.document_id, "0" * 64))
    client.translate_document_download(handle, out := io.BytesIO())
    assert out.getvalue() == b"# Ouvrir un *bac*.\n"
    with pytest.raises(deepl.DeepLException, match="Not found"):
        client.translate_document_download(handle, out)


def test_a_bad_document(client):
    handle = client.translate_document_upload(b"PK", filename="a.docx", **LANGUAGES)
    assert ended(client, handle).error_message.startswith("a.docx")
    with pytest.raises(deepl.DeepLException, match=r"Bad request.*PDF"):
        client.translate_document_upload(b"%PDF-1.7", filename="a.pdf", **LANGUAGES)
    with pytest.raises(deepl.DeepLException, match="nothing is converted"):
        client.translate_document_upload(b"a", filename="a.md", output_format="pdf", **LANGUAGES)

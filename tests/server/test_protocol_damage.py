"""Seeded bad input to both protocols. Each gets an answer, or a 4xx with a cause."""

import io
import os
import random
import re

import docx
import pytest
from lxml import etree

ROUNDS = int(os.environ.get("HYBRID_MT_DAMAGE_ROUNDS", "30"))
PIECES = [
    *("Open the file", " green folder", ". ", " ", "\n", "\t", "\r", ",", '"', "\\", "é", "你好"),
    *("\0", "\x1e", "\x85", "\ufdd0", "\ufdd1", "\ufdd2", "\ufffe", "\u202e", "%s", "[X1X]"),
    *("<", ">", "<b>", "</b>", "<x/>", "<p>", "<!--", "-->", "<![CDATA[", "]]>", "<a title='"),
    *("&", "&amp;", "&e;", "&#0;", "&#xD800;", "&#xFDD1;", "&#9999999;", "{", "}", "_", "../"),
]
PAIR = {"source_lang": "en", "target_lang": "fr"}
DICTIONARY = PAIR | {"entries": "file\tbac", "entries_format": "tsv"}
LIBRE = {"q": "Open the file.", "source": "en", "target": "fr"}
DEEPL = PAIR | {"text": ["Open the file."], "split_sentences": "1", "formality": "default"}
REQUESTS = [
    ("POST", "/translate", LIBRE | {"alternatives": 2}),
    ("POST", "/translate", LIBRE | {"format": "html", "source": "auto"}),
    ("POST", "/detect", {"q": "Open the file."}),
    ("POST", "/suggest", LIBRE | {"s": "Ouvrez-le."}),
    ("POST", "/v2/translate", DEEPL | {"glossary_ids": ["{id}"], "tag_handling": "html"}),
    ("POST", "/v2/translate", DEEPL | {"tag_handling": "xml", "ignore_tags": ["x"]}),
    (
        "POST",
        "/v2/glossaries",
        DICTIONARY | {"name": "a", "entries": "a,b", "entries_format": "csv"},
    ),
    ("POST", "/v3/glossaries", {"name": "a", "dictionaries": [DICTIONARY]}),
    ("PATCH", "/v3/glossaries/{id}", {"name": "a", "dictionaries": [DICTIONARY]}),
    ("PUT", "/v3/glossaries/{id}/dictionaries", DICTIONARY),
    ("GET", "/v3/glossaries/{id}/entries", PAIR),
    ("GET", "/v3/languages", {"resource": "glossary"}),
    ("POST", "/v2/document/%00%FF/result", {"document_key": "a"}),
]
FILES = {
    "a.txt": b"Open the file.\n",
    "a.html": b"<meta charset=utf-8><p title='a file'>Open the <b>file</b>.</p>",
    "a.md": b"---\ntitle: A file\n---\n# Open the [file](a).\n",
    "a.json": b'{"a": ["Open the file."]}',
    "a.yaml": b"a:\n  - Open the file.\n",
    "a.po": b'msgid "Open the file."\nmsgstr ""\n',
    "a.srt": b"1\n00:00:01,000 --> 00:00:02,000\nOpen the file.\n",
    "a.xml": b'<resources><string name="a">Open the file.</string></resources>',
    "a.txt.gz": b"\x1f\x8b\x08\0\0\0\0\0\0\x03",
}


@pytest.fixture(scope="module")
def server(serve_module, french_system):
    return serve_module(french_system)


def text(rng):
    return "".join(rng.choices(PIECES, k=rng.randrange(8)))


def damaged(value, rng):
    if isinstance(value, dict | list) and rng.random() < 0.8:
        value = value.copy()
        at = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[at] = damaged(value[at], rng)
        return value
    if isinstance(value, str) and rng.random() < 0.7:
        at = rng.randint(0, len(value))
        return value[:at] + text(rng) + value[at:]
    return rng.choice([None, True, -1, 10**30, 1.5, "", [], {}, [None], [[]], [{}], {"a": [1]}])


def require_fair(response, server, sent):
    assert response.status_code < 500, (sent, server.log())
    if not response.ok:
        (cause,) = response.json().values()
        assert cause and not re.search(r"`(format|encoding|source)|/tmp|\.server", cause), sent


@pytest.mark.parametrize(("method", "path", "fields"), REQUESTS)
def test_damaged_fields(server, method, path, fields):
    created = server.post("/v2/glossaries", json=DICTIONARY | {"name": "a"})
    id, rng = created.json()["glossary_id"], random.Random(str(fields))
    fields = fields | ({"glossary_ids": [id]} if "glossary_ids" in fields else {})
    for _ in range(ROUNDS):
        sent = damaged(fields, rng)
        require_fair(server.request(method, path.format(id=id), json=sent), server, sent)


def test_well_formed_xml_comes_back_well_formed_with_its_elements(server):
    def fragment(depth):
        prose = ["Open the ", "green ", "folder", ". ", "\n", "&amp;", "&lt;b&gt;", "&#xFDD1;", '"']
        parts = rng.choices([*prose, "<x/>", "<!-- a -->", "<b>", "<i>", "<p>"], k=rng.randrange(7))
        return "".join(
            f"{own}{fragment(depth - 1) if depth else ''}</{own[1:]}" if own in pairs else own
            for own in parts
        )

    def elements(xml):
        root = etree.fromstring(f"<r>{xml}</r>")
        return sorted([up.tag for up in (own, *own.iterancestors())] for own in root.iter("b", "p"))

    rng, pairs = random.Random(0), ("<b>", "<i>", "<p>")
    texts = [fragment(3) for _ in range(min(5 * ROUNDS, 1000))]
    fields = PAIR | {"text": texts, "tag_handling": "xml", "splitting_tags": "p"}
    answer = server.post("/v2/translate", json=fields).json()["translations"]
    for source, own in zip(texts, answer, strict=True):
        assert elements(own["text"]) == elements(source)
        assert own["text"].count("<x/>") == source.count("<x/>")
    assert any("vert" in own["text"] for own in answer)


def test_damaged_files(server):
    rng, word = random.Random(0), io.BytesIO()
    docx.Document().save(word)
    for name, content in (FILES | {"a.docx": word.getvalue()}).items():
        for _ in range(ROUNDS // 5):
            at = rng.randrange(len(content))
            junk = rng.choice([text(rng).encode(), rng.randbytes(3)])
            sent = text(rng) + name, content[:at] + junk + content[at + rng.choice([0, 2, 10**6]) :]
            form = {"source": rng.choice(["en", "auto"]), "target": "fr"}
            response = server.post("/translate_file", data=form, files={"file": sent})
            require_fair(response, server, sent)
            assert not response.ok or server.http.get(response.json()["translatedFileUrl"]).ok

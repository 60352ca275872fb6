"""Telling a file's kind, refusing the others, and translating a folder."""

import codecs
import gzip
import logging
import os
from pathlib import Path

import pytest

from hybrid_mt import InputError, Memory
from hybrid_mt.documents.kinds import TEXT
from hybrid_mt.documents.recognising import kind_of

SRT = "1\n00:00:01,000 --> 00:00:02,000\nword é\n"
PO = '# A note.\nmsgid ""\nmsgstr ""\n"Language: fr\\n"\n\nmsgid "word"\nmsgstr ""\n'
DOCUMENTS = {
    "a.srt": SRT,
    "a.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\nword é\n",
    "a.json": '{\n  "a": "word é"\n}\n',
    "a.yml": "# A note.\nmenu:\n  open: word é\n",
    "a.xml": '<!-- A note. -->\n<resources>\n<string name="a">word é</string>\n</resources>\n',
    "a.txt": "word é\n\n  word\n",
}


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("name", DOCUMENTS)
def test_line_ends_and_encodings_come_back(rewriting, tmp_path, name):
    copying, shouting, out = rewriting("copying"), rewriting("shouting"), tmp_path / "out"
    forms = [(b"", "utf-8", "\r\n"), (codecs.BOM_UTF8, "utf-8", "\n")]
    forms += [(codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"), (codecs.BOM_UTF16_BE, "utf-16-be", "\n")]
    for mark, encoding, line_end in forms + [(b"", "cp1252", "\n")] * (name != "a.xml"):
        text = DOCUMENTS[name].replace("\n", line_end)
        path = saved(tmp_path / name, mark + text.encode(encoding))
        options = {"overwrite": True, "encoding": "utf-8" if mark else encoding}
        copying.fill(path, out, **options)
        assert out.read_bytes() == path.read_bytes()
        shouting.fill(path, out, **options)
        assert out.read_bytes() == mark + text.replace("word", "WORD").replace("é", "É").encode(
            encoding
        )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.PDF", "", "a PDF file"),
        ("a.doc", "", "old Word file.*save it as DOCX"),
        ("a.tar.gz", "", "an archive"),
        ("a.properties", "a=b", "Java properties"),
        ("a.py", "", "source code"),
        ("a.xml", '<?xml version="1.0"?>\n<menu>a</menu>', "XML with the root <menu>"),
        ("a.xml", "<menu>\n<item>a</item></menu>", "XML with the root <menu>"),
        ("a.ts", '<?xml version="1.0"?>\n<!DOCTYPE TS>\n<TS version="2.1">', "root <TS>"),
        ("a.cs", "// A note.\nusing System;\n", "source code"),
        ("a.pl", "#!/usr/bin/perl -w\n", "source code"),
        ("a.ts", "export default {\n  a: 'b',\n}", "source code"),
        ("a.ts", "export default a;", "source code"),
        ("a.txt", "---\ntitle: A\n---\nText.", 'format="markdown"'),
        ("a", b"%PDF-1.7\n%\xe2\xe3", "a PDF file"),
        ("a", b"PK\x03\x04\x14\0\xff", "zip archive.*format"),
        ("a", "{\\rtf1\\ansi word}", "RTF"),
        ("a", '/* A note. */\n"a" = "b";\n', "Apple strings"),
        ("a", "a.b=c\n# d\na.c = e\na.d=f\n", "Java properties"),
        ("a.txt", SRT.encode("utf-16"), 'format="srt"'),
        ("a.txt", PO, 'format="po"'),
        ("a.txt", '<?xml version="1.0"?><x:xliff xmlns:x="a">', 'format="xliff"'),
        ("a.txt", "<!doctype html>\n<title>a</title>", 'format="html"'),
        ("a.txt", "<html>\n<body>a", 'format="html"'),
        ("a.txt", '{"a":"b"}', 'format="json"'),
        ("a.txt", '["a", "b"]', 'format="json"'),
        ("a.txt", "# Title\n\n```\ncode\n```\n", 'format="markdown"'),
        *(("a.de", text, "looks like") for name, text in DOCUMENTS.items() if name != "a.txt"),
    ],
    ids=lambda own: own[:12] if isinstance(own, str) else "bytes",
)
def test_other_files_are_refused_by_name(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        kind_of(saved(tmp_path / name, content), "utf-8")
    assert kind_of(tmp_path / name, "utf-8", "text") == TEXT


@pytest.mark.parametrize(
    "text",
    [
        "<b>Save</b> it.\n<p>Two.</p>",
        "<p>One.</p>\n<p>Two.</p>",
        "<html> starts a page.",
        "<html><b>%1</b> wants access.</html>",
        "<!DOCTYPE html> comes first.",
        '<?xml version="1.0"?> is a declaration.',
        "<resources> is the root.",
        "{user} has left.",
        '{"a": 1} is an object.',
        '["a"] is a list.',
        "[1] Smith, 2004.",
        'msgid "a" starts an entry.',
        '"Stop," he said.\nmsgstr follows.',
        "WEBVTT is a format.",
        "1\n2\n3",
        "10:00 --> 11:00 is lunch.",
        "%PDF-1.4 starts such a file.",
        "error: no file\nwarning: no disk\nusage: cp a b",
        "Ingredients:\n  Flour: 200 g",
        "# A heading\n\nSome text.",
        "---\nA new part.",
        "---\nThe house is big.\n---\nThe dog is small.",
        "export default settings",
        "x=1 is set.",
        "#! marks a script.",
        "import this from there",
        "",
    ],
)
def test_sentences_that_look_like_markup_are_prose(tmp_path, text):
    for name in ("test.de", "test.pl", "test.cs", "a.txt", "a"):
        assert kind_of(saved(tmp_path / name, text), "utf-8") == TEXT
    assert kind_of(saved(tmp_path / "a.gz", gzip.compress(text.encode())), "utf-8") == TEXT


def test_a_document_in_a_pipe_needs_its_format(cli, cli_error):
    system = Path(__file__).parents[1] / "stored/version-1"
    assert "standard input: this looks like SRT" in cli_error("translate", system, stdin=SRT)
    done = cli("translate", system, "--format", "srt", stdin=SRT)
    assert done.stdout.startswith(SRT.partition("word")[0]) and "1 machine trans" in done.stderr


def test_a_catalogue_can_be_piped_in(rewriting, tmp_path):
    reading, writing = os.pipe()
    os.write(writing, PO.encode())
    os.close(writing)
    rewriting("shouting").fill(f"/dev/fd/{reading}", tmp_path / "out", format="po")
    os.close(reading)
    assert 'msgstr "WORD"' in (tmp_path / "out").read_text()


@pytest.mark.parametrize("out", ["b.vtt", "b.pdf", "b.tmx"])
def test_the_output_is_not_named_as_another_kind(rewriting, tmp_path, out):
    with pytest.raises(InputError, match="the output is SRT"):
        rewriting("copying").fill(saved(tmp_path / "a.srt", SRT), tmp_path / out)


def test_a_folder_gives_a_folder(rewriting, tmp_path, caplog):
    given, out = tmp_path / "en", tmp_path / "fr"
    copied = {"a.png": "word", "package.json": '["word"]', ".ci/a.yml": "a: word", "b.xml": "<a/>"}
    translated = {
        "lang/[1].json": '["word", "known", "12"]',
        "en.json": '["word"]',
        "a.txt": "word",
    }
    for name, text in (copied | translated | {".git/HEAD": "a"}).items():
        saved(given / name, text)
    (given / "inside.json").symlink_to(given / "en.json")
    (given / "outside").symlink_to(saved(tmp_path / "other/a.txt", "word").parent)
    os.mkfifo(given / "pipe.txt")
    caplog.set_level(logging.INFO, "hybrid_mt")
    with Memory.create(tmp_path / "memory", "en", "fr") as memory:
        memory.add("known", "connu")
        assert rewriting("shouting").fill(given, out, memory=memory) == 4
    found = {str(own.relative_to(out)): own.read_text() for own in out.rglob("*") if own.is_file()}
    wanted = {n: t.replace("word", "WORD").replace("known", "connu") for n, t in translated.items()}
    assert found == copied | wanted | {"inside.json": '["WORD"]'}
    assert "translated 3 files, copied 5" in caplog.text and "left out 3" in caplog.text
    assert "4 texts (1 exact match, 1 machine translation, 2 repeats)" in caplog.text
    assert rewriting("shouting").fill(given, out, format="text", overwrite=True) == 1
    assert (out / "en.json").read_text() == '["word"]'


def test_a_folder_loses_nothing_and_appears_whole(rewriting, tmp_path, caplog):
    given, out, translator = tmp_path / "en", tmp_path / "fr", rewriting("careless")
    saved(given / "deep/a.srt", SRT)
    for place, cause in [(given / "fr", "lie apart"), (tmp_path, "lie apart"), ("-", "a folder")]:
        with pytest.raises(InputError, match=cause):
            translator.fill(given, place, overwrite=True)
    saved(out / "deep/mine.srt", "mine")
    with pytest.raises(InputError, match=r"mine\.srt, which would be lost"):
        translator.fill(given, out, overwrite=True)
    saved(given / "lang/cut.json", '{"a": ')
    caplog.set_level(logging.INFO, "hybrid_mt")
    with pytest.raises(InputError, match=r"cut\.json, line 1"):
        translator.fill(given, tmp_path / "new")
    assert sorted(own.name for own in tmp_path.iterdir()) == ["en", "fr"]
    assert not caplog.text  # The careless translation of the first file would have had a warning.

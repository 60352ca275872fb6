"""Translation memories, spreadsheets and test-set files."""

import csv
import io
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid_mt import InputError, convert_corpus
from hybrid_mt.corpus.formats import read_corpus
from hybrid_mt.corpus.segments import read_sentences
from hybrid_mt.text import TextProcessor
from hybrid_mt.training.reading import Reading

PAIRS = [("Open the file", "Ouvrir le fichier"), ('Say "no", then; go', "Dire « non », été")]


def read(path, source="en", target="fr", **options):
    return list(read_corpus(path, source, target, **options))


def saved(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def tmx(*units, prologue=""):
    def variant(code, segment):
        return f'<tuv xml:lang="{code}"><seg>{segment}</seg></tuv>'

    body = "".join(f"<tu>{''.join(variant(*own) for own in unit.items())}</tu>\n" for unit in units)
    return f'{prologue}<tmx version="1.4"><header/><body>\n{body}</body></tmx>'


def table(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("name", "source", "target", "count"),
    [
        ("omegat.en-ca.tmx", "en", "ca", 259),
        ("omegat-v11.en-ca.tmx", "en", "ca", 259),
        ("lisa-import-2a.tmx", "en", "fr", 7),
        ("lisa-import-2c.tmx", "en", "fr", 1),
        ("lisa-import-1l.tmx", "en", "fr", 1),
        ("tico19.en-fr.tmx", "fr", "en", 300),
        ("symfony-validators.ar.xlf", "en", "ar", 116 - 6),  # Marked as not yet translated.
        ("linotp-messages.de.xlf", "en", "de", 412 - 1),  # Likewise.
        ("partdb-validators.de.xlf", "en", "de", 44),
        ("omegat-ex95.xlf", "en", "fr", 1),
        ("oasis-everything-core.xlf", "en", "fr", 2),
        ("tatoeba.en-ar.tsv", "en", "ar", 488),
        ("tico19-terms.en-ar.csv", "en", "ar", 337),
        ("wmt-test", "fr", "en", 85),
        ("IWSLT17.TED.dev2010.de-en", "de", "en", 888),
        ("ntrex-crlf", "en", "fr", 500),
    ],
)
def test_real_files(data, name, source, target, count):
    assert len(read(data / "formats" / name, source, target)) == count


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_tmx_sides_are_picked_by_language(tmp_path, encoding):
    units = [{"fr": "été", "de": "Sommer", code: code} for code in ("en-US", "EN-GB", "en_GB")]
    path = saved(tmp_path, "a.tmx", tmx(*units, {"en": "alone"}).encode(encoding))
    skipped = Counter()
    assert read(path, skipped=skipped) == [("en-US", "été"), ("EN-GB", "été"), ("en_GB", "été")]
    assert skipped == {"without both en and fr": 1}
    assert read(path, "fr", "de") == [("été", "Sommer")] * 3
    with pytest.raises(InputError, match=r"EN-GB, de, en, en-US, en_GB, fr"):
        read(path, "es", "it")


@pytest.mark.parametrize(
    ("segment", "words"),
    [
        ('Turn <g id="1">left</g> now', "Turn left now"),
        ("a <ph>&lt;br/&gt;</ph> b", "a b"),
        ("one<ph>&lt;br/&gt;</ph>two", "one two"),
        ("<bpt>{b}</bpt>un<ept>{/b}</ept>done.", "undone."),
        ("one\n    two", "one two"),
        ("a<!-- note --> <![CDATA[<b>]]>", "a <b>"),
    ],
)
def test_inline_elements(tmp_path, segment, words):
    assert read(saved(tmp_path, "a.tmx", tmx({"en": segment, "fr": "x"}))) == [(words, "x")]


def test_external_entities_are_not_loaded(tmp_path):
    secret = saved(tmp_path, "other.txt", "private")
    prologue = f'<!DOCTYPE tmx [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(InputError, match=r"a\.tmx.*damaged XML"):
        read(saved(tmp_path, "a.tmx", tmx({"en": "a &e;", "fr": "x"}, prologue=prologue)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tmx({"en": "a", "fr": "b"})[:-5], "cut short"),
        (tmx({"en": "<hi>" * 300 + "a" + "</hi>" * 300, "fr": "b"}), "depth"),
        (tmx({"en": "R&D", "fr": "b"}), r"a\.tmx, line 2"),
        ("<html/>", "expected <tmx>"),
    ],
    ids=["cut", "deep", "ampersand", "root"],
)
def test_damaged_xml(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(tmp_path, "a.tmx", content))


@pytest.mark.parametrize(
    "rows",
    [
        PAIRS,
        [("en", "fr"), *PAIRS],
        [("French", "English"), *(pair[::-1] for pair in PAIRS)],
        [("Glossary", ""), ("", ""), ("Source", "Target"), PAIRS[0], ("", ""), PAIRS[1]],
        [("id", "en-US", "note", "fr_FR"), *((n, a, "ok", b) for n, (a, b) in enumerate(PAIRS))],
        [(n, *pair) for n, pair in enumerate(PAIRS)],
        [("en", "fr"), ("Open the\nfile", PAIRS[0][1]), PAIRS[1]],
    ],
)
@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_spreadsheets(tmp_path, rows, name, delimiter, quoting):
    content = table(rows, delimiter=delimiter, quoting=quoting).encode("utf-8-sig")
    assert read(saved(tmp_path, name, content)) == PAIRS


@pytest.mark.parametrize(
    ("header", "row", "target"),
    [
        ("ID,English,Indonesian", "1,a,b", "id"),
        ("en,French (comment),French", "a,c,b", "fr"),
        ("English,French (Canada),French (France)", "a,c,b", "fr-FR"),
        ("Languages:,English,French\n\nEnglish,French,Comment", "a,b,c", "fr"),
        ("French,Source", "b,a", "fr"),
        ("fra,eng", "b,a", "fr"),
        ("Texte français,Texte anglais", "b,a", "fr"),
        ("sourceLang,targetLang,source,target", "fr,en,b,a", "fr"),
    ],
)
def test_headers(tmp_path, header, row, target):
    assert read(saved(tmp_path, "a.csv", f"{header}\n{row}\n"), "en", target) == [("a", "b")]


def test_an_xliff_target_that_only_copies_its_source_is_no_pair(tmp_path):
    def unit(attribute, state, target):
        segment = f'<segment state="{state}"><source>a</source><target>{target}</target></segment>'
        return f"<unit {attribute}>{segment}</unit>"

    units = unit("", "initial", "a") + unit('translate="no"', "final", "a") + unit("", "final", "b")
    assert read(saved(tmp_path, "a.xlf", f'<xliff srcLang="en">{units}</xliff>')) == [("a", "b")]


def test_a_catalogues_source_language_is_checked(tmp_path):
    convert_corpus(saved(tmp_path, "a.tsv", "ja\toui\n"), "de", "fr", out=tmp_path / "a.po")
    with pytest.raises(InputError, match="it translates de into fr"):
        read(tmp_path / "a.po")


def test_a_table_is_not_taken_for_lines(cli_error, system, tmp_path):
    path = saved(tmp_path, "a.tsv", "ja\tyes\n")
    assert "two languages" in cli_error("evaluate", "-r", path, saved(tmp_path, "a.en", "yes\n"))
    assert "two languages" in cli_error("translate", system, "-i", path)


def test_quotes_are_text_in_a_tsv_that_a_script_wrote(tmp_path):
    pairs = [('"Stop', '"Halte'), ('now," he said', 'là", dit-il'), ('"Yes"', '"Oui"')]
    assert read(saved(tmp_path, "a.tsv", "".join(f"{a}\t{b}\n" for a, b in pairs))) == pairs


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b,c\nd,e,f\n", "which columns hold en and fr.*'a', 'b', 'c'"),
        ("German,Spanish\nja,sí\n", "which columns"),
        ("Source,German\nyes,ja\n", "which columns"),
        ("English,French (Canada),French (France)\na,b,c\n", "which columns"),
        ("Open,Ouvrir\nEnglish,Français\nQuit,Quitter\n", "which columns"),
        ("sourceLang,targetLang,source,target\nen,de,yes,ja\n", "which columns"),
        ("en,fr\nyes,oui\nwell, no,non\n", r"a\.csv, line 3: this row has 3 cells"),
        ('en,fr\n"yes,oui\n', r"a\.csv, line 2: a quoted cell is not closed"),
    ],
)
def test_unclear_tables_are_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(tmp_path, "a.csv", content))


def test_segment_files(tmp_path):
    segments = '<seg id="1"> R&D &amp; a < b </seg>\n<seg id="2"></seg><seg id="3">x\ny</seg>'
    content = f'<srcset>\n<doc docid="a">{segments}</doc>\n</srcset>\n'
    lines = read_sentences(saved(tmp_path, "a.sgm", content), "utf-8")
    assert list(lines) == ["R&D & a < b", "", "x y"]
    with pytest.raises(InputError, match="cut short"):
        read_sentences(saved(tmp_path, "b.sgm", content[:-10]), "utf-8")


_SYNTAX = st.sampled_from([*"\"'=+,;\t\\<&> ", "]]>", "\\n", "en", "msgid"])
_LETTERS = st.characters(exclude_categories=["C", "Zl", "Zp"])
_TEXT = st.lists(_SYNTAX | _LETTERS, max_size=8).map("".join).filter(str.strip)


@pytest.mark.parametrize(
    "name", ["a.gz", "a.tsv", "a.csv.xz", "a.tmx.zst", "a.xlf", "a.po", "2.xlf", "a.xlsx"]
)
@settings(max_examples=40)
@given(pairs=st.lists(st.tuples(_TEXT, _TEXT), min_size=1, max_size=4))
def test_every_format_round_trips(name, pairs):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for code, lines in zip(("en", "fr"), zip(*pairs, strict=True), strict=True):
            saved(folder, f"in.{code}", "".join(f"{line}\n" for line in lines))
        version = "2.0" if name == "2.xlf" else "1.2"
        convert_corpus(folder / "in", "en", "fr", out=folder / name, xliff_version=version)
        if name == "a.tsv":
            pairs = [tuple(side.replace("\t", " ") for side in pair) for pair in pairs]
        assert read(folder / name.removesuffix(".gz")) == pairs


def test_convert_reports_and_writes_what_other_readers_take(cli, cli_error, tmp_path):
    path = saved(tmp_path, "a.csv", table([("en", "fr"), ("=1+1", "<b>&"), ("none", "")]))
    command = "corpus", "convert", path, "-s", "en", "-t", "fr", "--out"
    assert "kept 1 pairs (skipped header: 1; empty: 1)" in cli(*command, tmp_path / "b.tmx").stderr
    assert [seg.text for seg in ElementTree.parse(tmp_path / "b.tmx").iter("seg")] == [
        "=1+1",
        "<b>&",
    ]
    convert_corpus(path, "en", "fr", out=tmp_path / "b.csv")
    rows = csv.reader((tmp_path / "b.csv").read_text("utf-8-sig").splitlines())
    assert list(rows) == [["en", "fr"], ["'=1+1", "<b>&"]]
    assert "already exists" in cli_error(*command, tmp_path / "b.tmx")


def test_the_commands_for_aligned_text_take_any_format(cli, corpus, tmp_path):
    convert_corpus(corpus, "de", "en", out=tmp_path / "a.tmx")
    for name, path in ("plain", corpus), ("tmx", tmp_path / "a.tmx"):
        cli("align", path, "-s", "de", "-t", "en", "--out", tmp_path / name)
    assert (tmp_path / "plain").read_text() == (tmp_path / "tmx").read_text() != ""


def test_only_the_confirmed_segments_of_a_trados_file_are_pairs(tmp_path):
    changed = '<mrk mtype="x-sdl-deleted">old</mrk><mrk mtype="x-sdl-added">new</mrk> one'
    states = ['conf="Translated"', 'conf="Draft"', 'conf="RejectedTranslation"', ""]
    source, target = (
        "".join(f'<mrk mtype="seg" mid="{n}">{text}</mrk>' for n in range(4))
        for text in ("a", changed)
    )
    about = "".join(f'<seg id="{n}" {state}/>' for n, state in enumerate(states))
    unit = f"<source/><seg-source>{source}</seg-source><target>{target}</target>"
    unit += f'<seg-defs xmlns="http://sdl.com/FileTypes/SdlXliff/1.0">{about}</seg-defs>'
    path = saved(tmp_path, "a.sdlxliff", f"<xliff><trans-unit>{unit}</trans-unit></xliff>")
    assert read(path) == [("a", "new one")]


def test_training_reads_a_code_that_stands_alone_as_a_placeholder(tmp_path):
    units = [
        {
            "en": 'Open <ph>%s</ph>, <bpt i="1"/>now<ept i="1"/>',
            "fr": "<ph>%s</ph> à <hi>lire</hi>",
        },
        {"en": "one<ph>br</ph>two", "fr": "un deux"},
    ]
    reading = Reading("en", "fr", "utf-8", ())
    processors = [TextProcessor.create(own) for own in ("en", "fr")]
    pairs = reading.tokens(saved(tmp_path, "a.tmx", tmx(*units)), processors, for_tuning=False)
    assert list(pairs) == [("Open {} , now", "{} à lire"), ("one two", "un deux")]

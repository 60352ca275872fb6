"""XLIFF as Trados, memoQ, Phrase, Wordfast, Xcode and Angular write it."""

import re
from collections import Counter
from xml.etree import ElementTree

import polib
import pytest

from hybrid_mt import InputError, Memory
from hybrid_mt.corpus.formats import read_corpus
from hybrid_mt.formats.inline import as_fragment, codes_of, from_fragment

SDL, PHRASE = "http://sdl.com/FileTypes/SdlXliff/1.0", "http://www.memsource.com/mxlf/2.0"
NAMESPACES = {
    "trados": f'xmlns:sdl="{SDL}"',
    "memoq": 'xmlns:mq="MQXliff"',
    "phrase": f'xmlns:m="{PHRASE}"',
    "wordfast": 'xmlns:gs4tr="http://www.gs4tr.org/schema/xliff-ext"',
    "": "",
}


def version_1(*units, tool="", header=""):
    return (
        f'<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" {NAMESPACES[tool]}>'
        f'<file source-language="en" target-language="fr">{header}<body>{"".join(units)}</body>'
        "</file></xliff>"
    )


def version_2(*segments):
    return f'<xliff srcLang="en" trgLang="fr"><file><unit>{"".join(segments)}</unit></file></xliff>'


def unit(source, target="", about=""):
    return f"<trans-unit {about}><source>{source}</source><target>{target}</target></trans-unit>"


def segment(source, target=None, about=""):
    target = "" if target is None else f"<target>{target}</target>"
    return f"<segment {about}><source>{source}</source>{target}</segment>"


def marks(*texts):
    return " ".join(f'<mrk mtype="seg" mid="{n}">{text}</mrk>' for n, text in enumerate(texts))


def segmented(source, target, *states):
    target = "" if target is None else f"<target>{target}</target>"
    about = "".join(f'<sdl:seg id="{n}" {state}/>' for n, state in enumerate(states))
    content = f"<source/><seg-source>{source}</seg-source>{target}"
    return f"<trans-unit>{content}<sdl:seg-defs>{about}</sdl:seg-defs></trans-unit>"


def targets(text):
    text = re.sub("<alt-trans.*?</alt-trans>", "", text)
    return re.findall("<target[^>]*>(.*?)</target>", text, re.S)


def attributes(text, name):
    return [own.attrib for own in ElementTree.fromstring(text).iterfind(f".//{{*}}{name}")]


@pytest.fixture
def filled(rewriting, tmp_path):
    translator = rewriting("shouting")

    def fill(text, name="a.xlf", **options):
        (tmp_path / name).write_text(text)
        translator.fill(tmp_path / name, tmp_path / "out", overwrite=True, **options)
        first = (tmp_path / "out").read_text()
        (tmp_path / name).write_text(first)
        assert translator.fill(tmp_path / name, tmp_path / "out", overwrite=True, **options) == 0
        ElementTree.fromstring(first)
        return first

    return fill


@pytest.fixture
def pairs(tmp_path):
    def read(text, **options):
        (tmp_path / "read.xlf").write_text(text)
        return list(read_corpus(tmp_path / "read.xlf", "en", "fr", **options))

    return read


def test_trados_copies_are_filled_and_its_other_segments_stay(filled, pairs):
    states = ['conf="Translated"', 'conf="Draft" origin="source"', "", 'conf="Draft"']
    states += ['locked="true"', 'conf="ApprovedSignOff"']
    source, target = marks(*"abcdef"), marks("un", "b", "c", "d", "", "")
    text = filled(version_1(segmented(source, target, *states), tool="trados"), "a.sdlxliff")
    assert targets(text) == [marks("un", "B", "C", "d", "", "")]
    assert attributes(text, "target") == [{}]
    assert [(own.get("conf"), own.get("origin")) for own in attributes(text, "seg")] == [
        ("Translated", None),
        *[("Draft", "mt")] * 2,
        ("Draft", None),
        (None, None),
        ("ApprovedSignOff", None),
    ]
    assert pairs(text) == [("a", "un")]


def test_a_draft_of_ours_is_a_pair_once_its_tool_has_confirmed_it(filled, pairs):
    for tool, given, draft, confirmed in [
        ("trados", segmented(marks("a"), marks(""), ""), '"Draft"', '"Translated"'),
        ("memoq", unit("a", "", 'mq:status="NotStarted"'), "MachineTranslated", "Proofread"),
        ("phrase", unit("a", "", 'm:confirmed="0"'), 'confirmed="0"', 'confirmed="1"'),
    ]:
        text = filled(version_1(given, tool=tool))
        assert pairs(text) == [] and pairs(text.replace(draft, confirmed)) == [("a", "A")]


@pytest.mark.parametrize("target", [None, ""])
def test_a_new_target_is_cut_as_its_source_is(filled, target):
    source = '<g id="1">{}</g><x id="3"/>'.format(marks("a", "b", '<x id="2"/>', "c"))
    text = filled(version_1(segmented(source, target, "", 'locked="true"', "", ""), tool="trados"))
    assert targets(text) == [
        '<g id="1">{}</g><x id="3"/>'.format(marks("A", "", '<x id="2"/>', "C"))
    ]
    assert [own.get("conf") for own in attributes(text, "seg")] == ["Draft", None, None, "Draft"]


def test_half_of_a_split_segment_has_its_own_state(pairs):
    text = version_1(segmented(marks("a"), marks("b"), 'conf="Draft"'), tool="trados")
    assert pairs(text.replace('mid="0"', 'mid="0_x0020_a"').replace(' id="0"', ' id="0 a"')) == []


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (marks('<x id="1"/>a<x id="2"/>'), '<x id="1"/>{}', 'A<x id="2"/>'),
        (marks('<g id="1">a <g id="2">b</g></g>'), '<g id="1">{}</g>', 'A <g id="2">B</g>'),
        ('<x id="1"/>' + marks('a<x id="1"/>'), '<x id="1"/>{}', 'A<x id="1"/>'),
    ],
)
def test_a_code_outside_its_sentence_is_not_repeated(filled, source, target, expected):
    text = filled(version_1(segmented(source, target.format(marks(""))), tool="trados"))
    assert targets(text) == [target.format(marks(expected))]


def test_an_embedded_document_may_be_longer_than_any_text(filled, pairs):
    header = "<header><internal-file>{}</internal-file></header>".format(("A" * 999 + "\n") * 21000)
    text = version_1(unit("a", "un"), unit("b"), header=header)
    assert pairs(text) == [("a", "un")]
    assert header in filled(text)
    with pytest.raises(InputError, match="line 21001"):
        pairs(text[:-1])


def test_memoqs_states_locks_and_changes(filled, pairs):
    changed = "".join(
        f'<mrk mtype="x-mq-tc" mq:tctype="{kind}">{text}</mrk>'
        for kind, text in (("del", "vieux"), ("ins", "neuf"))
    )
    bold = '<bpt id="1" rid="1">{{}}</bpt>{}<ept id="2" rid="1">{{}}</ept>'
    units = [
        unit("new", changed, 'mq:status="Reviewer1Confirmed"'),
        *(unit("a", "b", f'mq:status="{own}"') for own in ("PartiallyEdited", "PreTranslated")),
        unit("locked", "", 'mq:status="NotStarted" mq:locked="locked"'),
        unit("copy", "copy", 'mq:status="NotStarted"'),
        unit(bold.format("bold"), "", 'mq:status="NotStarted"'),
    ]
    text = filled(version_1(*units, tool="memoq"), "a.mqxliff")
    assert targets(text) == [changed, "b", "b", "", "COPY", bold.format("BOLD")]
    states = [own["{MQXliff}status"] for own in attributes(text, "trans-unit")]
    assert states[3:] == ["NotStarted", "MachineTranslated", "MachineTranslated"]
    assert pairs(text) == [("new", "neuf")]


def test_phrases_tags_are_codes(filled, pairs):
    tagged = "{b&gt;open&lt;b} {1} &amp; {2&gt;save&lt;2}{j}"
    units = [
        unit(tagged, "{b>ouvrir&lt;b} {1} et {2>garder&lt;2}", 'm:confirmed="2"'),
        unit("draft", "brouillon", 'm:confirmed="0"'),
        unit("locked", "", 'm:confirmed="0" m:locked="true"'),
        unit(tagged, "", 'm:confirmed="0" m:locked="false" m:trans-origin="null"'),
    ]
    text = filled(version_1(*units, tool="phrase"), "a.mxliff")
    assert targets(text)[1:] == [
        "brouillon",
        "",
        tagged.replace("open", "OPEN").replace("save", "SAVE"),
    ]
    assert attributes(text, "trans-unit")[3][f"{{{PHRASE}}}trans-origin"] == "mt"
    assert pairs(text) == [("open & save", "ouvrir et garder")]


def test_a_memory_carries_phrases_tags_to_any_tool(filled, tmp_path):
    source, target = "the {1&gt;red&lt;1} car", "la {i&gt;voiture&lt;i} {1&gt;rouge&lt;1}"
    (tmp_path / "old.mxliff").write_text(version_1(unit(source, target, 'id="1"'), tool="phrase"))
    with Memory.create(tmp_path / "memory", "en", "fr") as memory:
        memory.add_corpora(tmp_path / "old.mxliff")
        text = filled(version_1(unit(source, "", 'id="1"'), tool="phrase"), memory=memory)
        assert targets(text) == [target]
        given = unit('the <g id="7">red</g> car', "", 'mq:status="NotStarted"')
        text = filled(version_1(given, tool="memoq"), memory=memory)
    assert targets(text) == ['la voiture <g id="7">rouge</g>']
    assert 'mq:status="PreTranslated" mq:percent="100"' in text


def test_wordfasts_locks_and_a_gettext_header_stay(filled):
    units = unit("a", "", 'gs4tr:locked="true"'), unit("b", "", 'restype="x-gettext-domain-header"')
    assert targets(filled(version_1(*units, unit("c"), tool="wordfast"))) == ["", "", "C"]


def test_xcodes_directives_and_line_breaks_stay(filled):
    sources = ["%#@files@", "%1$lld files in %2$@\n\nopen ${applicationName}"]
    text = filled(version_1(*(unit(own, "", 'xml:space="preserve"') for own in sources)))
    assert targets(text) == ["%#@files@", "%1$lld FILES IN %2$@\n\nOPEN ${applicationName}"]


@pytest.mark.parametrize("code", ['<x id="{}"/>', '<ph id="1" equiv="{}"/>'])
def test_angulars_halves_are_a_pair(code):
    names = "START_LINK_1", "INTERPOLATION", "CLOSE_LINK"
    codes = codes_of(from_fragment("a".join(map(code.format, names))))
    assert [(own.half, own.pair) for own in codes] == [("opening", 1), ("", None), ("closing", 1)]


def test_a_segment_with_no_state_is_initial(filled, pairs):
    text = version_2(segment("a", "a"), segment("b", "deux"), segment("c", "c", 'state="final"'))
    assert pairs(text) == [("b", "deux"), ("c", "c")]
    assert targets(filled(text)) == ["A", "deux", "c"]


@pytest.mark.parametrize(
    "expected",
    [
        ['A [b &amp; <pc id="1">c</pc>] D'],
        ['<pc id="1">A [b</pc> c] D'],
        ['A [b <pc id="1">c] D</pc>'],
        ["A [b.", "c.", "d] E.", "F."],
        ['A <sm id="t" type="term"/>B<em startRef="t"/> [c]'],
    ],
)
def test_a_span_that_is_not_to_be_translated_is_copied(filled, expected):
    def spelt(text):
        return text.replace("[", '<sm id="m" translate="no"/>').replace("]", '<em startRef="m"/>')

    sources = [spelt(re.sub(r"\b[A-F]\b", lambda own: own[0].lower(), own)) for own in expected]
    assert targets(filled(version_2(*map(segment, sources)))) == list(map(spelt, expected))
    assert [as_fragment(from_fragment(own)) for own in sources] == sources


def test_a_unit_without_a_source_is_skipped_and_counted(filled, pairs, caplog):
    text, skipped = version_1("<trans-unit/>", unit("a", "un"), unit("b")), Counter()
    assert pairs(text, skipped=skipped) == [("a", "un")] and skipped["without a source"] == 1
    assert targets(filled(text)) == ["un", "B"]
    assert "skipped units without a source: 1" in caplog.text


def test_a_latin_1_catalogue_stays_in_latin_1(rewriting, tmp_path):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=ISO-8859-1\\n"\n'
    (tmp_path / "a.po").write_text(f'{header}\nmsgid "caf\\351 été"\nmsgstr ""\n', "latin-1")
    rewriting("shouting").fill(tmp_path / "a.po", tmp_path / "b.po")
    catalogue = polib.pofile(str(tmp_path / "b.po"))
    assert (catalogue.encoding, catalogue[0].msgstr) == ("ISO-8859-1", "CAFÉ ÉTÉ")

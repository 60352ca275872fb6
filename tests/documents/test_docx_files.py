"""Word documents, read back with python-docx."""

import io
import random
import re
from itertools import product

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml.ns import qn
from docx.shared import Pt
from docx.text.run import Run

from hybrid_mt import Memory
from hybrid_mt.text.segment import Code, Role, Segment
from tests.fixtures.office import edited, filled, parts_of, run, saved, word_file

BOLD, ITALIC = "<w:b/>", "<w:i/>"
PROSE = run("This paragraph has enough ordinary words to outweigh what is marked.")


def opened(content):
    return docx.Document(io.BytesIO(content))


def mark(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def field(code, result):
    start = f"{mark('begin')}<w:r><w:instrText>{code}</w:instrText></w:r>{mark('separate')}"
    return start + result + mark("end")


def control(settings, inside):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{inside}</w:sdtContent></w:sdt>"


def texts(content):
    paragraphs = opened(content).paragraphs
    return ["".join(own.text for own in paragraph._p.iter(qn("w:t"))) for paragraph in paragraphs]


def backwards(segment):
    """Reverses the words, and moves each pair with its own."""
    levels = [[]]
    for part in segment.parts:
        if isinstance(part, str):
            levels[-1] += [[word] for word in re.split("( )", part.upper())]
        elif part.role is Role.OPENING:
            levels.append([[part]])
        elif part.role is Role.CLOSING:
            opening, *inner = levels.pop()
            levels[-1].append([*opening, *(p for own in inner[::-1] for p in own), part])
        else:
            levels[-1].append([part])
    return Segment.of(part for own in levels[0][::-1] for part in own)


def formatting(paragraph):
    """Each word, with all that applies to it."""
    found, around = [], []
    for element in paragraph._p.iter(qn("w:r"), qn("w:bookmarkStart"), qn("w:bookmarkEnd")):
        if element.tag != qn("w:r"):
            around.append(element.get(qn("w:name"))) if element.get(qn("w:name")) else around.pop()
            continue
        own = Run(element, paragraph)
        parents = [each.tag for each in element.iterancestors()]
        found += [(letter, own.bold, own.italic, *parents, *around) for letter in own.text.upper()]
    words = "".join(own[0] for own in found)
    return {
        own[0]: {each[1:] for each in found[slice(*own.span())]}
        for own in re.finditer(r"\S+", words)
    }


def random_stretch(chance, words, depth=0):
    if depth < 3 and chance.random() < 0.3:
        inner = run(" ").join(random_stretch(chance, words, depth + 1) for _ in range(2))
        name = next(words)
        start = f'<w:bookmarkStart w:id="{name}" w:name="{name}"/>'
        return chance.choice(
            [
                f'<w:hyperlink w:anchor="top">{inner}</w:hyperlink>',
                f'<w:ins w:id="1" w:author="Jo">{inner}</w:ins>',
                f'{start}{inner}<w:bookmarkEnd w:id="{name}"/>',
                control("", inner),
                field("HYPERLINK top", inner),
            ]
        )
    word, style = next(words), chance.choice(["", "", BOLD, ITALIC, BOLD + ITALIC])
    cut, language = chance.randrange(len(word)), '<w:lang w:val="en-GB"/>'
    return (
        run(word[:cut], style)
        + '<w:proofErr w:type="spellEnd"/>'
        + run(word[cut:], style + language)
    )


def test_formatting_moves_with_its_words():
    chance, words = random.Random(1), map("".join, product("abcdefghij", repeat=4))
    stretches = ([random_stretch(chance, words) for _ in range(5)] for _ in range(40))
    content = word_file(*map(run(" ").join, stretches))
    result, _ = filled("docx", content, backwards)
    for old, new in zip(opened(content).paragraphs, opened(result).paragraphs, strict=True):
        assert formatting(new) == formatting(old)
        assert list(formatting(new)) == list(formatting(old))[::-1]


@pytest.mark.parametrize(
    ("inside", "segment"),
    [
        (run("Op") + run("en it", '<w:lang w:val="en-GB"/><w:bCs/>') + run("."), "Open it."),
        (run("O", BOLD) + run("pen it"), "Open it"),
        (
            run("Open ") + run("the ", BOLD) + run("big door", BOLD) + run(" and then walk in"),
            "Open <1>the big door</1> and then walk in",
        ),
        (run("Area in m") + run("2", '<w:vertAlign w:val="superscript"/>'), "Area in m<1>2</1>"),
        (
            run("It walk")
            + "<w:del><w:r><w:delText>s</w:delText></w:r></w:del>"
            + f"<w:ins>{run('ed')}</w:ins>"
            + run(" on"),
            "It <1/><2>walked</2> on",
        ),
        (f'<w:bookmarkStart w:id="1"/>{run("Title", BOLD)}<w:bookmarkEnd w:id="1"/>', "Title"),
        (run("In ") + f"<w:smartTag>{run('Paris')}</w:smartTag>", "In Paris"),
        (
            "<w:r><w:t>hy</w:t><w:softHyphen/><w:t>phen</w:t><w:tab/><w:t>a</w:t><w:br/><w:t>b</w:t></w:r>",
            "hyphen\ta\nb",
        ),
        (
            run("Page ") + field("PAGE", run("1")) + run(" of ") + field("NUMPAGES", run("2")),
            "Page <1/> of <2/>",
        ),
    ],
)
def test_a_paragraph_is_one_segment_with_few_codes(inside, segment):
    assert filled("docx", word_file(inside))[1] == [segment]


@pytest.mark.parametrize(
    "kept",
    [
        run("stays", '<w:rStyle w:val="VerbatimChar"/>'),
        run("stays", '<w:rFonts w:ascii="Courier New"/>'),
        run("stays", "<w:noProof/>"),
        run("stays", '<w:lang w:val="zxx"/>'),
        field("MERGEFIELD name", run("stays")),
        field("IF " + "x", field("HYPERLINK a", run("stays"))),
        f'<w:fldSimple w:instr="AUTHOR">{run("stays")}</w:fldSimple>',
        f"<w:moveFrom>{run('stays')}</w:moveFrom>",
        control("<w:dropDownList/>", run("stays")),
        control('<w:dataBinding w:xpath="/order/customer"/>', run("stays")),
        "<m:oMath><m:r><w:t>stays</w:t></m:r></m:oMath>",
    ],
)
def test_what_is_not_prose_stays(kept):
    result, _ = filled("docx", word_file(run("This ") + kept + run(" here"), PROSE))
    assert texts(result)[0] == "THIS stays HERE"


@pytest.mark.parametrize(
    "inside",
    [
        run("all", '<w:rStyle w:val="AreaCode"/>'),
        run("all", '<w:rFonts w:ascii="Courier New"/>'),
        run("all", "<w:noProof/>"),
        "<!-- a remark -->" + run("all"),
    ],
)
def test_a_mark_on_all_the_text_sets_nothing_apart(inside):
    assert texts(filled("docx", word_file(inside))[0]) == ["ALL"]


def test_a_table_of_contents_keeps_its_fields():
    def entry(title):
        page = field("PAGEREF _Toc1 \\h", run("7"))
        return f"<w:hyperlink>{run(title, '<w:noProof/>')}<w:r><w:tab/></w:r>{page}</w:hyperlink>"

    def fields(content):
        found = opened(content).element.iter(qn("w:fldChar"), qn("w:instrText"))
        return [own.text or own.get(qn("w:fldCharType")) for own in found]

    start = field("TOC \\o", "").removesuffix(mark("end"))
    content = word_file(start + entry("Aims"), entry("Costs"), mark("end") + PROSE)
    result, _ = filled("docx", content)
    assert texts(result)[:2] == ["AIMS7", "COSTS7"]
    assert fields(result) == fields(content)


def test_every_story_is_translated():
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('boxed')}</w:p></w:txbxContent></w:pict></w:r>"
    picture = '<w:r><w:drawing><docPr name="Picture" descr="a cat"/></w:drawing></w:r>'
    document = opened(word_file(run("before ") + box + picture + run(" after")))
    document.add_table(1, 1).cell(0, 0).text = "cell"
    document.sections[0].header.paragraphs[0].text = "head"
    document.sections[0].footer.paragraphs[0].text = "foot"
    document.add_comment(document.add_paragraph().add_run("doubtful"), "remark", "Jo")
    document.core_properties.title, document.core_properties.author = "report", "Jo"
    result, _ = filled("docx", saved(document))
    new = opened(result)
    assert texts(result) == ["BEFORE BOXED AFTER", "DOUBTFUL"]
    assert dict(next(new.element.iter("docPr")).attrib) == {"name": "Picture", "descr": "A CAT"}
    assert new.tables[0].cell(0, 0).text == "CELL"
    assert [own.paragraphs[0].text for own in (new.sections[0].header, new.sections[0].footer)] == [
        "HEAD",
        "FOOT",
    ]
    assert [(own.text, own.author) for own in new.comments] == [("REMARK", "Jo")]
    assert (new.core_properties.title, new.core_properties.author) == ("REPORT", "Jo")


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_notes_are_translated_and_their_marks_end_no_sentence_early(kind, rewriting, tmp_path):
    reference = f'<w:r><w:{kind}Reference w:id="2"/></w:r>'
    document = opened(word_file(run("It works.") + reference + run(" Try it.")))
    document.add_comment(document.add_paragraph().add_run(), "A note.")
    content = edited(saved(document), "word/_rels/document.xml.rels", '/comments"', f'/{kind}s"')
    (tmp_path / "in.docx").write_bytes(
        edited(content, "word/comments.xml", "w:comment", f"w:{kind}")
    )
    rewriting("marking").fill(tmp_path / "in.docx", tmp_path / "out.docx")
    result = (tmp_path / "out.docx").read_bytes()
    assert [own.text for own in opened(result).paragraphs[0].runs] == [
        "‹It works.›",
        "",
        " ‹Try it.›",
    ]
    assert "‹A note.›" in parts_of(result)["word/comments.xml"].decode()


def test_a_sentence_over_a_line_break_is_translated_as_one(rewriting, tmp_path):
    lines = run("The sentence goes on over"), run("the next line.")
    (tmp_path / "in.docx").write_bytes(word_file("<w:r><w:br/></w:r>".join(lines)))
    rewriting("marking").fill(tmp_path / "in.docx", tmp_path / "out.docx")
    (paragraph,) = docx.Document(tmp_path / "out.docx").paragraphs
    assert paragraph.text == "‹The sentence goes on over\nthe next line.›"


def test_the_memory_answers_a_formatted_heading(rewriting, tmp_path):
    memory = Memory.create(tmp_path / "memory", "en", "fr")
    memory.add("Safety first", "La sécurité avant tout")
    heading = f'<w:bookmarkStart w:id="1"/>{run("Safety ", BOLD)}{run("first", BOLD)}'
    (tmp_path / "in.docx").write_bytes(word_file(heading))
    rewriting("marking").fill(tmp_path / "in.docx", tmp_path / "out.docx", memory=memory)
    runs = docx.Document(tmp_path / "out.docx").paragraphs[0].runs
    assert [(own.text, own.bold) for own in runs] == [("La sécurité avant tout", True)]


def test_a_translation_adds_no_markup_and_loses_none():
    stored = Segment.of(["<w:b/> & \x07co", Code("<w:br/>", Role.FIXED, is_native=True)])
    content = word_file(run("See ") + field("DATE", run("today")) + run(" now"))
    result, _ = filled("docx", content, lambda _: stored)
    assert texts(result) == ["<w:b/> & cotoday"]
    assert parts_of(result)["word/document.xml"].count(b"<w:fldChar ") == 3
    assert b"<w:br/>" not in parts_of(result)["word/document.xml"]


@pytest.mark.parametrize(
    ("target", "attribute", "tag"),
    [
        ("fr", "val", "fr-FR"),
        ("pt_PT", "val", "pt-PT"),
        ("zh-Hant", "eastAsia", "zh-TW"),
        ("he", "bidi", "he-IL"),
    ],
)
def test_proofing_is_in_the_target_language(target, attribute, tag):
    content = word_file(run("word", '<w:lang w:val="en-GB"/>'))
    new = opened(filled("docx", content, languages=("en", target))[0])
    for root in new.element, new.styles.element:
        assert {own.get(qn(f"w:{attribute}")) for own in root.iter(qn("w:lang"))} == {tag}


def test_a_paragraph_turns_with_the_direction_of_writing():
    def names(element):
        return [own.tag.rpartition("}")[2] for own in element]

    layout = '<w:pPr><w:keepNext/><w:jc w:val="left"/></w:pPr>'
    content = word_file(layout + run("peace", BOLD + "<w:lang/>"))
    hebrew, _ = filled("docx", content, lambda _: Segment(("שלום",)), ("en", "he"))
    (paragraph,) = opened(hebrew).paragraphs
    assert names(paragraph._p.pPr) == ["keepNext", "bidi", "jc"]
    assert names(paragraph.runs[0]._r.rPr) == ["b", "bCs", "rtl", "lang"]
    (back,) = opened(
        filled("docx", hebrew, lambda _: Segment(("peace",)), ("he", "en"))[0]
    ).paragraphs
    assert back._p.pPr[1].get(qn("w:val")) == "0"
    assert not back.runs[0].font.rtl


def test_styles_keep_their_size_in_a_complex_script():
    document = opened(word_file(run("peace")))
    document.styles.add_style("Large", WD_STYLE_TYPE.PARAGRAPH).font.size = Pt(30)
    new = opened(filled("docx", saved(document), languages=("en", "th"))[0])
    assert new.styles["Large"].element.rPr.find(qn("w:szCs")).get(qn("w:val")) == "60"

"""Whatever a translation says, and wherever it moves its codes, it stays text in its elements."""

import random
from pathlib import Path

import cmarkgfm
import pytest
from selectolax.lexbor import LexborHTMLParser

from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.documents.kinds import KINDS
from hybrid_mt.documents.review import Origin, Review
from hybrid_mt.text.segment import Role, Segment

AWKWARD = [
    *"*_`~[]()<>!#|\\&$\"'{}:=+-.,«»「」。€",
    *["**", "~~", "1. ", "2) ", "- ", "# ", " #", "> ", "---", "===", "```", "[^n]", "[label]"],
    *["<b>", "</p>", "<!--", "&amp;", "&#35;", "{{", "{%", "[ ] ", "![", "](x)", "\n\n", "\xa0"],
    *["mot", "é", "語", "を", "שלום"] * 4,
    *[" "] * 12,
]
MARKDOWN_INLINES = [
    *["*{}*", "_{}_", "**{}**", "__{}__", "~~{}~~", "***{}***", "**a *{}* b**", "*`c` {}*"],
    *["[{}](u)", "[**{}**](u)", "**[{}](u)**", "[{}][label]", "<b>{}</b>", "{}[^n]"],
    *["[label]", "[label][]", "`code`", "![](i.png)", "<http://a.b>", "{}\\*", "{} &amp;"],
]
MARKDOWN_BLOCKS = [
    *["{}", "# {}", "## {} ##", "{}\n===", "- {}", "1. x\n   - {}", "> {}", "- [ ] {}"],
    *["| {} | b |\n|-|-|", "a | b\n-|-\n{} | c", "> Line.  \n> {}", "Line.\\\n{}", "<p>Go {}</p>"],
]
HTML_INLINES = [
    *["<b>{}</b>", "<a href=u>{}</a>", "<i>a <u>{}</u></i>", "<code>c</code>", "<img src=i>"],
    *["<span>{}</span>", "{}<!-- c -->", "<br>", "{} &lt;"],
]
HTML_BLOCKS = ["<p>{}", "<ul><li>{}<li>x</ul>", "<table><tr><td>{}<td>y</table>", "<h1>{}</h1>"]


def sentence(chance, inlines):
    chosen = chance.choices(inlines, k=chance.randint(0, 4))
    return " ".join(["Some", *(own.format("words") for own in chosen), "here"])


def shuffled(parts, chance, written):
    """New prose around the same codes. Pairs move with what they hold."""
    groups, depth = [], 0
    for part in parts:
        if depth:
            groups[-1].append(part)
        elif not isinstance(part, str):
            groups.append([part])
        role = getattr(part, "role", None)
        depth += (role is Role.OPENING) - (role is Role.CLOSING)
    if all(own[0].role in (Role.OPENING, Role.MOVABLE) for own in groups):
        chance.shuffle(groups)

    def prose(least):
        written.append("".join(chance.choices(AWKWARD, k=chance.randint(0, 3)) + least))
        return written[-1]

    result = [prose([] if groups and groups[0][0].role is not Role.BREAK else ["x"])]
    for first, *rest in groups:
        result.append(first)
        if rest:
            result += *shuffled(rest[:-1], chance, written), rest[-1]
        result.append(prose(["y"] * (first.role is Role.BREAK)))
    return result


def translated(kind, source, chance):
    written = []

    def translate(segments):
        for own in segments:
            yield Draft(Segment.of(shuffled(own.parts, chance, written)), Review(Origin.MACHINE, 0))

    filler = Filler(("en", "fr"), translate, has_memory=True)
    return KINDS[kind].fill(Path("file"), source.encode(), filler)[0].decode(), "".join(written)


def rendered(markdown):
    options = cmarkgfm.Options.CMARK_OPT_UNSAFE | cmarkgfm.Options.CMARK_OPT_FOOTNOTES
    extensions = ["strikethrough", "table", "tasklist"]
    return cmarkgfm.markdown_to_html_with_extensions(markdown, options, extensions)


def elements_and_prose(page):
    tree = LexborHTMLParser(page)
    # Bold italics may be nested either way.
    found = sorted((own.tag, own.attributes.get("href") or "") for own in tree.css("body *"))
    for own in tree.css("code, sup, section, a[href='http://a.b']")[::-1]:
        own.decompose()
    return found, "".join(tree.body.text().split())


@pytest.mark.parametrize("block", MARKDOWN_BLOCKS)
def test_markdown_renders_the_same_elements_and_exactly_the_translation(block):
    for seed in range(150):
        chance = random.Random(f"{block}{seed}")
        inlines = HTML_INLINES if "<p>" in block else MARKDOWN_INLINES
        source = block.format(sentence(chance, inlines)) + "\n\n[label]: u\n\n[^n]: 1\n"
        result, written = translated("markdown", source, chance)
        elements, prose = elements_and_prose(rendered(result))
        assert elements == elements_and_prose(rendered(source))[0], (source, result)
        assert prose == "".join(written.split()), (source, result)


@pytest.mark.parametrize("block", HTML_BLOCKS)
def test_html_has_the_same_elements_and_exactly_the_translation(block):
    for seed in range(150):
        chance = random.Random(f"{block}{seed}")
        source = block.format(sentence(chance, HTML_INLINES))
        result, written = translated("html", source, chance)
        elements, prose = elements_and_prose(result)
        assert elements == elements_and_prose(source)[0], (source, result)
        assert prose == "".join(written.split()), (source, result)


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        *(("html", f"<img title={quote}Words{quote} src=i>") for quote in ('"', "'", "")),
        *(("markdown", f"![](i {title})") for title in ('"Words"', "'Words'", "(Words)")),
        ("markdown", '![][label]\n\n[label]: i "Words"'),
        ("markdown", '1 <img title="Words" src=i>'),
        ("markdown", '| <img title="Words" src=i> |\n|-|'),
    ],
)
def test_a_title_is_exactly_its_translation(kind, source):
    for seed in range(100):
        result, written = translated(kind, source, random.Random(seed))
        (image,) = LexborHTMLParser(rendered(result) if kind == "markdown" else result).css("img")
        assert image.attributes["title"].split() == written.split(), result
        assert image.attributes["src"] == "i"

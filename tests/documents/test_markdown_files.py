import tomllib
from pathlib import Path

import cmarkgfm
import pytest
import yaml

from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.documents.markdown import fill_markdown
from hybrid_mt.documents.review import Origin, Review
from hybrid_mt.errors import InputError
from hybrid_mt.text.segment import Code, Role, Segment

TEXT = """---
title: A café
---
Heading
=======

> * Some __bold
>   words__ &amp; \\*stars\\*, a [label] and
>   [more](<a b> 'A title').\\
>   A new line.

[label]: a.html
"""


@pytest.fixture
def translated(rewriting, tmp_path):
    def run(text, way="shouting", target="en"):
        source, out = tmp_path / "text.md", tmp_path / "out.md"
        source.write_bytes(text.encode())
        rewriting(way, "en", target).fill(source, out, overwrite=True)
        return out.read_bytes().decode()

    return run


def rewritten(text, *parts):
    """The one passage becomes these parts, in which a number stands for one of its codes."""

    def translate(segments):
        (segment,) = segments
        own = (segment.codes[part] if isinstance(part, int) else part for part in parts)
        return [Draft(Segment.of(own), Review(Origin.MACHINE, 0))]

    return fill_markdown(Path("a.md"), text.encode(), Filler(("en", "ja"), translate))[0].decode()


@pytest.mark.parametrize("text", [TEXT, TEXT.replace("\n", "\r\n"), "\ufeff" + TEXT, ""])
def test_copying_gives_the_same_bytes(translated, text):
    assert translated(text, "copying") == text


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize(
    "text",
    [TEXT, "+++\ntitle = 'a'\nslug = 'b'\n+++\nc", "---\ntitle: a\nslug: b\n---\n> c <a\n> id=d>e"],
)
def test_variants_give_the_same_text(translated, text, line_end):
    variant = translated("\ufeff" + text.replace("\n", line_end))
    assert variant == "\ufeff" + translated(text).replace("\n", line_end)


@pytest.mark.parametrize(
    "expected",
    [
        "# A TITLE {#id}\n\nÉ **BOLD** `code` $x + y$ ~~OLD~~ <https://a.org> https://a.org/b_c_",
        "```\ncode\n```\n\n    more code\n\n$$\na + b\n$$\n\nTEXT",
        "- [x] DONE\n- [ ] OPEN\n\n| A | B |\n|---|:-:|\n| `c\\|d` | E \\| F<br>G |",
        "TEXT[^note] HERE\n\n[^note]: A NOTE",
        '[![A CAT](cat.png "MY CAT")](home) AND [THIS][id]\n\n[id]: b (A TITLE)\n[//]: # (no)',
        "> [!note]\n> TEXT\n\n:::tip A TITLE\nTEXT\n:::\n\nTERM\n: MEANING\n{: .wide}",
        '!!! note "A TITLE"\n\n    TEXT\n\n        code\n\n=== "A TAB"\n    TEXT',
        '```\n!!! note "code"\n```',
        "{% if a %}\nHI {{ a_b.c }}, SEE [IT]({{ site.url }}/a)\n{% endif %}",
        "{% highlight c %}\nint a;\n\nint b;\n{% endhighlight %}\n\n`{{` AND `}}`",
        "SEE [[a page]], [@key], :smile: AND [THAT][defined.elsewhere]",
        'PRESS <kbd>enter</kbd> OR <span translate="no">a *b*</span> FOR A <file> NAME',
        '<div translate="no">\n\none\n\n</div>\n\n<details><summary>TWO</summary>\n\nTHREE',
        '> <a href="a">\n> ONE <img alt="TWO"></a>\n\n> A <a\n> href="b">B</a> C',
        "ONLY US$5 FOR *ADULTS* AND US$3 FOR CHILDREN.\n\nFROM $5-$10, OR ($20) EACH",
        "SO $2x$, $2 \\cdot ab$, $n$TH, $a b$ AND $$ab + cd$$ HOLD, AS DOES $5 + ab$",
        "PRESS ++ctrl+c++ OR ++enter++ FOR h~2~o, co~2~ AND x^2^ IN METRES^2^",
        "IF A == B OR C==D, USE C++ OR C++",
        "AN <code>open tag\n\nENDS WITH ITS PARAGRAPH",
        "ONE <b>*</b>TWO* <i>*THREE</i> FOUR*",
    ],
)
def test_only_prose_changes(translated, expected):
    assert translated(expected.lower()) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from $5 to 10$", "FROM $5 TO 10\\$"),
        ("5$/month or 50$/year", "5\\$/MONTH OR 50\\$/YEAR"),
        ("US$5 for $x$ and US$3", "US\\$5 FOR $x$ AND US\\$3"),
        ("$$ for lunch and $$ for tea", "\\$\\$ FOR LUNCH AND \\$\\$ FOR TEA"),
    ],
)
def test_prices_are_prose_and_become_no_formula(translated, text, expected):
    assert translated(text) == expected


@pytest.mark.parametrize(
    ("text", "parts", "expected"),
    [
        ("It is ==very important==.", (0, "Capital ", 1, "ici"), "==Capital== ici"),
        ("Use ^^a *new* one^^", (0, 1, "neuf", 2, " ici", 3, " !"), "^^*neuf* ici^^ !"),
        ("Use ++new words++", (0, "mots", 1, " ici"), "++mots++ ici"),
        ("a ==b== c", ("は", 0, "語", 1, "を"), "は<mark>語</mark>を"),
        ("Drink H~2~O now", (0, " à boire"), "H~2~O à boire"),
        ("So ==a *b== c*", ("x ", 0, "y", 1), "x *y*"),
        ("Plain", ("a ==b== x^2^ ++c++",), "a \\==b== x\\^2^ \\++c++"),
    ],
)
def test_the_marks_of_mkdocs_move_with_their_words(text, parts, expected):
    assert rewritten(text, *parts) == expected


def test_a_wrapped_sentence_is_one(translated):
    assert (
        translated("> - One *two\n>   three*. Four.", "marking") == "> - ‹One *two three*.› ‹Four.›"
    )


def test_a_link_keeps_the_label_that_was_its_text(translated):
    definitions = "\n\n[guide]: a\n[logo]: b"
    expected = "[‹guide›][guide]"
    result = translated(f"[guide]\n\n[guide][]\n\n![logo]{definitions}", "marking")
    assert result == f"{expected}\n\n{expected}\n\n![‹logo›][logo]{definitions}"


def test_front_matter_keeps_its_settings(translated):
    head = (
        "title: It's here # c\ndescription: >\n  One\n  two\ntags: [a]\nx:\n  title: b\nlang: en\n"
    )
    result = translated(f"---\n{head}---\ntext", target="fr").split("---\n")
    expected = {"title": "IT'S HERE", "description": "ONE TWO", "lang": "fr"}
    assert yaml.safe_load(result[1]) == yaml.safe_load(head) | expected
    assert result[2] == "TEXT"
    result = translated("+++\ntitle = 'a'\nslug = 'b'\n[menu]\ntitle = 'c'\n+++\n").split("+++")
    assert tomllib.loads(result[1]) == {"title": "A", "slug": "b", "menu": {"title": "c"}}


def test_rules_are_no_front_matter(translated):
    assert translated("---\n\none\n\n---\n\ntwo: three\n") == "---\n\nONE\n\n---\n\nTWO: THREE\n"


@pytest.mark.parametrize(
    ("text", "parts", "page"),
    [
        ("a **b** c", ("は", 0, "「語」", 1, "を"), "は<strong>「語」</strong>を"),
        ("a _b_ c", ("は", 0, "語", 1, "を"), "は<em>語</em>を"),
        ("a *b* c", ("x", 0, " y ", 1, "z"), "x <em>y</em> z"),
        ("*a* and *b*", (0, "x", 1, 2, "y", 3), "<em>x</em><em>y</em>"),
        ("`a` and `b`", (0, 1, "語"), "<code>a</code> <code>b</code>語"),
        ("See http://a.org now", (0, "を"), '<a href="http://a.org">http://a.org</a> を'),
        ("First", ("1. mai",), "1. mai"),
        ("First", ("snake_case 5 $",), "snake_case 5 $"),
    ],
)
def test_markup_works_beside_new_words(text, parts, page):
    result = rewritten(text, *parts)
    options = cmarkgfm.Options.CMARK_OPT_UNSAFE
    assert cmarkgfm.github_flavored_markdown_to_html(result, options) == f"<p>{page}</p>\n"


def test_markup_that_the_source_lacks_is_dropped():
    assert rewritten("One", "Un", Code("<b>", Role.FIXED, is_native=True)) == "Un"


@pytest.mark.parametrize("parts", [("Un",), ("Un", 1, "x", 0), (0, "x", 1, 0, "y", 1)])
def test_a_translation_with_broken_markup_is_not_used(parts, caplog):
    assert rewritten("One [two](a)", *parts) == "One [two](a)"
    assert "not translated" in caplog.text


def test_a_translation_that_would_parse_otherwise_is_not_used(caplog):
    text = "We build tools for  \ngood people"
    assert rewritten(text, "Outils") == text
    assert "not translated" in caplog.text


def test_deep_nesting_is_refused(translated):
    with pytest.raises(InputError, match=r"text\.md, line 3: elements may be nested at most 512"):
        translated("a\n\n" + ">" * 100_000 + " b")

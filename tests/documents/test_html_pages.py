import codecs

import pytest
from selectolax.lexbor import LexborHTMLParser

from hybrid_mt import Memory
from hybrid_mt.errors import InputError

PAGE = """<!DOCTYPE html>
<html lang=en-US><head><meta charset="utf-8"><title>Caf&eacute; page</title>
<script>if (a<b) {{ show("</p>") }</script>
<body><P CLASS = 'x' >Café au
   lait&nbsp;&amp; <b>more <i>tea</b> now</i><!-- a note -->
<p>We build good tools for<br>
people who read. <img alt=Logo src=a.png?x=1&y=2></>
"""


@pytest.fixture
def translated(rewriting, tmp_path):
    def run(page, way="shouting", target="en", **options):
        source, out = tmp_path / "page.html", tmp_path / "out.html"
        source.write_bytes(page if isinstance(page, bytes) else page.encode())
        rewriting(way, "en", target).fill(source, out, overwrite=True, **options)
        return out.read_bytes() if isinstance(page, bytes) else out.read_bytes().decode()

    return run


@pytest.mark.parametrize("page", [PAGE, PAGE.replace("\n", "\r\n"), "\ufeff" + PAGE, ""])
def test_copying_gives_the_same_bytes(translated, page):
    assert translated(page, "copying") == page


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<p>One <b>two\n three</b> four. Five.", "<p>‹One <b>two three</b> four.› ‹Five.›"),
        ("<span>One </span><span>two</span>", "‹<span>One </span><span>two</span>›"),
        ("<a>Home</a> <a>News</a>", "<a>‹Home›</a> <a>‹News›</a>"),
        ("<li>One<li>Two", "<li>‹One›<li>‹Two›"),
        ("One <b>a <i>b</b> c</i> d", "‹One <b>a <i>b</b> c</i> d›"),
        ("One<br>Two", "‹One›<br>‹Two›"),
        ("We build tools<br>everywhere", "‹We build tools<br>everywhere›"),
        ("One.<sup>1</sup> Two.", "‹One.›<sup>1</sup> ‹Two.›"),
        ("<h2><b>2.1.</b> One<a>¶</a></h2>", "<h2><b>2.1.</b> ‹One›<a>¶</a></h2>"),
        (
            "{% if a > b %}One{% else %}Two{% endif %}",
            "{% if a > b %}‹One›{% else %}‹Two›{% endif %}",
        ),
    ],
)
def test_what_is_one_sentence(translated, page, expected):
    assert translated(page, "marking") == expected


@pytest.mark.parametrize(
    "expected",
    [
        *(
            gap.join(f"<span{classes}>‹{word}›</span>" for word in ("Water", "Price", "Home"))
            for gap in (" ", "\n  ", "", " | ")
            for classes in ("", ' class="tag"', ' class="x"')
        ),
        "<span>\n ‹Water›\n</span><span>\n ‹Price›\n</span>",
        "<span class=x>‹water›</span> <span class=x>‹price›</span>",
        "<span class=x>‹水›</span> <span class=x>‹価格›</span>",
        "<span class=x>‹Sign in›</span> <span class=x>‹Help›</span>",
        "<span class=key>‹Status›</span><span class=value>‹active›</span>",
        "<span>‹Price›</span><span>$5</span>",
        "‹Our topics›<br><span>‹Water›</span> <span>‹Price›</span>",
        '<div>‹Price›<span class="badge">‹New›</span></div>',
        "‹Price›<span>‹New›</span>",
        '‹Inbox› <span class="badge bg-info">4</span>',
        '<span class="badge">‹New›</span> ‹Dark mode is here›',
        "<a><strong>‹Account›</strong><small>‹Change your password›</small></a>",
        "<strong>‹Account›</strong>\n<small>‹Change your password.›</small>",
        '<p lang="de">Das Haus <span lang="en">‹is big›</span> und alt</p>',
        '<p translate="no">Acme <i translate="yes">‹is big›</i> <i lang="en">Inc</i></p>',
        "‹<span>The </span><span>house is</span><span> big</span>›",
        "‹<span>Open</span> <span>the file</span>›",
        "‹<span class=w>Open</span> <span class=w>the</span> <span class=w>File</span>›",
        "‹<span class=c>We love </span><span class=c>Paris</span>›",
        "‹<span>Welcome to</span> <span>Paris</span>›",
        "‹<span>Hello</span> <span>John</span>!›",
        "‹<span>Hou</span><span>se</span>›",
        "‹<span>HOU</span><span>SE</span>›",
        "‹<span class=c>家は</span><span class=c>大きい</span>›",
        "‹<b>New</b> <i>York</i>›",
        "‹Use Git<b>Hub</b>›",
        "‹Open <span>Settings</span>›",
        '‹The <span class="badge">New</span> sign is red›',
    ],
)
def test_neighbours_are_apart_unless_they_make_a_sentence(translated, expected):
    page = expected.replace("‹", "").replace("›", "")
    assert translated(page, "marking").split() == expected.split()


@pytest.mark.parametrize(
    "expected",
    [
        "<title>A &lt; B</title><meta name=description content='A PAGE'>",
        '<meta name="viewport" content="wide"><link rel="stylesheet" title="dark">',
        'SEE <a href="a.html" title="THE NEXT">IT <img alt="A CAT" src="cat"></a> NOW',
        '<input type="submit" value="SEND"><input value="data" placeholder="NAME">',
        '<button aria-label="CLOSE IT">OK</button><textarea title="SAY">raw <b></textarea>',
        "RUN <code>make <b>all</b></code>, <kbd>enter</kbd> OR <math><mi>x</mi></math>",
        "<pre>one\n  two</pre><style>p {}</style><script>a<b</script>TEXT",
        'A <span translate="no">brand <b title="x">name</b></span> <i class="notranslate">b</i> C',
        '<div translate="no">one <p translate="yes">TWO</p> three</div>FOUR',
        '<p translate="no">one<p>TWO<ul><li translate="no">a<ul><li>b</ul>c<li>D</ul>',
        '<table><tr translate="no"><td>a<tr><td><code>b<td>C</table>',
        '<dl><dt translate="no">a<dd>B</dl><select><option translate="no">c<option>D</select>',
        "<b><code>a</b> b</code> C",
        'A <q lang="de">guten tag</q> B',
        'HI {{ user.name }}, <?php echo "a>b"; ?> <%= x %> AND \\(x + y\\) <i class="math">z</i>',
        '<a href="{{ url("a") }}" title="FOR {{ who }}">GO</a> TO https://a.org/b',
        "ONLY US$5 FOR ONE AND US$3 FOR TWO, FROM $5 TO 10$",
        "CHEAP ($$) OR VERY DEAR ($$$), $$ FOR LUNCH AND $$ FOR TEA<p>SO $$ ab + cd $$ OR $$x$$",
        "<code>{{</code> AND <code>}}</code>",
        "A &product; AND &amp;eacute; OR _name",
        "<noscript><p>TURN IT ON</p></noscript>A <svg><title/><text>b</text></svg> C",
        '<script src="a"/><p>ONE<a id="x"/> TWO</p><![CDATA[a > b]]>',
        '<p style="white-space: pre-wrap">ONE\n  TWO</p>',
    ],
)
def test_only_prose_changes(translated, expected):
    assert translated(expected.lower().replace("cdata", "CDATA")) == expected


def test_an_unquoted_value_gains_quotes(translated):
    assert translated("<img alt=cat src=a>") == '<img alt="CAT" src=a>'


@pytest.mark.parametrize(
    ("label", "encoding"),
    [("utf-8", "utf-8-sig"), ("utf-16", "utf-16"), ("ISO-8859-1", "cp1252"), ("utf-16", "utf-8")],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_variants_give_the_same_page(translated, label, encoding, line_end):
    variant = PAGE.replace("utf-8", label).replace("\n", line_end)
    result = translated(variant.encode(encoding), "marking").decode(encoding)
    clean = LexborHTMLParser(translated(PAGE, "marking"))
    assert LexborHTMLParser(result).body.html == clean.body.html
    assert result.count("\n") == result.count(line_end)


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        (b'<?xml version="1.0" encoding="ISO-8859-1"?><p>', b"&#8249;\xe9t\xe9&#8250;"),
        (b'<meta http-equiv=Content-Type content="a; charset=windows-1252">', b"\x8b\xe9t\xe9\x9b"),
        (b"<!-- <meta charset=koi8-r> --><html>", b"&#8249;&#233;t&#233;&#8250;"),
        (codecs.BOM_UTF8 + b"<meta charset=latin1>", "‹été›".encode()),
        (b"<p>", "‹été›".encode()),
    ],
)
def test_a_character_that_the_encoding_lacks_is_a_reference(translated, start, expected):
    assert translated(start + b"&eacute;t&eacute;", "marking") == start + expected


def test_the_language_and_the_direction_follow_the_target(translated):
    page = '<html lang="en-GB" xml:lang="en"><p lang="de">a<p lang=en translate=no>b'
    assert translated(page, target="fr") == page.replace("en-GB", "fr").replace('"en"', '"fr"')
    page = '<p lang="de">das <i lang="en" title="so">big</i>'
    assert translated(page, target="fr") == '<p lang="de">das <i lang="fr" title="SO">BIG</i>'
    assert translated("<html lang=en>", target="ar") == '<html dir="rtl" lang=ar>'
    assert translated("<html dir=ltr>", target="he") == "<html dir=rtl>"


def test_a_memory_answers_a_wrapped_sentence_and_adds_no_markup(translated, tmp_path):
    with Memory.create(tmp_path / "memory", "en", "fr") as memory:
        memory.add("Save the file.", "Gardez <b> & le fichier.")
        result = translated("<p><i>Save the\n file.</i>", target="fr", memory=memory)
    assert result == "<p><i>Gardez &lt;b&gt; &amp; le fichier.</i>"


def test_a_careless_system_loses_no_element(translated):
    def elements(page):
        return [own.tag for own in LexborHTMLParser(page).css("*")]

    assert elements(translated(PAGE, "careless")) == elements(PAGE)


@pytest.mark.parametrize(
    ("page", "message"),
    [
        (b"<p>a\n<a href='b", "line 2: the file ends before this tag"),
        (b"<p>a\n<!-- b\n<p>c", "line 2: this comment is never closed"),
        (b"<script>a\n<p>b", "line 2: the file ends before this tag"),
        (b"<meta charset=utf-8>\ncaf\xe9", "line 2: byte 0xe9 is not valid UTF-8"),
        (b"\n" + b"<div>" * 513, "line 2: elements may be nested at most 512 deep"),
    ],
)
def test_a_damaged_page_is_refused(translated, tmp_path, page, message):
    with pytest.raises(InputError, match=f"page.html, {message}"):
        translated(page)
    assert not (tmp_path / "out.html").exists()


def test_implied_end_tags_do_not_count_as_nesting(translated):
    assert translated("<p><font>a" * 600) == "<p><font>A" * 600

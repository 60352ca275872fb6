"""What is prose. The backend writes it in capitals, so all that stays small was copied."""

import pytest


@pytest.fixture(scope="module")
def shouting(rewriting):
    return rewriting("shouting", "en", "en")


@pytest.fixture(scope="module")
def marking(rewriting):
    return rewriting("marking", "en", "en")


@pytest.mark.parametrize(
    "expected",
    [
        "YOU HAVE %#@items@ IN %1$#@folders@",
        "^[%lld FILE](inflect: true) OF ${name} AND { -brand-name }",
        "SEND %(file name)s, %name% AND %<user>s TO {user}",
        "{count, number} FILES SINCE {day, date, short}",
        "{n, plural, offset:1 =0 {} one {A FILE} other {# FILES OF {w, select, a {HER} b {HIM}}}}",
        "THERE {0,choice,0#ARE NO FILES|1#IS ONE|1<ARE {0,number,integer} FILES}.",
        "ASK @green OR @blue@example.org ABOUT #music :fire: NOW",
        "EDIT settings.json, docs/help.md, *.txt OR /etc/hosts ON help.example.org",
        "CALL file_name OR open() WITH --force-delete OR -f",
        "USE os.path.join, obj.__class__ OR ord('a', x=1) ON FILE(S), E.G. A.M.",
        'SET color="red" IN c:\\users\\me',
        "TYPE <code>make <b>clean</b></code> OR PRESS <kbd>home</kbd>",
        'OPEN <span translate="no">a <span>blue</span> one</span> <span class="x">NOW</span>',
        '<script>var color = "red";</script><!-- a note -->',
        "SAVE &amp; CLOSE THE &lt;file&gt; &copy;&nbsp;NOW",
        "THE <s>OLD PRICE</s> OF <NO FILE CHOSEN>",
        "SEE THE [USER GUIDE](docs/a_(b).md) AND [![NEW](a.png)](b.html) OR [THIS][ref]",
        "RUN `make clean` OR ``a `b` c`` ON **RED** *OR* _BLUE_ ~~ONES~~",
        "SEE :ref:`the list <install>`, :py:func:`open` AND |release|",
        "READ THE `USER GUIDE <https://example.org/a>`_ AND `this`_",
        "cp <source> <dest>",
        "USE --color=never, --level[=n], user=%s, event::__construct OR /tmp",
        "{% if x %}RED{% endif %} &lt;a href=x&gt;ONE&lt;/a&gt; [b]FOR[/b] :name",
        '[red]: http://example.org "open file"',
        ".. code-block:: python",
        ":param name: THE NAME",
        "SEE A) THIS, B) THAT AND ALL FILES (*) :)",
        "COPY <file> TO <folder>",
        "  a) CLOSE\tTHE   WINDOW ",
        "> - [x] DONE",
        "| FILE NAME | SIZE |",
        "TAKE 5 mg OR 2 ml/h",
    ],
)
def test_only_prose_is_translated(shouting, expected):
    found = shouting.explain(expected.lower())
    assert (found.translation, found.warnings) == (expected, ())


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("the user&#39;s caf&eacute; isn&apos;t", "THE USER'S CAFÉ ISN'T"),
        ("side\xadeffect\u200b and side&shy;effect", "SIDEEFFECT AND SIDEEFFECT"),
        ("two\0words", "TWO WORDS"),
        ("Call AT&T now", "CALL AT&T NOW"),
        ("Show fi&les && more", "SHOW FI&LES && MORE"),
        ("see C:\\Program Files\\My App\\a now", "SEE C:\\Program Files\\My App\\a NOW"),
        ("press Ctrl+Shift+s", "PRESS Ctrl+Shift+s"),
        ("Save &as", "S&AVE AS"),
        ("a \x1b[1mbold\x1b[0m one", "A \x1b[1mBOLD\x1b[0m ONE"),
    ],
)
def test_characters_are_read_as_a_reader_sees_them(shouting, line, expected):
    assert shouting.translate(line) == expected


@pytest.mark.parametrize(
    "expected",
    [
        "1. ‹Open the file›",
        "## ‹Open it.› ‹Then close it.›",
        "\t‹Name›\t‹Size›",
        "‹Dr. Smith paid $3.50.› ‹It works!› ‹Does it?› ‹%s failed.›",
        "1. ‹Open it, e.g. with <b>Open. Then</b> go.› <p>‹See.› ‹Now.›</p>",
        '‹See <a title="One. Two">it</a> at www.example.org/A.B and so on... or not.›',
        "<i>‹It is cold.› ‹Close it.›</i>",
        "‹Line one›<br/>‹line two›",
        "<b>‹One›<br>‹two›</b>",
        "‹text›;‹editor›;",
        "‹Name›  ‹Size›",
        "A. ‹Open it›",
        "‹Plan A\xa0.› ‹Go.›",
        "‹For example›::",
        "00:00:01,000 --> 00:00:04,000",
        "‹A slip  of the thumb›",
    ],
)
def test_layout_stays_between_the_sentences(marking, expected):
    assert marking.translate(expected.replace("‹", "").replace("›", "")) == expected


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("de-AT", "‹Am 3. Oktober war er der 2. Sieger.› ‹Gut.›"),
        ("de", "‹3. Mai 2020›"),
        ("de", "3. ‹Datei öffnen›"),
        ("ar", "‹مرحبا، كيف حالك؟› ‹بخير›"),
    ],
)
def test_sentences_end_as_their_language_has_it(rewriting, language, expected):
    line = expected.replace("‹", "").replace("›", "")
    assert rewriting("marking", language, language).translate(line) == expected


@pytest.mark.parametrize(
    "line",
    [
        "a <b>bold word",
        "a </i> word",
        "<b>a <i>b</b> c</i>",
        "**a word",
        "a (b <b>c) d</b>",
        "a “b",
    ],
)
def test_unbalanced_markup_is_kept_and_warned_of(shouting, line):
    found = shouting.explain(line)
    assert found.translation.lower() == line and found.translation != line
    assert {warning.partition(":")[0] for warning in found.warnings} == {"unbalanced markup"}


@pytest.mark.parametrize(
    ("target", "line", "expected"),
    [
        ("fr", "click \"a\" (or 'b')", "CLICK « A » (OR « B »)"),
        ("de", "“say ‘it’s on’ now”", "„SAY ‚IT’S ON‘ NOW“"),
        ("en", "click « a » or „b“", 'CLICK "A" OR "B"'),
        ("en", "open `a' and `b'", "OPEN 'A' AND 'B'"),
        ("en", "open &quot;a&quot;", "OPEN &quot;A&quot;"),
        ("fr", 'the users\' 15" or 3" one', 'THE USERS\' 15" OR 3" ONE'),
        ("fr", "de l'{name}", "DE L’{name}"),
    ],
)
def test_quotes_follow_the_target(rewriting, target, line, expected):
    found = rewriting("shouting", "en", target).explain(line)
    assert (found.translation, found.warnings) == (expected, ())


@pytest.mark.parametrize(
    "piece", ["<b>", "(", "`", "*a ", "{n, plural,", "[a](", "1,", " ", "a.", "a-"]
)
def test_a_long_run_of_syntax_comes_back_whole(shouting, piece):
    line = piece * 20_000 + "x"
    assert len(shouting.translate(line)) == len(line)

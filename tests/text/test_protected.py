import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid_mt import _native
from hybrid_mt.text import TextProcessor
from hybrid_mt.text.processor import is_protected

PROTECTED = [
    *["%s", "%1$s", "%(Name)s", "%.2f", "%lld", "%-10s", "%'d", "%.*s", "%@", "%Y", "%%", "%1"],
    *["%2lus", "%0Aprotect"],
    *["%PRODUCTNAME", "%PATH%", "%user", "%{Link}", "$(ARG1)", "$HOME", "$name$", "${X}"],
    *["{User}", "{0}", "{}", "{0:.2f}", "{{ X|upper }}", "{% if X %}", "{ $Count }"],
    *["https://Example.org/a?b=1&c=[2]", "www.Example.org", "http://a.org/Été_(film)"],
    *["Jo.Müller+x@mail.example.org", "<B>", "<x id='1'/>", '<a href="X  y>" hidden>'],
    *["<a\ttitle='e\u0301\xa0أ'>", "&amp;", "&#124;", "&#32;", "<s>", "<unk>"],
]
ORDINARY = [
    *["50% of", "100%ig", "50 %ige", "die 3 %-Hürde", "%2.5", "$1", "$5 million", "5 $US"],
    *["a < b > c", "a<b and c>d", "<no file>", "{two words}", "R&D;", "me@home", "http://", "www."],
]
PARTS = [*PROTECTED, *ORDINARY, *" \n\r\x85\0.,'\"%$<>{}&;@1a\u0301\u200f", "أ"]
LINES = st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=10).map("".join)
TOKENIZERS = ["sacremoses", "mosestokenizer"]


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@pytest.mark.parametrize("language", ["en", "ar"])
@pytest.mark.parametrize("text", PROTECTED)
def test_one_token_that_comes_back_unchanged(processor, tokenizer, language, text):
    ours = processor(language, tokenizer=tokenizer, lowercase=True)
    tokens = ours.encode(f"See {text}, then ({text}).")
    assert [is_protected(token) for token in tokens.split()] == [0, 1, 0, 0, 0, 1, 0, 0]
    assert ours.decode(tokens) == f"see {text}, then ({text})."
    assert ours.encode(tokens, tokenised=True) == tokens


@pytest.mark.parametrize("text", ORDINARY)
def test_prose_is_not_protected(processor, text):
    assert not any(map(is_protected, processor().tokenise(text).split()))


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("en", "<b>Save</b> it"),
        ("en", "Send %1$s to {user} at https://example.org/a?b=1"),
        ("en", "Process \"%s\" or files '%s' (%s), not “%s”"),
        ("en", 'Say "a" %s "b"'),
        ("en", "It is %s's turn: %d/%d, 5%% at %H:%M in #%1"),
        ("en", '<p>See (<a href="x y"><i>this</i></a>), <b>not</b> <i>that</i>.<br/>Go</p>'),
        ("en", "Copy <file> to Jo <jo@example.org>"),
        ("en", "Old <s> price </s> <unk> &amp; &#124; [ok] |"),
        ("de", "Die %s-Datei »%s« und „%1“ in %s.txt"),
        ("fr", "Ouvrir l'<b>image</b> d'%s « %s » : %d %%"),
    ],
)
def test_spacing_comes_back(processor, language, line):
    assert processor(language).decode(processor(language).encode(line)) == line


def test_casing_passes_over_tags_and_leaves_protected_tokens_alone(tmp_path):
    ours = TextProcessor.create("en")
    (tmp_path / "text").write_text("we save %s www.a.org\n" + "&lt;b&gt; Save &lt;/b&gt;\n" * 2)
    ours.learn_casing(tmp_path / "text")
    tokens = ours.encode("<b>Save</b> %S WWW.A.ORG")
    assert tokens == "&lt;b&gt; save &lt;/b&gt; %S WWW.A.ORG"
    assert ours.decode(tokens) == "<b>Save</b> %S WWW.A.ORG"
    assert ours.decode("www.a.org is up") == "www.a.org is up"


@settings(max_examples=250)
@given(line=LINES)
def test_is_protected_knows_exactly_the_tokens_that_were_protected(processor, line):
    line = "".join(c for c in line if c.isascii() and (c >= " " or c.isspace()))
    expected = list(map(_native.escape_token, _native.split_protected(line, False)[1::2]))
    assert list(filter(is_protected, processor().tokenise(line).split())) == expected


@given(st.lists(st.sampled_from([*"&|<>[]'\";#é😀", "amp;", "&lt;", "&#124;", "&#91;", "&#32;"])))
def test_escaping_round_trips(pieces):
    token = "".join(pieces)
    escaped = _native.escape_token(token)
    assert not set(escaped) & set("|<>[]'\"")
    assert html.unescape(escaped) == _native.unescape_token(escaped) == token


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@pytest.mark.parametrize("language", ["en", "ar"])
@given(line=LINES, tokenised=st.booleans())
def test_any_text_gives_one_line_of_escaped_tokens(processor, tokenizer, language, line, tokenised):
    ours = processor(language, tokenizer=tokenizer)
    tokens = ours.encode(line, tokenised=tokenised)
    assert tokens == " ".join(tokens.split())
    assert not set(tokens) & set("|<>[]'\"")
    for text in (ours.decode(tokens), ours.decode(line)):
        assert "".join(text.splitlines()) == text


@pytest.mark.parametrize(
    "unit", [*"a<%.{$&',@", "a.", "<a ", '<a b="', "<b>", "%s", "{{", "a@", "a://", "\u0301\u0323"]
)
def test_very_long_lines_lose_nothing(processor, unit):
    """Anything quadratic would take hours here."""
    ours, line = processor(lowercase=True), "1 " + unit * (500_000 // len(unit))
    assert sorted(ours.decode(ours.encode(line)).replace(" ", "")) == sorted(line.replace(" ", ""))

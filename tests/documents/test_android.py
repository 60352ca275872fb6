"""Android's string resources. Where aapt2 is installed, it reads what we write."""

import re
import shutil
import subprocess

import pytest
from lxml import etree

from hybrid_mt import InputError
from hybrid_mt.text.segment import Code, Role
from tests.fixtures.documents import filled, shout, texts_like_syntax


def resources(inside):
    return (
        '<!DOCTYPE resources [<!ENTITY app "Name">]>\n'
        f'<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">\n{inside}\n</resources>\n'
    )


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (r"Don\'t go\nnow &amp; caf\u00e9", r"DON\'T GO\nNOW &amp; CAFÉ"),
        ("\n  two\n  lines\n", "\n  TWO LINES\n"),
        ('"Don\'t  go "', '"DON\'T  GO "'),
        (r"\@ home\u0020", r"\@ HOME\u0020"),
        (r"smile \uD83D\uDE00", "SMILE 😀"),
        ("a <b>bold <i>word</i></b>", "A <b>BOLD <i>WORD</i></b>"),
        (
            'to <xliff:g id="a">%s km</xliff:g> in &app;',
            'TO <xliff:g id="a">%s km</xliff:g> IN &app;',
        ),
        ('<![CDATA[see <a href="x">this</a>]]>', '<![CDATA[SEE <a href="x">THIS</a>]]>'),
        (r"see &lt;a href=\"x\">this&lt;/a>", r"SEE &lt;a href=\"x\"&gt;THIS&lt;/a&gt;"),
        ("has %1$,d rows, 5%% done", "HAS %1$,d ROWS, 5%% DONE"),
        ("@string/other", "@string/other"),
        ("?attr/other", "?attr/other"),
    ],
)
def test_a_string_keeps_its_syntax(rewriting, tmp_path, given, wanted):
    (path := tmp_path / "strings.xml").write_text(resources(f'<string name="a">{given}</string>'))
    rewriting("shouting").fill(path, tmp_path / "out.xml")
    assert (tmp_path / "out.xml").read_text() == resources(f'<string name="a">{wanted}</string>')


def test_only_translatable_resources_change():
    text = resources(
        '<!-- note --><string name="a" translatable="false">keep</string><string name="e"/>\n'
        '<color name="c">red</color><item type="string" name="i">word</item>\n'
        '<string-array name="sizes"><item>word</item><item>@string/a</item></string-array>\n'
        '<string-array name="size_values"><item>keep</item></string-array>'
    )
    assert filled("android", text, shout) == text.replace("word", "WORD")
    assert filled("android", text, shout, name="donottranslate.xml") == text


@pytest.mark.parametrize(
    ("target", "quantities"),
    [("fr", "one other"), ("pl", "one few many other"), ("ar", "zero one two few many other")],
)
def test_plurals_gain_the_quantities_of_the_target(rewriting, tmp_path, target, quantities):
    count = '<xliff:g id="n">%d</xliff:g>'
    items = f'<item quantity="one">{count} day</item>\n <item quantity="other">{count} days</item>'
    (path := tmp_path / "a.xml").write_text(resources(f'<plurals name="p">\n {items}</plurals>'))
    rewriting("shouting", "en", target).fill(path, tmp_path / "b.xml")
    found = {
        own.get("quantity"): "".join(own.itertext())
        for own in etree.parse(tmp_path / "b.xml").iter("item")
    }
    wanted = [(own, "%d DAY" if own == "one" else "%d DAYS") for own in quantities.split()]
    assert found == dict(wanted)


def test_a_translation_adds_no_markup_and_no_directive():
    foreign = Code("<u>", Role.FIXED, is_native=True)
    text = resources('<string name="a"><b>%d</b> percent</string>')
    found = filled("android", text, lambda own: [own.parts[0], "%d %", foreign, " <i>"])
    assert found == resources('<string name="a">%d %% &lt;i&gt;</string>')


@pytest.mark.skipif(not shutil.which("aapt2"), reason="needs Android's aapt2")
@pytest.mark.parametrize("form", ["word {}", '"word {}"', "<![CDATA[word {}]]>"])
def test_android_reads_any_translation_as_it_was_meant(tmp_path, form):
    texts = [f"{own.replace('%', '').replace('😀', '')}$" for own in texts_like_syntax(300)]
    strings = (f'<string name="s{n:03}">{form.format(n)}</string>' for n in range(len(texts)))
    text = filled("android", resources("".join(strings)), lambda own: [texts[int(own.text[5:])]])
    (tmp_path / "values").mkdir()
    (tmp_path / "values/strings.xml").write_text(text)
    (tmp_path / "manifest.xml").write_text('<manifest package="a.b"/>')
    for command in (
        "compile values/strings.xml -o .",
        "link values_strings.arsc.flat --manifest manifest.xml -o a.apk",
        "dump strings a.apk",
    ):
        done = subprocess.run(["aapt2", *command.split()], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stderr
    assert set(re.findall(r"String #\d+ ?: (.*?\$)\n", done.stdout.decode(), re.S)) == set(texts)


@pytest.mark.parametrize(
    ("text", "error"),
    [("<resources>\n<string>cut", "line 2: damaged XML"), ("<menu/>", "expected <resources>")],
)
def test_damage_is_refused(text, error):
    with pytest.raises(InputError, match=error):
        filled("android", text, shout)

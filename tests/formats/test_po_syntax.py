import gettext
import shutil
import subprocess
from pathlib import Path

import polib
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hybrid_mt.corpus.po import read_catalogue
from hybrid_mt.errors import InputError
from hybrid_mt.formats.po import parse_entries, statement


def parsed(text, charset="utf-8"):
    return list(parse_entries(Path("a.po"), text.split("\n"), charset))


def test_an_entry_knows_its_flags_context_and_lines():
    gone, entry = parsed(
        '#, fuzzy\n#~ msgid "a"\n#~ msgstr "b"\n\n'
        '#, c-format\n#,no-wrap , range: 0..9\n#| msgid "old"\nmsgctxt ""\nmsgid "one"\n'
        'msgid_plural ""\n"many"\nmsgstr[0] "un"\nmsgstr[1] "plu"\n"sieurs"\n# The end\n'
    )
    assert gone.obsolete and gone.is_fuzzy and gone.context is None
    assert (entry.context, entry.source, entry.plural_source) == ("", "one", "many")
    assert entry.translations == {0: "un", 1: "plusieurs"}
    assert entry.flags == ("c-format", "no-wrap", "range: 0..9")
    assert (entry.flags_line, entry.previous_line) == (5, 6)
    assert (entry.lines, entry.translation_lines) == (range(7, 14), range(11, 14))


@pytest.mark.parametrize(
    ("charset", "written", "text"),
    [
        ("UTF-8", r"\a\b\f\n\r\t\v\"\\n", '\a\b\f\n\r\t\v"\\n'),
        ("UTF-8", r"é caf\303\251 \xc3\xA9 \1011\33[m", "é café é A1\33[m"),
        ("UTF-8", 'caf\\303"\n"\\251 \\x7"\n"1', "café \a1"),
        ("ISO-8859-1", r"é caf\351", "é café"),
        ("KOI8-R", r"\304\301", "да"),
        ("SHIFT_JIS", r"表 \225\134 \203A", "表 表 ア"),
    ],
)
def test_escapes_are_read_as_gettext_reads_them(tmp_path, charset, written, text):
    header = f'msgid ""\nmsgstr "Content-Type: text/plain; charset={charset}\\n"\n'
    (tmp_path / "a.po").write_text(f'{header}msgid "a"\nmsgstr "<{written}>"\n', charset)
    assert read_catalogue(tmp_path / "a.po", "utf-8").entries[1].translations == {0: f"<{text}>"}
    if shutil.which("msgfmt"):
        subprocess.run(["msgfmt", "-o", tmp_path / "a.mo", tmp_path / "a.po"], check=True)
        with (tmp_path / "a.mo").open("rb") as compiled:
            assert gettext.GNUTranslations(compiled).gettext("a") == f"<{text}>"


def test_an_unknown_escape_is_text():
    assert parsed('msgid "C:\\dir"\nmsgstr ""')[0].source == "C:\\dir"


@given(st.text(st.sampled_from('\\"\0\33\n\r\x85\u2028017axn é') | st.characters(codec="utf-8")))
def test_what_is_written_is_read_back(text):
    (entry,) = parsed(f"{statement('msgid', text)}\n{statement('msgstr', text)}")
    assert entry.source == entry.translations[0] == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\nmsgid "caf\\351"\nmsgstr ""', "line 2: .*escapes are not valid UTF-8"),
        ('"a"', "line 1: .*a msgid and then its msgstr"),
        ('msgid "a"\nmsgstr ""\nmsgstr ""', "line 3: PO syntax error"),
        ('msgid "a"\nmsgstr[0] ""', "line 2: .*msgid_plural"),
        ('msgid "a"\nmsgid_plural "b"\nmsgstr ""', "line 3: .*msgid_plural"),
        ('msgid "a"\nmsgid_plural "b"\nmsgstr[0] ""\nmsgstr[0] ""', "line 4: PO syntax error"),
        ('msgid "a"\n#~ msgstr ""', "line 2: .*obsolete"),
    ],
)
def test_faults_name_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=f"a.po, {message}"):
        parsed(text)


@pytest.mark.parametrize("name", ["gnome-calculator.ar", "python-howto-logging.fr"])
def test_real_catalogues_are_read_as_polib_reads_them(data, name):
    path = data / f"formats/{name}.po"
    header, entries = read_catalogue(path, "utf-8")
    expected = polib.pofile(path)
    assert header.fields == expected.metadata
    for own, other in zip(entries[1:], expected, strict=True):
        assert (own.context, own.source) == (other.msgctxt, other.msgid)
        assert (list(own.flags), own.obsolete) == (other.flags, other.obsolete)
        assert own.translations == (other.msgstr_plural or {0: other.msgstr})

import codecs
import re
import shutil
import subprocess

import polib
import pytest
from lxml import etree

from hybrid_mt import InputError, Memory, Translator
from hybrid_mt.corpus.formats import read_corpus
from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.documents.filling import fill_file
from hybrid_mt.documents.kinds import KINDS
from hybrid_mt.documents.review import Origin, Review
from hybrid_mt.text.segment import Segment

NOTE = "confidence 1.00; machine translation; no warnings"
MARKS = f"# hybrid-mt: {NOTE}\n#, fuzzy\n"
HEADER = r"""msgid ""
msgstr ""
"Language: fr\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n > 1);\n"
"""
# Each line is in the file before filling (-), after it (+), or both.
PO = r"""
 # A translator's note
+# hybrid-mt: NOTE
 #: a.c:1
+#, fuzzy
 #| msgid "old"
 msgctxt "menu"
 msgid ""
 "\topen \"it\"  "
 "now\n"
-msgstr ""
-""
+msgstr "\t‹open « it »›  ‹now›\n"

 msgid   "done"
 msgstr "fait"

 #, fuzzy
 msgid "unsure"
 msgstr "incertain"

-#, c-format
+# hybrid-mt: NOTE
+#, fuzzy, c-format
 msgid "one file"
 msgid_plural "%d files at 100%s"
-msgstr[0] ""
-msgstr[1] ""
+msgstr[0] "‹one file›"
+msgstr[1] "‹%d files at 100%s›"

 #~ msgid "gone"
 #~ msgstr ""
"""
XLIFF_1 = """
 <?xml version='1.0'?>
 <!-- kept -->
 <xliff version='1.2' xmlns='urn:oasis:names:tc:xliff:document:1.2'>
 <file source-language="en-US" target-language="fr"><body>
 <trans-unit id="1">
   <source>caf&#233; <g id='a>'>&amp; {}</g><x id="b" /> <ph>&lt;br></ph></source>
+  <target state="needs-review-translation" state-qualifier="mt-suggestion">\
‹café <g id='a>'>&amp; {}</g><x id="b" /> \
<ph>&lt;br></ph>›</target>
+  <note from="hybrid-mt" annotates="target">NOTE</note>
 </trans-unit>
 <trans-unit id="2"><source>copy</source>
-<target state='new'>copy</target></trans-unit>
+<target state="needs-review-translation" state-qualifier="mt-suggestion">‹copy›</target>
+<note from="hybrid-mt" annotates="target">NOTE</note></trans-unit>
 <trans-unit id="3"><source>draft</source><target state="new">brouillon</target></trans-unit>
 <group translate="no"><trans-unit id="4"><source>name</source></trans-unit></group>
 <trans-unit id="5"><source>a b</source>
 <seg-source><mrk mtype="seg" mid="1">a</mrk> <mrk mtype="seg" mid="2">b</mrk>
 <mrk mtype="seg" mid="3">c</mrk></seg-source>
-<target state="new"><mrk mtype="seg" mid="1">à</mrk>
-<mrk mtype="seg" mid="2"/><mrk mtype="seg" mid="3">c</mrk></target></trans-unit>
+<target state="needs-review-translation" state-qualifier="mt-suggestion">\
<mrk mtype="seg" mid="1">à</mrk>
+<mrk mtype="seg" mid="2">‹b›</mrk><mrk mtype="seg" mid="3">‹c›</mrk></target>
+<note from="hybrid-mt" annotates="target">segment 2: NOTE</note>
+<note from="hybrid-mt" annotates="target">segment 3: NOTE</note></trans-unit>
 </body></file></xliff>
"""
XLIFF_2 = """
-<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" srcLang="en">
+<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="fr">
 <x:file id="f"><x:unit id="1">
-<x:segment>
+<x:notes><x:note category="hybrid-mt" appliesTo="target">segment 1: NOTE</x:note></x:notes>
+<x:segment state="initial" subState="hybrid-mt:needs-review">
 <x:source xml:space="preserve"> <x:pc id="1">bold</x:pc></x:source>
+<x:target xml:space="preserve"> ‹<x:pc id="1">bold</x:pc>›</x:target>
 </x:segment><x:segment state="final"><x:source>none</x:source><x:target/></x:segment>
 </x:unit></x:file></x:xliff>
"""


def version(text, signs):
    text = text.replace("NOTE", NOTE)
    return "".join(f"{line[1:]}\n" for line in text.splitlines()[1:] if line[:1] in signs)


@pytest.fixture
def filled(rewriting, tmp_path):
    def fill(name, content, languages=("en", "fr"), encoding="utf-8", way="marking"):
        (tmp_path / name).write_bytes(content)
        translator = rewriting(way, *languages)
        translator.fill(tmp_path / name, tmp_path / "out", encoding=encoding, overwrite=True)
        return (tmp_path / "out").read_bytes()

    return fill


@pytest.mark.parametrize(
    ("name", "head", "text"), [("a.po", HEADER, PO), ("a.xlf", "", XLIFF_1), ("a.xlf", "", XLIFF_2)]
)
@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_only_the_untranslated_entries_change(filled, name, head, text, encoding, ending):
    before, after = (
        (head + version(text, signs)).replace("\n", ending).encode(encoding)
        for signs in (" -", " +")
    )
    assert filled(name, before, encoding=encoding) == after
    assert filled(name, after, encoding=encoding) == after


def test_filled_entries_are_not_learnt_from(tmp_path):
    for name, text in ("a.po", HEADER + version(PO, " +")), ("a.xlf", version(XLIFF_2, " +")):
        (tmp_path / name).write_text(text)
        assert "‹" not in str(list(read_corpus(tmp_path / name, "en", "fr")))


@pytest.mark.parametrize("charset", ["CHARSET", "ISO-8859-1"])
def test_a_charset_that_cannot_hold_the_translations_becomes_utf8(filled, charset):
    content = HEADER.replace("UTF-8", charset) + 'msgid "a"\nmsgstr ""'
    expected = HEADER + MARKS + 'msgid "a"\nmsgstr "‹a›"'
    assert filled("a.pot", content.encode()).decode() == expected


def test_a_charset_on_the_msgstr_line_is_obeyed(filled):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=ISO-8859-1\\n"\n'
    content = f'{header}msgid "caf\\351"\nmsgstr ""\n'.encode()
    expected = f'{header}{MARKS}msgid "caf\\351"\nmsgstr "CAFÉ"\n'.encode("latin-1")
    assert filled("a.po", content, way="shouting") == expected


def test_escaped_bytes_keep_their_meaning_when_the_charset_changes(filled):
    entries = 'msgid "tea"\nmsgstr ""\n"th\\351"\n\nmsgid  "caf\\351"\nmsgstr ""\n'
    content = HEADER.replace("UTF-8", "ISO-8859-1") + entries
    expected = f'msgid "tea"\nmsgstr "thé"\n""\n\n{MARKS}msgid  "café"\nmsgstr "‹café›"\n'
    assert filled("a.po", content.encode()).decode() == HEADER + expected


def test_a_byte_order_mark_stays_first(filled):
    content = filled("a.po", codecs.BOM_UTF8 + b'msgid "a"\nmsgstr ""\n')
    assert content.startswith(codecs.BOM_UTF8 + MARKS.encode())


def test_a_form_for_many_counts_keeps_the_number(filled):
    header = re.sub("nplurals.*;", "nplurals=3; plural=n%10==1 ? 0 : n%10<5 ? 1 : 2;", HEADER)
    entry = 'msgid "a file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\nmsgstr[2] ""\n'
    (found,) = polib.pofile(filled("a.po", (header + entry).encode()).decode())
    assert found.msgstr_plural == dict.fromkeys(range(3), "‹%d files›")


@pytest.mark.parametrize(
    ("flag", "source", "expected"),
    [
        ("c-format", "bad %<PRIu64> size", "‹bad %<PRIu64> size›"),
        ("ruby-format", "open %<name>s", "‹open %<name>s›"),
        ("lisp-format", "open ~A", "‹open ~A›"),
        ("java-format", "l'eau {0} d''or", "‹l''eau {0} d''or›"),
        ("wrap", r"go <a b=\"c\"\n d=\"e\">on</a>", r"‹go <a b=\"c\"\n d=\"e\">on</a>›"),
        ("wrap", r"a\033b\\n\a", r"‹a\033b›\\n\a"),
    ],
)
def test_directives_tags_and_escapes_stay_whole(filled, flag, source, expected):
    content = f'#, {flag}\nmsgid "{source}"\nmsgstr ""'.encode()
    assert filled("a.po", content).decode().endswith(f'msgstr "{expected}"')


def test_the_memory_answers_an_entry_of_several_lines(system, tmp_path):
    (tmp_path / "a.po").write_text('msgid "Die Uhr\\nist  da.\\n"\nmsgstr ""\n')
    with Memory.create(tmp_path / "memory", "de", "en") as memory:
        memory.add("Die Uhr ist da.", "Stored.")
        Translator(system, memory=memory).fill(tmp_path / "a.po", tmp_path / "b.po")
    assert polib.pofile(tmp_path / "b.po")[0].msgstr == "Stored.\n"


def test_a_translation_that_would_break_the_format_is_not_used(tmp_path):
    content = f'{HEADER}#, c-format\nmsgid "%d percent"\nmsgstr ""\n'.encode()
    (tmp_path / "a.po").write_bytes(content)
    filler = Filler(("en", "fr"), lambda _: [Draft(Segment(("%d %",)), Review(Origin.EXACT, 1))])
    fill_file(tmp_path / "a.po", tmp_path / "b.po", KINDS["po"], filler, False)
    (entry,) = polib.pofile(tmp_path / "b.po")
    assert entry.msgstr == "%d percent"
    assert "confidence 0.00; copy of the source; warning: not translated" in entry.tcomment


@pytest.mark.parametrize(
    ("name", "content"), [("a.po", HEADER + version(PO, " -")), ("a.xlf", version(XLIFF_1, " -"))]
)
def test_other_languages_are_refused(filled, tmp_path, name, content):
    with pytest.raises(InputError, match=r"fr.*but the system.*into de"):
        filled(name, content.encode(), languages=("en", "de"))
    assert not (tmp_path / "out").exists()


def test_the_command_fills_xliff_with_tags_around_their_words(cli, system, tmp_path):
    source = 'Die Katze hat die <g id="1">Uhr</g> gesehen.'
    unit = f"<trans-unit><source>{source}</source></trans-unit>"
    (tmp_path / "a.xlf").write_text(f'<xliff><file source-language="de">{unit}</file></xliff>')
    cli("translate", system, "-i", tmp_path / "a.xlf", "-o", tmp_path / "b.xlf")
    assert etree.parse(tmp_path / "b.xlf").findtext(".//target/g") == "clock"


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext's msgfmt")
def test_gettext_accepts_what_we_fill(system, tmp_path):
    catalogue = polib.pofile(HEADER.replace("fr", "en"))
    for text in "Die %s hat die Uhr gesehen.\n", "%2$s hat % 1$d", "%d%% Die %.*s hat %c gekauft":
        catalogue.append(polib.POEntry(msgid=text, flags=["c-format"]))
    catalogue.append(polib.POEntry(msgid="Die {a} hat {b!r:>3}", flags=["python-brace-format"]))
    catalogue.save(tmp_path / "a.po")
    with Translator(system) as translator:
        assert translator.fill(tmp_path / "a.po", tmp_path / "b.po") == 4
    assert polib.pofile(tmp_path / "b.po")[0].msgstr == "The %s has seen the clock.\n"
    command = ["msgfmt", "--check-format", "--use-fuzzy", "-o", tmp_path / "b.mo"]
    subprocess.run([*command, tmp_path / "b.po"], check=True)


@pytest.mark.parametrize(
    ("flag", "expected"),
    [
        ("c", "THE % d OF %'d, %Id, %.*s, %m AND 100%%"),
        ("gcc-internal", "UNKNOWN %qs IN %<NEW GROUP%>"),
        ("python-brace", "THE {0[files]} {{AND}} {x!r: >10}"),
        ("sh", "THE $u IN ${dir}"),
        ("java", "''{0}'' IS {1,choice,0#NONE|1<{1,number} FILES}"),
        ("csharp", "THE {0,-10} AT {2:MMM d, yyyy}"),
        ("boost", "THE %1% OF %|3$+5|"),
        ("php", "THE %'.10d OF %2$s"),
        ("object-pascal", "THE %0:s OF %1:d"),
        ("qt-plural", "THE %n FILE(S) OF %Ln"),
    ],
)
def test_a_flag_says_which_directives_an_entry_has(rewriting, tmp_path, flag, expected):
    source = re.sub(r"\b(?!MMM)[A-Z]{2,}\b|\(S\)", lambda found: found[0].lower(), expected)
    (tmp_path / "a.po").write_text(f'#, {flag}-format\nmsgid "{source}"\nmsgstr ""\n')
    rewriting("shouting").fill(tmp_path / "a.po", tmp_path / "b.po")
    assert polib.pofile(tmp_path / "b.po")[0].msgstr == expected


@pytest.mark.parametrize(
    "expected",
    [
        "‹The file that you\\nchose is now\\n  in the folder.›\\n‹Open it?›\\n",
        "‹Options:›\\n  -a   ‹show all›\\n  -b   ‹be brief›",
        "‹Name of it›\\n‹size of it›",
        "{n, plural,\\n  one {‹A file›}\\n  other {‹# files›}\\n}",
    ],
)
def test_a_wrapped_sentence_is_one_and_other_lines_are_not(filled, expected):
    content = 'msgid "{}"\nmsgstr ""'.format(re.sub("[‹›]", "", expected))
    assert filled("a.po", content.encode()).decode().endswith(f'msgstr "{expected}"')


def test_a_pair_of_empty_elements_moves_with_its_words(system, tmp_path):
    source = 'Die Katze hat die Uhr <x id="START_B"/>gesehen<x id="CLOSE_B"/>.'
    unit = f"<trans-unit><source>{source}</source></trans-unit>"
    (tmp_path / "a.xlf").write_text(f'<xliff><file source-language="de">{unit}</file></xliff>')
    Translator(system).fill(tmp_path / "a.xlf", tmp_path / "b.xlf")
    expected = 'The cat has <x id="START_B"/>seen<x id="CLOSE_B"/> the clock.'
    assert expected in (tmp_path / "b.xlf").read_text()

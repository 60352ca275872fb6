import gzip
from collections import Counter

import pytest

from hybrid_mt.corpus.formats import read_corpus
from hybrid_mt.errors import InputError

CATALOGUE = r"""# A title
#, fuzzy
msgid ""
msgstr ""
"Language: fr_FR\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n > 1);\n"

#comment without a space
#: main.c:1
msgctxt "menu"
msgid "Coffee"
msgstr "Café"

#, c-format, fuzzy
#| msgid "Older"
msgid "Old"
msgstr "Vieux"

msgid "Untranslated"
msgstr ""

#~ msgid "Gone"
#~ msgstr "Parti"

msgid "Two\n"
"\"lines\""
msgstr "Deux\nlignes"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d fichier"
msgstr[1] "%d fichiers"
#,
"""
PAIRS = [
    ("Coffee", "Café"),
    ('Two "lines"', "Deux lignes"),
    ("%d file", "%d fichier"),
    ("%d files", "%d fichiers"),
]


@pytest.fixture
def read(tmp_path):
    def run(content, source="en", target="fr", name="app.po", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_corpus(tmp_path / name, source, target, **options))

    return run


def test_what_is_kept_and_what_is_counted(read):
    skipped = Counter()
    assert read(CATALOGUE, skipped=skipped) == PAIRS
    assert skipped == {"header": 1, "fuzzy": 1, "obsolete": 1, "empty": 1}


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CATALOGUE,
        "\ufeff" + CATALOGUE.replace("UTF-8", "ISO-8859-1"),
        CATALOGUE.replace("\n", "\r\n"),
        CATALOGUE.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        CATALOGUE.replace("UTF-8", "CHARSET"),
        CATALOGUE.replace("Deux\\n", "Deux\u2028"),
        CATALOGUE.replace("(n > 1)", "EXPRESSION"),
        CATALOGUE.replace("fr_FR", ""),
        CATALOGUE[CATALOGUE.index("msgctxt") :],
    ],
    ids=lambda content: "",
)
def test_other_ways_to_save_the_same_catalogue(read, content):
    assert read(content) == PAIRS


def test_compression_and_the_encoding_option(read):
    assert read(gzip.compress(CATALOGUE.encode()), name="APP.PO.gz") == PAIRS
    assert read(CATALOGUE.encode("utf-16"), encoding="utf-16") == PAIRS
    assert read(CATALOGUE.replace("UTF-8", "CHARSET").encode("cp1252"), encoding="cp1252") == PAIRS
    assert read(CATALOGUE, encoding="cp1252") == PAIRS


def test_the_header_language_picks_the_sides(read):
    swapped = [(french, english) for english, french in PAIRS]
    assert read(CATALOGUE, "FR", "en") == read(CATALOGUE, "fr-FR", "fr-CA") == swapped
    assert read(CATALOGUE, "fr-CA", "fr-FR") == PAIRS
    with pytest.raises(InputError, match=r"app\.po: .*'fr_FR', which is neither en nor de"):
        read(CATALOGUE, "en", "de")


def test_plural_forms_are_chosen_by_the_header(read):
    content = CATALOGUE.replace("(n > 1)", "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : 3")
    content += 'msgid "a"\nmsgid_plural "b"\n'
    content += "".join(f'msgstr[{index}] "form {index}"\n' for index in range(4))
    assert read(content)[-2:] == [("a", "form 1"), ("b", "form 3")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CATALOGUE[: CATALOGUE.index('fé"')], "line 13: .*cut short"),
        (CATALOGUE[: CATALOGUE.index('msgstr "Café')], "line 11: .*cut short"),
        (CATALOGUE[: CATALOGUE.index("msgstr[1]")], "line 30: .*cut short"),
        (CATALOGUE.replace('"Café"', '"Ca"fé"'), "line 13: PO syntax error"),
        (CATALOGUE.replace('msgstr "Café"', ""), "line 11: .*no msgstr"),
        (CATALOGUE.replace('msgid "Coffee"', ""), "line 13: PO syntax error"),
        (CATALOGUE.encode("latin-1"), "line 13: byte 0xe9.*correct the charset"),
        (CATALOGUE.replace("UTF-8", "klingon"), "line 6: unknown charset"),
        (CATALOGUE.replace("\n", "\r"), "line 1: .*carriage return"),
        (CATALOGUE.encode("utf-16"), "line 1: .*`encoding`"),
    ],
    ids=lambda value: "",
)
def test_faults_name_the_file_and_the_line(read, content, message):
    with pytest.raises(InputError, match=f"app.po, {message}"):
        read(content)


@pytest.mark.parametrize(
    ("name", "entries", "plurals", "others"),
    [
        ("gnome-calculator.ar", 638, 1, {"obsolete": 516}),
        ("gnome-calculator.de", 786, 2, {"obsolete": 201}),
        ("python-howto-logging.fr", 200, 0, {"fuzzy": 18, "empty": 4, "obsolete": 7}),
    ],
)
def test_real_catalogues(data, name, entries, plurals, others):
    skipped = Counter()
    pairs = list(read_corpus(data / f"formats/{name}.po", "en", name[-2:], skipped=skipped))
    assert (len(pairs), skipped) == (entries + plurals, {"header": 1, **others})

from itertools import product

import pytest

from hybrid_mt import Memory, Translator
from hybrid_mt.text import TextProcessor
from hybrid_mt.text.morphology.compounds import parts_of
from hybrid_mt.text.morphology.guessing import Guesser
from hybrid_mt.text.morphology.lexicon import Lexicon

NOUNS = {"كتاب": "book", "بيت": "house", "ولد": "boy", "قلم": "pen", "مدرسة": "school"}
NOUNS |= {"وقت": "time", "باب": "door", "سيارة": "car", "فندق": "hotel", "لون": "colour"}
FORMS = {"{}": "a {}", "ال{}": "the {}", "وال{}": "and the {}", "و{}": "and a {}"}
FORMS |= {"بال{}": "with the {}", "لل{}": "for the {}", "{}ها": "her {}", "و{}ها": "and her {}"}
UNSEEN = {"وسيارتها": "And her car", "للفندق": "For the hotel", "بالولد": "With the boy"}


@pytest.fixture(scope="module")
def arabic_pairs():
    pairs = {
        form.format(noun).replace("ةها", "تها"): english.format(NOUNS[noun])
        for noun, (form, english) in product(NOUNS, FORMS.items())
    }
    return [pair for pair in pairs.items() if pair[0] not in UNSEEN] * 3


@pytest.fixture(scope="module")
def arabic(trained, arabic_pairs):
    return trained("ar", "en", arabic_pairs)


def test_clitics_are_split_off_but_not_the_same_letters_in_a_stem(arabic):
    source = TextProcessor.load(arabic / "source-text")
    line = "وبالبيت ولد مدرستها وقت للكتاب"
    assert source.encode(line) == "و+ ب+ ال+ بيت ولد مدرسة +ها وقت ل+ ال+ كتاب"
    assert source.decode(source.encode(line)) == line


@pytest.mark.parametrize(("word", "english"), UNSEEN.items())
def test_an_unseen_word_is_translated_by_its_parts(arabic, word, english):
    assert Translator(arabic).translate(word) == english


def test_a_clitic_may_stand_alone_or_touch_a_number(arabic):
    assert Translator(arabic).translate("و الكتاب") == "And the book"
    assert Translator(arabic).translate("الكتاب و2005") == "The book and a 2005"


def test_a_term_leaves_its_clitics_to_be_translated(arabic):
    assert Translator(arabic).translate("والكتاب", glossary={"كتاب": "volume"}) == "And the volume"


def test_an_unknown_name_stays_whole_with_one_warning(arabic):
    found = Translator(arabic).explain("الكسندر")
    assert (found.translation, found.warnings) == ("الكسندر", ("unknown word: الكسندر",))


def test_clitics_may_be_left_on(trained, arabic_pairs):
    system = trained("ar", "en", arabic_pairs, split_clitics=False)
    assert TextProcessor.load(system / "source-text").encode("والكتاب") == "والكتاب"


def test_hebrew_prefixes():
    stems, prefixes = ["בית", "ספר", "מלך", "ילד", "לחם"], ["", "ה", "ו", "וה", "ב", "ל", "מה"]
    hebrew = TextProcessor.create("he")
    hebrew.learn_words(prefix + stem for prefix, stem in product(prefixes, stems))
    assert hebrew.encode("וְהַסֵּפֶר בבית מלך ולילד") == "ו+ ה+ ספר ב+ בית מלך ו+ ל+ ילד"
    assert hebrew.encode("ב-VLC ב דו״ח") == "ב+ VLC ב דו״ח"


@pytest.mark.parametrize(
    ("language", "word", "parts"),
    [
        ("de", "Leberfunktionsstörung", "leber funktion störung"),
        ("de", "Schulbuch", "schule buch"),
        ("nl", "stadsbestuur", "stad bestuur"),
        ("sv", "skolbuss", "skola buss"),
        ("da", "arbejdsplads", "arbejde plads"),
        ("fi", "ihmisoikeus", "ihminen oikeus"),
    ],
)
def test_compounds_are_split_at_their_links(language, word, parts):
    known = {own: (own, 1) for own in parts.split()}
    assert parts_of(word, language, known.get, known.get) == tuple(known)


@pytest.mark.parametrize(
    ("line", "translation", "warnings"),
    [
        (
            "Die Frau hat die Blumenkiste gesehen.",
            "The woman has seen the flower box.",
            ("guessed word: Blumenkiste was read as Blume Kiste",),
        ),
        ("Die Frau hat die Lampe-Kiste gesehen.", "The woman has seen the lamp box.", ()),
        (
            "Die Frau Blumenkiste hat die Uhr gesehen.",
            "The woman Blumenkiste has seen the clock.",
            ("unknown word: Blumenkiste",),
        ),
        (
            "Die Frau hat die Kisten gesehen.",
            "The woman has seen the box.",
            ("guessed word: Kisten was read as Kiste",),
        ),
        (
            "Die Frau hat die Wolkenkiste gesehen.",
            "The woman has seen the Wolkenkiste.",
            ("unknown word: Wolkenkiste",),
        ),
    ],
)
def test_unknown_german_words_fall_back_on_known_ones(system, line, translation, warnings):
    found = Translator(system).explain(line)
    assert (found.translation, found.warnings) == (translation, warnings)


def test_a_term_a_match_and_a_draft_come_before_a_guess(system, tmp_path):
    translator, line = Translator(system), "Die Frau hat die Blumenkiste gesehen."
    wanted = "The woman has seen the planter."
    assert translator.translate(line, glossary={"Blumenkiste": "planter"}) == wanted
    assert translator.translate(line, draft=wanted) == wanted
    with Memory.create(tmp_path / "memory", "de", "en") as memory:
        memory.add("Die Maus hat die Blumenkiste gesehen.", "The mouse has seen the planter.")
        assert translator.translate(line, memory=memory) == wanted


@pytest.mark.parametrize(
    ("language", "word", "table", "expected"),
    [
        ("en", "folders", {"folder": "Ordner"}, ("folder",)),
        ("ru", "файлами", {"файла": "file"}, ("файла",)),
        ("en", "Waters", {"water": "Wasser"}, None),  # A name.
        ("de", "Pramipexols", {"Pramipexol": "pramipexol"}, None),
        ("tr", "kapatma", {"kapat": "close"}, None),  # "Do not close".
        ("tr", "gösterilmesin", {"gösterilmesini": "shown"}, None),
        ("tr", "Internet", {"internet": "Internet"}, ("internet",)),
        ("de", "manischen", {"mani": "mania", "schen": "bool"}, None),
        ("fi", "rahatta", {"rahat": "money"}, None),  # "Without money".
        ("xx", "folders", {"folder": "Ordner"}, None),
    ],
)
def test_what_is_guessed(language, word, table, expected):
    lexicon = Lexicon.learnt(language, [*table] * 9, splits=True)
    guess = Guesser(lexicon, language, lambda own: table.get(own, "")).guess(word, "the")
    assert (guess and guess.tokens) == expected

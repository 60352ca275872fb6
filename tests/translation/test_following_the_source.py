"""Paragraphs, capitals and spaces."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hybrid_mt import Memory, Translator
from hybrid_mt.decoding.original import Original
from hybrid_mt.decoding.source_tokens import Tokenising
from hybrid_mt.text import TextProcessor
from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.codes.layout import without_layout
from hybrid_mt.text.segment import MASKS, Segment
from hybrid_mt.text.sentences import split_sentences
from hybrid_mt.translation.restoring import with_layout

FIRST, SECOND = "Die Katze hat die Uhr gesehen.", "Die Frau hat die Tür gemalt."


@pytest.fixture(scope="module")
def translator(system):
    with Translator(system, threads=2) as opened:
        yield opened


@pytest.fixture(scope="module")
def english_and_french(tmp_path_factory):
    path = tmp_path_factory.mktemp("casing") / "text"
    path.write_text("we open the file in New York for 5 mm\n")
    english = TextProcessor.create("en")
    english.learn_casing(path)
    return Tokenising(english, TextProcessor.create("fr", target=True), None)


@given(
    st.lists(
        st.sampled_from([*'.?!。 \t\n"(é3', "Ab", "<b>", "</b>"])
        | st.characters(codec="utf-8", exclude_characters=MASKS)
    )
)
def test_splitting_loses_nothing(pieces):
    parts = [own.text for own in split_sentences(Segment.of(pieces), "en")]
    assert "".join(parts) == "".join(pieces) and not "".join(parts[1::2]).strip()


def test_a_paragraph_is_its_sentences(translator):
    line = f"{FIRST}  {SECOND}"
    expected = "The cat has seen the clock.  The woman has painted the door."
    assert translator.translate(line) == expected
    for lines in [line, "", line], iter([line, "", line]):
        assert list(translator.translate_lines(lines)) == [expected, "", expected]
    scores = [translator.n_best(own, 3)[0].score for own in (FIRST, SECOND, line)]
    assert scores[2] == pytest.approx(scores[0] + scores[1])


def test_the_memory_answers_sentences_and_whole_paragraphs(system, tmp_path):
    with Memory.create(tmp_path / "memory", "de", "en") as memory:
        memory.add(FIRST, "One.")
        memory.add(SECOND, "Two.")
        with Translator(system, memory=memory) as translator:
            assert translator.translate(f"{FIRST} {SECOND}") == "One. Two."
            memory.add(f"{FIRST} {SECOND}", "Both.")
            assert translator.translate(f"{FIRST} {SECOND}") == "Both."
            longer = translator.translate(f"{FIRST} {SECOND} Die Uhr.")
            assert longer.startswith("One. Two. The")


def test_only_the_text_of_plural_choices_is_translated(translator):
    form = "{{n, plural, =1 {{{} {{a}}}} other {{# {} }}}}"
    assert translator.translate(form.format("die Katze", "rote")) == form.format("the cat", "red")


def test_capitals_are_translated_and_kept(translator):
    assert translator.translate("DIE KATZE HAT %s GESEHEN.") == "THE CAT HAS SEEN %s."
    assert translator.translate("Die Rote Katze") == "The Red Cat"
    assert translator.translate("die rote Katze") == "the red cat"


@pytest.mark.parametrize(
    ("line", "tokens", "text"),
    [
        ("Open The File", "ouvrir le fichier", "Ouvrir le fichier"),
        ("Error: no file?", "erreur : aucun fichier ?", "Erreur : aucun fichier ?"),
        ("Note: It is", "note : il est", "Note : Il est"),
        ("5 mM of mg/kg and/or", "5 mm de mg / kg et / ou", "5 mM de mg/kg et/ou"),
        ("a 파일 열기", "a 파일 열기", "a 파일 열기"),
        ("THE 50 µg OF µG", "le 50 µg de µg", "LE 50 µg DE µG"),
        ("a / b", "a / b", "a / b"),
        ("iPhone", "iPhone", "iPhone"),
        (
            "use f(x) at 10:30",
            "voir f ( x ) à 10",
            "voir f(x) à 10:30",
        ),
        ("%s%s: --all=N", "%s %s : {3}", "%s%s : --all=N"),
        ("_Open file(s)", "ouvrir fichier ( s )", "_Ouvrir fichier(s)"),
        ("E&xit", "quitter", "&Quitter"),
        ("Number of _Decimals", "nombre de décimales", "Nombre _de décimales"),
        (
            "Hi %name%, see C:\\Users\\A or /etc/b.",
            "{5} , {3} , {1} .",
            "/etc/b, C:\\Users\\A, %name%.",
        ),
        ("{}Save{} 50%", "{} Enregistrer {} 50 %", "{}Enregistrer{} 50%"),
    ],
)
def test_output_follows_the_source(english_and_french, line, tokens, text):
    sentence = with_codes(Segment((line,)), ("en", "fr"))
    original = Original(without_layout(sentence), english_and_french)
    rendered, _ = original.rendered(tokens, original.guessed_origins(tokens))
    assert with_layout(rendered, sentence, "fr", True).text == text


def test_a_heading_is_translated_as_ordinary_words(english_and_french):
    original = Original(Segment(("Open The File In York",)), english_and_french)
    assert original.readings[-1] == "open the file in York"


def test_turkish_capitals_keep_their_dots(english_and_french):
    turkish = replace(english_and_french, target=TextProcessor.create("tr", target=True))
    rendered, _ = Original(Segment(("Name",)), turkish).rendered("isim", [0])
    assert rendered.text == "İsim"
    assert with_layout(Segment(("isim ışık",)), Segment(("NAME",)), "tr", True).text == "İSİM IŞIK"

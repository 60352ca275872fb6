from types import SimpleNamespace

import pytest

from hybrid_mt import Translator
from hybrid_mt.glossary.form import Form
from hybrid_mt.glossary.term import Term
from hybrid_mt.nmt.articles import TermArticles


def test_a_term_takes_the_place_of_the_networks_word(neural, toy_pairs):
    lines = [source for source, _ in toy_pairs(200, 7) if source.count("Uhr") == 1][:20]
    with Translator(neural, threads=1) as translator:
        plain = list(translator.translate_lines(lines))
        found = list(translator.translate_lines(lines, glossary={"Uhr": "old chronometer"}))
    assert all("old chronometer" in own for own in found)
    swapped = [own.replace("clock", "old chronometer") for own in plain]
    assert sum(map(str.__eq__, found, swapped)) >= 0.8 * len(lines) > 0


def test_codes_outlast_a_term_of_another_length(neural):
    line = "Die <b>Uhr</b> hat 25 %s die Maus 7 gesehen."
    with Translator(neural, threads=1) as translator:
        for found in translator.n_best(line, 3, glossary={"Uhr": "very old chronometer"}):
            for part in "very old chronometer", "<b>", "</b>", "25", "%s", "7":
                assert found.text.count(part) == 1


@pytest.mark.parametrize(
    ("language", "lead", "noun", "gender", "expected"),
    [
        ("fr", "Ouvrir le ", "chemise", "feminine", "Ouvrir la "),
        ("fr", "nom de l’", "volet", "masculine", "nom du "),
        ("fr", "Un nouveau ", "étiquette", "feminine", "Une nouvelle "),
        ("fr", "nom du ", "onglet", "masculine", "nom de l'"),
        ("fr", "Impossible de ", "effacer", "", "Impossible d'"),
        ("fr", "seule « ", "volet", "masculine", "seule « "),
        ("de", "Klicken zum ", "Mappe", "feminine", "Klicken zur "),
        ("nl", "Open de ", "venster", "neuter", "Open het "),
        ("en", "Open a ", "archive", "", "Open an "),
        ("fi", "Avaa ", "kansio", "", "Avaa "),
    ],
)
def test_the_article_suits_the_term(language, lead, noun, gender, expected):
    model = SimpleNamespace(
        description=SimpleNamespace(target=language), subwords=SimpleNamespace(encode=None)
    )
    articles = TermArticles(Term("word", noun, gender=gender), model)
    assert set(articles.before(Form((noun,), "noun", "one", True), lead)) == {expected}

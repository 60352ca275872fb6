"""A match that differs only in numbers or codes."""

import pytest

from hybrid_mt.text.number_words import may_be_spelt
from tests.fixtures.memories import po


@pytest.mark.parametrize(
    ("language", "source", "target", "line", "expected"),
    [
        ("fr", "Delete 5 files", "Effacer 5 fichiers", "Delete 12 files", "Effacer 12 fichiers"),
        ("fr", "Page 1 of 2", "Sur 2, page 1", "Page 2 of 3", "Sur 3, page 2"),
        (
            "fr",
            "Take 1 mg daily",
            "Prendre 1 mg par jour",
            "Take 2.5 mg daily",
            "Prendre 2,5 mg par jour",
        ),
        ("fr", "Take 5 mg", "Prendre 5 mg", "Take 5 g", None),
        ("fr", "At 5 °C", "À 5 °C", "At -5 °C", None),
        ("fr", "Pay 1,500 now", "Payez 1 500", "Pay 2,750 now", "Payez 2 750"),
        ("de", "Pay 15 now", "Zahle 15", "Pay 2,750 now", "Zahle 2.750"),
        ("de", "See section 4.4", "Siehe Abschnitt 4.4", "See section 5.1", "Siehe Abschnitt 5.1"),
        ("de", "Wait 2-3 days", "2 bis 3 Tage warten", "Wait 4-6 days", "4 bis 6 Tage warten"),
        ("de", "5 of 5 done", "5 von 5", "7 of 7 done", "7 von 7"),
        ("de", "5 of 5 done", "5 von 5", "3 of 5 done", None),
        ("de", "Add 2 rows", "Zwei Zeilen dazu", "Add 3 rows", None),
        ("fr", "Two of page 2", "2 de la deuxième page", "Two of page 7", None),
        ("fr", "A copy of page 1", "1 copie de la une", "A copy of page 0", None),
        ("ja", "Twenty of page 20", "二十ページを20部", "Twenty of page 7", None),
        ("fr", "Two of page 3", "Deux de la page 3", "Two of page 7", "Deux de la page 7"),
        ("fr", "Under (2)", "Selon (2)", "Under (2.1)", "Selon (2.1)"),
        ("fr", "Under (1.2.3)", "Selon (1.2.3)", "Under (2.1)", "Selon (2.1)"),
        ("fr", "It is 1.5", "C'est 1.5", "It is 2.1", "C'est 2.1"),
        ("fr", "Mean (1.5)", "Moyenne (1,5)", "Mean (2.1)", "Moyenne (2,1)"),
        ("fr", "Dose (1 mg)", "Dose (1 mg)", "Dose (2.1 mg)", "Dose (2,1 mg)"),
        ("de", "Add 1 sheep", "1 Schaf dazu", "Add 5 sheep", None),
        ("ru", "Add 2 files", "Ещё 2 файла", "Add 23 files", "Ещё 23 файла"),
        ("ru", "Add 2 files", "Ещё 2 файла", "Add 5 files", None),
        ("tr", "At 5", "5'te", "At 6", None),
        ("it", "On 8 May", "L'8 maggio", "On 9 May", None),
        ("ja", "Add 2 files", "2個を追加", "Add 1 files", "1個を追加"),
        ("fr", "Add 5 files", "Ajouter 5 fichiers", "Add %d files", None),
        ("fr", "%s of %s", "%s sur %s", "{a} of {b}", "{a} sur {b}"),
        ("fr", "{a} likes {b}", "{b} plaît à {a}", "%1 likes %2", "%2 plaît à %1"),
        ("fr", "{a} likes {b}", "{b} plaît à {a}", "%s likes %s", None),
        ("fr", "%s likes %s", "%2$s plaît à %1$s", "{a} likes {b}", None),
        ("fr", '<a href="x">Go</a> on', '<a href="x">Va</a>', "<b>Go</b> on", "<b>Va</b>"),
        ("fr", "Open %s", "Ouvrir %s", "Open %s!", None),
        ("fr", "Hit <b>Go</b>", "Tapez <b>Va</b>", "Hit <code>Go</code>", None),
        ("fr", "Hit <b>Go</b>", "Tapez <b>Va</b>", 'Hit <b translate="no">Go</b>', None),
        ("fr", "Hit <kbd>Go</kbd>", "Tapez <kbd>Go</kbd>", "Hit <b>Go</b>", None),
        ("fr", "Run <tt>ls</tt>", "Lancez <tt>ls</tt>", "Run <tt>cp</tt>", None),
        ("fr", "Set `x = 1`", "Mettez `x = 1`", "Set `x = 2.5`", "Mettez `x = 2.5`"),
    ],
)
def test_what_is_replaced_and_what_is_translated(
    new_desk, language, source, target, line, expected
):
    desk = new_desk(language)
    desk.memory.add(source, target)
    answer = desk.explain(line)
    if expected is None:
        assert answer.action == "generic" and "‹" in answer.translation
    else:
        assert (answer.translation, answer.action, answer.warnings) == (expected, "replaced", ())
        assert answer.matches[0].source == source and 0 < answer.similarity < 1
        assert desk.explain(line, exact_matches=False).action == "generic"


def test_the_match_that_agrees_is_chosen_and_an_outdated_one_is_not(new_desk):
    desk = new_desk("ru")
    desk.add(po(("2 files", "2 файла"), ("5 files", "5 файлов")))
    assert [desk.explain(f"{n} files").translation for n in (3, 9)] == ["3 файла", "9 файлов"]
    assert desk.fill(po(("4 files\n", ""))) == ["4 файла\n"]
    assert "match with numbers or codes replaced" in desk.notes[0]
    desk.memory.add("2 files", "Пара файлов")
    assert desk.explain("3 files").action == "generic"


def test_where_neither_language_has_known_number_words_small_numbers_are_in_doubt():
    texts = ("Dos copias", "es"), ("Две копии", "ru")
    assert [may_be_spelt(number, *texts) for number in (2, 12, 13)] == [True, True, False]
    assert [may_be_spelt(n, texts[0], ("die zweite Seite", "de")) for n in (2, 3)] == [True, False]

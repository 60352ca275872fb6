import pytest

from hybrid_mt.text.russian_counts import agreeing_with_counts, has_one_plural
from hybrid_mt.text.segment import Code, Role, Segment


@pytest.mark.parametrize(
    ("before", "given", "forms"),
    [
        ("", "файлы", ("файл", "файла", "файлов")),
        ("", "новые папки", ("новая папка", "новые папки", "новых папок")),
        ("", "выбранный слой", ("выбранный слой", "выбранных слоя", "выбранных слоёв")),
        ("", "окна программы", ("окно программы", "окна программы", "окон программы")),
        ("", "байт", ("байт", "байта", "байт")),
        ("", "раз", ("раз", "раза", "раз")),
        ("", "дней", ("день", "дня", "дней")),
        ("", "года", ("год", "года", "лет")),
        ("Удалить ", "строку", ("строку", "строки", "строк")),
        ("Удалить ", "новая папка", ("новую папку", "новые папки", "новых папок")),
        ("Выберите ещё ", "папка", ("папку", "папки", "папок")),
        ("Удалить ", "новые файлы", ("новый файл", "новых файла", "новых файлов")),
        ("Он имеет ", "новый друг", ("нового друга", "новых друга", "новых друзей")),
        ("Его использует ", "программа", ("программа", "программы", "программ")),
        ("Осталась ", "папка", ("папка", "папки", "папок")),
        ("через ", "минут", ("минуту", "минуты", "минут")),
        ("Из ", "части", ("части", "частей", "частей")),
        ("о ", "пакетов", ("пакете", "пакетах", "пакетах")),
        ("", "из них", ("из них",) * 3),
        ("", "МБ", ("МБ",) * 3),
        ("", "tablespaces", ("tablespaces",) * 3),
    ],
)
def test_the_counted_words_agree(before, given, forms):
    for sample, form in zip(("21", "2", "5"), forms, strict=True):
        segment = Segment.of([before, Code("%d", Role.IN_TURN, sample), f" {given}."])
        assert agreeing_with_counts(segment, "ru", Segment(())).text == f"{before}%d {form}."


def test_only_a_count_changes_its_words():
    for code in Code("%d", Role.IN_TURN, "%d"), Code("5", Role.NUMBER, "5"):
        segment = Segment((code, " файл"))
        assert agreeing_with_counts(segment, "ru", Segment(())) == segment


@pytest.mark.parametrize(("word", "expected"), [(" of ", "%d из %d файла"), (" in ", "%d %d файл")])
def test_a_total_keeps_its_preposition(word, expected):
    share, total = Code("%d", Role.IN_TURN, "%d"), Code("%d", Role.IN_TURN, "21")
    source, given = Segment((share, word, total, " file")), Segment((share, " ", total, " файл"))
    assert agreeing_with_counts(given, "ru", source).text == expected


def test_a_translator_inflects_what_its_system_wrote(rewriting):
    found = rewriting("marking", "uk", "ru").translate("{n, plural, other {# окно}}")
    assert "one {‹# окно›} few {‹# окна›} many {‹# окон›}" in found


def test_some_prepositions_leave_one_plural():
    texts = ("из ", " файлов"), ("за ", " файлов"), ("Удалить ", " файлов"), ("из ", " files")
    found = [has_one_plural(Segment((a, Code("%d", Role.IN_TURN, "2"), b))) for a, b in texts]
    assert found == [True, False, False, False]

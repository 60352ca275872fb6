import pytest

from hybrid_mt.text.russian_counts import agreeing_with_counts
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
        assert agreeing_with_counts(segment, "ru").text == f"{before}%d {form}."


def test_only_a_count_changes_its_words():
    for code in Code("%d", Role.IN_TURN, "%d"), Code("5", Role.NUMBER, "5"):
        assert agreeing_with_counts(Segment((code, " файл")), "ru").text.endswith(" файл")


def test_a_translator_inflects_what_its_system_wrote(rewriting):
    found = rewriting("marking", "uk", "ru").translate("{n, plural, other {# окно}}")
    assert "one {‹# окно›} few {‹# окна›} many {‹# окон›}" in found

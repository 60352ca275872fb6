import random
import re
import shutil
import subprocess

import polib
import pytest
from babel import Locale
from babel.messages.plurals import get_plural

from hybrid_mt import Translator, train
from hybrid_mt.documents.po_plurals import plural_examples
from hybrid_mt.text import russian_counts
from hybrid_mt.text.plurals import count_place, with_placeholders
from hybrid_mt.text.segment import Segment

NOUNS = {
    "file": ("файл", "файла", "файлов"),
    "layer": ("слой", "слоя", "слоёв"),
    "minute": ("минута", "минуты", "минут"),
    "error": ("ошибка", "ошибки", "ошибок"),
}
LABELS = {"Found": "Найдено", "Left": "Осталось", "Total": "Всего", "Chosen": "Выбрано"}


def catalogue(path, language, entries, rule=None):
    """Each entry is its two sources, its forms, and any flags."""
    made = polib.POFile()
    made.metadata = {
        "Language": language,
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": get_plural(language).plural_forms if rule is None else rule,
    }
    if rule == "":
        del made.metadata["Plural-Forms"]
    for number, (singular, plural, forms, *flags) in enumerate(entries):
        entry = polib.POEntry(msgctxt=str(number), msgid=singular, msgid_plural=plural, flags=flags)
        entry.msgstr_plural = dict(enumerate(forms or ["", ""]))
        made.append(entry)
    made.save(path)
    return path


@pytest.fixture(scope="module")
def russian(tmp_path_factory):
    """It has seen each label and each noun, but not all of their combinations."""
    folder = tmp_path_factory.mktemp("russian")
    entries = [
        (f"{label} %d {noun}", f"{label} %d {noun}s", [f"{word} %d {form}" for form in forms])
        for row, (label, word) in enumerate(LABELS.items())
        for column, (noun, forms) in enumerate(NOUNS.items())
        if row != column
    ]
    corpus = catalogue(folder / "train.po", "ru", entries)
    options = {"dev": [corpus], "nnjm": "none", "tuning_iterations": 0, "threads": 1}
    train(source="en", target="ru", in_domain=[corpus], out=folder / "system", **options)
    with Translator(folder / "system", threads=1) as translator:
        yield translator


@pytest.fixture(autouse=True)
def _without_dictionary(monkeypatch):
    """These tests are of what a system learns, in any language."""
    monkeypatch.setattr(russian_counts, "_counted", lambda prose, *_: prose)


@pytest.mark.parametrize(("count", "flags"), [("%d", ["c-format"]), ("%lu", []), ("{n}", [])])
def test_a_new_entry_gets_each_of_its_forms(russian, tmp_path, count, flags):
    unseen = list(zip(LABELS, NOUNS, strict=True))
    entries = [(f"{a} {count} {b}", f"{a} {count} {b}s", None, *flags) for a, b in unseen]
    russian.fill(catalogue(tmp_path / "a.po", "ru", entries), tmp_path / "b.po")
    for (label, noun), entry in zip(unseen, polib.pofile(tmp_path / "b.po"), strict=True):
        expected = [f"{LABELS[label]} {count} {form}" for form in NOUNS[noun]]
        assert list(entry.msgstr_plural.values()) == expected
        assert "no warnings" in entry.tcomment


def test_forms_that_the_system_cannot_tell_apart_get_a_warning(russian, tmp_path):
    russian.fill(
        catalogue(tmp_path / "a.po", "ru", [("%d yak", "%d yaks", None)]), tmp_path / "b.po"
    )
    assert "warning: same plural forms" in polib.pofile(tmp_path / "b.po")[0].tcomment


def test_an_icu_message_gets_each_of_its_forms(russian):
    found = russian.translate("{n, plural, one {Found # file} other {Found # files}}")
    assert found == (
        "{n, plural, one {Найдено # файл} few {Найдено # файла} many {Найдено # файлов} "
        "other {Найдено # файлов}}"
    )


@pytest.mark.parametrize("language", ["ru", "pl", "ar", "cs", "sl", "ro", "de", "fr"])
def test_an_icu_message_has_a_case_for_every_count(rewriting, language):
    message = "{n, plural, offset:1 =0 {none} one {# cat} other {{m, plural, other {# others}}}}"
    found = rewriting("shouting", "en", language).translate(message)
    needed = {Locale(language).plural_form(count) for count in range(1000)}
    outer = re.sub(r"\{m, plural,( \w+ \{# OTHERS\})+\}", "", found)
    assert sorted(re.findall(r"(\S+) \{", outer)) == sorted(needed | {"=0", "other"})


def test_an_icu_singular_without_its_number_does_not_serve_21(rewriting):
    found = rewriting("shouting", "en", "ru").translate("{n, plural, one {a cat} other {# cats}}")
    cases = " ".join(f"{name} {{# CATS}}" for name in ("one", "few", "many", "other"))
    assert found == f"{{n, plural, =1 {{A CAT}} {cases}}}"


@pytest.mark.parametrize(
    ("singular", "plural", "expected"),
    [
        ("%d of %d file", "%d of %d files", "%d of N files"),
        (
            "%s: %lu new line in %d days",
            "%s: %lu new lines in %d days",
            "%s: N new lines in %d days",
        ),
        ("One file in %2$s", "%1$d files in %2$s", "N files in %2$s"),
        ("%s byte", "%s bytes", "N bytes"),
        ("{user} has {n} cat", "{user} has {n} cats", "{user} has N cats"),
        ("%(n)d sheep", "%(n)d sheep", "N sheep"),
        ("file %s is gone", "files %s are gone", None),
        ("File: %d", "Files: %d", None),
        ("Delete the file", "Delete the files", None),
    ],
)
def test_the_count_is_the_placeholder_whose_words_change(singular, plural, expected):
    segment = with_placeholders(Segment.of([plural]))
    at = count_place(segment, singular)
    found = at is not None and Segment.of([*segment.parts[:at], "N", *segment.parts[at + 1 :]]).text
    assert (found or None) == expected


def test_examples_follow_arguments_that_change_places(tmp_path):
    forms = [f"%2$d {form}: %1$d" for form in NOUNS["file"]]
    path = catalogue(
        tmp_path / "a.po", "ru", [("%d of %d file", "%d of %d files", forms, "c-format")]
    )
    expected = [
        ("%d of 21 file", "21 файл: %1$d"),
        ("%d of 2 files", "2 файла: %1$d"),
        ("%d of 5 files", "5 файлов: %1$d"),
    ]
    assert list(plural_examples(path, "ru", "utf-8")) == expected
    assert not list(plural_examples(path, "en", "utf-8"))


def test_forms_whose_numbers_share_a_class_are_still_told_apart(tmp_path):
    forms = ["لا ملفات", "ملف", "ملفان", "%d ملفات", "%d ملفا", "%d ملف"]
    path = catalogue(tmp_path / "a.po", "ar", [("%d file", "%d files", forms)])
    assert list(plural_examples(path, "ar", "utf-8")) == [
        ("{count3} files", "{count3} ملفات"),
        ("{count11} files", "{count11} ملفا"),
        ("{count100} files", "{count100} ملف"),
    ]


DIRECTIVES = [
    ("c-format", "%d", "%s"),
    ("c-format", "%2$lu", "%1$s"),
    ("python-format", "%d", "%s"),
    ("python-format", "%(n)d", "%(name)s"),
    ("python-brace-format", "{n}", "{name}"),
    ("php-format", "%d", "%s"),
    ("kde-format", "%1", "%2"),
    ("sh-format", "$n", "$name"),
]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext's msgfmt")
@pytest.mark.parametrize("language", ["ru", "pl", "ar", "sl", "lv", "is", "fr", "ja"])
@pytest.mark.parametrize("rule", [None, "nplurals=INTEGER; plural=EXPRESSION;", ""])
def test_gettext_accepts_any_plural_entry(rewriting, tmp_path, language, rule):
    chance, entries = random.Random(language), []
    for flag, count, name in DIRECTIVES * 10:
        shape = chance.choice(["@ cat#", f"@ cat# in {name}", f"{name} has @ cat#"])
        if "2$" in count and name not in shape:
            continue
        singular = shape.replace("@", chance.choice([count, "one"])).replace("#", "")
        entries.append((singular, shape.replace("@", count).replace("#", "s"), None, flag))
    path = catalogue(tmp_path / "a.po", language, entries, rule)
    rewriting("marking", "en", language).fill(path, tmp_path / "b.po")
    command = ["msgfmt", "--check", "--use-fuzzy", "-o", tmp_path / "b.mo", tmp_path / "b.po"]
    checked = subprocess.run(command, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr
    sizes = {len(entry.msgstr_plural) for entry in polib.pofile(tmp_path / "b.po")}
    assert sizes == {get_plural(language).num_plurals}

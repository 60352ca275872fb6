"""A code that names a script gets that script, or no pair."""

import pytest

from hybrid_mt import InputError
from hybrid_mt.corpus.formats import read_corpus
from hybrid_mt.glossary.files.reading import read_terms


def tmx(folder, *units):
    def variant(code):
        return f'<tuv xml:lang="{code}"><seg>{code}</seg></tuv>'

    body = "".join(f"<tu>{''.join(map(variant, ['en', *own.split()]))}</tu>" for own in units)
    (folder / "a.tmx").write_text(f"<tmx><body>{body}</body></tmx>")
    return folder / "a.tmx"


def targets(path, wanted):
    return [target for _, target in read_corpus(path, "en", wanted)]


@pytest.mark.parametrize(
    ("wanted", "codes", "expected"),
    [
        ("sr-Latn", "sr-Cyrl-RS sr-Latn-RS", "sr-Latn-RS"),
        ("sr@latin", "sr sr-Latn-RS", "sr-Latn-RS"),
        ("sr-Cyrl", "sr@latin sr-RS", "sr-RS"),
        ("sr", "sr-Latn sr-Cyrl", "sr-Cyrl"),
        ("sr", "sr-Latn", "sr-Latn"),
        ("zh-Hant", "zh zh-CN zh-TW", "zh-TW"),
        ("zh_TW", "zh-Hans zh-Hant", "zh-Hant"),
        ("zh-Hant-HK", "zh-TW zh-HK", "zh-HK"),
        ("zh-CN", "zh-CHT zh", "zh"),
        ("zh", "zh-TW zh-CN", "zh-CN"),
        ("de-Latn", "de_DE@euro", "de_DE@euro"),
        ("pt-BR", "pt-PT", "pt-PT"),
    ],
)
def test_the_script_is_picked(tmp_path, wanted, codes, expected):
    assert targets(tmx(tmp_path, codes), wanted) == [expected]


def test_a_unit_in_another_script_is_no_pair(tmp_path):
    assert targets(tmx(tmp_path, "zh-CN zh-TW", "zh-CN", "zh"), "zh-Hant") == ["zh-TW"]


@pytest.mark.parametrize(("code", "wanted"), [("sr", "sr-Latn"), ("zh_CN", "zh-TW")])
def test_a_file_in_another_script_is_refused(tmp_path, code, wanted):
    (tmp_path / "a.po").write_text(f'msgid ""\nmsgstr "Language: {code}\\n"\nmsgid "a"\nmsgstr "b"')
    (tmp_path / "a.xlf").write_text(
        f'<xliff><file source-language="en" target-language="{code}">'
        "<trans-unit><source>a</source><target>b</target></trans-unit></file></xliff>"
    )
    for path in tmx(tmp_path, code), tmp_path / "a.po", tmp_path / "a.xlf":
        with pytest.raises(InputError, match=code):
            targets(path, wanted)


@pytest.mark.parametrize(
    "titles",
    [
        "zh-CN,zh-TW",
        "Chinese (Simplified),Chinese (Traditional)",
        "Simplified Chinese,Traditional Chinese",
        'Chinese (PRC),"Chinese (Traditional, Taiwan)"',
    ],
)
def test_a_column_is_picked_by_its_script(tmp_path, titles):
    (path := tmp_path / "a.csv").write_text(f"English,{titles}\nsave,保存,儲存\n")
    assert targets(path, "zh-Hant") == ["儲存"] and targets(path, "zh") == ["保存"]
    assert [term.target for term in read_terms(path, "en", "zh-TW")] == ["儲存"]
    path.write_text(f"English,{titles.partition(',')[0]}\nsave,保存\n")
    with pytest.raises(InputError, match="cannot tell which columns"):
        targets(path, "zh-Hant")

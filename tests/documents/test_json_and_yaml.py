"""JSON and YAML catalogues, read back with their usual parsers."""

import json

import pytest
import yaml

from hybrid_mt import InputError, Memory
from tests.fixtures.documents import filled, shout, texts_like_syntax


@pytest.fixture
def through(rewriting, tmp_path):
    def fill(name, text, way="shouting", target="fr", **options):
        (tmp_path / name).write_text(text)
        out = tmp_path / f"out.{name}"
        rewriting(way, "en", target).fill(tmp_path / name, out, overwrite=True, **options)
        return out.read_text()

    return fill


def test_json_changes_only_in_its_prose(through):
    text = """{ // a "comment"
  "title" : "Open it", "n": 1.50, "on": true, /* more */
  "list": ["first", {"deep": "second"}, "https://example.org/a", "YYYY-MM-DD", "ltr"],
  "hello": "Hi {{name}}, {{ price, currency }} $t(common.ok, {\\"count\\": 2}) or @:general.off",
  "button": {"type": "primary", "_comment": "keep"}, "same": "\\u0031\\/2"
}"""
    wanted = text
    for words in ("Open it", "first", "second", "Hi ", " or "):
        wanted = wanted.replace(words, words.upper())
    assert through("a.json", text) == wanted


def test_notes_for_translators_stay(through):
    entry = {
        "message": "Hi $user$",
        "description": "a note",
        "placeholders": {"user": {"content": "x"}},
    }
    found = json.loads(through("messages.json", json.dumps({"hi": entry})))
    assert found == {"hi": entry | {"message": "HI $user$"}}
    nested = {"error": {"message": "Bad", "description": "Very bad"}, "ok": "Fine"}
    assert "VERY BAD" in through("en.json", json.dumps(nested))


def test_arb_keeps_its_metadata_and_gains_plural_cases(through):
    about = {"description": "a note", "placeholders": {"n": {"type": "int"}}}
    given = {"@@locale": "en", "a": "{n, plural, one{# file} other{# files}}", "@a": about}
    found = json.loads(through("a.arb", json.dumps(given), target="ru"))
    message = "{n, plural, one{# FILE} few{# FILES} many{# FILES} other{# FILES}}"
    assert found == {"@@locale": "ru", "a": message, "@a": about}


def sample(segment):
    return [own if isinstance(own, str) else own.look for own in segment.parts]


def test_plurals_gain_the_forms_of_the_target():
    forms = {"one": "21 files", "few": "2 files", "many": "5 files"}
    given = {"n_one": "One file", "n_other": "{{count}} files", "kind_other": "Other"}
    found = json.loads(filled("json", json.dumps(given, indent=2), sample, "ru"))
    assert found == given | {f"n_{name}": text for name, text in forms.items()}
    assert json.loads(filled("json", json.dumps(given), shout)).keys() == given.keys()
    for text in (
        "n:\n  one: One file\n  other: &a '%{count} files'\nm: *a\n",
        "n: {one: One file, other: '%{count} files'}",
        "x: &x 1\nn:\n  one: *x\n  other: >-\n    %{count} files\n",
    ):
        found = yaml.safe_load(filled("yaml", text, sample, "ru"))
        assert found["n"] == forms | {"other": "%{count} files"}


def test_a_memory_does_not_answer_one_plural_form_with_another(through, tmp_path):
    with Memory.create(tmp_path / "memory", "en", "ru") as memory:
        memory.add("%d files", "%d файлов")
        memory.add("Save", "Сохранить")
        text = json.dumps({"a": "Save", "n_one": "%d file", "n_other": "%d files"})
        found = json.loads(through("a.json", text, "marking", "ru", memory=memory))
    assert (found["a"], found["n_few"]) == ("Сохранить", "‹%d files›")


RAILS = """\
# A comment.
en:
  plain: Open the file  # Another.
  base: &base
    single: 'Don''t stop'
    tagged: !!str &t "Two\\nlines"
  again:
    <<: *base
  kept: [true, 12, :month, !ruby/regexp /word/, ~, *t]
  symbol: :year
  literal: |  # Head.
    First line.

      Second line.
  folded: >-
    One sentence
    on two lines.
  "key": "Hi %{N} <%= link %>"
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_yaml_changes_only_in_its_prose(line_end):
    wanted = RAILS.replace("en:", "fr:").replace("sentence\n    on", "sentence on")
    prose = "Open the file|Don''t stop|Two|lines\"|First line|Second line|One sentence on two lines"
    for words in [*prose.split("|"), "Hi "]:
        wanted = wanted.replace(words, words.upper())
    found = filled("yaml", RAILS.replace("\n", line_end), shout)
    assert found == wanted.replace("\n", line_end)


@pytest.mark.parametrize(
    "form",
    [
        "a: x y",
        "a: 'x y'",
        'a: "x y"',
        "{a: x y}",
        "a: |-\n  x y",
        "a: >-\n  x\n  y",
        "a: >2-\n  x y",
    ],
)
def test_any_translation_stays_one_yaml_string(form):
    long = "some words " * 20
    for text in [*texts_like_syntax(250), f"{long}\n{long}\n\n a\n{long}end"]:
        found = filled(
            "yaml", f"k:\n- {form}\n- 1\n".replace("\n  ", "\n    "), lambda _, t=text: [t]
        )
        assert yaml.safe_load(found) == {"k": [{"a": text}, 1]}, found


def test_any_translation_stays_one_json_string():
    for text in texts_like_syntax(100):
        assert json.loads(filled("json", '{"a": ["x y"]}', lambda _, t=text: [t])) == {"a": [text]}


@pytest.mark.parametrize(
    ("kind", "text", "error"),
    [
        ("json", '{"a": "b",\n"c": "cut', "line 2: damaged JSON"),
        ("json", '{\n"a": 1,\n}', "line [23]: damaged JSON"),
        ("json", "[" * 100_000, "at most 100 levels"),
        ("yaml", "a: b\nc: 'cut", "line 2: damaged YAML"),
        ("yaml", "a: b\nc: \x01", "line 2: YAML does not allow"),
        ("yaml", "[" * 101 + "]" * 101, "at most 100 levels"),
        ("yaml", "Only prose.", "no YAML catalogue"),
    ],
    ids=range(7),
)
def test_damage_is_refused_with_its_place(kind, text, error):
    with pytest.raises(InputError, match=error):
        filled(kind, text, shout)


def test_aliases_are_not_expanded():
    levels = "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]\n" for n in range(30))
    assert filled("yaml", f"k0: &k0 word\n{levels}", shout) == f"k0: &k0 WORD\n{levels}"

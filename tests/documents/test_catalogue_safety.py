"""Which files and strings are a catalogue's messages, and that no translation breaks one."""

import json
import logging

import pytest
import yaml

from hybrid_mt import InputError, Memory
from tests.fixtures.documents import filled, shout

JSON, YAML = '{"a": "word"}', "a: word\n"
ANDROID = '<resources><string name="a">word</string></resources>'
PO = 'msgid ""\nmsgstr "Language: {}\\n"\n\nmsgid "word"\nmsgstr ""\n'
CATALOGUES = {
    **dict.fromkeys(("en.json", "app_en_US.json", "a.arb", "i18n/app.json"), JSON),
    **dict.fromkeys(("locales/en/user_id.json", "_locales/en_GB/deep/a.json"), JSON),
    **dict.fromkeys(("res/values/strings.xml", "res/values-car/strings.xml"), ANDROID),
    "messages.en.yaml": YAML,
    "config/models.yml": "en:\n  a: word\n",
    "resources.json": '{"en": {"a": "word"}}',
}
DATA = {
    **dict.fromkeys(("environment.yml", "_data/nav.yml", "docs/en/openapi.yaml"), YAML),
    "chart.yaml": "en: {{ .Values.a }}: [\n{{- end }}",
    "empty.json": "",
    "site.json": '{"lang": "en", "a": "word"}',
}
OTHER_LANGUAGES = {
    **dict.fromkeys(("i18n/fr.json", "locales/de/app.json", "app_pt_BR.arb"), JSON),
    **dict.fromkeys(("res/values-de/strings.xml", "res/values-b+sr+Latn/strings.xml"), ANDROID),
    "locales/all.yml": "en:\n  a: word\nde:\n  a: word\n",
    "b.arb": '{"@@locale": "de", "a": "word"}',
    "app.po": PO.format("de"),
    "locale/de/LC_MESSAGES/django.po": PO.format(""),
    "a.xlf": '<xliff><file source-language="en" target-language="de">'
    "<trans-unit><source>word</source></trans-unit></file></xliff>",
}


def changed_in(folder, files, translator, **options):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    translator.fill(folder, out := folder.with_name("out"), overwrite=True, **options)
    return {name for name, text in files.items() if (out / name).read_text() != text}


def test_a_folder_has_only_its_source_catalogues_translated(rewriting, tmp_path, caplog):
    caplog.set_level(logging.INFO, "hybrid_mt")
    files = CATALOGUES | DATA | OTHER_LANGUAGES | {"i18n/package.json": JSON}
    assert changed_in(tmp_path / "app", files, rewriting("shouting")) == set(CATALOGUES)
    assert f"copied as data: {len(DATA)} (chart.yaml, " in caplog.text
    assert f"copied as other languages': {len(OTHER_LANGUAGES)} (" in caplog.text


def test_a_format_or_the_folders_own_name_marks_catalogues(rewriting, tmp_path):
    files, translator = {"a.json": JSON, "de.json": JSON}, rewriting("shouting")
    with pytest.raises(InputError, match=r"a\.json needs .format"):
        changed_in(tmp_path / "app", files, translator)
    assert changed_in(tmp_path / "app", files, translator, format="json") == {"a.json"}
    assert changed_in(tmp_path / "locales", files, translator) == {"a.json"}
    assert changed_in(tmp_path / "lang/en", {"a.json": JSON}, translator) == {"a.json"}


@pytest.mark.parametrize(("kind", "dump"), [("json", json.dumps), ("yaml", yaml.safe_dump)])
def test_languages_as_keys(kind, dump):
    def through(tree):
        return yaml.safe_load(filled(kind, dump(tree), shout))

    inner, shouted = {"translation": {"a": "word"}}, {"translation": {"a": "WORD"}}
    assert through({"en": inner}) == {"fr": shouted}
    assert through({"id": inner, "menu": inner}) == {"id": shouted, "menu": shouted}
    assert through({"en": "English", "fr": "French"}) == {"en": "ENGLISH", "fr": "FRENCH"}
    both = {"en": "word", "fr": "mot"}
    for several in ({"en": inner, "fr": inner}, {"a": both, "b": dict(both)}):
        with pytest.raises(InputError, match=r"several languages \(en, fr\)"):
            through(several)
    with pytest.raises(InputError, match="it is in de, but"):
        through({"de": inner})


FILES = "{n, plural, one{# file} other{# files}}"


@pytest.mark.parametrize(
    ("source", "translation", "wanted"),
    [
        (FILES, FILES.replace("files", "x{y"), FILES),
        (FILES, FILES.replace("files", "x}y"), FILES),
        (FILES, FILES.replace("files", "x{y}"), FILES),
        (FILES, FILES.replace("# files", "{n} dossiers"), FILES.replace("# files", "{n} dossiers")),
        ("Hi {name}", "Salut {nom}", "Hi {name}"),
        ("Hi {name}", "x{{name}", "Hi {name}"),
        ("Of {name}", "D'{name}", "D’{name}"),
        ("Of {{name}}", "D'{{ name }}", "D'{{ name }}"),
        ("%s juice", "%s 100% jus", "%s 100%% jus"),
        ("%s juice", "%s 100%jus", "%s juice"),
        ("%s has %d", "%2$d à %1$s", "%2$d à %1$s"),
        ("%{n} juice", "%{n} 100% jus", "%{n} 100% jus"),
        ("50%off", "50 % de moins", "50 % de moins"),
        ("car | cars", "a|b | autos", "car | cars"),
        ("car | cars", "auto | autos", "auto | autos"),
    ],
)
@pytest.mark.parametrize("kind", ["json", "yaml"])
def test_no_translation_breaks_a_message(kind, source, translation, wanted, caplog):
    found = filled(kind, json.dumps({"a": source}), lambda _: [translation])
    assert yaml.safe_load(found) == {"a": wanted}
    assert ("would break its syntax" in caplog.text) == (wanted == source)


def test_terms_and_stored_translations_are_guarded(rewriting, tmp_path):
    given = {"a": "Juice", "b": "car | cars", "n_one": "A day", "n_other": "{count} days"}
    (tmp_path / "a.arb").write_text(json.dumps(given))
    with Memory.create(tmp_path / "memory", "en", "fr") as memory:
        memory.add("Juice", "x{y")
        memory.add("car | cars", "aucune | auto | autos")
        memory.add("A day", "{count} jour")
        rewriting("copying").fill(tmp_path / "a.arb", tmp_path / "b.arb", memory=memory)
    wanted = given | {"b": "aucune | auto | autos", "n_one": "{count} jour"}
    assert json.loads((tmp_path / "b.arb").read_text()) == wanted


def test_android_gains_no_argument_and_has_no_accelerators(rewriting, tmp_path):
    text = ANDROID.replace("word", "%d words")
    assert filled("android", text, lambda _: ["%d mots de %s"]) == text
    (tmp_path / "a.xml").write_text(ANDROID.replace("word", "Each record has an _id field."))
    rewriting("shouting").fill(tmp_path / "a.xml", tmp_path / "b.xml")
    assert "AN _id FIELD" in (tmp_path / "b.xml").read_text()


def test_only_settings_stay_and_they_are_counted(caplog):
    caplog.set_level(logging.INFO, "hybrid_mt")
    kept = {"order": ["day", "year"], "url": "about", "path": "docs/Intro", "logoUrl": "a.png"}
    shown = {"units": ["year", "day"], "@home": "At home", "link": "Copied."}
    found = json.loads(filled("json", json.dumps(kept | shown), shout))
    assert found == kept | {"units": ["YEAR", "DAY"], "@home": "AT HOME", "link": "COPIED."}
    assert "strings kept as settings: 5, such as 'day'" in caplog.text


def test_notes_need_a_sign_of_their_format():
    text = '{"a": {"message": "1", "description": "word"}}'
    assert "WORD" in filled("json", text, shout, name="en.json")
    assert filled("json", text, shout, name="messages.json") == text
    for noted in (text.replace("message", "defaultMessage"), '{"a": "1", "@a": {"b": "word"}}'):
        assert filled("json", noted, shout) == noted


def test_rubys_symbols_may_stand_in_a_list():
    text = "order: [:year, :month]\na: word, :1\n"
    assert filled("yaml", text, shout) == text.replace("word", "WORD")


@pytest.mark.parametrize("text", ["", "\n"])
def test_an_empty_json_file_stays_empty(text):
    assert filled("json", text, shout) == text

"""Requests as Weblate sends them, in both protocols."""

import pytest


@pytest.fixture(scope="module")
def server(plain_server):
    return plain_server


def by_libretranslate(server, texts, source="en", target="fr"):
    fields = {"api_key": "", "q": texts, "source": source, "target": target}
    return server.post("/translate", json=fields)


def by_deepl(server, texts, source="EN", target="FR", **more):
    fields = {"text": texts, "source_lang": source, "target_lang": target, "formality": "default"}
    fields |= {"tag_handling": "xml", "ignore_tags": ["x"], **more}
    return server.post("/v2/translate", json=fields, headers={"Authorization": "DeepL-Auth-Key x"})


def texts_of(response):
    return [own["text"] for own in response.json()["translations"]]


def test_the_check_of_its_settings_gets_an_empty_text(server):
    assert by_libretranslate(server, ["test"], "en", "de").json()["translatedText"] == [""]
    assert texts_of(by_deepl(server, ["test"], "en", "de")) == [""]
    assert [own["code"] for own in server.get("/languages").json()] == ["en", "fr"]


def test_no_other_request_for_that_pair_passes(server):
    refused = [
        by_libretranslate(server, ["tests"], "en", "de"),
        by_libretranslate(server, ["test", "test"], "en", "de"),
        by_libretranslate(server, ["test"], "en", "es"),
        by_libretranslate(server, "test", "en", "de"),
        by_deepl(server, ["Test"], "en", "de"),
        by_deepl(server, ["test"], "EN", "DE"),
        by_deepl(server, ["test"], "en", "de", ignore_tags=None),
    ]
    assert [own.status_code for own in refused] == [400] * len(refused)


def test_placeholders_survive(server):
    def check(first, second, translate):
        texts = ["Unable to open {}.", "{}(green folder)", "Copy {}{}.\nAdd a file."]
        given = translate([own.format(first, second) for own in texts])
        assert given[0] == f"Impossible d'ouvrir {first}."
        assert given[1:] == [
            f"{first}(dossier vert)",
            f"Copier {first}{second}.\nAjouter un fichier.",
        ]

    check("[X5X]", "[X12X]", lambda own: by_libretranslate(server, own).json()["translatedText"])
    check('<x id="5"></x>', '<x id="12"></x>', lambda own: texts_of(by_deepl(server, own)))


def test_a_correction_may_hold_a_placeholder(server):
    fields = {"q": "Add [X4X] to a layer.", "s": "Une couche reçoit [X4X].", "source": "en"}
    assert server.post("/suggest", data=fields | {"target": "fr"}).ok
    assert by_libretranslate(server, [fields["q"]]).json() == {"translatedText": [fields["s"]]}


def test_it_learns_what_deepls_protocol_offers(server):
    def listed(resource):
        languages = server.get("/v3/languages", params={"resource": resource}).json()
        assert not any("formality" in own["features"] for own in languages)
        return [
            (own["lang"], own["usable_as_source"], own["usable_as_target"]) for own in languages
        ]

    wanted = [("en", True, False), ("fr", False, True)]
    assert listed("translate_text") == listed("glossary") == wanted
    assert listed("write") == []


def test_it_keeps_its_projects_glossary_on_the_server(server):
    pair = {"source_lang": "en", "target_lang": "fr", "entries_format": "tsv"}
    created = {"name": "weblate:1:EN:FR:a", "dictionaries": [pair | {"entries": "file\tbac"}]}
    assert server.post("/v3/glossaries", json=created).status_code == 201
    (glossary,) = server.get("/v3/glossaries").json()["glossaries"]
    id, text = glossary["glossary_id"], ["Open a file."]
    assert texts_of(by_deepl(server, text, glossary_id=id)) == ["Ouvrir un bac."]
    path = f"/v3/glossaries/{id}"
    assert server.request("PUT", f"{path}/dictionaries", json=pair | {"entries": "file\tsac"}).ok
    assert server.request("PATCH", path, json={"name": "weblate:1:EN:FR:b"}).ok
    assert texts_of(by_deepl(server, text, glossary_id=id)) == ["Ouvrir un sac."]
    assert [server.request("DELETE", path).status_code for _ in range(2)] == [204, 404]

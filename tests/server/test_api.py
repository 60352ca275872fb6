"""Our own routes. The library is their oracle."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hybrid_mt import Memory
from hybrid_mt.server.api.details import differences
from hybrid_mt.server.texts import TextLines
from tests.fixtures.toy_french import sentence

PAIR = {"source_language": "en", "target_language": "fr"}


def details(server, text, **more):
    answer = server.post("/api/translate", json=PAIR | {"texts": [text]} | more)
    return answer.json()["translations"][0]


def test_it_says_what_the_library_says(serve, french_system, french, tmp_path):
    rng = random.Random(1)
    lines = [sentence(rng)[0] for _ in range(40)] + ["Open the zebra 3 times.", ""]
    with Memory.create(tmp_path / "memory", "en", "fr") as memory:
        memory.add(lines[0], "Autre chose.")
        expected = list(french.explain_lines(lines, memory=memory))
        others = [own.text for own in french.n_best(lines[1], 3, memory=memory)[1:]]
    server = serve(french_system, "--memory", memory.path)
    found = server.post("/api/translate", json=PAIR | {"texts": lines}).json()["translations"]
    assert [(own["translation"], own["confidence"], own["warnings"]) for own in found] == [
        (own.translation, own.confidence, list(own.warnings)) for own in expected
    ]
    assert found[0]["origin"] == "exact" and found[-2]["warnings"]
    assert details(server, lines[1], alternatives=2)["alternatives"] == others != []


def test_memory_entries_are_added_found_and_removed(serve, french_system):
    server = serve(french_system)
    entry = PAIR | {"source": "Open the green file.", "target": "Voir le vert."}
    assert server.post("/api/memory", json=entry).status_code == 204
    assert details(server, entry["source"])["translation"] == "Voir le vert."
    asked = PAIR | {"query": "Open the blue file."}
    (match,) = server.get("/api/memory", params=asked).json()["matches"]
    assert [tuple(own.values()) for own in match["differences"]] == [
        ("same", "Open the "),
        ("removed", "green "),
        ("added", "blue "),
        ("same", "file."),
    ]
    assert server.request("DELETE", "/api/memory", json=entry).status_code == 204
    assert server.request("DELETE", "/api/memory", json=entry).status_code == 404
    assert details(server, entry["source"])["translation"] == "Ouvrir le fichier vert."
    assert server.post("/api/memory", json=entry | {"target": " "}).status_code == 400


def test_changes_to_terms_outlast_a_restart_and_leave_the_file(serve, french_system, tmp_path):
    (file := tmp_path / "terms.csv").write_text(text := "en,fr\nfolder,classeur\ntool,engin\n")
    server = serve(french_system, "--glossary", file)
    for target in "carton", "casier":
        assert server.post("/api/terms", json=PAIR | {"source": "folder", "target": target}).ok
    gone = PAIR | {"source": "tool", "target": "engin"}
    assert server.request("DELETE", "/api/terms", json=gone).ok
    assert server.post("/api/terms", json=PAIR | {"source": "?", "target": ""}).status_code == 400
    broken = server.post("/api/terms", json=PAIR | {"source": "tool", "target": "un\noutil"})
    assert "line break" in broken.json()["error"]
    server.restart()
    found = details(server, "Open the folder. Open the tool.")
    assert found["translation"] == "Ouvrir le casier. Ouvrir l'outil."
    assert [own["target"] for own in found["terms"]] == ["casier"]
    assert server.get("/api/terms", params=PAIR | {"query": "CAS"}).json()["total"] == 1
    assert file.read_text() == text


_WORDS = st.lists(st.sampled_from(["a", "b", "cd", ".", "語"])).map(" ".join)


@given(_WORDS, _WORDS)
def test_differences_spell_both_texts(old, new):
    found = differences(old, new)
    assert "".join(own.text for own in found if own.kind != "removed") == new
    kept = "".join(own.text for own in found if own.kind != "added")
    assert kept.replace(" ", "") == old.replace(" ", "")


@pytest.mark.parametrize("joins_lines", [False, True])
@given(st.text("a \t\r\n\u2028\x85\x1c"))
def test_no_line_has_a_break_and_the_white_space_around_them_is_kept(joins_lines, text):
    cut = TextLines.of(text, joins_lines)
    lines = [own.text for own in cut.segments]
    assert all(len(line.splitlines()) == 1 and line == line.strip() for line in lines)
    assert cut.joined(lines).split() == text.split()
    assert joins_lines or cut.joined(lines) == text

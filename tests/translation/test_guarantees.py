"""Any text gives its numbers and codes back, once, whatever the backend."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from hybrid_mt import InputError, Memory, Translator

STORED = Path(__file__).parents[1] / "stored"
WORDS = ["die", "Katze", "hat", "rote", "Uhr", "gesehen", "nicht", "Wolke"]
IN_TURN = ["%s", "%d", "<file>"]
CODES = [*IN_TURN, "{user}", "%1$s", "`a b`", "https://a.example/b", "/etc/hosts", "@jo", "H5N1"]
NUMBERS = ["7", "89 mg", "-20 °C", "2004", "1/2", "10:30", "+49 30 1234567", "10⁶", "CO₂"]
PAIRS = [("<b>", "</b>"), ('<a href="x">', "</a>"), ("(", ")"), ("**", "**"), ("[", "](u)")]

TEXTS = st.recursive(
    st.lists(st.sampled_from(WORDS * 2 + CODES + NUMBERS), min_size=1, max_size=3).map(" ".join),
    lambda inner: (
        st.tuples(inner, st.sampled_from(WORDS), inner).map(" ".join)
        | st.tuples(st.sampled_from(PAIRS), inner).map(lambda own: f"die {own[1]} Uhr".join(own[0]))
    ),
    max_leaves=5,
)
PIECES = [*WORDS, *CODES, *NUMBERS, *(half for pair in PAIRS for half in pair)]
PIECES += [*" .,-_*`'\"„“{}<>&%$#\t", " ", " ", "&amp;", "<br>", "{n, plural, one {", "٣", "2,5"]
ANYTHING = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=14).map("".join)


@pytest.fixture(scope="module", params=["new", "stored", "wild", "memory", "neural", "careless"])
def translator(request, system, rewriting, tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarantees")
    if request.param == "careless":
        return rewriting("careless", "de", "en")
    if request.param == "neural":
        return Translator(STORED / "neural-version-1", beam=2)
    if request.param == "wild":  # Rewards the wildest order, in the narrowest search.
        wild = shutil.copytree(system, folder / "wild")
        stored = json.loads((wild / "system.json").read_text())
        next(own for own in stored["features"] if own["kind"] == "distortion")["weights"] = [-9]
        (wild / "system.json").write_text(json.dumps(stored))
        return Translator(wild, pop_limit=1)
    if request.param == "memory":
        memory = Memory.create(folder / "memory", "de", "en")
        memory.add("die Katze hat 7 <b>rote</b> Uhr %s", "the 8 cat %d has (not 9 red clock")
        return Translator(system, memory=memory, pop_limit=50)
    return Translator(system if request.param == "new" else STORED / "version-1", pop_limit=50)


def counts(text):
    return {own: text.count(own) for own in [*CODES, *NUMBERS, "<b>", "</a>", "(", "**", "](u)"]}


def enclosed(text):
    """Each code and number with the tags around it, by an XML parser."""
    plain = text.replace("<file>", "").replace("&", "")
    return Counter(
        (own, tuple(parent.tag for parent in (element, *element.iterancestors())))
        for element in etree.fromstring(f"<line>{plain}</line>").iter()
        for stretch in (element.text, *(child.tail for child in element))
        for own in re.findall(r"%\w|\{user\}|\d+", stretch or "")
    )


@settings(max_examples=60)
@given(TEXTS)
def test_codes_and_numbers_come_back_once_in_their_pairs(translator, line):
    for found in translator.n_best(line, 2):
        assert counts(found.text) == counts(line)
        assert re.findall("|".join(IN_TURN), found.text) == re.findall("|".join(IN_TURN), line)
        assert enclosed(found.text) == enclosed(line)


@settings(max_examples=150)
@given(ANYTHING)
def test_any_text_keeps_its_digits_and_its_tags(translator, line):
    found = translator.translate(line)
    assert sorted(map(int, re.findall(r"\d", found))) == sorted(map(int, re.findall(r"\d", line)))
    assert all(found.count(tag) == line.count(tag) for tag in ("<b>", "</b>", "</a>", "<br>"))


@pytest.mark.parametrize("name", ["version-1", "neural-version-1"])
def test_a_pair_moves_with_its_words(name):
    found = Translator(STORED / name).explain("Die Katze hat die <b>rote Uhr</b> **gesehen**.")
    # The toy network's attention is too blurred to say where the article belongs.
    text = (
        found.translation.replace("<b>the ", "the <b>") if "neural" in name else found.translation
    )
    assert (text, found.warnings) == ("The cat has **seen** the <b>red clock</b>.", ())


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Die Katze hat %d.%02d gesehen.", "%d.%02d"),
        ("die $ Katze", "$ cat"),
        ("die rote Katze 5%s", "5%s"),
        ("die rote Katze: %s", "cat: %s"),
    ],
)
def test_signs_stay_with_their_neighbours(system, line, expected):
    found = Translator(system).explain(line)
    assert expected in found.translation and "cat" in found.translation
    assert not found.warnings


def test_a_code_that_a_backend_drops_keeps_its_place(rewriting):
    found = rewriting("careless").explain("Open %s now")
    assert found.translation == "Open %s now"
    assert found.warnings[0].startswith("translated in pieces")


def test_warnings_are_shown_and_counted(cli, system):
    lines = "Die Katze hat die Uhr gesehen.\nDie Giraffe hat die Uhr gesehen.\n"
    done = cli("translate", system, "--explain", stdin=lines)
    found = [json.loads(line)["warnings"] for line in done.stdout.splitlines()]
    assert found == [[], ["unknown word: Giraffe"]]
    assert done.stderr == "Warnings on 1 of 2 lines (unknown word 1)\n"
    assert "1 of 2 lines" in cli("translate", system, stdin=lines).stderr


def test_one_translator_serves_calls_with_different_memories(system, tmp_path):
    line, translator = "Die Katze hat die Uhr gesehen.", Translator(system)
    first, second = (Memory.create(tmp_path / name, "de", "en") for name in "ab")
    first.add(line, "One.")
    second.add(line, "Two.")
    assert [translator.translate(line, memory=own) for own in (first, second, None)] == [
        *("One.", "Two."),
        "The cat has seen the clock.",
    ]
    following = Translator(system, memory=first, matches=3)
    assert following.explain(line, exact_matches=False).action == "adapted"
    assert following.explain(line, memory=None).action == "generic"
    with pytest.raises(InputError, match="`matches` needs `memory`"):
        translator.translate(line, matches=2)
    with pytest.raises(InputError, match="from de into fr"):
        translator.translate(line, memory=Memory.create(tmp_path / "c", "de", "fr"))

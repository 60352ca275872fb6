import json
import os
import random
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import BLEU

from hybrid_mt import InputError, Match, Memory, _native

ORACLE = BLEU(tokenize="none", smooth_method="add-k", smooth_value=1, force=True)
sentences = st.lists(st.sampled_from("abcde"), min_size=1, max_size=9).map(" ".join)


def oracle(query, source):
    return ORACLE.corpus_score([source], [[query]]).score / 100


@pytest.fixture
def memory(tmp_path):
    with Memory.create(tmp_path / "m", "de", "en") as made:
        yield made


@given(sentences, sentences)
def test_similarity_is_sacrebleus_smoothed_bleu(query, source):
    assert _native.similarities(query, [source]) == [pytest.approx(oracle(query, source))]


def test_a_search_finds_what_comparing_every_pair_would(memory, write_corpus, tmp_path):
    rng, words = random.Random(0), [f"w{number}" for number in range(60)]
    sources = [" ".join(rng.choices(words, k=rng.randint(3, 12))) for _ in range(400)]
    memory.add_corpora(write_corpus(tmp_path / "c", [(source, "x") for source in sources]))
    for source in sources[:10]:
        query = f"{source} {rng.choice(words)}"
        found = memory.search(query, 3)
        assert found[0].similarity == pytest.approx(max(oracle(query, own) for own in sources))
        assert found[0].similarity >= found[1].similarity >= found[2].similarity


@pytest.mark.parametrize(
    "line", ["", " ", "unbekannt", 'words:(a OR "b', "'; DROP TABLE pairs", "*"]
)
def test_a_query_is_only_text(memory, line):
    memory.add("Ein Haus", "A house")
    assert memory.search(line) == []


def test_the_newest_translation_wins_and_an_import_is_not_repeated(memory, write_corpus, tmp_path):
    corpus = write_corpus(tmp_path / "c", [("Datei", "File"), ("Haus", "Home"), ("Haus", "House")])
    assert memory.add_corpora(corpus) == 3
    memory.add("Datei", "Document")
    assert memory.add_corpora(corpus) == 0 and len(memory) == 4
    assert [memory.search(line)[0].target for line in ("Datei", "Haus")] == ["Document", "House"]
    memory.add_corpora(corpus, renew=True)
    assert memory.search("Datei") == [Match("Datei", "File", 1, True)]


def test_an_exact_match_has_the_same_case_and_any_spacing(memory):
    memory.add("Öffnen Sie", "Open")
    memory.add("ÖFFNEN SIE", "OPEN")
    assert memory.search(" O\u0308ffnen  Sie") == [Match("Öffnen Sie", "Open", 1, True)]
    assert memory.search("öffnen sie") == [Match("ÖFFNEN SIE", "OPEN", 1, False)]


def test_removing_a_pair_brings_back_the_one_before(memory):
    for target in "one", "two", "three":
        memory.add("eins", target)
    assert memory.remove("eins", "three") == 1
    assert memory.search("eins")[0].target == "two"
    assert (memory.remove("eins"), memory.remove("eins"), memory.search("eins")) == (2, 0, [])


def test_a_pair_that_another_process_adds_is_found_at_once(memory, cli, tmp_path):
    assert memory.search("ein rotes Haus") == []
    cli("memory", "add", tmp_path / "m", "--pair", "ein Haus", "a house")
    assert memory.search("ein rotes Haus")[0].target == "a house"
    answer = json.loads(cli("memory", "search", tmp_path / "m", stdin="ein Haus\n").stdout)
    (match,) = answer["matches"]
    assert re.fullmatch(r"20\d\d-\d\d-\d\dT\d\d:\d\d:\d\dZ", match.pop("date"))
    assert match == {
        "source": "ein Haus",
        "target": "a house",
        "similarity": 1,
        "exact": True,
        "correction": True,
        "context": None,
        "in_context": False,
        "origin": None,
    }


def test_an_import_with_a_bad_line_adds_nothing(memory, write_corpus, tmp_path):
    good, bad = (write_corpus(tmp_path / name, [(name, "x")] * 2) for name in ("good", "bad"))
    bad.with_suffix(".en").write_bytes(b"x\n\xff\n")
    with pytest.raises(InputError, match=r"bad\.en, line 2"):
        memory.add_corpora([good, bad])
    assert len(memory) == 0 and memory.search("good") == []
    with pytest.raises(InputError):
        Memory.create(tmp_path / "new", "de", "en", [good, bad])
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(("dies_in", "added"), [("Store.put_pair", 0), ("Store.close", 1)])
def test_a_killed_import_leaves_all_or_nothing(memory, write_corpus, tmp_path, dies_in, added):
    memory.add("altes Haus", "old house")
    corpus = write_corpus(tmp_path / "c", [("neues Dach", "new roof")])
    script = f"""
import os, sys
from hybrid_mt import Memory
from hybrid_mt.memory.store import Store
real = {dies_in}
{dies_in} = lambda *given: (real(*given), os.kill(os.getpid(), 9))
Memory(sys.argv[1]).add_corpora(sys.argv[2])
"""
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "m", corpus]).returncode == -9
    assert (len(memory), len(memory.search("Dach"))) == (1 + added, added)
    memory.add("rotes Haus", "red house")
    assert len(memory.search("Haus", 5)) == 2


def test_an_index_that_is_behind_or_gone_is_made_again(memory, tmp_path):
    index = tmp_path / "m/index"
    shutil.copytree(index, tmp_path / "old")
    memory.add("ein Haus", "a house")
    shutil.rmtree(index)
    assert Memory(tmp_path / "m").search("Haus")[0].target == "a house"
    shutil.rmtree(index)
    (tmp_path / "old").rename(index)
    assert Memory(tmp_path / "m").search("Haus")[0].target == "a house"


def test_an_export_is_tmx_that_holds_the_text_as_text(memory, cli, tmp_path):
    pairs = [("<b>A & B</b>", ']]> "x"'), ("Tür", "=1+1\u00a0!")]
    for pair in pairs:
        memory.add(*pair)
    cli("memory", "export", tmp_path / "m", tmp_path / "out.tmx")
    units = ElementTree.parse(tmp_path / "out.tmx").findall("body/tu")
    assert [tuple(seg.text for seg in unit.iter("seg")) for unit in units] == pairs
    assert [list(side.attrib.values()) for side in units[0].iter("tuv")] == [["de"], ["en"]]


def test_bad_commands_name_their_cause(memory, cli_error, tmp_path):
    folder = tmp_path / "m"
    assert "pass -s and -t" in cli_error("memory", "add", tmp_path / "x", "--pair", "a", "b")
    assert "from de into en" in cli_error("memory", "add", folder, "-s", "fr", "--pair", "a", "b")
    assert "no such pair" in cli_error("memory", "remove", folder, "--sentence", "a")
    assert "not a memory" in cli_error("memory", "search", tmp_path, "a")
    memory.close()
    (folder / "pairs.sqlite").write_bytes(os.urandom(5000))
    assert "pairs.sqlite" in cli_error("memory", "search", folder, "a")


def test_sharing_only_punctuation_is_no_match(memory):
    memory.add("Zwei Jahre.", "Two years.")
    memory.add("...", "…")
    assert memory.search("Guten Morgen.") == []
    assert [memory.search(line)[0].target for line in ("Drei Jahre.", "...")] == ["Two years.", "…"]


def test_a_pair_is_a_correction_from_its_own_adding_to_its_removal(memory, write_corpus, tmp_path):
    corpus, states = write_corpus(tmp_path / "c", [("Haus", "house")]), []
    for changes in (
        [lambda: memory.add_corpora(corpus)],
        [lambda: memory.add("Haus", "house")],
        [lambda: memory.add_corpora(corpus, renew=True)],
        [lambda: memory.remove("Haus"), lambda: memory.add_corpora(corpus)],
    ):
        for change in changes:
            change()
        states.append(memory.search("Haus")[0].correction)
    assert states == [False, True, True, False]


def test_a_second_pair_in_one_command_is_refused(tmp_path, cli_error):
    pairs = ["--pair", "a", "b", "--pair", "c", "d"]
    assert "once for each" in cli_error("memory", "add", tmp_path / "m", "-sde", "-ten", *pairs)


def test_corrections_are_listed_and_every_write_changes_the_state(memory, write_corpus, tmp_path):
    states = [memory.state]
    for pair in ("Haus", "home"), ("Tür", "door"), ("Haus", "home"):
        memory.add(*pair)
        states.append(memory.state)
    memory.add_corpora(write_corpus(tmp_path / "c", [("Dach", "roof")]))
    door, home = memory.corrections()
    assert (door.target, home.target, memory.corrections(door.id)) == ("door", "home", [home])
    assert len({*states, memory.state}) == 5 and memory.path == tmp_path / "m"


def test_only_corrections_with_no_context_are_listed_and_counted(memory):
    memory.add("Fenster", "slot", context="calendar")
    assert (memory.corrections(), memory.correction_count()) == ([], 0)
    for pair in ("Fenster", "window"), ("Tür", "door"), ("Fenster", "window"):
        memory.add(*pair)
    assert [own.target for own in memory.corrections()] == ["door", "window"]
    assert memory.correction_count() == 2
    memory.remove("Tür")
    assert memory.correction_count() == 1


def test_the_count_of_corrections_follows_any_writes(memory):
    rng = random.Random(0)
    for _ in range(40):
        write = rng.choice([memory.add, memory.add, memory.remove])
        write(rng.choice("ab"), rng.choice("xy"), context=rng.choice([None, "menu"]))
        assert memory.correction_count() == len(memory.corrections())

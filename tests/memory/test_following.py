"""The phrase-based system with a memory."""

import json
import random

import pytest

import hybrid_mt
from hybrid_mt import InputError, Memory, Translator, _native
from hybrid_mt.decoding.matches import for_decoder
from hybrid_mt.decoding.source_tokens import Tokenising
from hybrid_mt.text import TextProcessor

JARGON = {"Katze": "crane", "Maus": "mouse", "Wolke": "cloud", "Uhr": "gauge"}
LINE = "Die Katze hat die Wolke gesehen."


@pytest.fixture
def memory(tmp_path):
    with Memory.create(tmp_path / "m", "de", "en") as made:
        yield made


def test_a_running_translator_takes_a_correction_at_once(system, memory):
    with Translator(system, memory=memory) as translator:
        assert translator.n_best(LINE, 3) == Translator(system).n_best(LINE, 3)
        assert translator.explain(LINE).action == "generic"
        memory.add("Die Katze hat die Wolke gemalt.", "The cat has painted the cloud.")
        assert translator.translate(LINE) == "The cat has seen the cloud."
        memory.add(LINE, "As  stored")
        assert translator.translate(LINE) == "As  stored"


@pytest.mark.parametrize("term", ["kitten", "mouse"])
def test_a_corrected_term_beats_the_models_and_the_older_pairs(system, corpus, tmp_path, term):
    """The system has never seen the one term, and knows the other in another sense."""
    line = "Die alte Katze hat die rote Uhr gesehen."
    pair = "Die alte Katze hat die rote Uhr verkauft.", f"The old {term} has sold the red clock."
    with Memory.create(tmp_path / "m", "de", "en", corpus) as memory:
        translator = Translator(system, memory=memory, exact_matches=False)
        memory.add(*pair)
        assert translator.translate(line) == f"The old {term} has seen the red clock."
        assert term not in translator.translate(line.replace("Katze", "Blume"))
        memory.remove(*pair)
        assert translator.translate(line) == "The old cat has seen the red clock."


def test_a_new_pair_is_aligned_by_the_table_its_spelling_and_its_gaps(system):
    table = _native.PhraseTable(str(system / "table.bin"))
    source, target = "die Wolke hat die X11 gemalt .", "the cloud has painted the X11 ."
    links = _native.align_pair(table, source.split(), target.split())
    assert sorted(links) == [(0, 0), (1, 1), (2, 2), (3, 4), (4, 5), (5, 3), (6, 6)]


def test_the_features_are_the_documented_sums(system, memory):
    memory.add("Die Katze hat die Uhr gemalt.", "The cat has painted the clock.")
    line = "Die Katze hat die Uhr gesehen."
    similarity, stored = (
        memory.search(line)[0].similarity,
        "<s> the cat has painted the clock . </s>",
    )
    for entry in Translator(system, memory=memory).n_best(line, 20):
        values = entry.features["Memory0"]
        words = ["<s>", *entry.text.lower().replace(".", " . ").split(), "</s>"]
        assert values[6:8] == pytest.approx([(len(words) - 2) * similarity**n for n in (1, 2)])
        for order in 2, 3, 4:
            ngrams = (" ".join(words[at : at + order]) for at in range(len(words) - order + 1))
            shared = sum(f" {ngram} " in f" {stored} " for ngram in ngrams)
            assert values[7 + order] == pytest.approx(shared * similarity**2, abs=1e-5)


def test_a_matchs_placeholders_never_replace_the_lines_own(system, memory):
    memory.add("Die %d hat die Uhr gemalt.", "The %d has painted the clock.")
    memory.add("Die %s hat die Uhr gekauft.", "The {0} has bought the clock.")
    for entry in Translator(system, memory=memory).n_best("Die %s hat die Uhr gemalt.", 30):
        assert entry.text.count("%s") == 1 and "%d" not in entry.text and "{0}" not in entry.text


def test_tuning_teaches_a_system_to_follow(system, toy_pairs, write_corpus, tmp_path, cli):
    stored, dev, test = (toy_pairs(size, size, JARGON) for size in (200, 60, 30))
    memory, tuned = tmp_path / "m", tmp_path / "tuned"
    cli("memory", "add", memory, "-s", "de", "-t", "en", write_corpus(tmp_path / "c", stored))
    dev = write_corpus(tmp_path / "dev", dev)
    cli("tune", system, "--dev", dev, "--memory", memory, "--out", tuned, "--iterations", 4)
    manifest = json.loads((tuned / "system.json").read_text())
    assert len(manifest["memory_weights"]) == 16
    lines = [source for source, _ in test]
    options = "--memory", memory, "--no-exact-matches", "--explain"
    answers = cli("translate", tuned, *options, stdin="\n".join(lines)).stdout.splitlines()
    found = {own["source"]: own["translation"] for own in map(json.loads, answers)}
    assert sum(found[source] == target for source, target in test) >= 24
    random.Random(0).shuffle(lines)
    with Translator(tuned, memory=memory, exact_matches=False, threads=3) as translator:
        assert dict(zip(lines, translator.translate_lines(lines), strict=True)) == found


def test_training_tunes_the_memorys_weights_too(corpus, tmp_path):
    Memory.create(tmp_path / "m", "de", "en", corpus).close()
    options = {"nnjm": "none", "tuning_iterations": 1, "memory": tmp_path / "m"}
    hybrid_mt.train("de", "en", in_domain=corpus, out=tmp_path / "s", **options)
    assert json.loads((tmp_path / "s/system.json").read_text())["made"]["memory_tuning"]["pairs"]


def test_a_memory_that_does_not_fit_is_refused(system, corpus, toy_model, memory, tmp_path):
    Memory.create(tmp_path / "french", "de", "fr").close()
    with pytest.raises(InputError, match="from de into fr, not de into en"):
        Translator(system, memory=tmp_path / "french")
    with pytest.raises(InputError, match="from de into fr"):
        hybrid_mt.train(
            "de", "en", in_domain=corpus, out=tmp_path / "s", memory=tmp_path / "french"
        )
    with pytest.raises(InputError, match="needs a system folder"):
        Translator(toy_model().ini, memory=memory)


def test_no_word_is_rewarded_whose_source_the_line_lacks(system, memory):
    memory.add("Die Katze hat die Blume gemalt.", "The cat has painted the flower.")
    line = "Die Katze hat die Lampe gemalt."
    how = Tokenising(
        *(TextProcessor.load(system / f"{own}-text") for own in ("source", "target")), None
    )
    (match,) = for_decoder(memory.search(line), line, how)
    assert match.barred == ["Blume"]

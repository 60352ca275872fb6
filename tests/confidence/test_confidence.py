import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hybrid_mt
from hybrid_mt import Memory, Translator
from hybrid_mt.errors import InputError

STORED = Path(__file__).parents[1] / "stored"
GOOD, BAD = "Die alte Katze hat die Uhr gesehen.", "Die Katze zerkratzte wütend die Uhr."


@pytest.fixture(scope="module")
def translator(system):
    with Translator(system, threads=1) as opened:
        yield opened


def weights_of(system):
    return json.loads((system / "system.json").read_bytes()).get("confidence")


def test_a_sentence_like_the_training_text_is_trusted_more_than_a_strange_one(translator):
    good, bad = (translator.explain(line).confidence for line in (GOOD, BAD))
    assert good > 0.9 and bad < good - 0.2


@pytest.mark.parametrize("name", ["version-1", "neural-version-1"])
def test_a_system_with_no_weights_of_its_own_has_defaults(name):
    translator = Translator(STORED / name)
    assert 1 > translator.explain(GOOD).confidence > translator.explain(BAD).confidence > 0


@pytest.mark.parametrize("name", ["version-1", "neural-version-1"])
@pytest.mark.parametrize("line", ["", "  ", "%s", "12 + 3"])
def test_text_with_nothing_to_translate_is_certain(name, line):
    translator = Translator(STORED / name)
    assert translator.explain(line).confidence == translator.n_best(line, 2)[0].confidence == 1


def test_it_is_the_same_however_it_is_asked_for_and_changes_no_translation(system, translator):
    words, rng = [*GOOD.split(), *BAD.split(), "%s", "3,5", "(", "nicht", "<b>"], random.Random(0)
    lines = [" ".join(rng.choices(words, k=rng.randint(1, 12))) for _ in range(60)]
    explained = list(map(translator.explain, lines))
    assert all(0 <= own.confidence <= 1 for own in explained)
    assert [own.translation for own in explained] == list(translator.translate_lines(lines))
    assert list(Translator(system, threads=2).explain_lines(lines[::-1])) == explained[::-1]
    firsts = [translator.n_best(line, 5)[0].confidence for line in lines]
    assert firsts == [own.confidence for own in explained]


def test_each_entry_of_an_n_best_list_has_its_own(translator):
    first, *others = [own.confidence for own in translator.n_best(GOOD, 30)]
    assert first > others[-1] and len(set(others)) > 5


def test_the_sentences_of_a_line_count_by_their_letters(translator):
    parts = [translator.explain(own) for own in (GOOD, BAD, GOOD)]
    letters = [sum(map(str.isalpha, own.translation)) for own in parts]
    mean = sum(own.confidence * n for own, n in zip(parts, letters, strict=True)) / sum(letters)
    assert translator.explain(f"- {GOOD} {BAD}\t{GOOD}").confidence == pytest.approx(mean, abs=2e-3)


def test_an_exact_match_is_certain_unless_it_has_a_warning(translator, tmp_path):
    with Memory.create(tmp_path / "memory", "de", "en") as memory:
        memory.add(BAD, "The cat scratched the clock.")
        memory.add("Nimm 2 Tabletten.", "Take 3 tablets.")
        assert translator.explain(BAD, memory=memory).confidence == 1
        assert translator.explain("Nimm 2 Tabletten.", memory=memory).confidence == 0.5
        followed = translator.explain(BAD.replace("Uhr", "Tür"), memory=memory)
    assert 1 > followed.confidence > translator.explain(followed.source).confidence


def test_it_can_be_left_out_and_a_moses_ini_has_none(translator, toy_model):
    assert translator.explain(GOOD, confidence=False).confidence is None
    assert Translator(toy_model().ini).explain("a b").confidence is None


def test_explain_shows_it_and_loads_no_heavy_library(system, translator):
    command = [sys.executable, "-X", "importtime", "-m", "hybrid_mt", "translate", system]
    done = subprocess.run([*command, "--explain"], input=GOOD, capture_output=True, text=True)
    assert json.loads(done.stdout)["confidence"] == translator.explain(GOOD).confidence
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "hybrid_mt.confidence.model" in imported
    assert not imported & {"numpy", "torch", "sklearn"}


@pytest.fixture(scope="module")
def dev(toy_pairs, write_corpus, tmp_path_factory):
    """Its translators write something else wherever the source is long."""
    pairs = [(de, "Qqq zzz." if de.count(" ") > 5 else en) for de, en in toy_pairs(400, 5)]
    return write_corpus(tmp_path_factory.mktemp("confidence") / "dev", pairs)


@pytest.fixture(scope="module")
def tuned(system, dev):
    hybrid_mt.tune(system, dev=dev, out=dev.with_name("tuned"), iterations=0, threads=1)
    return dev.with_name("tuned")


def test_tuning_learns_which_translations_the_dev_set_disagrees_with(tuned, translator):
    short, long = "Die Uhr hat die Tür gemalt.", "Die kleine Uhr hat die gute Tür gemalt."
    before, after = translator.explain(long), Translator(tuned).explain(long)
    assert before.translation == after.translation
    assert after.confidence < 0.3 < 0.8 < before.confidence
    assert Translator(tuned).explain(short).confidence > after.confidence + 0.2


def test_neither_threads_nor_a_memory_of_the_dev_set_change_the_fit(system, dev, tuned, tmp_path):
    Memory.create(memory := tmp_path / "memory", "de", "en", dev).close()
    hybrid_mt.tune(system, dev=dev, out=tmp_path / "out", iterations=0, memory=memory, threads=2)
    assert weights_of(tmp_path / "out") == weights_of(tuned)


def test_a_memory_of_other_pairs_fits_the_weights_for_matches(system, corpus, dev, tuned, tmp_path):
    Memory.create(memory := tmp_path / "memory", "de", "en", corpus).close()
    hybrid_mt.tune(system, dev=dev, out=tmp_path / "out", iterations=0, memory=memory)
    before, after = weights_of(tuned), weights_of(tmp_path / "out")
    assert before["alone"] == after["alone"]
    assert before["with matches"]["match similarity"] != after["with matches"]["match similarity"]


@pytest.mark.parametrize("stored", [{"alone": {"length": float("nan")}}, {"alone": 3}, "high"])
def test_damaged_weights_are_refused_by_name(stored, tmp_path):
    system = shutil.copytree(STORED / "version-1", tmp_path / "system")
    manifest = json.loads((system / "system.json").read_bytes())
    (system / "system.json").write_text(json.dumps(manifest | {"confidence": stored}))
    with pytest.raises(InputError, match=r"system\.json"):
        Translator(system)

"""What `train`, `tune`, `nmt train` and `memory add` do with bad text."""

import json
import logging
import os
import random
import re
from threading import Thread

import pytest

import hybrid_mt
from hybrid_mt import InputError, Memory, Translator, nmt
from tests.drafts.conftest import write_pairs
from tests.fixtures.toy_french import sentence

QUICK = {"nnjm": "none", "tuning_iterations": 0, "threads": 1}
GARBLED = ("Die GrÃ¶ÃŸe der TÃ¼r fÃ¼r die Katze.", "The size of the wombat.")


@pytest.fixture(scope="module")
def good(toy_pairs):
    """Of lengths that vary as in prose."""
    sentences, chance = iter(toy_pairs(3000, 4)), random.Random(1)
    lines = ([next(sentences) for _ in range(chance.randint(1, 5))] for _ in range(600))
    return [tuple(map(" ".join, zip(*own, strict=True))) for own in lines]


@pytest.fixture(scope="module")
def shifted(good):
    sources, targets = zip(*good, strict=True)
    return list(zip(sources[:-1], targets[:300] + targets[301:], strict=True))


@pytest.fixture
def broken(tmp_path, shifted, write_corpus):
    return write_corpus(tmp_path / "broken", shifted)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("part", ["in_domain", "out_domain", "dev"])
def test_train_refuses_a_broken_corpus_and_writes_nothing(corpus, broken, tmp_path, part):
    corpora = {"in_domain": corpus, part: broken}
    with pytest.raises(InputError, match=r"broken: from about line (29|30)\d on, .* shifted"):
        hybrid_mt.train("de", "en", **corpora, out=tmp_path / "s", work_dir=tmp_path / "w")
    assert names(tmp_path) == ["broken.de", "broken.en"]


def test_tune_and_the_neural_system_refuse_one_too(system, corpus, broken, tmp_path):
    with pytest.raises(InputError, match="shifted"):
        hybrid_mt.tune(system, dev=broken, out=tmp_path / "s")
    with pytest.raises(InputError, match="shifted"):
        nmt.train("de", "en", corpus=broken, dev=corpus, out=tmp_path / "s", threads=1)


@pytest.mark.parametrize(
    "command",
    [
        "train --nnjm none --tuning-iterations 0 --out {out} --in-domain {corpus}",
        "memory add {out} {corpus}",
    ],
)
def test_the_advice_of_the_error_works(command, broken, tmp_path, cli, cli_error):
    words = [*command.format(out=tmp_path / "out", corpus=broken).split(), "-s", "de", "-t", "en"]
    assert "--no-clean" in cli_error(*words)
    assert names(tmp_path) == ["broken.de", "broken.en"]
    cli(*words, "--no-clean")
    assert (tmp_path / "out").is_dir()


def test_a_memory_checks_a_pipe_and_keeps_every_entry_of_a_sound_one(good, shifted, tmp_path):
    def add(pairs):
        for pipe, lines in zip(pipes, zip(*pairs, strict=True), strict=True):
            Thread(target=pipe.write_text, args=["\n".join(lines)], daemon=True).start()
        return memory.add_corpora(tmp_path / "pipe")

    for pipe in (pipes := [tmp_path / "pipe.de", tmp_path / "pipe.en"]):
        os.mkfifo(pipe)
    with Memory.create(tmp_path / "memory", "de", "en") as memory:
        with pytest.raises(InputError, match="shifted"):
            add(shifted)
        assert len(memory) == 0
        assert add([*good, GARBLED]) == len(set(good)) + 1


def test_untranslated_entries_do_not_make_a_corpus_foreign(good, tmp_path, write_corpus):
    pairs = good[:400] + [(target, target) for _, target in good[400:]]
    corpus = write_corpus(tmp_path / "partly", pairs)
    with Memory.create(tmp_path / "memory", "de", "en", corpus) as memory:
        assert len(memory) == len(set(pairs))


def test_stray_pairs_are_dropped_and_counted_but_not_from_dev(good, tmp_path, write_corpus, caplog):
    corpora = {
        "in_domain": write_corpus(tmp_path / "own", good),
        "out_domain": write_corpus(tmp_path / "other", [("", "blank"), *good[:50], *[GARBLED] * 3]),
        "dev": write_corpus(tmp_path / "dev", [("Die TÃ¼r fÃ¼r die Uhr.", "The door."), good[0]]),
    }

    def translated(name, **options):
        out, options = tmp_path / name, QUICK | options
        hybrid_mt.train("de", "en", **corpora, out=out, work_dir=tmp_path / "w", **options)
        return Translator(out).translate(GARBLED[0])

    with caplog.at_level(logging.INFO, "hybrid_mt"):
        assert "size" not in translated("cleaned")
    assert re.search(r"other: 50 pairs \(skipped empty: 1; garbled: 3\)", caplog.text)
    assert "dev: 2 pairs\n" in caplog.text
    assert "size" in translated("uncleaned", clean=False)


def test_fine_tuning_does_not_get_the_dropped_pairs(tiny_checkpoint, tmp_path):
    pairs = [sentence(random.Random(seed)) for seed in range(40)]
    corpora = {
        "in_domain": write_pairs(tmp_path / "own", [("The summer.", "L'Ã©tÃ© dÃ©jÃ\xa0."), *pairs]),
        "dev": write_pairs(tmp_path / "dev", [("A wombat.", "Un wombat.")]),
    }
    options = QUICK | {"pretrained": tiny_checkpoint, "pretrained_minutes": 0.01}
    hybrid_mt.train("en", "fr", **corpora, out=tmp_path / "s", **options)
    stored = json.loads((tmp_path / "s/pretrained/system.json").read_text())
    assert stored["fine_tuning"]["pairs"] == len(set(pairs))

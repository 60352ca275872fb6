import json
import logging
from dataclasses import replace
from functools import partial

import pytest

from hybrid_mt import InputError, Memory, nmt
from tests.nmt.conftest import TINY

# The devices draw other dropout masks.
BRIEF = replace(TINY, epochs=2, validate_every=10, dropout=0)


@pytest.fixture
def dev(tmp_path, toy_pairs, write_corpus):
    return write_corpus(tmp_path / "dev", toy_pairs(30, 1))


@pytest.fixture
def train(corpus, dev, tmp_path):
    def run(name, device, settings=BRIEF):
        out = tmp_path / name
        options = {"settings": settings, "device": device, "threads": 1}
        nmt.train("de", "en", corpus=corpus, dev=dev, out=out, **options)
        return losses(out)

    return run


@pytest.fixture
def float32(monkeypatch):
    monkeypatch.setattr("hybrid_mt.nmt.learner.has_bfloat16", lambda device: False)


def losses(system):
    made = json.loads((system / "system.json").read_text())["made"]
    return [validation["loss"] for validation in made["validations"]]


@pytest.mark.parametrize("changes", [{}, {"tied": False, "optimiser": "adagrad"}])
def test_in_float32_it_takes_the_steps_of_the_cpu(changes, train, float32):
    found, expected = (train(own, own, replace(BRIEF, **changes)) for own in ("cuda", "cpu"))
    assert expected[-1] < expected[0] - 0.5
    assert found == pytest.approx(expected, abs=0.01)


def test_a_system_from_there_is_tuned_calibrated_and_translates_without_one(
    train, toy_pairs, write_corpus, tmp_path, gpu_allocations, translated_without_a_gpu
):
    before = gpu_allocations()
    train("general", "cuda", TINY)
    assert gpu_allocations() > before
    nouns = {"Katze": "lamp", "Uhr": "fork", "Tür": "cup"}
    own, dev = (write_corpus(tmp_path / f"c{n}", toy_pairs(n, n, nouns)) for n in (300, 20))
    out = tmp_path / "tuned"
    nmt.fine_tune(tmp_path / "general", corpus=own, dev=dev, out=out, device="cuda", threads=1)
    Memory.create(tmp_path / "memory", "de", "en", own).close()
    nmt.calibrate(out, memory=tmp_path / "memory", dev=dev, threads=1)
    sources, targets = zip(*toy_pairs(20, 9, nouns), strict=True)
    assert sum(map(str.__eq__, translated_without_a_gpu(out, sources), targets)) >= 16


def test_a_resumed_run_ends_as_an_unbroken_one(train, stopped, float32, caplog):
    caplog.set_level(logging.INFO)
    run = partial(train, device="cuda", settings=replace(BRIEF, dropout=0.1))
    stopped(partial(run, "resumed"))
    assert run("resumed") == pytest.approx(run("unbroken"), abs=0.01)
    assert "Resuming after 10 updates" in caplog.text


@pytest.mark.parametrize(("first", "second"), [("cuda", "cpu"), ("cpu", "cuda")])
def test_a_run_resumes_on_the_other_device(first, second, train, stopped, float32, caplog):
    caplog.set_level(logging.INFO)
    stopped(partial(train, "resumed", first))
    assert train("resumed", second) == pytest.approx(train("unbroken", "cpu"), abs=0.01)
    assert "Resuming after 10 updates" in caplog.text


def test_divergence_is_reported(train):
    with pytest.raises(InputError, match="training diverged"):
        train("system", "cuda", replace(BRIEF, learning_rate=1e37))

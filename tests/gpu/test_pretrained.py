import logging
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import pytest

from hybrid_mt.pretrained import loop
from hybrid_mt.pretrained.examples import encoded
from hybrid_mt.pretrained.fetching import fetch
from hybrid_mt.pretrained.fine_tuning import fine_tune
from hybrid_mt.pretrained.learner import Learner
from hybrid_mt.pretrained.network import load_network
from tests.fixtures.pretrained import PAIRS, make_m2m, make_marian, make_nllb, make_t5

TRAIN, DEV = [own for at, own in enumerate(PAIRS) if at % 7], PAIRS[::7]


@pytest.fixture
def tuned(tmp_path, monkeypatch):
    """The clock stands still, so the epochs set the schedule."""
    monkeypatch.setattr(loop, "time", SimpleNamespace(monotonic=lambda: 0))

    def run(model, name, device):
        checkpoint = fetch(model, "en", "fr")
        checkpoint = replace(checkpoint, family=replace(checkpoint.family, rate=3e-3))
        (folder := tmp_path / name).mkdir(exist_ok=True)
        options = {"state": tmp_path / f"{name}.state", "device": device, "threads": 1}
        return fine_tune(checkpoint, TRAIN, DEV, folder, minutes=1, **options)

    return run


@pytest.mark.parametrize("make", [make_marian, make_m2m, make_nllb, make_t5])
def test_each_family_learns_there_what_the_cpu_reads(make, tuned, tmp_path, gpu_allocations):
    before = gpu_allocations()
    result = tuned(make(tmp_path / "original"), "tuned", "cuda")
    assert gpu_allocations() > before
    record, dev = result.fine_tuning, encoded(DEV, result.subwords)
    assert record["dev_loss"] < 0.95 * record["dev_loss_before"]
    loss, _ = Learner(load_network(result), result, dev).loss([dev])
    assert loss == pytest.approx(record["dev_loss"], rel=0.01)


def test_a_resumed_run_ends_as_an_unbroken_one(tiny_checkpoint, tuned, stopped, caplog):
    caplog.set_level(logging.INFO)
    run = partial(tuned, tiny_checkpoint, device="cuda")
    stopped(partial(run, "resumed"))
    assert run("resumed").fine_tuning == pytest.approx(run("unbroken").fine_tuning, abs=1e-3)
    assert "Resuming" in caplog.text


@pytest.mark.parametrize(("first", "second"), [("cuda", "cpu"), ("cpu", "cuda")])
def test_a_run_resumes_on_the_other_device(first, second, tiny_checkpoint, tuned, stopped, caplog):
    caplog.set_level(logging.INFO)
    stopped(partial(tuned, tiny_checkpoint, "resumed", first))
    found = tuned(tiny_checkpoint, "resumed", second).fine_tuning
    expected = tuned(tiny_checkpoint, "unbroken", first).fine_tuning
    assert "Resuming" in caplog.text
    assert (found["epochs"], found["updates"]) == (expected["epochs"], expected["updates"])
    assert found["dev_loss"] == pytest.approx(expected["dev_loss"], rel=0.05)

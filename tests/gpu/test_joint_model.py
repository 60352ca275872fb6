import logging
from dataclasses import replace
from functools import partial
from typing import get_args

import pytest

import hybrid_mt
from hybrid_mt import InputError
from hybrid_mt.nnjm import JointModelSettings, JointScorer, adapt_joint_model, train_joint_model
from hybrid_mt.nnjm.settings import AdaptationMethod

# Too slow to learn the cipher fully, so that a wrong step shows in the perplexity.
SLOW = JointModelSettings(
    embedding=16, hidden=64, epochs=4, batch=100, noise_samples=20, learning_rate=0.002
)


@pytest.fixture
def train(cipher, tmp_path):
    def run(name, device, text="corpus", checkpoint=None, **changes):
        return train_joint_model(
            cipher(300, text),
            cipher(100, "dev"),
            tmp_path / name,
            settings=replace(SLOW, **changes),
            device=device,
            threads=1,
            checkpoint=checkpoint,
        )

    return run


@pytest.fixture
def float32(monkeypatch):
    monkeypatch.setattr("hybrid_mt.nnjm.loop.has_bfloat16", lambda device: False)


def assert_alike(found, expected, tolerance):
    assert found.perplexity == pytest.approx(expected.perplexity, rel=tolerance)
    assert found.log_z_mean == pytest.approx(expected.log_z_mean, abs=tolerance)
    assert found.log_z_deviation == pytest.approx(expected.log_z_deviation, abs=tolerance)


@pytest.mark.parametrize("norm", [5.0, 0.01])
def test_in_float32_it_takes_the_steps_of_the_cpu(norm, train, float32):
    found, expected = (train(own, own, max_gradient_norm=norm) for own in ("cuda", "cpu"))
    assert expected.perplexity < 10
    assert_alike(found, expected, 2e-3)


def test_it_trains_there_and_the_scorer_agrees(train, cipher, tmp_path, gpu_allocations):
    before = gpu_allocations()
    report = train("gpu", "cuda")
    assert gpu_allocations() > before
    assert_alike(report, train("cpu", "cpu"), 0.02)
    stored = JointScorer(tmp_path / "gpu").score_corpus(cipher(100, "dev"))
    assert stored.perplexity == pytest.approx(report.perplexity, rel=1e-4)


@pytest.mark.parametrize("method", get_args(AdaptationMethod))
def test_each_method_adapts_as_on_the_cpu(method, train, cipher, tmp_path, float32):
    names = ["own"] if method in ("fine-tune", "ndam-v1") else ["own", "other"]
    for name in names:
        train(name, "cpu", text=name, epochs=2)
    dev = cipher(100, "dev")
    found, expected = (
        adapt_joint_model(
            [tmp_path / name for name in names],
            tmp_path / device,
            method=method,
            in_domain=None if "linear" in method else cipher(300, "own"),
            out_domain=[cipher(100, "foreign", related=False)] if "ndam" in method else [],
            dev=dev,
            settings=SLOW,
            device=device,
            threads=1,
        )
        for device in ("cuda", "cpu")
    )
    assert_alike(found, expected, 2e-3)
    stored = JointScorer(tmp_path / "cuda").score_corpus(dev)
    assert stored.perplexity == pytest.approx(found.perplexity, rel=1e-3)


def test_a_resumed_run_ends_as_an_unbroken_one(train, stopped, tmp_path, float32, caplog):
    caplog.set_level(logging.INFO)
    run = partial(train, "resumed", "cuda", checkpoint=tmp_path / "saved")
    stopped(run)
    assert_alike(run(), train("unbroken", "cuda"), 2e-3)
    assert "resuming after epoch 2" in caplog.text


@pytest.mark.parametrize(("first", "second"), [("cuda", "cpu"), ("cpu", "cuda")])
def test_a_run_resumes_on_the_other_device(
    first, second, train, stopped, tmp_path, float32, caplog
):
    caplog.set_level(logging.INFO)
    run = partial(train, "resumed", checkpoint=tmp_path / "saved")
    stopped(partial(run, first))
    assert_alike(run(second), train("unbroken", "cpu"), 2e-3)
    assert "resuming after epoch 2" in caplog.text


@pytest.mark.parametrize("rate", [1e30, 1e300])
def test_divergence_is_reported(rate, train, tmp_path):
    with pytest.raises(InputError, match=r"diverged in epoch 1: .* nothing was stored"):
        train("model", "cuda", learning_rate=rate)
    assert not (tmp_path / "model").exists()


def test_a_system_from_there_translates_without_one(
    corpus, toy_pairs, write_corpus, tmp_path, gpu_allocations, translated_without_a_gpu
):
    before, out = gpu_allocations(), tmp_path / "system"
    other = write_corpus(tmp_path / "other", toy_pairs(300, 3))
    options = {"nnjm_settings": SLOW, "tuning_iterations": 3, "device": "cuda", "threads": 2}
    hybrid_mt.train("de", "en", in_domain=corpus, out_domain=other, out=out, **options)
    assert gpu_allocations() > before
    sources, targets = zip(*toy_pairs(20, 7), strict=True)
    assert sum(map(str.__eq__, translated_without_a_gpu(out, sources), targets)) >= 18

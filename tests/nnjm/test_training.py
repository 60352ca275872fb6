import math
from dataclasses import replace

import pytest
import torch

from hybrid_mt.errors import InputError
from hybrid_mt.nnjm import JointModelSettings, JointScorer, train_joint_model
from hybrid_mt.nnjm.model import Model
from hybrid_mt.nnjm.nce import NoiseSampler
from hybrid_mt.nnjm.optimiser import Optimiser
from hybrid_mt.runtime.torch.checkpoint import Checkpoint

SMALL = JointModelSettings(
    embedding=16, hidden=64, epochs=4, batch=100, noise_samples=20, learning_rate=0.01
)


def train(corpus, dev, out, seed=1, checkpoint=None, **changes):
    settings = replace(SMALL, **changes)
    return train_joint_model(
        corpus, dev, out, settings=settings, seed=seed, threads=1, checkpoint=checkpoint
    )


def test_noise_words_have_their_expected_counts():
    probabilities = torch.tensor([0.7, 0.01, 0.25, 0.04])
    sampler = NoiseSampler(probabilities, 7)
    draws = torch.cat([sampler.draw(start / 1000) for start in range(1000)])
    expected = sampler.log_expected_counts.exp()
    torch.testing.assert_close(draws.bincount() / 1000, expected, atol=0.002, rtol=0)
    torch.testing.assert_close(expected, 7 * probabilities)


def test_a_step_changes_only_the_rows_of_its_batch(random_model):
    network = random_model()[0].requires_grad_()
    tables = network.embeddings, network.output_weights, network.output_biases
    before = [table.clone() for table in tables]
    ngrams = torch.tensor([[5] * 9 + [6] * 4 + [word] for word in (7, 8)])
    Optimiser(network, 5.0).step(network(ngrams).sum(), 0.01)
    changed = [
        (old != new).any(dim=1).nonzero().flatten().tolist()
        for old, new in zip(before, tables, strict=True)
    ]
    assert changed == [[6, len(network.target) + 5], [7, 8], [7, 8]]


@pytest.mark.parametrize("noise", ["unigram", "uniform"])
def test_it_learns_a_cipher_and_normalises_itself(cipher, tmp_path, noise):
    dev = cipher(100, "dev")
    report = train(cipher(1000), dev, tmp_path / "model", noise=noise)
    assert report.perplexity < 1.2
    assert abs(report.log_z_mean) < 0.7
    scores = JointScorer(tmp_path / "model").score_corpus(dev)
    assert scores.perplexity == pytest.approx(report.perplexity, rel=1e-4)
    assert scores.log_z_mean == pytest.approx(report.log_z_mean, abs=1e-4)


def test_it_trains_in_float32_too(cipher, tmp_path, monkeypatch):
    monkeypatch.setattr("hybrid_mt.nnjm.loop.has_bfloat16", lambda device: False)
    assert train(cipher(1000), None, tmp_path / "model").perplexity < 1.2


def test_it_stops_early_and_stores_the_best_epoch(cipher, tmp_path):
    dev = cipher(100, "dev", related=False)
    report = train(cipher(300), dev, tmp_path / "model", epochs=30, patience=2)
    assert report.epochs == report.best_epoch + 2 < 30
    stored = JointScorer(tmp_path / "model").score_corpus(dev)
    assert stored.perplexity == pytest.approx(report.perplexity, rel=1e-4)


def test_vocabulary_holding_out_and_empty_sides(aligned, tmp_path):
    rows = [("a a a b b c", "x y y", "0-0")] * 9 + [("a a a b once c", "x y once", "0-0")]
    report = train(aligned([*rows, ("", "x", "")]), None, tmp_path / "model", source_vocabulary=2)
    network = Model.load(tmp_path / "model").first
    assert network.source.words() == ["<unk>", "<s>", "</s>", "a", "b"]
    assert network.target.words() == ["<unk>", "<null>", "<s>", "</s>", "y", "x"]
    assert (report.examples, report.dev_examples) == (9 * 4, 4)


def test_a_resumed_run_equals_an_unbroken_one(cipher, tmp_path, monkeypatch):
    corpus, checkpoint = cipher(100), tmp_path / "checkpoint"
    unbroken = train(corpus, None, tmp_path / "unbroken")
    save, saved = Checkpoint.save, []

    def save_and_interrupt(self, state, epochs):
        save(self, state, epochs)
        saved.append(len(epochs))
        if saved == [1, 2]:
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save", save_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        train(corpus, None, tmp_path / "resumed", checkpoint=checkpoint)
    assert not (tmp_path / "resumed").exists()
    assert train(corpus, None, tmp_path / "resumed", checkpoint=checkpoint) == unbroken
    assert saved == [1, 2, 3, 4]
    assert (tmp_path / "resumed").read_bytes() == (tmp_path / "unbroken").read_bytes()
    assert train(corpus, None, tmp_path / "other", seed=2) != unbroken


def test_a_foreign_or_damaged_checkpoint_is_refused(cipher, tmp_path):
    corpus, checkpoint = cipher(50), tmp_path / "checkpoint"
    train(corpus, None, tmp_path / "first", checkpoint=checkpoint)
    for other, changes in [(corpus, {"dropout": 0.01}), (cipher(50, "other"), {})]:
        with pytest.raises(InputError, match="checkpoint: is from a run with other data"):
            train(other, None, tmp_path / "second", checkpoint=checkpoint, **changes)
    checkpoint.write_bytes(checkpoint.read_bytes()[:-10])
    with pytest.raises(InputError, match="checkpoint: is damaged"):
        train(corpus, None, tmp_path / "second", checkpoint=checkpoint)


@pytest.mark.parametrize("rate", [1e30, 1e300])
def test_divergence_names_its_cause(cipher, tmp_path, rate):
    with pytest.raises(InputError, match=r"diverged in epoch 1: .* nothing was stored"):
        train(cipher(100), None, tmp_path / "model", learning_rate=rate)
    assert not (tmp_path / "model").exists()


def test_late_divergence_keeps_the_last_good_model(cipher, tmp_path, monkeypatch):
    corpus, checkpoint = cipher(100), tmp_path / "checkpoint"
    step = Optimiser.step

    def explode_after_an_epoch(self, loss, rate):
        step(self, loss, 1e30 if checkpoint.exists() else rate)

    monkeypatch.setattr(Optimiser, "step", explode_after_an_epoch)
    with pytest.raises(InputError, match=r"diverged in epoch 2: .*model holds epoch 1"):
        train(corpus, None, tmp_path / "model", checkpoint=checkpoint)
    assert JointScorer(tmp_path / "model").score_corpus(corpus).perplexity < 24


@pytest.mark.parametrize(
    ("rows", "cause"),
    [([], "no pair has"), ([("a", "", "")], "no pair has"), ([("a", "x", "0-0")], "too few")],
)
def test_too_little_data(aligned, tmp_path, rows, cause):
    with pytest.raises(InputError, match=f"corpus.de: .*{cause}"):
        train(aligned(rows), None, tmp_path / "model")


@pytest.mark.parametrize(
    "change",
    [{"hidden": 0}, {"epochs": 1.5}, {"dropout": 1}, {"learning_rate": math.nan}, {"noise": "x"}],
    ids=str,
)
def test_settings_are_checked(change):
    with pytest.raises(InputError, match=next(iter(change)).replace("_", " ")):
        JointModelSettings(**change)


def test_a_capped_vocabulary_takes_the_domains_words_first(aligned, tmp_path):
    own = [("dosis", "dose", "0-0")] * 2
    other = [("tor", "goal", "0-0")] * 9 + [("ball", "ball", "0-0")] * 5
    settings = replace(SMALL, epochs=1, source_vocabulary=2, target_vocabulary=2)
    corpus, domain = aligned(own + other), aligned(own, "own")
    train_joint_model(corpus, domain, tmp_path / "model", settings=settings, in_domain=domain)
    scorer = JointScorer(tmp_path / "model")
    assert [id != 0 for id in scorer.source_ids(["dosis", "tor", "ball"])] == [True, True, False]
    assert [id != 0 for id in scorer.target_ids(["dose", "goal", "ball"])] == [True, True, False]


def test_a_domains_vocabulary_has_two_unknown_classes(aligned, tmp_path):
    own = aligned([("dosis", "dose", "0-0")] * 30 + [("selten", "rare", "0-0")], "own")
    other = aligned([("tor", "goal", "0-0")] * 30)
    for corpus in own, other:
        out = tmp_path / corpus.source.stem
        train_joint_model(corpus, own, out, settings=SMALL, domain_vocabulary=own[:2])
        scorer = JointScorer(out)
        assert scorer.source_ids(["tor", "<unk_o>", "selten", "<unk>", "dosis"]) == [0, 0, 1, 1, 4]
        assert scorer.target_ids(["goal", "<unk_o>", "rare", "<unk>", "dose"]) == [0, 0, 1, 1, 5]


@pytest.mark.parametrize(("limit", "epochs"), [(1, 1), (1500, 2), (10**9, 4)])
def test_a_limit_on_examples_takes_whole_epochs_away(cipher, tmp_path, limit, epochs):
    report = train(cipher(100), cipher(20, "dev"), tmp_path / "model", max_examples=limit)
    assert 500 < report.examples <= 750
    assert report.epochs == epochs


def test_only_a_model_that_is_to_be_combined_may_stay_unnormalised(cipher, tmp_path, monkeypatch):
    monkeypatch.setattr("hybrid_mt.nnjm.report._LARGEST_LOG_Z", 1e-6)
    corpus, out = cipher(50), tmp_path / "model"
    with pytest.raises(InputError, match="further training does not mend it"):
        train(corpus, None, out)
    assert not out.exists()
    train_joint_model(corpus, corpus, out, settings=SMALL, must_be_normalised=False)
    assert JointScorer(out).score_corpus(corpus).log_z_mean == pytest.approx(0, abs=1e-4)

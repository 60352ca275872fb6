"""The methods that train, on a domain that translates some words in a way of its own."""

import random
from dataclasses import replace

import pytest
import torch

from hybrid_mt.errors import InputError
from hybrid_mt.nnjm import (
    AdaptationSettings,
    AlignedFiles,
    JointModelSettings,
    JointScorer,
    adapt_joint_model,
    train_joint_model,
)
from hybrid_mt.nnjm.model import Model
from hybrid_mt.nnjm.optimiser import Optimiser
from hybrid_mt.nnjm.perplexity import Evaluation
from hybrid_mt.runtime.torch.checkpoint import Checkpoint

SMALL = JointModelSettings(
    embedding=16,
    hidden=48,
    epochs=12,
    max_examples=15_000,
    batch=100,
    noise_samples=20,
    learning_rate=0.01,
)
ADAPTATION = AdaptationSettings(epochs=3, learning_rate=0.003)
STARTS = {
    "fine-tune": ["all"],
    "ndam-v1": ["in"],
    "ndam-v2": ["in", "out"],
    "nfm-1": ["in", "out"],
    "nfm-2": ["in", "out"],
}


def rows(count, name, in_domain):
    """Outside the domain, the first four words swap translations, and some words are foreign."""
    generator = random.Random(name)
    for _ in range(count):
        source = generator.choices(range(20 if in_domain else 23), k=generator.randint(2, 8))
        target = [word ^ 1 if word < 4 and not in_domain else word for word in source]
        links = " ".join(f"{i}-{i}" for i in range(len(source)))
        yield " ".join(f"s{w}" for w in source), " ".join(f"t{w}" for w in target), links


class Task:
    def __init__(self, folder):
        self.folder = folder
        texts = {"in": list(rows(200, "in", True)), "out": list(rows(600, "out", False))}
        texts |= {"all": texts["in"] + texts["out"], "dev": list(rows(100, "dev", True))}
        self.files = {}
        for name, text in texts.items():
            self.files[name] = AlignedFiles(*(folder / f"{name}.{x}" for x in ("de", "en", "al")))
            for column, path in enumerate(self.files[name]):
                path.write_text("".join(row[column] + "\n" for row in text))
        self.reports = {
            name: train_joint_model(
                self.files[name],
                self.files["dev"],
                folder / name,
                settings=SMALL,
                domain_vocabulary=self.files["in"][:2],
                threads=1,
            )
            for name in ("in", "out", "all")
        }

    def adapt(self, method, out, **changes):
        arguments = {
            "in_domain": self.files["in"],
            "out_domain": [self.files["out"]] if method.startswith("ndam") else [],
            "dev": self.files["dev"],
            "settings": SMALL,
            "adaptation": ADAPTATION,
        }
        models = [self.folder / name for name in STARTS[method]]
        return adapt_joint_model(models, out, method=method, threads=1, **arguments | changes)


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    return Task(tmp_path_factory.mktemp("task"))


@pytest.mark.parametrize("method", STARTS)
def test_each_method_beats_concatenation_and_the_scorer_agrees(task, tmp_path, method):
    report = task.adapt(method, tmp_path / "model")
    assert report.perplexity < task.reports["all"].perplexity
    assert report.self_normalised
    scores = JointScorer(tmp_path / "model").score_corpus(task.files["dev"])
    assert scores.perplexity == pytest.approx(report.perplexity, rel=1e-4)
    assert scores.log_z_mean == pytest.approx(report.log_z_mean, abs=1e-4)


@pytest.mark.parametrize("method", ["ndam-v1", "ndam-v2"])
def test_ndam_with_lambda_1_is_plain_training(task, tmp_path, method):
    task.adapt(method, tmp_path / "model", adaptation=AdaptationSettings(ndam_lambda=1))
    assert (tmp_path / "model").read_bytes() == (task.folder / "all").read_bytes()


@pytest.mark.parametrize(
    ("method", "lower"),
    [("nfm-1", ["embeddings", "hidden_weights", "hidden_biases"]), ("nfm-2", [])],
)
def test_what_fusion_changes(task, tmp_path, method, lower):
    task.adapt(method, tmp_path / "model")
    parts = Model.load(tmp_path / "model").first.parts()
    for part, name in zip(parts, STARTS[method], strict=True):
        before, after = Model.load(task.folder / name).first.state_dict(), part.state_dict()
        before["output_weights"] /= 2
        changed = [key for key in before if not torch.equal(before[key], after[key])]
        assert changed == [*lower, "output_weights", "output_biases"]


@pytest.mark.parametrize("method", ["ndam-v2", "nfm-1", "nfm-2"])
def test_a_resumed_run_equals_an_unbroken_one(task, tmp_path, monkeypatch, method):
    unbroken = task.adapt(method, tmp_path / "unbroken")
    save, saved = Checkpoint.save, []

    def save_and_interrupt(self, state, epochs):
        save(self, state, epochs)
        saved.append(len(epochs))
        if saved == [1]:
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save", save_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        task.adapt(method, tmp_path / "resumed", checkpoint=tmp_path / "checkpoint")
    assert task.adapt(method, tmp_path / "resumed", checkpoint=tmp_path / "checkpoint") == unbroken
    assert saved == [1, 2, 3]
    assert (tmp_path / "resumed").read_bytes() == (tmp_path / "unbroken").read_bytes()


@pytest.mark.parametrize(("first", "second"), [("nfm-1", "nfm-2"), ("ndam-v1", "ndam-v2")])
def test_another_methods_checkpoint_is_refused(task, tmp_path, first, second):
    task.adapt(first, tmp_path / "first", checkpoint=tmp_path / "checkpoint")
    with pytest.raises(InputError, match="checkpoint: is from a run with other data or settings"):
        task.adapt(second, tmp_path / "second", checkpoint=tmp_path / "checkpoint")


def test_training_that_only_harms_leaves_the_model_as_it_was(task, tmp_path, cipher, caplog):
    harmful = cipher(300, related=False)
    report = task.adapt("fine-tune", tmp_path / "model", in_domain=harmful)
    assert (report.best_epoch, report.perplexity) == (0, task.reports["all"].perplexity)
    assert (tmp_path / "model").read_bytes() == (task.folder / "all").read_bytes()
    assert "stays as it started" in caplog.text


def spoilt(task, path, change):
    model = Model.load(task.folder / "in")
    change(model.first.requires_grad_(False))
    model.save(path)
    return path


@pytest.mark.parametrize("method", ["linear", "log-linear"])
def test_a_shifted_combination_is_centred(task, tmp_path, caplog, method):
    dev, out = task.files["dev"], tmp_path / "model"
    shifted = spoilt(task, tmp_path / "shifted", lambda network: network.output_biases.add_(3))
    report = adapt_joint_model([shifted] * 2, out, method=method, dev=dev)
    assert "shifting its output biases mended it" in caplog.text
    scores = JointScorer(out).score_corpus(dev)
    assert scores.log_z_mean == pytest.approx(0, abs=1e-4) == report.log_z_mean
    assert scores.perplexity == pytest.approx(task.reports["in"].perplexity, rel=1e-4)


def test_a_combination_that_cannot_be_mended_is_refused(task, random_model, tmp_path):
    models, out = [random_model()[1]] * 2, tmp_path / "refused"
    with pytest.raises(InputError, match=r"not self-normalised .* so it is refused"):
        adapt_joint_model(models, out, method="log-linear", dev=task.files["dev"])
    assert not out.exists()


def test_further_training_mends_a_spread_of_ln_z(task, tmp_path, caplog, monkeypatch):
    # These units add the same to every word's score, which changes no probability.
    uneven = spoilt(task, tmp_path / "uneven", lambda net: net.output_weights[:, :8].add_(1))
    monkeypatch.setattr("hybrid_mt.nnjm.loop.Trainer._train_epoch", lambda self: None)
    text, out = {"in_domain": task.files["in"], "dev": task.files["dev"]}, tmp_path / "model"
    report = adapt_joint_model(uneven, out, method="fine-tune", **text, adaptation=ADAPTATION)
    assert "a short further training mended it" in caplog.text
    scores = JointScorer(out).score_corpus(task.files["dev"])
    assert scores.perplexity == pytest.approx(report.perplexity, rel=1e-4)
    assert abs(scores.log_z_mean) < 1e-3 and report.log_z_deviation < 1
    assert report.perplexity < 1.1 * task.reports["in"].perplexity


@pytest.mark.parametrize("method", ["fine-tune", "nfm-1"])
def test_seen_text_chooses_no_epoch(task, tmp_path, monkeypatch, method):
    results = (Evaluation(worse, worse, 0, 0) for worse in range(2, 9))
    monkeypatch.setattr("hybrid_mt.nnjm.loop.evaluate", lambda *_: next(results))
    report = task.adapt(method, tmp_path / "model", dev=None, settings=replace(SMALL, patience=1))
    assert (report.best_epoch, report.on_training_text) == (ADAPTATION.epochs, True)
    assert report.examples == task.reports["in"].examples


def test_unseen_dev_words_do_not_stop_the_domain_from_being_learnt(task, tmp_path, monkeypatch):
    results = iter([(9, 5), (10, 4), (11, 3), (12, 3.5)])
    monkeypatch.setattr("hybrid_mt.nnjm.loop.evaluate", lambda *_: Evaluation(*next(results), 0, 0))
    assert task.adapt("fine-tune", tmp_path / "model").best_epoch == 2


def test_likely_mix_ups_are_warned_of(task, random_model, tmp_path, caplog):
    def warnings(method, models, dev=task.files["dev"]):
        caplog.clear()
        text = {"in_domain": task.files["in"], "out_domain": task.files["out"], "dev": dev}
        settings = replace(SMALL, epochs=1)
        adapt_joint_model(
            models, tmp_path / "m", method=method, **text, settings=settings, overwrite=True
        )
        return caplog.text

    inside, outside = task.folder / "in", task.folder / "out"
    assert not warnings("ndam-v2", [inside, outside])
    assert "the in-domain one must come first" in warnings("ndam-v2", [outside, inside])
    assert "`domain_vocabulary`" in warnings("ndam-v1", random_model()[1])
    source, target, links = task.files["dev"]
    assert "dev.en: the first model knows only" in warnings(
        "ndam-v1", inside, (target, source, links)
    )


def test_an_input_cannot_be_the_checkpoint(task, tmp_path):
    with pytest.raises(InputError, match="all: is an input"):
        task.adapt("fine-tune", tmp_path / "model", checkpoint=task.folder / "all")


def test_divergence_keeps_the_checkpoint_and_the_best_epoch(task, tmp_path, monkeypatch):
    checkpoint, step = tmp_path / "checkpoint", Optimiser.step
    with monkeypatch.context() as patch:
        patch.setattr(
            Optimiser,
            "step",
            lambda self, loss, rate: step(self, loss, 1e30 if checkpoint.exists() else rate),
        )
        with pytest.raises(InputError, match=r"diverged in epoch 2: .*model holds epoch 1"):
            task.adapt("fine-tune", tmp_path / "model", checkpoint=checkpoint)
    assert JointScorer(tmp_path / "model").score_corpus(task.files["dev"]).perplexity < 5
    resumed = task.adapt("fine-tune", tmp_path / "resumed", checkpoint=checkpoint)
    assert resumed == task.adapt("fine-tune", tmp_path / "unbroken")


def test_without_a_dev_set_in_domain_pairs_are_held_out(task, tmp_path):
    report = task.adapt("ndam-v2", tmp_path / "m", dev=None, settings=replace(SMALL, epochs=1))
    assert 10 * 3 <= report.dev_examples <= 10 * 9
    assert report.examples + report.dev_examples == task.reports["all"].examples


@pytest.mark.parametrize(
    ("method", "changes", "message"),
    [
        ("nfm-1", {"in_domain": None}, "nfm-1 needs in-domain text"),
        ("ndam-v1", {"out_domain": []}, "ndam-v1 needs out-of-domain text"),
        ("nfm-2", {"weights": [1, 2]}, "nfm-2 takes no weights"),
    ],
)
def test_arguments_must_suit_the_method(task, tmp_path, method, changes, message):
    with pytest.raises(InputError, match=message):
        task.adapt(method, tmp_path / "model", **changes)


@pytest.mark.parametrize(
    "change", [{"ndam_lambda": 1.1}, {"epochs": 0}, {"learning_rate": 0}, {"fusion_start": "x"}]
)
def test_settings_are_checked(change):
    with pytest.raises(InputError, match="(?i)" + next(iter(change)).replace("_", " ")):
        AdaptationSettings(**change)

import logging
from dataclasses import replace
from functools import partial
from itertools import count
from types import SimpleNamespace

import pytest
import torch
import transformers

from hybrid_mt import InputError
from hybrid_mt.pretrained import learner, loop, prepare
from hybrid_mt.pretrained.examples import encoded
from hybrid_mt.pretrained.fetching import fetch
from hybrid_mt.pretrained.fine_tuning import fine_tune
from hybrid_mt.pretrained.folder import read_description
from hybrid_mt.pretrained.learner import Learner
from hybrid_mt.pretrained.network import load_network
from tests.fixtures.pretrained import PAIRS, make_m2m, make_marian, make_nllb, make_t5

TRAIN, DEV = [own for at, own in enumerate(PAIRS) if at % 7], PAIRS[::7]
MAKERS = [make_marian, partial(make_marian, separate=True), make_m2m, make_nllb, make_t5]


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Each look at it takes a second."""
    monkeypatch.setattr(loop, "time", SimpleNamespace(monotonic=count().__next__))


@pytest.fixture
def tuned(tmp_path):
    numbers = count()

    def run(model, pairs=TRAIN, dev=DEV, *, minutes=60, rate=3e-3, state="state"):
        checkpoint = fetch(model, "en", "fr")
        checkpoint = replace(checkpoint, family=replace(checkpoint.family, rate=rate))
        (folder := tmp_path / f"tuned-{next(numbers)}").mkdir()
        options = {"minutes": minutes, "state": tmp_path / state, "threads": 1}
        return fine_tune(checkpoint, pairs, dev, folder, device="cpu", **options)

    return run


def loss_by_transformers(checkpoint, original, pairs):
    settings = {"M2M-100": ("en", "fr"), "NLLB": ("eng_Latn", "fra_Latn")}
    title = checkpoint.family.title
    languages = dict(zip(("src_lang", "tgt_lang"), settings.get(title, ()), strict=False))
    tokenizer = transformers.AutoTokenizer.from_pretrained(original, **languages)
    prefix = "translate English to French: " * (title == "T5")
    sources, targets = [prefix + own for own, _ in pairs], [own for _, own in pairs]
    batch = tokenizer(sources, text_target=targets, padding=True, return_tensors="pt")
    labels = batch.pop("labels")
    labels[labels == tokenizer.pad_token_id] = -100
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(checkpoint.folder)
    logits, forced = network(**batch, labels=labels).logits.detach(), bool(languages)
    if title == "Marian":
        logits[..., tokenizer.pad_token_id] = -torch.inf
    return torch.nn.functional.cross_entropy(logits[:, forced:].mT, labels[:, forced:]).item()


def stop_after(updates, monkeypatch):
    calls, update = count(), Learner.update

    def stopping(*arguments, **options):
        if next(calls) == updates:
            raise KeyboardInterrupt
        update(*arguments, **options)

    monkeypatch.setattr(Learner, "update", stopping)


@pytest.mark.parametrize("make", MAKERS, ids=["marian", "separate", "m2m", "nllb", "t5"])
def test_each_family_learns_with_the_loss_of_transformers(make, tuned, tmp_path, monkeypatch):
    monkeypatch.setattr(learner, "has_bfloat16", lambda _: False)
    original = fetch(make(tmp_path / "original"), "en", "fr")
    result = tuned(original.folder)
    before, after = (loss_by_transformers(own, original.folder, DEV) for own in (original, result))
    assert result.fine_tuning["dev_loss_before"] == pytest.approx(before, abs=1e-3)
    assert result.fine_tuning["dev_loss"] == pytest.approx(after, abs=1e-3)
    assert after < 0.9 * before
    assert (result.name, result.fine_tuning["pairs"]) == ("original", len(TRAIN))
    first, second = (load_network(own).state_dict() for own in (original, result))
    for name in first:
        if "embed_" in name or "lm_head" in name:
            assert first[name].equal(second[name])


def test_it_learns_in_bfloat16(tiny_checkpoint, tuned, monkeypatch):
    monkeypatch.setattr(learner, "has_bfloat16", lambda _: True)
    record = tuned(tiny_checkpoint).fine_tuning
    assert record["dev_loss"] < 0.9 * record["dev_loss_before"]


@pytest.mark.parametrize("rate", [30.0, 1e30])
def test_the_model_stays_as_it_was_if_nothing_helps(rate, tiny_checkpoint, tuned, caplog):
    result = tuned(tiny_checkpoint, rate=rate)
    assert "did not help" in caplog.text
    assert (result.fine_tuning["kept_share"], result.fine_tuning["epochs"]) == (0, 2)
    first, second = (load_network(own) for own in (fetch(tiny_checkpoint, "en", "fr"), result))
    assert all(map(torch.equal, first.parameters(), second.parameters()))


def test_a_stopped_run_resumes_to_the_same_weights(tiny_checkpoint, tuned, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    monkeypatch.setattr(loop, "time", SimpleNamespace(monotonic=lambda: 0))
    whole = tuned(tiny_checkpoint, state="whole")
    stop_after(whole.fine_tuning["updates"] // 2 + 1, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        tuned(tiny_checkpoint)
    assert tuned(tiny_checkpoint).digest == whole.digest
    assert "Resuming" in caplog.text
    with pytest.raises(InputError, match="other data or settings"):
        tuned(tiny_checkpoint, TRAIN[1:])


def test_a_resumed_run_keeps_its_batches(tiny_checkpoint, tuned, monkeypatch):
    monkeypatch.setattr(loop, "time", SimpleNamespace(monotonic=lambda: 0))
    whole = tuned(tiny_checkpoint, state="whole")
    stop_after(whole.fine_tuning["updates"] // 2 + 1, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        tuned(tiny_checkpoint)
    monkeypatch.setitem(loop._BATCH_SUBWORDS, "cpu", loop._BATCH_SUBWORDS["cuda"])
    assert tuned(tiny_checkpoint).digest == whole.digest


def test_a_state_without_the_size_of_its_batches_resumes(tiny_checkpoint, tuned, monkeypatch):
    save = loop.State.save
    monkeypatch.setattr(loop, "time", SimpleNamespace(monotonic=lambda: 0))
    monkeypatch.setattr(
        loop.State, "save", lambda self, state, rows: save(self, state, [row[:4] for row in rows])
    )
    whole = tuned(tiny_checkpoint)
    stop_after(0, monkeypatch)
    assert tuned(tiny_checkpoint).digest == whole.digest


def test_the_time_before_a_stop_counts(tiny_checkpoint, tuned, monkeypatch):
    whole = tuned(tiny_checkpoint, minutes=0.5, state="whole").fine_tuning
    assert whole["epochs"] < 10 and whole["minutes"] == pytest.approx(0.5, abs=0.05)
    stop_after(whole["updates"] - 2, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        tuned(tiny_checkpoint, minutes=0.5)
    assert abs(tuned(tiny_checkpoint, minutes=0.5).fine_tuning["updates"] - whole["updates"]) <= 1


def test_without_new_dev_pairs_some_are_held_out(tiny_checkpoint, tuned):
    assert tuned(tiny_checkpoint, PAIRS, PAIRS[:5], minutes=0.1).fine_tuning["pairs"] == 90
    with pytest.raises(InputError, match="at least two in-domain pairs"):
        tuned(tiny_checkpoint, [PAIRS[0], ("cat " * 300, "chat"), ("", "chat")], [])


def test_pairs_are_left_out_and_never_cut(tiny_checkpoint):
    subwords = fetch(tiny_checkpoint, "en", "fr").subwords
    assert len(encoded([PAIRS[0], ("cat", "chat " * 300), ("cat", " ")], subwords)) == 1


def test_prepare_resumes_and_leaves_only_the_system(tiny_checkpoint, tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    corpus, out = tmp_path / "own.tsv", tmp_path / "system"
    corpus.write_text("".join(f"{source}\t{target}\n" for source, target in PAIRS))
    run = partial(prepare, tiny_checkpoint, "en", "fr", out=out, in_domain=corpus, threads=1)
    for minutes, cause in (0, "needs both"), (-1, "0 or more"), (float("nan"), "0 or more"):
        with pytest.raises(InputError, match=cause):
            run(minutes=minutes)
    stop_after(8, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        run(minutes=60)
    run(minutes=60)
    assert "Resuming" in caplog.text and set(tmp_path.iterdir()) == {corpus, out}
    description = read_description(out)
    assert (description.name, description.fine_tuning["epochs"]) == ("tiny-en-fr", 10)
    with pytest.raises(InputError, match="already exists"):
        run(minutes=60)

import copy
import gzip
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from hybrid_mt.errors import InputError
from hybrid_mt.nnjm import JointScorer, compile_nplm, write_examples
from hybrid_mt.nnjm.model import Model
from hybrid_mt.nnjm.torch_ops import TorchJointScorer

SHAPES = [
    {},
    {"embedding": 15, "hidden": 750},
    {"activation": "tanh"},
    {"activation": "hardtanh"},
    {"activation": "identity"},
    {"second": 33},
    {"second": 65, "activation": "tanh"},
    {"radius": 0, "history": 0, "embedding": 1, "hidden": 1},
    {"radius": 5, "history": 2, "hidden": 64},
]


def test_golden_scores(golden, kernel, tmp_path):
    folder = golden / "nnjm"
    files = [folder / name for name in ("model.nplm", "vocab.source", "vocab.target")]
    compile_nplm(*files, tmp_path / "model", history_length=4, source_radius=4)
    scorer = JointScorer(tmp_path / "model")
    expected = np.loadtxt(folder / "ngrams-1000.scores")
    for column, normalise in enumerate((False, True)):
        blocks = scorer.score_file(folder / "ngrams-1000.txt.gz", normalise=normalise)
        np.testing.assert_allclose(np.concatenate(list(blocks)), expected[:, column], atol=1e-4)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_every_kernel_agrees_with_torch(random_model, random_ngrams, plain_scores, kernel, shape):
    network, path = random_model(**shape)
    ngrams = random_ngrams(network)
    scorer = JointScorer(path)
    assert scorer.kernel == kernel
    raw = network.double()(ngrams)
    log_z = plain_scores(network, ngrams).logsumexp(dim=1)
    np.testing.assert_allclose(scorer.score_ngrams(ngrams.numpy()), raw, atol=1e-4)
    normalised = scorer.score_ngrams(ngrams.numpy(), normalise=True)
    np.testing.assert_allclose(normalised, raw - log_z, atol=1e-4)


@pytest.mark.parametrize("length", range(14))
def test_a_sentence_is_padded_and_unknown_history_is_null(random_model, kernel, length):
    network, path = random_model()
    scorer = JointScorer(path)
    words = [f"s{i}" for i in range(length)]
    padded = scorer.source_ids(["<s>"] * 4 + words + ["</s>"] * 5)
    (null,) = scorer.target_ids(["<null>"])
    lookups = np.array([[i, -1, -1, 5, 6, 7] for i in range(length + 1)])
    ngrams = torch.tensor([[*padded[i : i + 9], null, null, 5, 6, 7] for i in range(length + 1)])
    scores = scorer.score_lookups(scorer.source_ids(words), lookups)
    np.testing.assert_allclose(scores, network(ngrams), atol=1e-4)


def test_threads_share_a_cold_model(random_model, random_ngrams):
    network, path = random_model(hidden=750)
    ngrams = random_ngrams(network).numpy()
    expected = JointScorer(path).score_ngrams(ngrams)
    with ThreadPoolExecutor(4) as pool:
        for _ in range(5):
            for scores in pool.map(JointScorer(path).score_ngrams, [ngrams] * 4):
                np.testing.assert_array_equal(scores, expected)


def test_corpus_totals_are_sums_over_its_ngrams(random_model, cipher, tmp_path):
    scorer = JointScorer(random_model()[1])
    corpus = cipher(400)
    write_examples(corpus, tmp_path / "ngrams")
    scores = np.concatenate(list(scorer.score_file(tmp_path / "ngrams", normalise=True)))
    lengths = [len(line.split()) + 1 for line in corpus.target.read_text().splitlines()]
    totals = scorer.score_corpus(corpus, threads=1)
    expected = [part.sum() for part in np.split(scores, np.cumsum(lengths)[:-1])]
    np.testing.assert_allclose(totals.normalised, expected, atol=1e-4)
    assert totals.perplexity == pytest.approx(math.exp(-scores.mean()))
    assert scorer.score_corpus(corpus, threads=3) == totals


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_a_stored_model_loads_back_into_torch(random_model, shape):
    network, path = random_model(**shape)
    loaded = Model.load(path).first
    torch.testing.assert_close(loaded.state_dict(), network.state_dict(), rtol=0, atol=0)
    assert loaded.source.words() == network.source.words()
    assert loaded.target.words() == network.target.words()


def test_the_torch_operator(random_model, random_ngrams, kernel):
    network, path = random_model()
    ngrams = random_ngrams(network)
    scorer = TorchJointScorer(path)
    scores = torch.ops.hybrid_mt.score_ngrams(scorer.handle, ngrams)
    torch.testing.assert_close(scores, network(ngrams), atol=1e-4, rtol=0)
    assert torch.equal(scorer(ngrams[::2]), scores[::2])
    assert scorer(ngrams[:0]).shape == (0,)
    assert scorer(ngrams.to("meta")).shape == scores.shape
    normalised = JointScorer(path).score_ngrams(ngrams.numpy(), normalise=True)
    np.testing.assert_array_equal(scorer(ngrams, normalise=True), normalised)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copied_torch_scorer_outlives_the_original(random_model, random_ngrams, clone):
    network, path = random_model()
    scorer, ngrams = clone(TorchJointScorer(path)), random_ngrams(network)
    torch.testing.assert_close(scorer(ngrams), network(ngrams), atol=1e-4, rtol=0)


def test_a_pickled_torch_scorer_takes_no_other_model(random_model):
    path, other = random_model()[1], random_model(name="other")[1]
    pickled = pickle.dumps(TorchJointScorer(path))
    other.replace(path)
    with pytest.raises(InputError, match="model: is not the model that was there"):
        pickle.loads(pickled)


def test_the_torch_operator_checks_its_arguments(random_model, random_ngrams, tmp_path):
    network, path = random_model()
    ngrams = random_ngrams(network)
    scorer = TorchJointScorer(path)
    for bad, cause in [
        (ngrams.int(), "int64"),
        (ngrams[0], "matrix"),
        (ngrams[:, 1:], "have 14 ids"),
        (ngrams + 23, "source id .* is outside 0 to 22"),
    ]:
        with pytest.raises(RuntimeError, match=cause):
            scorer(bad)
    handle = scorer.handle
    del scorer
    with pytest.raises(InputError, match="missing: No such file"):
        TorchJointScorer(tmp_path / "missing")
    with pytest.raises(RuntimeError, match="no open joint model"):
        torch.ops.hybrid_mt.score_ngrams(handle, ngrams)


@pytest.mark.parametrize(("slot", "value"), [(0, -1), (8, 23), (9, -2), (12, 29), (13, -1)])
def test_ids_are_checked(random_model, slot, value):
    ngrams = np.zeros((1, 14), dtype=np.int64)
    ngrams[0, slot] = value
    with pytest.raises(InputError, match=f"id {value} is outside"):
        JointScorer(random_model()[1]).score_ngrams(ngrams)


def test_positions_are_checked(random_model):
    with pytest.raises(InputError, match="position 3 is outside 0 to 2"):
        JointScorer(random_model()[1]).score_lookups([4, 5], np.array([[3, 0, 0, 0, 0, 0]]))


def test_a_short_ngram_names_its_line(random_model, tmp_path):
    (tmp_path / "ngrams.gz").write_bytes(gzip.compress((b"a " * 14 + b"\n") * 5000 + b"a b\n"))
    with pytest.raises(InputError, match=r"ngrams.gz, line 5001: .* 14 words, but the line has 2"):
        list(JointScorer(random_model()[1]).score_file(tmp_path / "ngrams.gz"))


def test_an_unknown_kernel_is_an_error(random_model, monkeypatch):
    path = random_model()[1]
    monkeypatch.setenv("HYBRID_MT_KERNEL", "abacus")
    with pytest.raises(InputError, match=r"'abacus'.*portable"):
        JointScorer(path)


def test_a_changed_weight_is_noticed(random_model):
    network, path = random_model()
    whole = path.read_bytes()
    for parameter in network.embeddings, network.hidden_biases, network.output_biases:
        place = whole.index(parameter.flatten()[:2].numpy().tobytes())
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        with pytest.raises(InputError, match=r"model: the file is damaged: .* checksum"):
            JointScorer(path)


def test_a_damaged_file_is_refused_or_scores_without_crashing(random_model, tmp_path, monkeypatch):
    whole = random_model(embedding=2, hidden=3)[1].read_bytes()
    damaged = tmp_path / "damaged"
    damaged.write_bytes(whole[:-64])
    with pytest.raises(InputError, match="damaged: the file is cut short"):
        JointScorer(damaged)
    monkeypatch.setenv("HYBRID_MT_CHECKSUMS", "skip")  # A forger would have got it right.
    refusals = 0
    for place in range(0, 1800, 4):
        damaged.write_bytes(whole[:place] + bytes([whole[place] ^ 0x48]) + whole[place + 1 :])
        try:
            JointScorer(damaged).score_ngrams(np.ones((1, 14), dtype=np.int64), normalise=True)
        except InputError:
            refusals += 1
    assert refusals > 50

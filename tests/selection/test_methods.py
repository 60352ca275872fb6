import gzip
import os
import shutil
import subprocess
import sys
from collections import Counter
from itertools import islice

import kenlm
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacremoses import MosesTokenizer
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from hybrid_mt import InputError, _native
from hybrid_mt.corpus import batches
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.lm import train_lm
from hybrid_mt.pools.words import in_words, splitter
from hybrid_mt.selection import joint
from hybrid_mt.selection.cross_entropy import CrossEntropyDifference
from hybrid_mt.selection.methods import METHODS


def batch(pairs):
    return Batch(tuple(_native.Lines("\n".join(side) + "\n") for side in zip(*pairs, strict=True)))


def arpa(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines))
    train_lm(path, path.with_suffix(".arpa"), order=4)
    return path.with_suffix(".arpa")


def difference(inside, outside, sentence):
    return (outside.score(sentence) - inside.score(sentence)) / (len(sentence.split()) + 1)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_finds_the_domain_whatever_the_threads_and_batches(
    task, select, method, monkeypatch
):
    monkeypatch.setattr(joint.JointDifference, "pairs_at_once", 300)
    first = select(method=method, keep=200, threads=1)
    assert len(task.needles.intersection(first.pairs)) >= 190
    monkeypatch.setattr(batches, "_BATCH_LINES", 3)
    monkeypatch.setattr("hybrid_mt.corpus.lines._BLOCK_BYTES", 500)
    second = select(method=method, keep=200, threads=3)
    assert second.scores.tolist() == first.scores.tolist()
    assert second.result == first.result


def test_the_seed_chooses_the_pool_samples(select):
    assert select(keep=1, seed=2).scores.tolist() != select(keep=1).scores.tolist()


def test_mml_is_the_formula_under_kenlm(corpora, tmp_path):
    domain = corpora.pairs("arzt", 300, 0)
    # Any text to score, and a general sample that has all of the domain's vocabulary.
    scored = corpora.pairs("arzt", 30, 1) + corpora.pairs("sport", 30, 1)
    general = corpora.pairs("sport", 200, 2) + [(s + " fremd", t + " odd") for s, t in domain]
    expected = np.zeros(len(scored))
    for side in (0, 1):
        counts = Counter(word for pair in domain for word in pair[side].split())
        texts = [
            [" ".join(w if counts[w] > 1 else "RARE" for w in pair[side].split()) for pair in pairs]
            for pairs in (domain, general, scored)
        ]
        models = [kenlm.Model(str(arpa(tmp_path / f"{side}-{i}", texts[i]))) for i in (0, 1)]
        expected += [difference(*models, sentence) for sentence in texts[2]]
    scorer = CrossEntropyDifference(batch(domain), 1, 1).against(batch(general), batch(scored))
    assert scorer(batch(scored)) == pytest.approx(expected, abs=1e-5)


def test_no_pair_is_scored_by_a_model_that_has_seen_it(task, select, corpora, tmp_path):
    # All of this pool is drawn into the two samples. A model that had seen a pair would score it
    # far above 0, since it is like the domain.
    pairs = corpora.pairs("arzt", 350, 7)
    copies = [(source.upper(), f"{target} ") for source, target in pairs[:50]]
    pool = corpora.write(tmp_path / "pool", pairs + copies)
    scores = select(pool=pool, method="mml", keep=10, clean=False).scores
    assert scores.mean() < 0.05
    assert scores[350:].tolist() == scores[:50].tolist()
    seen = batch(pairs)
    unfair = CrossEntropyDifference(batch(corpora.read(task.sample)), 1, 1).against(seen, seen)
    assert unfair(seen).mean() > 0.5


def test_support_vectors_agree_with_scikit_learn(corpora):
    pairs = batch(corpora.pairs("arzt", 60, 0) + corpora.pairs("sport", 200, 0))
    features, starts = _native.hashed_ngrams(splitter(), pairs.sides)
    scales = np.random.default_rng(0).uniform(1, 5, _native.FEATURE_COUNT).astype(np.float32)
    matrix = normalize(csr_matrix((scales[features], features, starts), (260, len(scales))))
    oracle = LinearSVC(C=0.5, class_weight="balanced", tol=1e-6).fit(matrix, np.arange(260) >= 60)
    weights = _native.fit_support_vectors(features, starts, scales, 60, 0.5, 1)
    table = np.column_stack([weights[:-1], scales])
    scores = _native.weigh_ngrams(splitter(), pairs.sides, table) + weights[-1]
    assert scores == pytest.approx(oracle.decision_function(matrix), abs=0.03)


@pytest.fixture(scope="module")
def own(task, corpora, tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    extra = [("es geht &apos; s , Arzt .", "it &apos;s a doctor , sir .")] * 3
    texts = {"in": corpora.read(task.sample) + extra, "out": corpora.pairs("sport", 300, 5)}
    return [
        tuple(arpa(folder / f"{name}-{side}", [p[side] for p in texts[name]]) for name in texts)
        for side in (0, 1)
    ]


@pytest.mark.parametrize("lowercase", [False, True])
def test_own_models_get_moses_tokens(task, select, corpora, own, tmp_path, lowercase):
    pairs = [*task.pairs[:50], ("Es geht's, Arzt. <s>", "It's a doctor, sir. %s http://a.b/c")]
    expected = np.zeros(len(pairs))
    for side, language in enumerate(("de", "en")):
        models = [kenlm.Model(str(path)) for path in own[side]]
        lines = [MosesTokenizer(language).tokenize(pair[side], return_str=True) for pair in pairs]
        expected += [difference(*models, line.lower() if lowercase else line) for line in lines]
    pool = corpora.write(tmp_path / "pool", pairs)
    options = {"source_models": own[0], "target_models": own[1], "lowercase": lowercase}
    run = select(pool=pool, in_domain=(), keep=5, **options)
    assert run.scores == pytest.approx(expected, abs=1e-5)
    assert run.result.perplexity_after is None


def test_a_tokenised_corpus_reaches_own_models_as_it_is(select, corpora, own, tmp_path):
    raw = corpora.write(tmp_path / "raw", [("x", "it's a doctor, sir.")])
    split = corpora.write(tmp_path / "split", [("x", "it &apos;s a doctor , sir .")])
    options = {"tokenised": split, "target_models": own[1], "clean": False}
    scores = select(pool=[raw, split], keep=1, **options).scores
    models = [kenlm.Model(str(path)) for path in own[1]]
    assert scores == pytest.approx(
        [difference(*models, "it &apos;s a doctor , sir .")] * 2, abs=1e-5
    )


def test_kenlm_binaries_score_as_their_arpa_files(select, own, tmp_path):
    if not (program := shutil.which("build_binary")):
        pytest.skip("KenLM's build_binary is not on the PATH")
    binaries = tuple(tmp_path / f"{path.stem}.binary" for path in own[0])
    for text, binary in zip(own[0], binaries, strict=True):
        subprocess.run([program, text, binary], check=True, capture_output=True)
    expected = select(source_models=own[0], keep=1).scores
    assert select(source_models=binaries, keep=1).scores == pytest.approx(expected, abs=1e-5)


def test_a_broken_kenlm_binary_is_named(select, own, tmp_path):
    broken = tmp_path / "broken.binary"
    broken.write_bytes(b"mmap lm http://kheafield.com/code format version 1\n" + bytes(200))
    with pytest.raises(InputError, match=r"broken\.binary: kenlm cannot read it"):
        select(source_models=(broken, own[0][1]))


@pytest.mark.parametrize(
    ("raw", "prepared"),
    [
        ("It’s «Großartig», José!", "it &apos;s &quot; grossartig &quot; , jose !"),
        ("5\xa0kg\tnet\u2028mass", "5 kg net mass"),
        ("مُعَلِّم", "معلم"),
        ("医生说", "医 生 说"),
    ],
)
def test_words_ignore_how_text_was_prepared(raw, prepared):
    raw, prepared = in_words(Batch((_native.Lines(f"{raw}\n{prepared}\n"),))).sides[0].strings()
    assert splitter().split(raw) == splitter().split(prepared)
    assert splitter().split(raw) != splitter().split(prepared + " x")


@given(st.text().map(lambda text: text.replace("\n", " ")))
def test_any_text_is_counted_as_it_is_split(text):
    count = splitter().word_counts(_native.Lines(text + " \n"))[0]
    assert count == len([word for word in splitter().split(text).split(" ") if word])


def test_real_medical_text_is_found(data, select, corpora, tmp_path):
    def pairs(corpus, count):
        sides = [
            gzip.decompress((data / f"de-en/{corpus}.{s}.gz").read_bytes()) for s in ("de", "en")
        ]
        return list(islice(zip(*(side.decode().split("\n") for side in sides), strict=True), count))

    needles = pairs("emea/dev", 300)
    hay = [pair for name in ("news", "jrc", "php", "ted") for pair in pairs(f"{name}/train", 1500)]
    sample = corpora.write(tmp_path / "sample", pairs("emea/train", 1000))
    run = select(in_domain=sample, pool=corpora.write(tmp_path / "pool", hay + needles), keep=300)
    assert len(set(needles).intersection(run.pairs)) > 0.7 * 300


def test_the_default_loads_no_heavy_library(task, tmp_path):
    arguments = ["select-data", *task.options, "--pool", task.pool, "--out", tmp_path / "out"]
    command = [sys.executable, "-X", "importtime", "-m", "hybrid_mt", *map(os.fspath, arguments)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.split("|")[-1].strip() for line in lines}
    assert "numpy" in imported
    assert not imported & {"torch", "sklearn", "scipy", "matplotlib", "sacremoses"}

"""Single lookups, with no cache of results."""

import math
import os
import subprocess
import time
from collections import deque
from functools import partial
from itertools import chain, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from processes import measure

from benchmarks.bench import Bench, Figures, ratio, seconds_of, spread
from benchmarks.building import train_lm
from benchmarks.corpora import ted, tokens_of
from benchmarks.decoding import test_tokens
from benchmarks.nplm_model import shared_model
from hybrid_mt.lm import LanguageModel
from hybrid_mt.nnjm import JointScorer

SENTENCES = 20
NPLM_BATCHES = (1, 64)  # As Moses asks, and its default.
CANDIDATES_PER_POSITION = 12
HYPOTHESES_PER_POSITION = 100
HISTORY_REACH = 6  # As far as the usual distortion limit.

Ids = NDArray[np.int64]
Sentence = tuple[list[int], Ids]


def _decoder_lookups(random: np.random.Generator, length: int, words: int, history: int) -> Ids:
    """Each position has candidates, drawn by Zipf's law. A hypothesis is a history of those near
    one position, and is extended by each candidate of that position."""
    weights = 1 / np.arange(1, words + 1)  # Ids are in order of frequency.
    drawn = random.choice(words, length * CANDIDATES_PER_POSITION, False, weights / weights.sum())
    candidates = random.permutation(drawn).reshape(length, -1)
    rows: list[list[int]] = []
    for position in range(length):
        near = candidates[max(0, position - HISTORY_REACH) : position + HISTORY_REACH + 1].ravel()
        for earlier in random.choice(near, (HYPOTHESES_PER_POSITION, history)):
            rows += ([position, *earlier, word] for word in candidates[position])
    return np.array(rows)


def _random_lookups(random: np.random.Generator, length: int, words: int, history: int) -> Ids:
    count = length * HYPOTHESES_PER_POSITION * CANDIDATES_PER_POSITION
    lookups = random.integers(words, size=(count, history + 2))
    lookups[:, 0] = random.integers(length, size=count)
    return lookups


def _nplm_ngrams(scorer: JointScorer, sentence: Sentence, target_size: int) -> Ids:
    (start, end), radius = scorer.source_ids(["<s>", "</s>"]), scorer.source_radius
    words, lookups = sentence
    padded = np.array([start] * radius + words + [end] * radius) + target_size
    return np.hstack([padded[lookups[:, :1] + np.arange(2 * radius + 1)], lookups[:, 1:]])


def _nplm_seconds(model: list[object], ngrams: Path, batch: int, expected: float) -> float:
    """Its test program writes one line just before it scores, and the total just after."""
    options = "--premultiply", "--unnormalized", "--num_threads", 1, "--minibatch_size", batch
    command = list(map(str, [*model, "--test_file", ngrams, *options]))
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        *_, (start, _), (end, total) = ((time.perf_counter(), line) for line in process.stderr)
    if not math.isclose(float(total.split()[-1]), expected, rel_tol=0.01):
        raise SystemExit(f"error: NPLM gives {total.strip()}, and we give {expected}")
    return end - start


def joint_model(bench: Bench) -> Figures:
    """Our time includes each sentence's source rows. Word rows are computed before it starts."""
    program, model = bench.given("nplm") / "testNeuralNetwork", shared_model(bench)
    words = model.target_words.read_bytes().count(b"\n")
    scorers = {}
    for kernel in JointScorer.kernels():
        os.environ["HYBRID_MT_KERNEL"] = kernel
        scorers[kernel] = JointScorer(model.stored)
    first = next(iter(scorers.values()))
    sources = [first.source_ids(line.split()) for line in test_tokens(bench)[:SENTENCES]]
    random, ngrams = np.random.default_rng(1), bench.folder / "lookups"
    figures = {}
    for pattern, make in ("decoder", _decoder_lookups), ("random", _random_lookups):
        sentences = [(ids, make(random, len(ids), words, first.history_length)) for ids in sources]
        np.savetxt(ngrams, np.vstack([_nplm_ngrams(first, one, words) for one in sentences]), "%d")
        peer = [program, "--model_file", model.text]
        total = _score_all(first, sentences, exact=True)
        runs = {f"nplm {n}": partial(_nplm_seconds, peer, ngrams, n, total) for n in NPLM_BATCHES}
        for (kernel, scorer), precision in product(scorers.items(), ("int16", "float32")):
            score = partial(_score_all, scorer, sentences, exact=precision == "float32")
            score()
            runs[f"{kernel} {precision}"] = partial(seconds_of, score)
        seconds = bench.in_turn(runs)
        count = sum(len(lookups) for _, lookups in sentences)
        best = min((seconds[f"nplm {n}"] for n in NPLM_BATCHES), key=sum)
        figures[pattern] = {
            "ratio": ratio(best, seconds[f"{first.kernel} int16"]),
            "millions_a_second": _rates(count, seconds),
        }
    return figures


def _score_all(scorer: JointScorer, sentences: list[Sentence], exact: bool) -> float:
    return sum(float(scorer.score_lookups(*one, exact=exact).sum()) for one in sentences)


def _rates(count: int, seconds: dict[str, list[float]]) -> Figures:
    return {name: spread([count / run / 1e6 for run in runs]) for name, runs in seconds.items()}


def language_model(bench: Bench) -> Figures:
    """Whole sentences of held-out text from every domain, through each one's Python module."""
    moses, folder = bench.given("moses_root"), ted(bench)
    import kenlm

    for name in ("lm.arpa", "lm.bin"):
        train_lm(folder, name)
    measure([moses / "bin/build_binary", folder / "lm.arpa", folder / "lm.probing"], quiet=True)
    paths = (bench.task.data.glob(f"*/{split}.en.gz") for split in ("dev", "test"))
    corpora = [path.with_name(path.name.split(".")[0]) for path in sorted(chain(*paths))]
    lines = [line for corpus in corpora for line in tokens_of(corpus, "en")]
    models = {
        "peer": kenlm.Model(str(folder / "lm.probing")),
        "ours": LanguageModel(folder / "lm.bin"),
    }

    def score(name: str) -> None:
        deque(map(models[name].score, lines), maxlen=0)

    for name in models:
        score(name)
    seconds = bench.in_turn({name: partial(seconds_of, partial(score, name)) for name in models})
    return {
        "ratio": ratio(seconds["peer"], seconds["ours"]),
        "millions_a_second": _rates(sum(len(line.split()) + 1 for line in lines), seconds),
    }

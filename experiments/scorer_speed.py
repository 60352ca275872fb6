"""Joint-model lookups per second on one core: each kernel, and plain torch as the peer.

    python experiments/scorer_speed.py MODEL

No result is cached. The time includes computing each sentence's source rows and checking the ids;
the history rows, which a process computes once per word, are filled before it starts.

decoder  For each 25-word sentence, 300 candidate words are drawn by Zipf's law, 12 for each source
         position. A hypothesis is a history of candidates near one position. It is extended by each
         candidate of that position. Hypotheses move from left to right.
random   Every position and every id is drawn uniformly, so most rows come from main memory.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from hybrid_mt.nnjm import JointScorer
from hybrid_mt.nnjm.model import Model
from hybrid_mt.nnjm.network import Network

SENTENCES = 10
SENTENCE_LENGTH = 25
CANDIDATES_PER_POSITION = 12
HYPOTHESES_PER_POSITION = 100
HISTORY_REACH = 6  # As far as the usual distortion limit.
TORCH_BATCH = 1000
REPEATS = 5

Ids = NDArray[np.int64]


class Sentence(NamedTuple):
    words: list[int]
    lookups: Ids


def zipf(random: np.random.Generator, size: int, count: int) -> Ids:
    """Distinct ids. A model's ids are in order of frequency."""
    weights = 1 / np.arange(1, size + 1)
    return random.choice(size, count, replace=False, p=weights / weights.sum())


def decoder_lookups(random: np.random.Generator, words: int, history_length: int) -> Ids:
    candidates = zipf(random, words, SENTENCE_LENGTH * CANDIDATES_PER_POSITION)
    candidates = random.permutation(candidates).reshape(SENTENCE_LENGTH, -1)
    rows: list[list[int]] = []
    for position in range(SENTENCE_LENGTH):
        near = candidates[max(0, position - HISTORY_REACH) : position + HISTORY_REACH + 1].ravel()
        for history in random.choice(near, (HYPOTHESES_PER_POSITION, history_length)):
            rows += ([position, *history, word] for word in candidates[position])
    return np.array(rows)


def random_lookups(random: np.random.Generator, words: int, history_length: int) -> Ids:
    count = SENTENCE_LENGTH * HYPOTHESES_PER_POSITION * CANDIDATES_PER_POSITION
    lookups = random.integers(words, size=(count, history_length + 2))
    lookups[:, 0] = random.integers(SENTENCE_LENGTH, size=count)
    return lookups


def as_ngrams(scorer: JointScorer, sentence: Sentence) -> torch.Tensor:
    start, end = scorer.source_ids(["<s>", "</s>"])
    radius = scorer.source_radius
    padded = np.array([start] * radius + sentence.words + [end] * radius)
    windows = padded[sentence.lookups[:, :1] + np.arange(2 * radius + 1)]
    return torch.from_numpy(np.hstack([windows, sentence.lookups[:, 1:]]))


def report(name: str, lookups: int, run: Callable[[], object]) -> None:
    run()
    rates = []
    for _ in range(REPEATS):
        start = time.process_time()
        run()
        rates.append(lookups / (time.process_time() - start) / 1e6)
    spread = f"({min(rates):.3f} to {max(rates):.3f})"
    print(f"{name:18} {statistics.median(rates):7.3f} million lookups/s {spread}", flush=True)


def measure(pattern: str, model: Path, network: Network, sentences: list[Sentence]) -> None:
    # Torch is so much slower that a sample must do.
    sample = Sentence(sentences[0].words, sentences[0].lookups[:TORCH_BATCH])
    ngrams = as_ngrams(JointScorer(model), sample)
    expected = network(ngrams).numpy()
    total = sum(len(sentence.lookups) for sentence in sentences)

    def measure_kernel(scorer: JointScorer) -> None:
        np.testing.assert_allclose(scorer.score_lookups(*sample), expected, atol=1e-3)
        name = f"{pattern} {scorer.kernel}"
        report(name, total, lambda: [scorer.score_lookups(*sentence) for sentence in sentences])

    for kernel in JointScorer.kernels():
        os.environ["HYBRID_MT_KERNEL"] = kernel
        measure_kernel(JointScorer(model))
    report(f"{pattern} torch", len(ngrams), lambda: network(ngrams))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model", type=Path, help="a stored joint model")
    model = parser.parse_args().model
    torch.set_num_threads(1)
    network = Model.load(model).first.requires_grad_(False)
    shape, words = network.shape, len(network.target)
    print(f"{shape.hidden_size} hidden units, {words} target words, float32")
    random = np.random.default_rng(1)
    for pattern, make in (("decoder", decoder_lookups), ("random", random_lookups)):
        sentences = [
            Sentence(
                zipf(random, len(network.source), SENTENCE_LENGTH).tolist(),
                make(random, words, shape.history_length),
            )
            for _ in range(SENTENCES)
        ]
        measure(pattern, model, network, sentences)


if __name__ == "__main__":
    main()

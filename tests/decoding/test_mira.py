import random

import numpy as np
import pytest
import sacrebleu

from hybrid_mt import _native
from hybrid_mt.moses.choice import embedded_engine
from hybrid_mt.moses.ini_file import IniFile


def test_token_bleu_is_sacrebleus_without_tokenising(golden):
    engine = embedded_engine(IniFile(golden / "moses.ini"), pop_limit=50)
    sources = (golden / "input.de").read_text().splitlines()
    references = (golden / "reference.en").read_text().splitlines()
    pool = _native.CandidatePool(references)
    decoder = engine.decoder(engine.config.weights)
    bleu = pool.extend(decoder, sources, 5, 2, lambda _: None)
    outputs = [engine.translate(source) for source in sources]
    expected = sacrebleu.corpus_bleu(outputs, [references], tokenize="none", force=True)
    assert 100 * bleu == pytest.approx(expected.score)

    merged = len(pool)
    pool.extend(decoder, sources, 5, 1, lambda _: None)
    assert len(pool) == merged > 400


def planted_pool(seed):
    """Candidates with more wrong words the lower they score under the weights (2, -1, 0)."""
    rng = random.Random(seed)
    reference = [f"w{index}" for index in range(20)]
    pool = _native.CandidatePool([" ".join(reference)] * 100)
    for sentence in range(100):
        rows = [[rng.gauss(0, 2) for _ in range(3)] for _ in range(15)]
        for wrong, row in enumerate(sorted(rows, key=lambda row: row[1] - 2 * row[0])):
            pool.add(sentence, " ".join(["x"] * wrong + reference[wrong:]), row)
    return pool


def mira(pool, weights, tunable, seed):
    settings = _native.MiraSettings(epochs=30, max_step=0.01, seed=seed)
    return _native.batch_mira(pool, weights, tunable, settings, lambda _: None)


@pytest.mark.parametrize("seed", range(3))
def test_mira_finds_planted_weights(seed):
    weights = np.array(mira(planted_pool(seed), [-0.5, 0.5, 0.5], [True] * 3, seed))
    planted = np.array([2, -1, 0])
    assert weights @ planted / np.linalg.norm(weights) / np.linalg.norm(planted) > 0.98


def test_mira_keeps_untunable_weights_and_follows_its_seed():
    runs = [mira(planted_pool(0), [0, 0, 0.3], [True, True, False], seed) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]
    assert runs[0][2] == runs[2][2] == 0.3

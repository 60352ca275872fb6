import pytest

from hybrid_mt.decoding.mira import tune_weights

RIGHT, FAIR, JUNK = "a b c d e f", "a b c d e x", "u v w x y z"


class PruningEngine:
    """Its candidates ask for a negative first weight, with which it finds only junk."""

    weights, tunable = (0.1, 0.1), (True, True)

    def collect(self, pool, weights, sources, count, threads, report):
        found = {RIGHT: [-3, 0], FAIR: [0, -1]} if weights[0] >= 0 else {JUNK: [0, -9]}
        for sentence in range(len(sources)):
            for text, values in found.items():
                pool.add(sentence, text, values)
        best = max(found, key=lambda text: sum(map(float.__mul__, weights, found[text])))
        return pool.bleu([best] * len(sources))


def test_tuning_recovers_from_a_weight_that_misleads_the_search():
    tuned = tune_weights(PruningEngine(), ["s"] * 9, [RIGHT] * 9, iterations=5, seed=1, threads=1)
    assert tuned.bleu_before < 80 and round(tuned.bleu_after) == 100
    assert tuned.weights[0] == 0


class ScriptedEngine:
    """Finds a new candidate in every round, and reports the scores that it is given."""

    weights, tunable = (0.1,), (True,)

    def __init__(self, scores):
        self.left = list(scores)

    def collect(self, pool, weights, sources, count, threads, report):
        pool.add(0, f"a b c d {len(self.left)}", [len(self.left)])
        return self.left.pop(0) / 100


@pytest.mark.parametrize(
    ("scores", "unused"),
    [
        ([30, 32, 31.9, 32.05, 31.8, 33, 33], 2),
        ([30, 32, 31.9, 32.2, 31.8, 32, 33], 0),
        ([30, 32, 31.9, 31.0, 31.8, 32, 33], 0),
    ],
)
def test_tuning_stops_once_it_has_settled(scores, unused):
    engine = ScriptedEngine(scores)
    tune_weights(engine, ["s"], [RIGHT], iterations=6, seed=1, threads=1, until_settled=True)
    assert len(engine.left) == unused

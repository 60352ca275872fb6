import random

import pytest
import sacrebleu
from sacrebleu.significance import PairedTest

from hybrid_mt.studies.counts import paired_gain, read_counts, score, write_counts


def damaged(references, chance, seed):
    rng = random.Random(seed)
    return [
        " ".join("x" if rng.random() < chance else word for word in line.split())
        for line in references
    ]


@pytest.fixture
def references(toy_pairs):
    return [target for _, target in toy_pairs(300, 0)]


@pytest.fixture
def counts(references, tmp_path):
    def of(translations, lowercase=False):
        write_counts(translations, references, tmp_path / "counts", "en", lowercase=lowercase)
        return read_counts(tmp_path / "counts", len(references))

    return of


@pytest.mark.parametrize("lowercase", [False, True])
def test_stored_counts_give_sacrebleus_scores(references, counts, lowercase):
    lines = [line.lower() for line in damaged(references, 0.2, 1)]
    expected = {
        "bleu": sacrebleu.corpus_bleu(lines, [references], lowercase=lowercase),
        "chrf": sacrebleu.CHRF(lowercase=lowercase).corpus_score(lines, [references]),
        "ter": sacrebleu.corpus_ter(lines, [references], case_sensitive=not lowercase),
    }
    for metric, rows in counts(lines, lowercase).items():
        assert score(metric, rows) == pytest.approx(expected[metric].score)


@pytest.mark.parametrize("chance", [0.2, 0.19, 0.18, 0.1])
def test_significance_agrees_with_sacrebleus_randomisation(references, counts, chance):
    theirs, ours = damaged(references, 0.2, 1), damaged(references, chance, 2)
    systems = [("theirs", theirs), ("ours", ours)]
    _, found = PairedTest(systems, {"BLEU": sacrebleu.BLEU()}, [references], "ar", 2000)()
    baseline, expected = found["BLEU"]
    gain = paired_gain([counts(ours)["bleu"]], [counts(theirs)["bleu"]])
    assert gain.bleu == pytest.approx(expected.score - baseline.score)
    assert gain.p == pytest.approx(expected.p_value, abs=0.05)
    assert gain.low < gain.bleu < gain.high


def test_a_system_is_no_better_than_itself(references, counts):
    runs = [counts(damaged(references, 0.2, seed))["bleu"] for seed in (1, 2)]
    assert paired_gain(runs[:1], runs[:1]) == (0, 0, 0, 1)
    gain = paired_gain(runs, runs[::-1])
    assert (gain.bleu, gain.p) == (0, 1) and gain.low < 0 < gain.high


@pytest.mark.parametrize(
    "spoil",
    [lambda words: words[::2], lambda words: words[:3], lambda words: ["x"] * 9, lambda words: []],
    ids=["no long matches", "no four words", "no matches", "nothing"],
)
def test_the_gain_of_a_poor_system_is_sacrebleus(references, counts, spoil):
    lines = [" ".join(spoil(line.split())) for line in references]
    gain = paired_gain([counts(lines)["bleu"]], [counts(references)["bleu"]])
    assert gain.bleu == pytest.approx(sacrebleu.corpus_bleu(lines, [references]).score - 100)


def test_one_lucky_run_is_no_sure_gain(references, counts):
    usual, lucky = (counts(damaged(references, chance, 1))["bleu"] for chance in (0.2, 0.05))
    assert paired_gain([lucky] * 3, [usual] * 3).p < 0.01
    gain = paired_gain([lucky, usual, usual], [usual] * 3)
    assert gain.bleu > 0 and gain.low == pytest.approx(0) and gain.p > 0.05

"""The feature's scoring and state, with these tests in Moses's place."""

import itertools
import random

import pytest

from hybrid_mt import InputError, _native


def scorer_for(path, sentence, as_bilingual_nplm=False):
    model = _native.MosesModel(str(path), as_bilingual_nplm)
    return _native.MosesScorer(model, sentence), model.start()


def total(scorer, history, phrases, keys):
    score = 0
    for number, phrase in enumerate(phrases, 1):
        gained, history = scorer.extend(next(keys), *phrase, number == len(phrases), history)
        score += gained
    return score


def test_golden_derivations_get_bilingual_nplms_values(golden, golden_model, entries):
    sentences = (golden / "input.de").read_text().splitlines()
    found = entries((golden / "output.nnjm.10best").read_text())
    assert len(found) > 900
    for number, own in itertools.groupby(found, lambda entry: entry.number):
        scorer, start = scorer_for(golden_model, sentences[number].split(), True)
        keys = itertools.count(1)
        for entry in own:
            value = total(scorer, start, list(entry.phrases()), keys)
            assert value == pytest.approx(entry.features["NNJM0"][0], abs=1e-3)


@pytest.mark.parametrize("as_bilingual_nplm", [False, True])
def test_any_derivation_scores_as_in_torch(any_model, torch_score, as_bilingual_nplm):
    model, path = any_model
    rng = random.Random(1)
    for _ in range(40):
        sentence = [f"s{rng.randrange(32)}" for _ in range(rng.randint(1, 9))]
        cuts = sorted({0, len(sentence), *rng.choices(range(len(sentence)), k=3)})
        phrases = []
        for begin, end in itertools.pairwise(cuts):
            words = [f"t{rng.randrange(32)}" for _ in range(rng.randint(begin == 0, 6))]
            points = itertools.product(range(end - begin), range(len(words)))
            phrases.append((begin, end, words, [p for p in points if rng.random() < 0.25]))
        rng.shuffle(phrases)
        scorer, start = scorer_for(path, sentence, as_bilingual_nplm)
        expected = torch_score(model, sentence, phrases, with_end=not as_bilingual_nplm)
        for _ in "first", "prepared and cached":
            value = total(scorer, start, phrases, itertools.count(1))
            assert value == pytest.approx(expected, abs=2e-3)


def test_states_are_equal_when_the_last_words_are(random_model):
    scorer, start = scorer_for(random_model(history=2)[1], ["s1", "s2"])
    keys = itertools.count(1)

    def after(*phrases):
        history = start
        for phrase in phrases:
            history = scorer.extend(next(keys), 0, 1, phrase.split(), [], False, history)[1]
        return history

    for one, other in [
        (after("t1 t2 t3"), after("t9", "t2", "t3")),
        (after("t1 new"), after("t1", "", "unknown")),
    ]:
        assert one.equals(other) and one.hash() == other.hash()
    for one, other in itertools.combinations([start, *map(after, ["t1", "t1 t2", "t2 t1"])], 2):
        assert not one.equals(other) and one.hash() != other.hash()


def test_only_bilingual_nplm_takes_text_for_a_marker(random_model):
    path = random_model()[1]

    def score(source, target, as_bilingual_nplm):
        scorer, start = scorer_for(path, [source], as_bilingual_nplm)
        return scorer.extend(1, 0, 1, [target], [(0, 0)], True, start)[0]

    assert score("<s>", "</s>", False) == score("new", "new", False)
    assert score("<s>", "new", True) != score("new", "new", True) != score("new", "</s>", True)


def test_the_guess_is_a_share_of_the_score_without_history(random_model):
    path = random_model(history=0)[1]
    phrase = 0, 1, ["t1", "t2"], [(0, 1)]
    scorer, start = scorer_for(path, ["s1", "s2"])
    assert scorer.guess(*phrase) == pytest.approx(0.75 * scorer.extend(1, *phrase, False, start)[0])
    assert scorer_for(path, ["s1", "s2"], True)[0].guess(*phrase) == 0


def test_a_phrase_without_links_is_reported_once(random_model, capfd):
    scorer, _ = scorer_for(random_model()[1], ["s1", "s2", "s3"])
    assert scorer.guess(0, 3, ["t1"], []) == scorer.guess(0, 3, ["t1"], [(1, 0)])
    scorer.guess(0, 2, ["t2"], [])
    (warning,) = capfd.readouterr().err.splitlines()
    assert "'t1' has no word alignment" in warning


@pytest.mark.parametrize(
    ("phrase", "cause"),
    [
        ((0, 1, ["t1"], [(1, 0)]), "'t1' has the alignment point 1-0"),
        ((0, 2, ["t1", "t2"], [(0, 2)]), "'t1 t2' has the alignment point 0-2"),
        ((1, 3, ["t1"], [(0, 0)]), "does not fit its sentence"),
    ],
)
def test_a_phrase_that_points_outside_itself_is_refused(random_model, phrase, cause):
    with pytest.raises(InputError, match=cause):
        scorer_for(random_model()[1], ["s1", "s2"])[0].guess(*phrase)

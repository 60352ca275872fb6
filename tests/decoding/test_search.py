"""The search beside trying every derivation, scored by the plain formulas and kenlm."""

import math
import random
from operator import mul

import kenlm
import pytest
import torch

from hybrid_mt import Translator, _native

FEATURES = ["LR", "Distortion0", "LM0", "LM1", "WordPenalty0", "PhrasePenalty0", "TM", "NNJM"]


def derivations(model, words, limit, covered=frozenset(), end=0):
    if len(covered) == len(words):
        yield []
        return
    gap = min(set(range(len(words))) - covered)
    for begin in range(len(words)):
        for stop in range(begin + 1, len(words) + 1):
            span = set(range(begin, stop))
            if span & covered or abs(begin - end) > limit or (begin != gap and stop - gap > limit):
                continue
            source = " ".join(words[begin:stop])
            pairs = [pair for pair in model.table if pair[0] == source]
            for pair in pairs or ([(source, source)] if len(span) == 1 else []):
                for rest in derivations(model, words, limit, covered | span, stop):
                    yield [(begin, stop, pair), *rest]


def features_of(model, derivation, language_models):
    text = " ".join(pair[1] for _, _, pair in derivation)
    table, reordering, distortion, unknown = [0, 0], [0] * 6, 0, 0
    last_begin, last_end, last_pair = None, 0, None
    for begin, end, pair in derivation:
        unknown += pair not in model.table
        for index, probability in enumerate(model.table.get(pair, [])):
            table[index] += math.log(probability)
        way = 0 if begin == last_end else 1 if end == last_begin else 2
        reordering[way] += math.log(model.reordering.get(pair, [1] * 6)[way])
        reordering[3 + way] += math.log(model.reordering.get(last_pair, [1] * 6)[3 + way])
        distortion -= abs(begin - last_end)
        last_begin, last_end, last_pair = begin, end, pair
    scores = [lm.score(text) * math.log(10) for lm in language_models]
    values = [*reordering, distortion, *scores, -len(text.split()), len(derivation), *table]
    weights = [0.31, 0.22, 0.27, 0.18, 0.25, 0.33, 0.08, 0.5, 0.2, -0.9, 0.15, 0.21, 0.37]
    total = sum(w * v for w, v in zip(weights, values, strict=True)) - 100 * unknown
    return total, text, values


def kenlm_models(model):
    return [kenlm.Model(str(model.ini.with_name(f"lm{i}.arpa"))) for i in (0, 1)]


def assert_exact_n_best(found, scored, count):
    """`scored` has the total, the text and the feature values of every derivation."""
    best = {}
    for total, text, _ in scored:
        best[text] = max(total, best.get(text, -math.inf))
    expected = sorted(best.values(), reverse=True)[:count]
    assert len({entry.text for entry in found}) == len(found)
    assert [entry.score for entry in found] == pytest.approx(expected, abs=1e-3)
    assert [best[entry.text] for entry in found] == pytest.approx(expected, abs=1e-3)
    for entry in found:
        shown = [value for name in FEATURES for value in entry.features.get(name, ())]
        ties = [own[2] for own in scored if own[1] == entry.text and own[0] > entry.score - 1e-3]
        assert pytest.approx(shown, abs=1e-3) in ties


@pytest.mark.parametrize("seed", range(12))
def test_a_wide_search_gives_the_exact_distinct_n_best(toy_model, seed):
    limit = [0, 2, 3, 6][seed % 4]
    model = toy_model(seed, distortion_limit=limit)
    language_models = kenlm_models(model)
    translator = Translator(model.ini, pop_limit=50_000)
    rng = random.Random(seed)
    for length in range(1, 6):
        words = rng.choices("aabbccde", k=length)
        every = derivations(model, words, limit)
        scored = [features_of(model, derivation, language_models) for derivation in every]
        assert_exact_n_best(translator.n_best(" ".join(words), 15), scored, 15)


@pytest.mark.parametrize("seed", range(4))
def test_the_default_search_finds_the_best_of_a_short_sentence(toy_model, seed):
    model = toy_model(seed)
    words, language_models = random.Random(seed).choices("abc", k=5), kenlm_models(model)
    scored = [features_of(model, own, language_models) for own in derivations(model, words, 3)]
    assert_exact_n_best(Translator(model.ini).n_best(" ".join(words), 1), scored, 1)


@pytest.mark.parametrize("seed", range(4))
def test_the_table_limit_keeps_each_phrases_best_translations_out_of_context(toy_model, seed):
    model = toy_model(seed)
    model.edit("table-limit=0", "table-limit=1")
    language_models, words = kenlm_models(model), list("abca")

    def alone(pair):
        scores = [math.log(probability) for probability in model.table[pair]]
        scores += [lm.score(pair[1], False, False) * math.log(10) for lm in language_models]
        scores.append(-len(pair[1].split()))
        return sum(map(mul, [0.21, 0.37, 0.5, 0.2, -0.9], scores))

    kept = {pair[0]: pair for pair in sorted(model.table, key=alone)}.values()
    assert len(kept) < len(model.table)
    model.table = {pair: model.table[pair] for pair in kept}
    scored = [features_of(model, own, language_models) for own in derivations(model, words, 3)]
    assert_exact_n_best(Translator(model.ini).n_best(" ".join(words), 15), scored, 15)


@pytest.mark.parametrize("seed", range(4))
def test_a_wide_search_is_exact_with_a_joint_model(
    toy_model, random_model, plain_scores, seed, monkeypatch
):
    monkeypatch.setenv("HYBRID_MT_PRECISION", "float32")
    model, rng = toy_model(seed, distortion_limit=2), random.Random(seed)
    source = _native.JointVocabulary(["<unk>", "<s>", "</s>", *"abc"], [])
    target = _native.JointVocabulary(["<unk>", "<null>", "<s>", "</s>", *"vwxy"], [])
    network, path = random_model(1, 2, vocabularies=(source, target))
    model.edit("[weight]\n", f"HybridNNJM name=NNJM path={path}\n[weight]\nNNJM= 0.4\n")
    # Each target word is linked to one source word, which is then the centre of its window.
    links = {(s, t): [rng.randrange(len(s.split())) for _ in t.split()] for s, t in model.table}
    model.link(links)
    words, language_models = rng.choices("aabbcd", k=4), kenlm_models(model)
    padded = [source.symbol_id(word) for word in ["<s>", *words, "</s>", "</s>"]]

    def scored(derivation):
        total, text, values = features_of(model, derivation, language_models)
        centres = [begin + at for begin, _, pair in derivation for at in links.get(pair, [0])]
        ids = [target.symbol_id(word) for word in ["<s>", "<s>", *text.split(), "</s>"]]
        ngrams = torch.tensor(
            [padded[at : at + 3] + ids[i : i + 3] for i, at in enumerate([*centres, len(words)])]
        )
        joint = plain_scores(network, ngrams).gather(1, ngrams[:, -1:]).sum().item()
        return total + 0.4 * joint, text, [*values, joint]

    found = Translator(model.ini, pop_limit=50_000).n_best(" ".join(words), 15)
    assert_exact_n_best(found, list(map(scored, derivations(model, words, 2))), 15)


@pytest.mark.parametrize("limit", [0, 6, 63, -1])
@pytest.mark.parametrize("pop_limit", [1, 30])
def test_the_narrowest_search_still_covers_every_word_once(toy_model, limit, pop_limit):
    model = toy_model(distortion_limit=limit)
    model.edit("Distortion0= 0.08", "Distortion0= -2")  # Rewards the wildest order allowed.
    words = [f"u{index}" for index in range(150)]
    output = Translator(model.ini, pop_limit=pop_limit).translate(" ".join(words)).split()
    assert sorted(output) == sorted(words)
    assert (output == words) == (limit == 0)


def test_a_long_line_is_split_at_punctuation_and_keeps_its_n_best(toy_model):
    translator = Translator(toy_model().ini, pop_limit=50)
    pieces = ["a b c " * 50 + ".", "b a " * 60 + "c"]
    line = " ".join(pieces)
    assert translator.translate(line) == " ".join(map(translator.translate, pieces))
    first, second = (translator.n_best(piece, 8) for piece in pieces)
    expected = sorted((a.score + b.score for a in first for b in second), reverse=True)[:8]
    assert [entry.score for entry in translator.n_best(line, 8)] == pytest.approx(expected)


def test_markers_in_the_input_are_unknown_words(toy_model):
    translator = Translator(toy_model(distortion_limit=0).ini)
    (marked,) = translator.n_best("<s> </s> <unk> |||", 1)
    (plain,) = translator.n_best("p q r s", 1)
    assert marked.text == "<s> </s> <unk> |||"
    assert marked.features == plain.features


def test_threads_and_earlier_sentences_change_nothing(toy_model):
    model = toy_model()
    model.edit("table-limit=0", "table-limit=1")
    rng = random.Random(0)
    lines = [" ".join(rng.choices("abcde", k=rng.randint(0, 12))) for _ in range(60)]
    forward = list(Translator(model.ini, threads=1).n_best_lines(lines, 5))
    backward = list(Translator(model.ini, threads=4).n_best_lines(lines[::-1], 5))
    assert forward == backward[::-1]

"""The search beside trying every derivation, scored by the plain formulas and kenlm."""

import math
import random

import kenlm
import pytest

from hybrid_mt import Translator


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
    return total, text


@pytest.mark.parametrize("seed", range(12))
def test_a_wide_search_gives_the_exact_distinct_n_best(toy_model, seed):
    limit = [0, 2, 3, 6][seed % 4]
    model = toy_model(seed, distortion_limit=limit)
    language_models = [kenlm.Model(str(model.ini.with_name(f"lm{i}.arpa"))) for i in (0, 1)]
    translator = Translator(model.ini, pop_limit=50_000)
    rng = random.Random(seed)
    for length in range(1, 6):
        words = rng.choices("aabbccde", k=length)
        best = {}
        for derivation in derivations(model, words, limit):
            total, text = features_of(model, derivation, language_models)
            best[text] = max(total, best.get(text, -math.inf))
        found = translator.n_best(" ".join(words), 15)
        expected = sorted(best.values(), reverse=True)[:15]
        assert [entry.score for entry in found] == pytest.approx(expected, abs=1e-3)
        assert [best[entry.text] for entry in found] == pytest.approx(expected, abs=1e-3)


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

"""The network against its equations, written one sentence and one step at a time."""

import itertools
import random

import pytest
import torch

from hybrid_mt.nmt import NmtSettings
from hybrid_mt.nmt.beam import beam_search, greatest
from hybrid_mt.nmt.loss import loss_and_gradient, summed_loss
from hybrid_mt.nmt.network import Network
from hybrid_mt.nmt.subwords import END, FIRST_SYMBOL
from hybrid_mt.nmt.weights import shapes

WORDS = range(12, 20)  # Those before them are the symbols.


def random_weights(seed, tied=True, words=WORDS):
    torch.manual_seed(seed)
    sizes = shapes(NmtSettings(embedding=5, hidden=4, tied=tied), words.stop)
    return {name: 0.7 * torch.randn(shape, dtype=torch.float64) for name, shape in sizes.items()}


def random_pairs(seed, count, longest=7):
    rng = random.Random(seed)
    sides = [rng.choices(WORDS, k=rng.randint(1, longest)) for _ in range(2 * count)]
    return list(zip(sides[::2], sides[1::2], strict=True))


def gru(x, h, inputs, bias, state):
    from_x, from_h = (x @ inputs + bias).chunk(3), (h @ state).chunk(3)
    r, u = (torch.sigmoid(from_x[gate] + from_h[gate]) for gate in (0, 1))
    return u * h + (1 - u) * torch.tanh(from_x[2] + r * from_h[2])


def plain_log_probabilities(w, source, target):
    """One row for each target word, and one for the end."""
    words = w.get("source_embedding", w["output"])[[*source, END]]
    directions = []
    for side, ordered in enumerate([words, words.flip(0)]):
        own = w["encoder_input"].chunk(2, 1)[side], w["encoder_input_bias"].chunk(2)[side]
        states = [torch.zeros_like(w["start_bias"])]
        for x in ordered:
            states.append(gru(x, states[-1], *own, w["encoder_state"][side]))
        directions.append(torch.stack(states[1:]))
    h = torch.cat([directions[0], directions[1].flip(0)], 1)
    s = torch.tanh(h.mean(0) @ w["start"] + w["start_bias"])
    rows = []
    for e in [torch.zeros_like(words[0]), *w.get("target_embedding", w["output"])[list(target)]]:
        s = gru(e, s, w["first_input"], w["first_input_bias"], w["first_state"])
        sums = s @ w["attention_query"] + h @ w["attention_key"] + w["attention_key_bias"]
        c = (torch.tanh(sums) @ w["attention_score"]).softmax(0) @ h
        s = gru(c, s, w["second_input"], w["second_input_bias"], w["second_state"])
        t = s @ w["readout_state"] + e @ w["readout_word"] + c @ w["readout_context"]
        rows.append(w["output"] @ torch.tanh(t + w["readout_context_bias"]) + w["output_bias"])
    return torch.stack(rows).log_softmax(1)


def plain_loss(w, source, target):
    rows = plain_log_probabilities(w, source, target)
    return -rows[range(len(rows)), [*target, END]].sum()


@pytest.mark.parametrize(("tied", "count"), [(True, 1), (True, 70), (False, 4)])
def test_the_loss_and_its_gradient_are_the_formulas(tied, count):
    weights, pairs = random_weights(count, tied), random_pairs(count, count)
    leaves = {name: tensor.clone().requires_grad_() for name, tensor in weights.items()}
    expected = sum(plain_loss(leaves, *pair) for pair in pairs)
    expected.backward()
    loss, gradient = loss_and_gradient(weights, pairs)
    assert loss == pytest.approx(expected.item())
    assert summed_loss(Network(weights), pairs) == pytest.approx(expected.item())
    torch.testing.assert_close(gradient, {name: leaf.grad for name, leaf in leaves.items()})


def test_bfloat16_products_give_nearly_the_same_gradient():
    weights = {name: tensor.float() for name, tensor in random_weights(0).items()}
    pairs = random_pairs(0, 5)
    exact, rough = (loss_and_gradient(weights, pairs, kind)[1] for kind in (None, torch.bfloat16))
    for name, tensor in exact.items():
        assert rough[name].dtype == torch.float32
        assert 0 < (rough[name] - tensor).norm() < 0.1 * tensor.norm(), name


@pytest.mark.parametrize("seed", range(3))
def test_a_hypothesis_has_the_probability_of_its_words_alone_or_in_a_batch(seed):
    weights, sources = random_weights(seed), [source for source, _ in random_pairs(seed, 5)]
    weights["output_bias"][END] = 3
    together = beam_search(Network(weights), sources, 4)
    for source, found in zip(sources, together, strict=True):
        (alone,) = beam_search(Network(weights), [source], 4)
        assert [own.ids for own in found] == [own.ids for own in alone]
        assert len({own.ids for own in found}) == 4
        assert [own.score for own in found] == sorted((own.score for own in found), reverse=True)
        expected = -plain_loss(weights, source, found[0].ids).item()
        assert found[0].log_probability == pytest.approx(expected)
        assert found[0].score == pytest.approx(expected / (len(found[0].ids) + 1))


def test_a_beam_of_one_takes_the_likeliest_word_each_time():
    weights, source = random_weights(5), [12, 15, 13]
    ((found,),) = beam_search(Network(weights), [source], 1)
    rows = plain_log_probabilities(weights, source, found.ids)
    for position, word in enumerate(found.ids):
        allowed = [*WORDS, END] if position else WORDS
        assert word == max(allowed, key=lambda other: rows[position, other])


def test_a_wide_beam_finds_the_best_of_all_short_translations():
    words = range(12, 14)
    weights, source = random_weights(2, words=words), [12, 13]
    weights["output_bias"][END] = 3
    short = [ids for size in range(1, 5) for ids in itertools.product(words, repeat=size)]
    best = min(short, key=lambda ids: plain_loss(weights, source, ids) / (len(ids) + 1))
    (found,) = beam_search(Network(weights), [source], 100)
    assert next(own.ids for own in found if len(own.ids) < 5) == best


@pytest.mark.parametrize("length", [8, 24, 63, 640])
@pytest.mark.parametrize("count", [1, 5, 8])
def test_the_greatest_scores_are_those_that_sorting_finds(length, count):
    rows = torch.randn(3, length, generator=torch.Generator().manual_seed(length))
    expected = [part[:, :count] for part in rows.sort(descending=True)]
    torch.testing.assert_close(list(greatest(rows, count)), expected)


def test_a_symbol_is_written_no_more_often_than_the_source_has_it():
    weights = random_weights(0)
    weights["output_bias"][FIRST_SYMBOL : WORDS.start] = 30
    (found,) = beam_search(Network(weights), [[12, FIRST_SYMBOL, FIRST_SYMBOL, 5]], 3)
    assert sorted(word for word in found[0].ids if word < WORDS.start) == [2, 2, 5]


@pytest.mark.parametrize(("count", "embedding"), [(1, 5), (5, 32), (8, 37), (9, 16)])
def test_every_kernel_gives_the_output_layers_scores(kernel, count, embedding):
    torch.manual_seed(count)
    sizes = shapes(NmtSettings(embedding=embedding, hidden=4), 101)
    weights = {name: torch.randn(shape) for name, shape in sizes.items()}
    readouts = torch.randn(1, count, embedding)
    expected = (readouts @ weights["output"].T + weights["output_bias"]).log_softmax(-1)
    torch.testing.assert_close(Network(weights).log_probabilities(readouts), expected)

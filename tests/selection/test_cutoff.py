import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hybrid_mt import InputError, _native
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.lm import train_lm
from hybrid_mt.pools.reservoir import Reservoir
from hybrid_mt.selection import perplexity
from hybrid_mt.selection.cutoff import search
from hybrid_mt.selection.plateau import Plateau
from hybrid_mt.selection.ranking import Ranking


def kept(perplexity_of, size):
    return Plateau(search(lambda counts: map(perplexity_of, counts), size)).middle()


@given(st.integers(100, 5_000_000))
def test_a_sharp_minimum_is_found_at_any_share_of_a_large_pool(best):
    found = kept(lambda count: max(count / best, best / count), 10_000_000)
    assert found == pytest.approx(best, rel=0.1)


def test_noise_on_a_flat_curve_hardly_moves_the_cut_off():
    def noisy(seed):
        def perplexity_of(count):
            noise = np.random.default_rng([seed, count]).normal(0, 0.01)
            return max(1, 1000 / count, count / 16_000) ** 0.25 * math.exp(noise)

        return perplexity_of

    curves = [search(partial(map, noisy(seed)), 100_000) for seed in range(10)]
    lowest = [min(curve, key=curve.get) for curve in curves]
    middles = [Plateau(curve).middle() for curve in curves]
    assert max(lowest) > 4 * min(lowest)
    assert 3000 < min(middles) <= max(middles) < 1.3 * min(middles)


@pytest.mark.parametrize("size", [1, 2, 3, 1000, 10_000_000])
def test_a_curve_that_only_falls_keeps_the_whole_pool(size):
    assert kept(lambda count: count**-0.1, size) == size


def test_a_curve_that_only_rises_keeps_one_line():
    assert kept(float, 1000) == 1


def test_the_search_trains_on_little_more_than_twice_the_pool():
    curve = search(partial(map, lambda n: max(n / 50_000, 50_000 / n) ** 0.2), 1_000_000)
    assert 1_000_000 in curve and sum(curve) < 2_500_000


def test_auto_keeps_about_the_domain(task, select):
    run = select()
    assert 140 <= run.result.kept == len(run.pairs) <= 260  # The curve is flat around 200.
    assert run.result.perplexity_after < run.result.perplexity_before


def test_a_sample_that_was_cut_from_the_pool_does_not_inflate_it(task, select):
    run = select(pool=[task.pool, task.sample])
    # The domain has 600 of the 1,400. Models that saw the held-out lines would keep them all.
    assert 450 <= run.result.kept <= 900


def test_dev_lines_in_the_pool_teach_the_models_nothing(task, select, corpora, tmp_path):
    dev = corpora.write(tmp_path / "dev", corpora.pairs("arzt", 50, 9))
    clean, mixed = select(dev=dev), select(dev=dev, pool=[task.pool, dev])
    assert mixed.result.perplexity_before == pytest.approx(clean.result.perplexity_before)


def test_a_pool_of_nothing_but_the_dev_text(task, select):
    with pytest.raises(InputError, match=r"nothing is left \(excluded: 1,000"):
        select(dev=task.pool)


def test_auto_keeps_nearly_all_of_a_pool_from_the_domain(select, corpora, tmp_path):
    pool = corpora.write(tmp_path / "pool", corpora.pairs("arzt", 1000, 3))
    assert select(pool=pool).result.kept > 800


def test_perplexities_are_those_of_kenlm(task, select, corpora, tmp_path):
    kenlm = pytest.importorskip("kenlm")
    dev = corpora.pairs("arzt", 50, 9)
    # So that the pool and the selection have all of the sample's words, as the oracle needs.
    sample = corpora.write(tmp_path / "sample", sorted(task.needles)[:100])
    known = {word for source, _ in corpora.read(sample) for word in source.split()}
    run = select(in_domain=sample, dev=corpora.write(tmp_path / "dev", dev), clean=False)

    def mapped(line):
        return " ".join(word if word in known else "OTHER" for word in line.split())

    figures = run.result.perplexity_before, run.result.perplexity_after
    for pairs, figure in zip((task.pairs, run.pairs), figures, strict=True):
        (tmp_path / "text").write_text("".join(mapped(source) + "\n" for source, _ in pairs))
        train_lm(tmp_path / "text", tmp_path / "lm.arpa", order=4, overwrite=True)
        model = kenlm.Model(str(tmp_path / "lm.arpa"))
        scores = [
            score
            for line in (mapped(source) for source, _ in dev)
            for word, (score, _, _) in zip(
                [*line.split(), ""], model.full_scores(line), strict=True
            )
            if word != "OTHER"
        ]
        assert figure == pytest.approx(10 ** -np.mean(scores), rel=1e-4)


def test_a_sampled_curve_cuts_near_the_exact_one(select, corpora, tmp_path, monkeypatch):
    pairs = corpora.pairs("arzt", 3000, 1) + corpora.pairs("sport", 9000, 1)
    pool = corpora.write(tmp_path / "pool", pairs)
    exact = select(pool=pool).result
    monkeypatch.setattr(perplexity, "_MODEL_WORDS", 15_000)
    monkeypatch.setattr(perplexity, "_HELD_WORDS", 36_000)
    sampled = select(pool=pool).result
    assert sampled.kept == pytest.approx(exact.kept, rel=0.15)
    assert sampled.perplexity_after != exact.perplexity_after
    assert sampled.perplexity_after == pytest.approx(exact.perplexity_after, rel=0.25)


@given(st.lists(st.floats(width=32, min_value=-1e9 // 64 * 64) | st.just(0.0), min_size=1))
def test_ranks_are_those_of_a_stable_sort(values):
    scores, rows = np.array(values, np.float32), slice(0, len(values))
    ranking, order = Ranking(scores), np.argsort(scores, kind="stable")
    assert ranking.ranks(rows)[order].tolist() == list(range(len(values)))
    assert len(ranking) == np.isfinite(scores).sum()
    half = len(values) // 2 + 1
    assert set(np.flatnonzero(ranking.among_best(half, rows))) == set(order[:half])


@given(st.permutations(range(40)), st.integers(1, 9), st.integers(2, 50))
def test_a_reservoir_keeps_the_lowest_however_the_stream_is_cut(priorities, step, budget):
    reservoir = Reservoir(budget)
    for start in range(0, 40, step):
        some = priorities[start : start + step]
        lines = _native.Lines("".join(f"w{priority}\n" for priority in some))
        reservoir.offer(Batch((lines,)), np.array(some, float))
    assert reservoir.drain().batch.sides[0].strings() == [f"w{i}" for i in range(min(budget, 40))]

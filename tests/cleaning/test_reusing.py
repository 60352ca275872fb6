import json

import numpy as np
import pytest

from hybrid_mt import InputError, select_data


@pytest.fixture(scope="module")
def scored(dirty, tmp_path_factory):
    path = tmp_path_factory.mktemp("scored") / "scores"
    options = {"in_domain": dirty.sample, "dev": dirty.good[100:120], "keep": "100%"}
    return path, select_data("en", "fr", pool=dirty.pairs, scores=path, **options)


def reused(dirty, path, **options):
    return select_data("en", "fr", pool=dirty.pairs, reuse_scores=path, keep="100%", **options)


def test_rejected_lists_every_dropped_pair_and_changes_nothing(dirty, scored, tmp_path):
    path, first = scored
    again = reused(dirty, path, rejected=tmp_path / "no.jsonl")
    assert np.array_equal(first.indices, again.indices)
    rows = [json.loads(own)["line"] - 1 for own in (tmp_path / "no.jsonl").read_text().splitlines()]
    assert rows == np.flatnonzero(np.isinf(first.scores)).tolist()


def test_cleaning_cannot_be_undone(dirty, scored):
    with pytest.raises(InputError, match="the pairs that cleaning dropped have no score"):
        reused(dirty, scored[0], clean=False)


def test_a_stamp_does_not_vouch_for_the_cleaning_of_other_scores(dirty, scored, tmp_path):
    np.savetxt(tmp_path / "own", np.arange(len(dirty.pairs)))
    (tmp_path / "own.pool.json").write_bytes(scored[0].with_suffix(".pool.json").read_bytes())
    assert reused(dirty, tmp_path / "own").skipped["swapped"] > 20


def test_scores_of_one_side_leave_the_pairs_to_be_cleaned(dirty, tmp_path):
    pool, sample = ([pair[:1] for pair in own] for own in (dirty.pairs, dirty.sample))
    select_data("en", pool=pool, in_domain=sample, keep=1, scores=tmp_path / "scores")
    assert reused(dirty, tmp_path / "scores").skipped["misaligned"] > 20


@pytest.mark.parametrize(
    "text", ["{", "[]", '{"format": "hybrid-mt pool stamp", "version": 1, "texts": 3, "scores": 1}']
)
def test_a_damaged_stamp_is_named(dirty, tmp_path, text):
    np.savetxt(tmp_path / "own", np.arange(len(dirty.pairs)))
    (tmp_path / "own.pool.json").write_text(text)
    with pytest.raises(InputError, match=r"own\.pool\.json.*without this file"):
        reused(dirty, tmp_path / "own")

import json
import random
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from xopen import xopen

from hybrid_mt import InputError, clean_corpus, select_data
from hybrid_mt.corpus.formats import read_corpus


def rejections(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("is_trusting", [False, True])
def test_each_kind_of_noise_gets_its_reason(dirty, tmp_path, is_trusting):
    trusted, rejected = dirty.sample if is_trusting else (), tmp_path / "rejected.jsonl"
    result = clean_corpus(dirty.pairs, "en", "fr", trusted=trusted, rejected=rejected)
    found = {own["line"] - 1: own["reason"] for own in rejections(rejected)}
    right = Counter(own for row, own in enumerate(dirty.labels) if found.get(row, "") == own)
    for label, count in Counter(dirty.labels).items():
        assert right[label] >= (0.8 if label else 0.98) * count, label
    assert result.dropped == Counter(found.values())
    assert sorted([*result.indices, *found]) == list(range(len(dirty.pairs)))
    assert (result.doubts[result.indices] < 0).all()


def test_neither_threads_nor_files_change_the_result(dirty, tmp_path):
    whole = clean_corpus(dirty.pairs, "en", "fr", threads=1)
    files = []
    for number, part in enumerate((dirty.pairs[:1], dirty.pairs[1:700], dirty.pairs[700:])):
        files.append(tmp_path / f"{number}.jsonl")
        files[-1].write_text("".join(json.dumps({"en": a, "fr": b}) + "\n" for a, b in part))
    parted = clean_corpus(files, "en", "fr", threads=3)
    assert np.array_equal(whole.doubts, parted.doubts)
    assert np.array_equal(whole.indices, parted.indices)


def test_the_command_keeps_records_whole_from_pipe_to_pipe(dirty, cli):
    lines = [json.dumps({"id": at, "en": a, "fr": b}) for at, (a, b) in enumerate(dirty.pairs)]
    done = cli("corpus", "clean", "-", "-s", "en", "-t", "fr", "--out", "-", stdin="\n".join(lines))
    kept = clean_corpus(dirty.pairs, "en", "fr").indices
    assert done.stdout.splitlines() == [lines[row] for row in kept]
    assert "duplicate: 30" in done.stderr and "swapped, such as line" in done.stderr


def test_a_pool_that_is_half_misaligned_is_still_cleaned(dirty):
    rng = random.Random(1)
    pairs = [
        (a, rng.choice(dirty.good)[1] if at % 2 else b) for at, (a, b) in enumerate(dirty.good)
    ]
    kept = Counter(clean_corpus(pairs, "en", "fr").indices % 2)
    assert kept[0] > 0.9 * len(pairs) / 2 and kept[1] < 0.1 * len(pairs) / 2


def test_names_and_labels_are_not_punished(dirty):
    labels = [("OK", "OK"), ("Firefox", "Firefox"), ("%s: %d", "%s : %d"), ("Open", "Ouvrir")]
    labels += [("Open?", "Ouvrir ?"), ("2.5 mg", "2,5 mg"), ("3.5 mg", "3,5 mg")]
    assert set(clean_corpus(labels + dirty.good, "en", "fr").indices) >= set(range(len(labels)))


def test_a_pool_that_is_all_broken_is_refused_and_nothing_is_written(dirty, tmp_path):
    with pytest.raises(InputError, match="from the start, the sides are swapped"):
        clean_corpus(dirty.good, "fr", "en", out=tmp_path / "out", rejected=tmp_path / "no.tsv")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("pairs", [[("a", "b")], [("?", "!")], [("Open", "Open")] * 400])
def test_a_tiny_corpus_keeps_its_pair(pairs):
    assert clean_corpus(pairs, "en", "fr").indices.tolist() == [0]


def test_selection_deals_every_row_once_and_takes_no_noise(dirty, tmp_path):
    files = {name: tmp_path / f"{name}.jsonl" for name in ("out", "rest", "rejected")}
    pool = [{"en": a, "fr": b, "id": at} for at, (a, b) in enumerate(dirty.pairs)]
    report = tmp_path / "report.html"
    options = {"in_domain": dirty.sample, "keep": "50%", "report": report}
    result = select_data("en", "fr", pool=pool, **options, **files)
    ids = {name: [own["id"] for own in rejections(path)] for name, path in files.items()}
    assert sorted(ids["out"] + ids["rest"] + ids["rejected"]) == list(range(len(pool)))
    assert sum(bool(dirty.labels[row]) for row in ids["out"] + ids["rest"]) < 10
    assert np.flatnonzero(np.isinf(result.scores)).tolist() == ids["rejected"]
    assert f"Near duplicate: {result.skipped['near_duplicate']}" in report.read_text()


def test_reused_scores_are_not_cleaned_again(dirty, tmp_path):
    options = {"pool": dirty.pairs, "keep": "100%"}
    first = select_data("en", "fr", in_domain=dirty.sample, scores=tmp_path / "s", **options)
    again = select_data("en", "fr", reuse_scores=tmp_path / "s", **options)
    assert np.array_equal(first.indices, again.indices)


def test_one_language_is_cleaned_too(dirty):
    lines = [(target,) for _, target in dirty.pairs]
    sample = [(target,) for _, target in dirty.sample]
    skipped = select_data("fr", pool=lines, in_domain=sample, keep=10).skipped
    assert skipped["garbled"] == 30 and skipped["wrong_language"] >= 30 and skipped["duplicate"]


@pytest.mark.parametrize("domain", ["jrc", "kde"])
def test_real_text_survives_and_real_noise_does_not(data, domain):
    sides = []
    for language in "de", "en":
        with xopen(data / f"de-en/{domain}/train.{language}.gz", "rb") as file:
            sides.append(file.read().decode().split("\n")[:2000])
    pairs = list(zip(*sides, strict=True))
    pairs += [(pairs[at][0], pairs[at + 1000][1]) for at in range(150)]
    kept = clean_corpus(pairs, "de", "en").indices
    assert np.sum(kept < 2000) > 0.92 * 2000 and np.sum(kept >= 2000) < 30


def test_misaligned_pairs_do_not_vouch_for_themselves(data):
    """No right translation of them is in the corpus, so the aligner links their rare words."""
    pairs = list(islice(read_corpus(data / "de-en/ted/train", "de", "en"), 6000))
    pairs[::3] = [(a, b) for (a, _), (_, b) in zip(pairs[::3], pairs[::3][::-1], strict=True)]
    kept = Counter(clean_corpus(pairs, "de", "en").indices % 3 == 0)
    assert kept[False] > 0.9 * 4000 and kept[True] < 0.1 * 2000


@pytest.mark.parametrize("language", ["ja", "zh"])
def test_text_without_spaces_is_seen_to_break_off(data, language):
    path = data / f"catalogues/{language}/train.po.gz"
    pairs = list(islice(read_corpus(path, "en", language), 8000))
    cut = [at for at, (source, _) in enumerate(pairs) if len(source.split()) >= 10][::5]
    for at in cut:
        pairs[at] = pairs[at][0], pairs[at][1][: len(pairs[at][1]) * 2 // 5]
    assert np.isin(cut, clean_corpus(pairs, "en", language).indices).mean() < 0.15

import numpy as np
import pytest

from hybrid_mt import InputError, clean_corpus, select_data
from hybrid_mt.cleaning import shifts


def shifted(pairs, *stretches):
    targets = [target for _, target in pairs]
    for start, end in stretches:
        targets[start:end] = targets[start + 1 : end] + targets[start : start + 1]
    return [(source, target) for (source, _), target in zip(pairs, targets, strict=True)]


@pytest.mark.parametrize("compared", [100_000, 1000])
def test_shifted_stretches_go_and_the_pairs_between_stay(dirty, caplog, monkeypatch, compared):
    monkeypatch.setattr(shifts, "COMPARED_LENGTHS", compared)
    pairs = [("", "")] * 100 + shifted(dirty.good, (300, 800), (1000, 1600))
    is_bad = np.array([True] * 100 + [a != b for a, b in zip(pairs[100:], dirty.good, strict=True)])
    result = clean_corpus(pairs, "en", "fr")
    assert np.count_nonzero(is_bad[result.indices]) < 20
    assert np.isposinf(result.doubts[450:850]).all()
    assert np.count_nonzero(~is_bad[result.indices]) > 0.9 * np.count_nonzero(~is_bad)
    assert "one line above its source; they are dropped as misaligned" in caplog.text


def test_a_shift_need_not_cover_much_of_the_pool(dirty):
    result = clean_corpus(shifted(dirty.good, (900, 1050)), "en", "fr")
    assert np.isposinf(result.doubts[930:1020]).all() and result.kept > len(dirty.good) - 220


def test_no_clean_is_offered_only_where_there_is_such_an_option(dirty):
    swapped = [pair[::-1] for pair in dirty.good]
    for options in {"corpora": swapped}, {"corpora": dirty.good, "trusted": swapped}:
        with pytest.raises(InputError, match=r"swapped.*mend that$"):
            clean_corpus(source="en", target="fr", **options)
    for pool, sample in (swapped, dirty.sample), (dirty.good, swapped):
        with pytest.raises(InputError, match=r"swapped.*pass `clean=False`"):
            select_data("en", "fr", pool=pool, in_domain=sample)


def test_a_fault_in_the_sample_is_placed_among_all_its_pairs(dirty):
    sample = shifted(dirty.good, (1200, len(dirty.good)))
    with pytest.raises(InputError, match=r"from about pair 1,(19|20)\d on"):
        select_data("en", "fr", pool=dirty.sample, in_domain=sample)


def test_examples_name_their_file_if_there_are_several(tmp_path, caplog):
    (first := tmp_path / "first.tsv").write_text("Open.\tOuvrir.\n")
    (second := tmp_path / "second.tsv").write_text("Close.\tFermer.\nOpen.\tOuvrir.\n")
    with caplog.at_level("INFO", "hybrid_mt"):
        clean_corpus([first, second], "en", "fr")
    assert f"duplicate, such as line 2 of {second}:" in caplog.text

from collections import Counter

import pytest

from hybrid_mt import _native
from hybrid_mt.corpus.indexed import read_indexed
from hybrid_mt.lm import export_lm, train_lm
from hybrid_mt.lm.files import write_stored


def counts(text):
    lines = (["<s>", *line.split(), "</s>"] for line in text.splitlines())
    return Counter(
        tuple(words[begin : begin + length])
        for words in lines
        for length in range(1, 5)
        for begin in range(len(words) - length + 1)
    )


def test_rare_ngrams_go_and_the_rest_is_still_a_model(tmp_path, zipf_text, read_arpa, back_off):
    own, other = zipf_text(40, seed=1), zipf_text(200, seed=2)
    for name, text in {"own": own, "other": other, "all": own + other}.items():
        (tmp_path / name).write_text(text)
    train_lm(tmp_path / "all", tmp_path / "whole.bin", order=4)
    texts = (read_indexed(tmp_path / name) for name in ("own", "other"))
    ngrams = _native.without_rare_ngrams(_native.NgramModel(tmp_path / "whole.bin"), *texts, 2, 1)
    write_stored(ngrams, tmp_path / "left.bin", 1, overwrite=False)
    for name in ("whole", "left"):
        export_lm(tmp_path / f"{name}.bin", tmp_path / f"{name}.arpa")
    whole, left = (read_arpa(tmp_path / f"{name}.arpa") for name in ("whole", "left"))

    inside, outside = counts(own), counts(other)
    assert set(left) == {key for key in whole if len(key) <= 2 or inside[key] or outside[key] > 1}
    assert len(left) < 0.7 * len(whole)
    assert all(left[key][0] == whole[key][0] for key in left)
    words = [key for key in whole if len(key) == 1 and key != ("<s>",)]
    for context in [key for key in whole if len(key) < 4][::7]:
        total = sum(10 ** back_off(left, context + word) for word in words)
        assert total == pytest.approx(1, abs=1e-4)

import random

import pytest
from rapidfuzz.distance import Levenshtein

from hybrid_mt import InputError, _native, clean_corpus, select_data
from hybrid_mt.cleaning.exclusion import Exclusion
from hybrid_mt.cleaning.pairs import Pairs

LINE = "Take the 2 tablets with a full glass of cold water before breakfast."


def covered(test_lines, lines):
    exclusion = Exclusion([_native.Lines("\n".join(test_lines))])
    return exclusion.covers(Pairs.of(lines, ["x"] * len(lines))).tolist()


def test_what_counts_as_a_copy():
    copies = [
        LINE.upper(),
        f"14. {LINE} *",
        LINE.replace("2", "30"),
        LINE.replace("cold", "warm").replace("full ", ""),
        f"Wash your hands. {LINE} Then lie down for a while.",
        "ok",
    ]
    others = ["Take the 2 tablets.", "Take the bus with a friend before breakfast.", "OK then", "…"]
    assert covered([LINE, "OK!", "—"], copies + others) == [True] * 6 + [False] * 4


def test_near_copies_are_those_within_a_fifth_by_edit_distance():
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefgh", k=6)) for _ in range(500)]
    for _ in range(300):
        line = rng.sample(words, rng.randint(5, 30))
        other = list(line)
        for _ in range(rng.randrange(len(line) // 3 + 2)):
            at = rng.randrange(len(other))
            other[at : at + 1] = rng.choice([[], ["new"]])
        expected = Levenshtein.distance(line, other) <= len(line) // 5
        assert covered([" ".join(line)], [" ".join(other)]) == [expected], (line, other)


@pytest.mark.parametrize("clean", [True, False])
def test_dev_text_is_never_selected_even_with_another_translation(dirty, clean):
    dev = dirty.good[100:150]
    pool = dirty.good + [(source, "Autre chose.") for source, _ in dev]
    pool += [("Something else.", target.upper()) for _, target in dev]
    options = {"in_domain": dirty.sample, "dev": dev, "keep": "100%", "clean": clean}
    result = select_data("en", "fr", pool=pool, **options)
    assert result.kept > len(pool) / 2
    assert not any(100 <= row < 150 or row >= len(dirty.good) for row in result.indices)


@pytest.mark.parametrize("name", ["test.fr", "test.txt", "test.jsonl"])
def test_a_test_set_may_have_one_side(dirty, tmp_path, name):
    line = dirty.good[7][1]
    (tmp_path / name).write_text(f'{{"fr": "{line}"}}\n' if "json" in name else f"{line}\n")
    result = clean_corpus(dirty.good, "en", "fr", exclude=tmp_path / name)
    assert 7 not in result.indices and result.dropped["excluded"] < 20


def test_a_test_set_must_exist_and_is_never_overwritten(dirty, tmp_path):
    with pytest.raises(InputError, match="missing"):
        clean_corpus(dirty.good, "en", "fr", exclude=tmp_path / "missing")
    (test := tmp_path / "test.tsv").write_text("Open.\tOuvrir.\n")
    with pytest.raises(InputError):
        clean_corpus(dirty.good, "en", "fr", exclude=test, out=test, overwrite=True)
    assert test.read_text() == "Open.\tOuvrir.\n"

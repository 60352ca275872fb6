import json
import logging
import math
import random

import pytest

from hybrid_mt import _native
from hybrid_mt.nnjm import AlignedFiles
from hybrid_mt.runtime.work import WorkFolder
from hybrid_mt.tables import export_table
from hybrid_mt.training.table_stage import phrase_table

ADAPTING = ["repeat", "indicators", "interpolation", "instance-weighting", "fill-up", "back-off"]


@pytest.fixture
def work(tmp_path):
    return WorkFolder(tmp_path / "work")


def write(work, name, pairs):
    files = AlignedFiles(*(work.root / f"{name}.{side}" for side in AlignedFiles._fields))
    for path, lines in zip(files, zip(*pairs, strict=True), strict=True):
        path.write_text("".join(f"{line}\n" for line in lines))
    return files


def domain(work, name, size, bank):
    """Word for word, and `bank` is mostly translated as given."""
    rng = random.Random(name)
    pairs = []
    for _ in range(size):
        source = rng.choices(["bank", "a", "b", "c", "ü", name], k=rng.randint(1, 5))
        meanings = {"bank": rng.choices([bank, "shore", "bench"], [8, 1, 1])[0]}
        target = [meanings.get(word, word.upper()) for word in source]
        links = " ".join(f"{i}-{i}" for i in range(len(source)))
        pairs.append((" ".join(source), " ".join(target), links))
    return write(work, name, [*pairs, ("lost %s", "LOST", "0-0")])


@pytest.fixture
def corpora(work):
    return [
        domain(work, "own", 100, "bench"),
        domain(work, "news", 200, "shore"),
        domain(work, "law", 200, "shore"),
    ]


@pytest.fixture
def dev(work):
    return domain(work, "dev", 40, "bench")


def scores_of(built):
    """Each pair's phrase scores, then its reordering scores."""
    outs = [built.path.with_name(name) for name in ("phrases", "reordering")]
    export_table(built.path, *outs, threads=1, overwrite=True)
    table = {}
    for line in (line for out in outs for line in out.read_text().splitlines()):
        source, target, scores = line.split(" ||| ")[:3]
        table.setdefault((source, target), []).extend(map(float, scores.split()))
    return table


@pytest.mark.parametrize("method", ADAPTING)
def test_every_method_keeps_the_pairs_and_prefers_the_domain(method, work, corpora, dev):
    plain = scores_of(phrase_table(work, "concatenation", corpora, dev, 1))
    built = phrase_table(work, method, corpora, dev, 1)
    table = scores_of(built)
    assert list(table) == list(plain)
    assert ("lost", "LOST") in table and ("lost %s", "LOST") not in table
    assert {len(scores) for scores in table.values()} == {len(built.weights) + 6}
    assert json.loads(json.dumps(built.report))["pairs"] == len(table)
    assert _native.PhraseTable(built.path).translations(["bank"]) == [["bench"], ["shore"]]
    assert plain["bank", "bench"][2] < 0.35
    if method == "indicators":
        for pair, scores in plain.items():
            assert table[pair][:4] + table[pair][7:] == pytest.approx(scores, rel=1e-4)
        assert [round(math.log(x)) for x in table["news", "NEWS"][4:7]] == [0, 1, 0]
    else:
        assert table["bank", "bench"][2] > 0.4


def test_methods_share_their_stages(work, corpora, dev):
    for method in ["in-domain", *ADAPTING, *ADAPTING]:
        phrase_table(work, method, corpora, dev, 1)
    assert len(list(work.root.glob("table-*/"))) == len(corpora)
    assert len(list(work.root.glob("combined-table-*/"))) == len(ADAPTING)


def test_one_corpus_gives_the_plain_table(work, corpora, dev):
    plain = phrase_table(work, "in-domain", corpora, dev, 1)
    assert ("news", "NEWS") not in scores_of(plain)
    for method in ["concatenation", *ADAPTING]:
        assert phrase_table(work, method, corpora[:1], dev, 1) == plain


def test_a_corpus_without_phrase_pairs_is_left_out(work, corpora, dev):
    unaligned = write(work, "unaligned", [("a", "A", "")])
    built = phrase_table(work, "fill-up", [corpora[0], unaligned, corpora[1]], dev, 1)
    assert built.report["corpora"] == [0, 2]
    assert len(built.weights) == _native.PhraseTable(built.path).score_count == 5


@pytest.mark.parametrize("has_dev", [False, True])
def test_without_a_usable_dev_set_the_weights_are_fixed(has_dev, work, corpora, caplog):
    dev = write(work, "foreign", [("q", "Q", "0-0")]) if has_dev else None
    with caplog.at_level(logging.WARNING):
        built = phrase_table(work, "instance-weighting", corpora, dev, 1)
    assert "fixed" in caplog.text
    assert built.report["weights"] == [[1, 0.25, 0.25]] * 4

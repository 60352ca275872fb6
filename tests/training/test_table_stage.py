import json
import logging
import math
import random

import pytest

from hybrid_mt import _native
from hybrid_mt.nnjm import AlignedFiles
from hybrid_mt.tables import export_table
from hybrid_mt.training.table_stage import phrase_table

ADAPTING = ["repeat", "indicators", "interpolation", "instance-weighting", "fill-up", "back-off"]


def write(context, name, pairs):
    files = AlignedFiles(*(context.work.root / f"{name}.{side}" for side in AlignedFiles._fields))
    for path, lines in zip(files, zip(*pairs, strict=True), strict=True):
        path.write_text("".join(f"{line}\n" for line in lines))
    return files


def domain(context, name, size, bank):
    """Word for word, and `bank` is mostly translated as given."""
    rng = random.Random(name)
    pairs = []
    for _ in range(size):
        source = rng.choices(["bank", "a", "b", "c", "ü", name], k=rng.randint(1, 5))
        meanings = {"bank": rng.choices([bank, "shore", "bench"], [8, 1, 1])[0]}
        target = [meanings.get(word, word.upper()) for word in source]
        links = " ".join(f"{i}-{i}" for i in range(len(source)))
        pairs.append((" ".join(source), " ".join(target), links))
    return write(context, name, [*pairs, ("lost %s", "LOST", "0-0")])


@pytest.fixture
def corpora(context):
    return [
        domain(context, "own", 100, "bench"),
        domain(context, "news", 200, "shore"),
        domain(context, "law", 200, "shore"),
    ]


@pytest.fixture
def dev(context):
    return domain(context, "dev", 40, "bench")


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
def test_every_method_keeps_the_pairs_and_prefers_the_domain(method, context, corpora, dev):
    plain = scores_of(phrase_table(context, "concatenation", corpora, dev))
    built = phrase_table(context, method, corpora, dev)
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


def test_methods_share_their_stages(context, corpora, dev):
    for method in ["in-domain", *ADAPTING, *ADAPTING]:
        phrase_table(context, method, corpora, dev)
    assert len(list(context.work.root.glob("table-*/"))) == len(corpora)
    assert len(list(context.work.root.glob("combined-table-*/"))) == len(ADAPTING)


def test_one_corpus_gives_the_plain_table(context, corpora, dev):
    plain = phrase_table(context, "in-domain", corpora, dev)
    assert ("news", "NEWS") not in scores_of(plain)
    for method in ["concatenation", *ADAPTING]:
        assert phrase_table(context, method, corpora[:1], dev) == plain


def test_a_corpus_without_phrase_pairs_is_left_out(context, corpora, dev):
    unaligned = write(context, "unaligned", [("a", "A", "")])
    built = phrase_table(context, "fill-up", [corpora[0], unaligned, corpora[1]], dev)
    assert built.report["corpora"] == [0, 2]
    assert len(built.weights) == _native.PhraseTable(built.path).score_count == 5


@pytest.mark.parametrize("has_dev", [False, True])
def test_without_a_usable_dev_set_the_weights_are_fixed(has_dev, context, corpora, caplog):
    dev = write(context, "foreign", [("q", "Q", "0-0")]) if has_dev else None
    with caplog.at_level(logging.WARNING):
        built = phrase_table(context, "instance-weighting", corpora, dev)
    assert "fixed" in caplog.text
    assert built.report["weights"] == [[1, 0.25, 0.25]] * 4

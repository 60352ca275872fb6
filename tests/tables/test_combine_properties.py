"""Random corpora, against tables built from their concatenation and against plain formulas."""

import gzip
import math
import random
from collections import Counter

import numpy as np
import pytest

from hybrid_mt.tables import build_tables, combine_tables

REORDERING = "reordering-table.wbe-msd-bidirectional-fe.gz"
# Words that sort on either side of a space and of the column separator.
WORDS = ["a", "a\x01", "ab", "~", "ü", "NULL", "b", "c", "d", "e", "f", "g"]


def random_corpus(seed, size):
    rng = random.Random(seed)
    frequencies = [rng.random() ** 2 for _ in WORDS]
    meanings = {word: [word, rng.choice(WORDS)] for word in WORDS}
    corpus = []
    for _ in range(size):
        source = rng.choices(WORDS, frequencies, k=rng.randint(1, 7))
        order = sorted(range(len(source)), key=lambda i: i + 2 * rng.random())
        target = [rng.choice(meanings[source[i]]) for i in order]
        links = [f"{i}-{j}" for j, i in enumerate(order) if rng.random() < 0.85]
        if rng.random() < 0.3:
            links.append(f"{rng.randrange(len(source))}-{rng.randrange(len(target))}")
        corpus.append((" ".join(source), " ".join(target), " ".join(links)))
    return corpus


CORPORA = [random_corpus(1, 150), random_corpus(2, 300), random_corpus(3, 200)]


@pytest.fixture(scope="module")
def build(tmp_path_factory, write_corpus):
    def run(corpus, good_turing=False):
        folder = tmp_path_factory.mktemp("corpus")
        files = write_corpus(folder, corpus)
        build_tables(*files, folder / "model", good_turing=good_turing, threads=1)
        return folder / "model"

    return run


@pytest.fixture(scope="module")
def models(build):
    return [build(corpus) for corpus in CORPORA]


@pytest.fixture(scope="module")
def read_model(read_table):
    return lambda model: (read_table(model / "phrase-table.gz"), read_table(model / REORDERING))


@pytest.fixture
def combine(tmp_path, read_table):
    def run(tables, method, **options):
        out, reordering = tmp_path / "out", tmp_path / "reordering"
        result = combine_tables(
            tables, out, method=method, reordering_out=reordering, overwrite=True, **options
        )
        table = read_table(out)
        assert result.pairs == len(table)
        return table, read_table(reordering), result

    return run


def assert_same_probabilities(table, expected):
    """Lexical weights rest on the links, of which a combination sees each table's best only."""
    assert list(table) == list(expected)
    same_links = 0
    for pair, (scores, links, counts) in expected.items():
        found = table[pair][0]
        assert [found[0], found[2]] == pytest.approx([scores[0], scores[2]], rel=2e-5), pair
        assert table[pair][2] == counts
        if table[pair][1] == links:
            same_links += 1
            assert found[3] == pytest.approx(scores[3], rel=1e-3), pair
        if counts.endswith(" 1"):
            assert found[1] == pytest.approx(scores[1], rel=1e-3), pair
    assert same_links > 0.9 * len(expected)


@pytest.mark.parametrize("good_turing", [False, True])
def test_equal_weights_give_the_concatenation(good_turing, build, combine, read_model):
    models = [build(corpus, good_turing) for corpus in CORPORA]
    table, reordering, _ = combine(models, "instance-weighting", good_turing=good_turing)
    whole = [pair for corpus in CORPORA for pair in corpus]
    expected, expected_reordering = read_model(build(whole, good_turing))
    assert_same_probabilities(table, expected)
    assert list(reordering) == list(expected_reordering)
    for pair, (scores, *_) in expected_reordering.items():
        assert reordering[pair][0] == pytest.approx(scores, rel=1e-4), pair


def test_repeat_is_a_repeated_corpus(models, build, combine, read_model):
    table, _, result = combine(models, "repeat")
    assert result.weights[0] == (3, 1, 1)
    expected, _ = read_model(build(CORPORA[0] * 3 + CORPORA[1] + CORPORA[2]))
    assert_same_probabilities(table, expected)
    assert combine(models, "repeat", repeats=7)[2].weights[0] == (7, 1, 1)


def test_interpolation(models, combine, read_model):
    weights = [[5, 3, 2], [1, 1, 1], [0.1, 0.7, 0.2], [1, 20, 3]]
    table, reordering, _ = combine(models, "interpolation", weights=weights)
    parts = [read_model(model) for model in models]
    assert set(table) == {pair for phrases, _ in parts for pair in phrases}
    for pair, (scores, *_) in table.items():
        holders = [d for d, (phrases, _) in enumerate(parts) if pair in phrases]
        assert scores == pytest.approx(
            [
                sum(row[d] * parts[d][0][pair][0][i] for d in holders) / sum(row)
                for i, row in enumerate(weights)
            ],
            rel=1e-5,
        )
        shares = {d: weights[2][d] / sum(weights[2][d] for d in holders) for d in holders}
        mixed = [sum(shares[d] * parts[d][1][pair][0][i] for d in holders) for i in range(6)]
        assert reordering[pair][0] == pytest.approx(mixed, rel=1e-5)


def test_modified_interpolation(build, combine, read_model):
    # The first corpus lacks a word, so that it has no say in that word's translations.
    corpora = [[pair for pair in CORPORA[0] if "g" not in pair[0] + pair[1]], *CORPORA[1:]]
    corpora = [[pair for pair in corpus if "NULL" not in pair[0] + pair[1]] for corpus in corpora]
    models = [build(corpus) for corpus in corpora]
    weights = [[5, 3, 2], [1, 2, 1], [0.1, 0.7, 0.2], [4, 20, 3]]
    table, _, _ = combine(models, "modified-interpolation", weights=weights)
    parts = [read_model(model)[0] for model in models]
    sources = [{source for source, _ in part} for part in parts]

    def mean(row, values, say=(True,) * 3):
        return np.dot(row, values) / np.dot(row, say)

    def word_table(name, row, renormalise):
        counts = [{} for _ in models]
        for found, model in zip(counts, models, strict=True):
            for line in (model / name).read_text().split("\n")[:-1]:
                word, given, joint, total = line.split(" ")
                found.setdefault(given, {})[word] = int(joint) / int(total)
        return lambda word, given: mean(
            row,
            [found.get(given, {}).get(word, 0) for found in counts],
            [given in found or not renormalise for found in counts],
        )

    def lexical(words, others, links, probability):
        return math.prod(
            np.mean(
                [probability(word, x) for x in [others[j] for k, j in links if k == i] or ["NULL"]]
            )
            for i, word in enumerate(words)
        )

    inverse = word_table("lex.counts.e2f", weights[1], renormalise=False)
    direct = word_table("lex.counts.f2e", weights[3], renormalise=True)
    assert any("g" in source for source, _ in table)
    for pair, (scores, links, _) in table.items():
        source, target = (side.split(" ") for side in pair)
        links = [tuple(map(int, link.split("-"))) for link in links.split()]
        held = [part[pair][0] if pair in part else [0] * 4 for part in parts]
        expected = [
            mean(weights[0], [row[0] for row in held]),
            lexical(source, target, links, inverse),
            mean(weights[2], [row[2] for row in held], [pair[0] in each for each in sources]),
            lexical(target, source, [link[::-1] for link in links], direct),
        ]
        assert scores == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(("method", "longest"), [("fill-up", None), ("back-off", 2)])
def test_each_pair_comes_from_its_first_table(method, longest, models, combine, read_model):
    expected, expected_reordering = {}, {}
    for d, (phrases, reordering) in enumerate(map(read_model, models)):
        marks = [2.718 if d == later else 1 for later in (1, 2) if method == "fill-up"]
        for pair, (scores, *rest) in phrases.items():
            if pair not in expected and (d == 0 or len(pair[0].split(" ")) <= (longest or 99)):
                expected[pair] = (scores + marks, *rest)
                expected_reordering[pair] = reordering[pair]
    assert combine(models, method, max_new_length=longest)[:2] == (expected, expected_reordering)


@pytest.mark.parametrize("kind", ["indicator", "ratio", "subset"])
def test_domain_features(kind, models, combine, read_model):
    table, _, _ = combine(models, "indicators", domain_features=kind)
    concatenation, _, _ = combine(models, "instance-weighting")
    parts = [read_model(model)[0] for model in models]
    assert list(table) == list(concatenation)
    for pair, (scores, *_) in table.items():
        counts = [int(part[pair][2].split()[2]) if pair in part else 0 for part in parts]
        subset = sum(2**d for d, count in enumerate(counts) if count)
        expected = {
            "indicator": [min(count, 1) for count in counts],
            "ratio": [count / sum(counts) for count in counts],
            "subset": [int(subset == number) for number in range(1, 8)],
        }
        assert scores[:4] == concatenation[pair][0]
        assert [math.log(x) for x in scores[4:]] == pytest.approx(expected[kind], abs=2e-4)


@pytest.mark.parametrize(
    "method", ["interpolation", "modified-interpolation", "instance-weighting"]
)
def test_fitted_weights_are_a_minimum(method, models, build, combine, read_model):
    dev = build(random_corpus(1, 190)[150:] + random_corpus(3, 215)[200:])
    occurrences = Counter({p: int(v[2].split()[2]) for p, v in read_model(dev)[0].items()})

    def cross_entropies(table):
        known = Counter({pair: n for pair, n in occurrences.items() if pair in table})
        return [
            -sum(n * math.log2(table[pair][0][i]) for pair, n in known.items()) / known.total()
            for i in range(4)
        ]

    files = tuple(dev.parent / f"corpus.{side}" for side in ("de", "en", "links"))
    table, _, result = combine(models, method, dev=files)
    best = cross_entropies(table)
    assert result.cross_entropies == pytest.approx(best, abs=1e-5)
    for d in range(3):
        for step in (0.8, 1.25):
            moved = [[w * step if i == d else w for i, w in enumerate(r)] for r in result.weights]
            worse = cross_entropies(combine(models, method, weights=moved)[0])
            assert all(new > old - 1e-6 for new, old in zip(worse, best, strict=True))
            assert sum(worse) > sum(best)


def test_scores_are_printed_with_six_digits(tmp_path):
    rng = random.Random(7)
    values = [10 ** rng.uniform(-60, 1) for _ in range(5000)]
    values += [float(f"{rng.randrange(10**5, 10**6)}5e-{rng.randint(6, 40)}") for _ in range(5000)]
    values += [n / 2**k for n in range(0, 64) for k in range(30)]
    values += [x / 10**k for x in (1, 0.9999995, 0.9999996, 0.9999994, 1.5) for k in range(60)]
    lines = (f"{n:05}\t a ||| x ||| {value!r}\n" for n, value in enumerate(values))
    (tmp_path / "table").write_text("".join(lines))
    combine_tables(tmp_path / "table", tmp_path / "out", method="back-off")
    printed = [line.split(" ||| ")[:3] for line in (tmp_path / "out").read_text().splitlines()]
    assert printed == [[f"{n:05} a", "x", f"{value:g}"] for n, value in enumerate(values)]


def test_order_and_memory_do_not_show(build, tmp_path):
    """A megabyte holds a small part of these tables, so their runs are merged in stages."""
    models = [build(random_corpus(seed, 5000)) for seed in (4, 5)]

    def combined(name, **options):
        outs = tmp_path / name, tmp_path / f"{name}.reordering"
        combine_tables(
            models, outs[0], method="repeat", repeats=3, reordering_out=outs[1], **options
        )
        return [out.read_bytes().split(b"\n")[:-1] for out in outs]

    expected = combined("sorted")
    assert len(expected[0]) > 25_000
    assert expected[0] == sorted(expected[0])
    for path in (model / name for model in models for name in ("phrase-table.gz", REORDERING)):
        lines = gzip.decompress(path.read_bytes()).split(b"\n")[:-1]
        random.Random(6).shuffle(lines)
        path.with_suffix("").write_bytes(b"\n".join(lines))
        path.unlink()
    assert combined("shuffled") == expected
    assert combined("spilled", memory_mb=1) == expected


@pytest.mark.parametrize("method", ["interpolation", "fill-up"])
@pytest.mark.parametrize("name", ["phrase-table.gz", REORDERING])
def test_a_last_line_out_of_order_does_not_show(method, name, build, tmp_path):
    models = [build(random_corpus(seed, 1000)) for seed in (4, 5)]

    def combined(label):
        outs = tmp_path / label, tmp_path / f"{label}.reordering"
        combine_tables(models, outs[0], method=method, reordering_out=outs[1])
        return [out.read_bytes() for out in outs]

    expected = combined("sorted")
    first, *others = gzip.decompress((models[1] / name).read_bytes()).splitlines(keepends=True)
    (models[1] / name).write_bytes(gzip.compress(b"".join([*others, first])))
    assert combined("unsorted") == expected

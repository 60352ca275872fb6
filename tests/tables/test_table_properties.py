"""Random corpora, against the definitions written out in the slowest and plainest way."""

import gzip
import random
from collections import Counter, defaultdict
from itertools import product

import pytest

from hybrid_mt.corpus.indexed import read_aligned
from hybrid_mt.tables import build_tables, export_table
from hybrid_mt.tables.building import build_binary_table

REORDERING = "reordering-table.wbe-msd-bidirectional-fe.gz"
# Words that sort on either side of a space and of the column separator.
WORDS = ["a", "a\x01", "ab", "~", "ü", "NULL", "%s", "%d"]


def random_corpus(rng, size, words=WORDS, longest=7):
    corpus = []
    for _ in range(size):
        source, target = (rng.choices(words, k=rng.randint(1, longest)) for _ in range(2))
        near, far = rng.choice([(0.9, 0.0), (0.6, 0.05), (0.2, 0.2)])
        cells = product(range(len(source)), range(len(target)))
        links = {(i, j) for i, j in cells if rng.random() < (near if i == j else far)}
        corpus.append((source, target, links))
    return corpus


def as_lines(corpus):
    return [
        (" ".join(source), " ".join(target), " ".join(f"{i}-{j}" for i, j in links))
        for source, target, links in corpus
    ]


def spans(words, limit):
    return [range(a, b + 1) for a in range(len(words)) for b in range(a, len(words))[:limit]]


def occurrences(corpus, limit, conserved):
    for source, target, links in corpus:
        corners = links | {(-1, -1), (len(source), len(target))}
        for s, t in product(spans(source, limit), spans(target, limit)):
            inside = frozenset((i - s.start, j - t.start) for i, j in links if i in s)
            if not inside or any((i in s) != (j in t) for i, j in links):
                continue
            pair = tuple(source[i] for i in s), tuple(target[j] for j in t)
            if list(filter(conserved, pair[0])) != list(filter(conserved, pair[1])):
                continue
            before = (s.start - 1, t.start - 1) in corners, (s.stop, t.start - 1) in corners
            after = (s.stop, t.stop) in corners, (s.start - 1, t.stop) in corners
            orientation = {(True, False): 0, (False, True): 1}
            yield pair, inside, orientation.get(before, 2), 3 + orientation.get(after, 2)


def flipped(links):
    return {(j, i) for i, j in links}


def linked_to(links, length):
    return [sorted(i for i, j in links if j == position) for position in range(length)]


def word_probabilities(corpus):
    """p(target word | source word), with None as the empty word."""
    joint, totals = Counter(), Counter()
    for source, target, links in corpus:
        pairs = [(source[i], target[j]) for i, j in links]
        pairs += [(word, None) for i, word in enumerate(source) if i not in dict(links)]
        pairs += [(None, word) for j, word in enumerate(target) if j not in dict(flipped(links))]
        joint.update(pairs)
        totals.update(given for given, _ in pairs)
    return {pair: round(count / totals[pair[0]], 7) for pair, count in joint.items()}


def read_lexicon(path):
    spelled = {"NULL": None, "&#78;ULL": "NULL"}
    rows = (line.split(" ") for line in path.read_text().split("\n")[:-1])
    return {(spelled.get(s, s), spelled.get(t, t)): float(value) for t, s, value in rows}


def lexical_weight(source, target, seen_links, probabilities):
    counts = Counter(frozenset(links) for links in seen_links)
    best = max(counts, key=lambda links: (counts[links], linked_to(links, len(target))))
    weight = 1
    for word, positions in zip(target, linked_to(best, len(target)), strict=True):
        given = [source[i] for i in positions] or [None]
        weight *= sum(probabilities[other, word] for other in given) / len(given)
    return weight, best


def expected_tables(corpus, limit, good_turing, conserved=lambda word: False):
    seen, sources, targets = defaultdict(list), Counter(), Counter()
    for pair, *details in occurrences(corpus, limit, conserved):
        seen[pair].append(details)
        sources[pair[0]] += 1
        targets[pair[1]] += 1
    n = Counter(len(found) for found in seen.values())
    discounts = {0: 0.01}
    for c in range(1, 9) if good_turing else ():
        discounts[c] = max(discounts[c - 1], min(1, (c + 1) / c * (n[c + 1] + 0.1) / (n[c] + 0.1)))
    direct = word_probabilities(corpus)
    inverse = word_probabilities([(t, s, flipped(links)) for s, t, links in corpus])

    phrases, reordering = {}, {}
    for s, t in sorted(seen, key=lambda pair: " ".join([*pair[0], "|||", *pair[1], "|||"])):
        all_links, before, after = zip(*seen[s, t], strict=True)
        count = len(all_links)
        smoothed = count * discounts.get(count, 1)
        direct_weight, links = lexical_weight(s, t, all_links, direct)
        inverse_weight, _ = lexical_weight(t, s, map(flipped, all_links), inverse)
        key = " ".join(s), " ".join(t)
        phrases[key] = (
            [smoothed / targets[t], inverse_weight, smoothed / sources[s], direct_weight],
            " ".join(f"{i}-{j}" for j, i in sorted(flipped(links))),
            f"{targets[t]} {sources[s]} {count}",
        )
        scores = [((before + after).count(kind) + 0.5) / (count + 1.5) for kind in range(6)]
        reordering[key] = (scores, "", "")
    return phrases, reordering


@pytest.mark.parametrize("seed", range(24))
def test_text_tables(seed, tmp_path, write_corpus, read_table, assert_same_table):
    rng = random.Random(seed)
    corpus = random_corpus(rng, 60, rng.sample(WORDS, rng.randint(2, 8)))
    limit, good_turing = rng.choice([1, 2, 3, 5, 9]), rng.random() < 0.5
    out = tmp_path / "out"
    paths = write_corpus(tmp_path, as_lines(corpus))
    build_tables(*paths, out, max_phrase_length=limit, good_turing=good_turing)

    phrases, reordering = expected_tables(corpus, limit, good_turing)
    assert_same_table(read_table(out / "phrase-table.gz"), phrases)
    assert_same_table(read_table(out / REORDERING), reordering)
    turned = [(t, s, flipped(links)) for s, t, links in corpus]
    for name, pairs in {"lex.f2e": corpus, "lex.e2f": turned}.items():
        assert read_lexicon(out / name) == pytest.approx(word_probabilities(pairs), abs=2e-7)
    for path in out.glob("lex.*"):
        lines = path.read_bytes().splitlines()
        assert lines == sorted(lines)


@pytest.mark.parametrize("seed", range(8))
def test_conserved_words(seed, tmp_path, write_corpus, read_table, assert_same_table):
    def conserved(word):
        return word.startswith("%")

    corpus = random_corpus(random.Random(seed), 80, ["a", "b", "%s", "%d"])
    aligned = read_aligned(*write_corpus(tmp_path, as_lines(corpus)))
    build_binary_table(aligned, tmp_path / "table", conserved=lambda word: word * conserved(word))
    export_table(tmp_path / "table", tmp_path / "phrases", tmp_path / "reordering")

    phrases, reordering = expected_tables(corpus, 5, True, conserved)
    assert any("%" in source for source, _ in phrases)
    assert_same_table(read_table(tmp_path / "phrases"), phrases)
    assert_same_table(read_table(tmp_path / "reordering"), reordering)


def test_phrases_longer_than_a_sort_key(tmp_path, write_corpus, read_table, assert_same_table):
    shared = [f"w{i}" for i in range(16)]
    diagonal = {(i, i) for i in range(18)}
    endings = product("a~", repeat=2)
    corpus = [([*shared, x, y], [*shared, y, x], diagonal) for x, y in endings]
    build_tables(*write_corpus(tmp_path, as_lines(corpus)), tmp_path / "out", max_phrase_length=20)
    expected, _ = expected_tables(corpus, 20, True)
    assert_same_table(read_table(tmp_path / "out/phrase-table.gz"), expected)


def test_threads_do_not_change_the_result(tmp_path, write_corpus):
    corpus = random_corpus(random.Random(0), 5000, [*WORDS, *map(str, range(30))])
    paths = write_corpus(tmp_path, as_lines(corpus))
    results = []
    for threads in (1, 2, 7):
        out = tmp_path / str(threads)
        build_tables(*paths, out, threads=threads)
        build_binary_table(read_aligned(*paths), out / "table", threads=threads)
        export_table(out / "table", out / "phrases", out / "reordering", threads=threads)
        read = {".gz": gzip.decompress}
        results.append({p.name: read.get(p.suffix, bytes)(p.read_bytes()) for p in out.iterdir()})
    assert len(results[0]) == 9
    assert results[0] == results[1] == results[2]


def test_a_word_spelled_null_is_not_the_empty_word(tmp_path, write_corpus):
    build_tables(*write_corpus(tmp_path, [("NULL", "x y y", "0-0")]), tmp_path / "out")
    lines = (tmp_path / "out/lex.counts.f2e").read_text().splitlines()
    assert lines == ["x &#78;ULL 1 1", "y NULL 2 2"]

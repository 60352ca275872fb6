import gzip
import random

import pytest

from hybrid_mt.errors import InputError
from hybrid_mt.nnjm import write_examples


def plain_ngrams(source, target, links, radius, history):
    links = {*links, (len(source), len(target))}
    source = ["<s>"] * radius + source + ["</s>"] * (radius + 1)
    words = ["<s>"] * history + target + ["</s>"]
    for i in range(len(target) + 1):
        nearest = min((t for _, t in links), key=lambda t: (abs(t - i), -t))
        linked = sorted(s for s, t in links if t == nearest)
        centre = linked[(len(linked) - 1) // 2]
        yield " ".join(source[centre : centre + 2 * radius + 1] + words[i : i + history + 1])


def test_golden_ngrams(golden, aligned, tmp_path):
    def lines(name):
        return gzip.decompress((golden / name).read_bytes()).decode().split("\n")

    names = "corpus.de.gz", "corpus.en.gz", "align.grow-diag-final-and.gz"
    rows = list(zip(*map(lines, names), strict=True))[:200]
    write_examples(aligned(rows), tmp_path / "ngrams")
    assert (tmp_path / "ngrams").read_text().split("\n") == lines("nnjm/ngrams-200.txt.gz")


@pytest.mark.parametrize(("radius", "history"), [(4, 4), (0, 0), (1, 3)])
def test_random_alignments_follow_the_plain_rule(aligned, tmp_path, radius, history):
    generator = random.Random(1)
    rows, expected = [], []
    for _ in range(300):
        source, target = ([f"{side}{i}" for i in range(generator.randrange(10))] for side in "st")
        cells = [(s, t) for s in range(len(source)) for t in range(len(target))]
        links = generator.choices(cells, k=generator.randrange(12)) if cells else []
        rows.append((" ".join(source), " ".join(target), " ".join(f"{s}-{t}" for s, t in links)))
        expected += plain_ngrams(source, target, links, radius, history)
    write_examples(aligned(rows), tmp_path / "out", source_radius=radius, history_length=history)
    assert (tmp_path / "out").read_text().splitlines() == expected


def test_markers_in_the_text_are_ordinary_words(aligned, tmp_path):
    corpus = aligned([("<s>", "</s>", "0-0")])
    write_examples(corpus, tmp_path / "out", source_radius=0, history_length=1)
    assert (tmp_path / "out").read_text() == "&lt;s&gt; <s> &lt;/s&gt;\n</s> &lt;/s&gt; </s>\n"


def test_a_sentence_too_long_for_its_positions(aligned, tmp_path):
    corpus = aligned([("a", "x", "0-0"), ("w " * 65536, "x", "0-0")])
    with pytest.raises(InputError, match=r"corpus.de, line 2: .* at most 65,535 words"):
        write_examples(corpus, tmp_path / "out")
    assert not (tmp_path / "out").exists()

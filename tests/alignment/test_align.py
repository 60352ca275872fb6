import random

import pytest

from hybrid_mt import _native
from hybrid_mt.alignment import align
from hybrid_mt.corpus.indexed import read_aligned, read_indexed
from hybrid_mt.corpus.lines import read_lines
from hybrid_mt.errors import InputError


def links_of(lines):
    return {(number, link) for number, line in enumerate(lines) for link in line.split()}


def f1(lines, expected_lines):
    found, expected = links_of(lines), links_of(expected_lines)
    return 2 * len(found & expected) / (len(found) + len(expected))


def write_corpus(folder, pairs):
    paths = folder / "corpus.de", folder / "corpus.en"
    for side, path in enumerate(paths):
        path.write_text("".join(pair[side] + "\n" for pair in pairs), encoding="utf-8")
    return paths


def cipher_pairs(count):
    """Word-for-word translations with two neighbours swapped, and their true links."""
    generator = random.Random(1)
    for _ in range(count):
        words = generator.sample(range(60), generator.randint(3, 12))
        order = list(range(len(words)))
        at = generator.randrange(len(words) - 1)
        order[at], order[at + 1] = order[at + 1], order[at]
        yield (
            " ".join(f"s{word}" for word in words),
            " ".join(f"t{words[i]}" for i in order),
            " ".join(f"{i}-{j}" for j, i in enumerate(order)),
        )


@pytest.mark.parametrize("method", ["forward", "reverse", "grow-diag-final-and"])
def test_agrees_with_fast_align(golden, tmp_path, method):
    align(golden / "corpus.de.gz", golden / "corpus.en.gz", tmp_path / "out", symmetrisation=method)
    assert f1(read_lines(tmp_path / "out"), read_lines(golden / f"align.{method}.gz")) > 0.97


def test_learns_a_cipher_whatever_the_thread_count(tmp_path):
    pairs = list(cipher_pairs(9000))
    corpus = write_corpus(tmp_path, pairs)
    for threads in (1, 3, 40):
        align(*corpus, tmp_path / "out", threads=threads, overwrite=True)
        assert list(read_lines(tmp_path / "out")) == [pair[2] for pair in pairs]


def test_uncertain_links_do_not_depend_on_the_thread_count(tmp_path):
    generator = random.Random(2)

    def noise():
        return " ".join(str(int(generator.paretovariate(0.4))) for _ in range(9))

    corpus = write_corpus(tmp_path, [(noise(), noise()) for _ in range(3000)])
    for threads in (1, 40):
        align(*corpus, tmp_path / str(threads), threads=threads)
    assert links_of(read_lines(tmp_path / "1"))
    assert (tmp_path / "1").read_bytes() == (tmp_path / "40").read_bytes()


def test_skipped_pairs_are_counted_and_keep_their_lines(tmp_path, caplog):
    pairs = list(cipher_pairs(300))
    skipped = [("", "t1"), ("s1", " "), ("w " * 1001, "t1")]
    align(*write_corpus(tmp_path, skipped + pairs), tmp_path / "out")
    assert list(read_lines(tmp_path / "out")) == ["", "", "", *(pair[2] for pair in pairs)]
    assert "2 with an empty side, 1 with over 1,000 tokens" in caplog.text


@pytest.mark.parametrize("pairs", [[], [("", "")], [("a", "b")], [("a " * 1000, "b")]])
def test_tiny_corpora(tmp_path, pairs):
    corpus = write_corpus(tmp_path, pairs)
    align(*corpus, tmp_path / "out.gz")
    assert len(read_aligned(*corpus, tmp_path / "out.gz")) == len(pairs)


def test_syntax_and_odd_spaces_are_ordinary(tmp_path):
    odd = {"s1": "|||", "s2": "<s>", "s3": "NULL", "s4": "<eps>", "s5": "<null>"}
    pairs = [
        ("\xa0".join(odd.get(word, word) for word in source.split()), target, links)
        for source, target, links in cipher_pairs(300)
    ]
    align(*write_corpus(tmp_path, pairs), tmp_path / "out")
    assert list(read_lines(tmp_path / "out")) == [pair[2] for pair in pairs]


def test_an_interrupt_stops_training(tmp_path):
    source, target = map(read_indexed, write_corpus(tmp_path, list(cipher_pairs(300))))
    written = []

    def interrupt(share):
        if share > 0.2:
            raise KeyboardInterrupt

    writer = _native.TextWriter(written.append)
    with pytest.raises(KeyboardInterrupt):
        _native.align_corpus(source, target, _native.Symmetrisation.UNION, writer, 2, interrupt)
    assert not written


def test_bad_input_leaves_no_output(tmp_path):
    source, target = write_corpus(tmp_path, [("a", "x"), ("b", "y")])
    with pytest.raises(InputError, match="choose from grow-diag-final-and"):
        align(source, target, tmp_path / "out", symmetrisation="gdfa")
    with pytest.raises(InputError, match="would replace an input"):
        align(source, target, target, overwrite=True)
    target.write_text("x\n")
    with pytest.raises(InputError, match=r"corpus\.de has 2 and .*corpus\.en has 1"):
        align(source, target, tmp_path / "out")
    assert sorted(tmp_path.iterdir()) == [source, target]


def test_command(cli, cli_error, tmp_path):
    pairs = list(cipher_pairs(300))
    write_corpus(tmp_path, pairs)
    done = cli("align", tmp_path / "corpus", "-s", "de", "-t", "en", "--out", "-")
    assert done.stdout.splitlines() == [pair[2] for pair in pairs]
    assert "Aligned 300 pairs" in done.stderr
    error = cli_error("align", tmp_path / "corpus", "-s", "de", "-t", "fr", "--out", "-")
    assert "corpus.fr: no such file" in error

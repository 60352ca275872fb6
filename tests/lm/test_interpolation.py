import math
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid_mt.errors import InputError
from hybrid_mt.lm import LanguageModel, export_lm, interpolate_lms, train_lm


def domain_text(domain, sentences, seed=0):
    """Domains overlap in part, and differ in which words are frequent and which follow which."""
    generator = random.Random(f"{domain} {seed}")
    lines = []
    for _ in range(sentences):
        word, words = 0, []
        for _ in range(generator.randrange(1, 9)):
            word = (word * (domain + 2) + int(generator.paretovariate(1.2))) % 14
            words.append(f"w{word + 3 * domain}")
        lines.append(" ".join(words) + "\n")
    return "".join(lines)


def trained(folder, texts, orders, suffix="arpa"):
    paths = [folder / f"{number}.{suffix}" for number in range(len(texts))]
    for path, text, order in zip(paths, texts, orders, strict=True):
        path.with_suffix(".txt").write_text(text)
        train_lm(path.with_suffix(".txt"), path, order=order, threads=1)
    return paths


def words_of(*models):
    return {key[0] for model in models for key in model if len(key) == 1}


@pytest.fixture(scope="session")
def mixture(back_off):
    """The definition: a function from an n-gram to its probability, on what `read_arpa` gives."""

    def of(models, weights):
        union = words_of(*models)
        lacking = [union - words_of(model) | {"<unk>"} for model in models]

        def probability(words):
            total = 0
            for model, weight, unknown in zip(models, weights, lacking, strict=True):
                own = tuple("<unk>" if word in unknown else word for word in words)
                share = 1 / len(unknown) if words[-1] in unknown else 1
                total += weight * share * 10 ** back_off(model, own)
            return total

        return probability

    return of


@pytest.fixture(scope="session")
def assert_merged(read_arpa, back_off, mixture):
    def check(paths, weights):
        out = paths[0].with_name("merged.arpa")
        interpolate_lms(paths, out, weights=weights, threads=1)
        merged, models = read_arpa(out), [read_arpa(path) for path in paths]
        prefixes = {key[: end + 1] for model in models for key in model for end in range(len(key))}
        assert merged.keys() == prefixes
        expected = mixture(models, [weight / sum(weights) for weight in weights])
        for key in merged.keys() - {("<s>",)}:
            assert merged[key][0] == pytest.approx(math.log10(expected(key)), abs=1e-5)
        words = words_of(merged) - {"<s>"}
        for context in [(), *merged]:
            total = sum(10 ** back_off(merged, (*context, word)) for word in words)
            assert total == pytest.approx(1, abs=1e-5)

    return check


@pytest.mark.parametrize("orders", [(3, 3, 3), (2, 5, 1), (4, 2, 3), (1, 1, 1)])
def test_listed_ngrams_are_exact_and_contexts_sum_to_one(tmp_path, assert_merged, orders):
    texts = [domain_text(domain, size) for domain, size in enumerate([150, 60, 2])]
    assert_merged(trained(tmp_path, texts, orders), [5, 3, 2])


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.text("abcd\n", max_size=40), st.integers(1, 5)), min_size=1, max_size=4)
)
def test_tiny_models_merge(tmp_path_factory, assert_merged, models):
    texts = [" ".join("a" + letters) for letters, _ in models]
    paths = trained(tmp_path_factory.mktemp("lm"), texts, [order for _, order in models])
    assert_merged(paths, [1, 1e-9, 0.01, 2][: len(paths)])


def write_arpa(path, ngrams):
    levels = [[] for _ in range(max(map(len, ngrams)))]
    for key, (probability, backoff) in ngrams.items():
        levels[len(key) - 1].append(f"{probability}\t{' '.join(key)}\t{backoff}\n")
    counts = "".join(f"ngram {n}={len(lines)}\n" for n, lines in enumerate(levels, 1))
    sections = "".join(f"\\{n}-grams:\n{''.join(lines)}" for n, lines in enumerate(levels, 1))
    path.write_text(f"\\data\\\n{counts}{sections}\\end\\\n")


def test_models_that_lost_contexts_and_suffixes_merge(tmp_path, read_arpa, assert_merged):
    generator = random.Random(0)
    paths = trained(tmp_path, [domain_text(0, 150), domain_text(1, 150)], [4, 4])
    for path in paths:
        ngrams = read_arpa(path)
        kept = [key for key in ngrams if len(key) == 1 or generator.random() < 0.5]
        write_arpa(path, {key: ngrams[key] for key in kept})
    assert_merged(paths, [0.6, 0.4])


def test_a_context_that_lists_every_word_gets_a_finite_weight(tmp_path, assert_merged):
    half = math.log10(0.5)
    ngrams = {("<s>",): (-99, 0), ("<unk>",): (-100, 0), ("a",): (half, 0), ("</s>",): (half, 0)}
    paths = [tmp_path / "first.arpa", tmp_path / "second.arpa"]
    for path, share in zip(paths, [0.1, 0.7], strict=True):
        after_a = {("a", "a"): (math.log10(share), 0), ("a", "</s>"): (math.log10(1 - share), 0)}
        write_arpa(path, ngrams | after_a)
    assert_merged(paths, [1, 1])


def test_a_model_mixed_with_itself_is_unchanged(tmp_path, read_arpa):
    (path,) = trained(tmp_path, [domain_text(0, 300)], [4])
    interpolate_lms([path, path], tmp_path / "merged.arpa", weights=[0.3, 0.7])
    merged = read_arpa(tmp_path / "merged.arpa")
    for key, numbers in read_arpa(path).items():
        assert merged[key] == pytest.approx(numbers, abs=1e-4)


def test_fitted_weights_are_the_best_on_dev(tmp_path, read_arpa, back_off, mixture):
    paths = trained(tmp_path, [domain_text(domain, 400) for domain in range(3)], [3, 3, 2])
    dev = domain_text(0, 70, seed=1) + domain_text(1, 30, seed=1) + "w1 unseen w2\n"
    (tmp_path / "dev").write_text(dev)
    weights = interpolate_lms(paths, tmp_path / "merged.arpa", dev=tmp_path / "dev")
    assert weights[0] > weights[1] > weights[2]

    models, merged = [read_arpa(path) for path in paths], read_arpa(tmp_path / "merged.arpa")
    lines = [("<s>", *line.split(), "</s>") for line in dev.replace("unseen", "<unk>").splitlines()]
    ngrams = [line[: end + 1][-3:] for line in lines for end in range(1, len(line))]
    ngrams = [ngram for ngram in ngrams if ngram[-1] != "<unk>"]
    mixed = mixture(models, weights)
    merged_score = sum(back_off(merged, ngram) for ngram in ngrams)
    for number, weight in enumerate(weights):
        alone = mixture(models, [other == number for other in range(3)])
        # At the optimum, each weight is its model's mean share of the tokens.
        shares = [weight * alone(ngram) / mixed(ngram) for ngram in ngrams]
        assert sum(shares) / len(shares) == pytest.approx(weight, abs=1e-5)
        assert merged_score > sum(math.log10(alone(ngram)) for ngram in ngrams)


def test_kenlm_agrees_on_the_exported_model(tmp_path):
    kenlm = pytest.importorskip("kenlm")
    texts = [domain_text(domain, 400) for domain in range(3)]
    paths = trained(tmp_path, texts, [3, 5, 2], "bin")
    interpolate_lms(paths, tmp_path / "merged.bin", weights=[2, 1, 1])
    export_lm(tmp_path / "merged.bin", tmp_path / "merged.arpa")
    ours = LanguageModel(tmp_path / "merged.bin")
    theirs = kenlm.Model(str(tmp_path / "merged.arpa"))
    assert ours.order == theirs.order == 5
    for line in "".join(domain_text(domain, 50, seed=1) for domain in range(4)).splitlines():
        assert ours.score(line).log10_probability == pytest.approx(theirs.score(line), abs=1e-4)


def test_the_thread_count_changes_nothing(tmp_path, zipf_text):
    paths = trained(tmp_path, [zipf_text(15_000, seed) for seed in range(2)], [4, 4], "bin")
    for threads in (1, 3):
        interpolate_lms(paths, tmp_path / f"on-{threads}.bin", weights=[1, 2], threads=threads)
    assert (tmp_path / "on-1.bin").read_bytes() == (tmp_path / "on-3.bin").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either the weights or dev text"),
        ({"dev": "w1\n", "weights": [1, 1]}, "not both"),
        ({"weights": [1]}, "one weight per model: 2, not 1"),
        ({"weights": [2, -1]}, "above 0"),
        ({"weights": [0, 0]}, "above 0"),
        ({"weights": [1, 0]}, "above 0"),
        ({"weights": [1, math.nan]}, "finite"),
        ({"weights": [1, math.inf]}, "finite"),
        ({"dev": "\n"}, "dev: no words"),
        ({"dev": "other language\n"}, "dev: the models know none of its words"),
    ],
)
def test_bad_input_leaves_no_model(tmp_path, options, message):
    paths = trained(tmp_path, ["w1 w2\n", "w2 w3\n"], [2, 2])
    if "dev" in options:
        (tmp_path / "dev").write_text(options["dev"])
        options = options | {"dev": tmp_path / "dev"}
    with pytest.raises(InputError, match=message):
        interpolate_lms(paths, tmp_path / "merged.bin", **options)
    assert not list(tmp_path.glob("*merged*"))


def test_the_command(cli, cli_error, tmp_path):
    (arpa,) = trained(tmp_path, [domain_text(0, 50)], [2], "arpa.gz")
    (stored,) = trained(tmp_path, [domain_text(1, 50)], [3], "bin")
    dev, out = tmp_path / "dev", tmp_path / "out.bin"
    dev.write_text(domain_text(0, 20, seed=1))
    weights = interpolate_lms([arpa, stored], tmp_path / "expected.bin", dev=dev)

    done = cli("lm", "interpolate", arpa, stored, "--dev", dev, "--out", out)
    assert f"Weight {weights[1]:.6f}: {stored}" in done.stderr
    assert out.read_bytes() == (tmp_path / "expected.bin").read_bytes()
    given = ["--weights", "3,1", "--overwrite", "--out"]
    assert f"0.750000: {arpa}" in cli("lm", "interpolate", arpa, stored, *given, out).stderr
    assert "would replace an input" in cli_error("lm", "interpolate", arpa, stored, *given, stored)
    assert f"{dev}, line 20: not an ARPA" in cli_error("lm", "interpolate", arpa, dev, *given, out)
    assert "not '3;1'" in cli_error("lm", "interpolate", arpa, "--weights", "3;1", "--out", out)


def test_importing_the_package_loads_no_numpy():
    script = "import sys, hybrid_mt.lm; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

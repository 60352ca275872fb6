import numpy as np
import pytest

from hybrid_mt.errors import InputError
from hybrid_mt.nnjm import JointScorer, compile_nplm

SOURCE = ["<unk>", "<s>", "</s>", "haus"]
TARGET = ["<unk>", "<null>", "<s>", "</s>", "house"]


def nplm_matrices(two_layers, outputs=5):
    """A 5-gram model: three source words and one of history."""
    random = np.random.default_rng(1)
    shapes = {
        "input_embeddings": (9, 2),
        "hidden_weights 1": (6 if two_layers else 3, 8),
        "hidden_biases 1": (6 if two_layers else 3, 1),
        "hidden_weights 2": (3, 6) if two_layers else (1, 1),
        "hidden_biases 2": (3, 1) if two_layers else (1, 1),
        "output_weights": (outputs, 3),
        "output_biases": (outputs, 1),
    }
    return {name: random.normal(size=shape) for name, shape in shapes.items()}


def nplm_text(matrices):
    hidden = 6 if matrices["hidden_weights 2"].size > 1 else 0
    text = (
        "\\config\nversion 1\nngram_size 5\ninput_vocab_size 9\n"
        f"output_vocab_size {len(matrices['output_biases'])}\ninput_embedding_dimension 2\n"
        f"num_hidden {hidden}\noutput_embedding_dimension 3\nactivation_function tanh\n\n"
    )
    for name, matrix in matrices.items():
        rows = "".join("\t".join(map(str, row)) + "\n" for row in matrix)
        text += f"\\{name}\n{rows}\n"
    return text + "\\end\n"


def compiled(folder, text, source=SOURCE, history_length=1):
    files = {"model": text, "source": "\n".join(source), "target": "\n".join(TARGET)}
    for name, content in files.items():
        (folder / name).write_text(content)
    paths = [folder / name for name in (*files, "out")]
    compile_nplm(*paths, history_length=history_length, source_radius=1)
    return JointScorer(folder / "out")


@pytest.mark.parametrize(("two_layers", "outputs"), [(False, 5), (True, 5), (False, 9)])
def test_scores_follow_the_formula(tmp_path, two_layers, outputs):
    matrices = nplm_matrices(two_layers, outputs)
    scorer = compiled(tmp_path, nplm_text(matrices))
    values = matrices["input_embeddings"][[5 + 1, 5 + 3, 5 + 2, 2]].reshape(-1, 1)
    for layer in (1, 2) if two_layers else (1,):
        weights, biases = matrices[f"hidden_weights {layer}"], matrices[f"hidden_biases {layer}"]
        values = np.tanh(weights @ values + biases)
    expected = (matrices["output_weights"] @ values + matrices["output_biases"])[4]
    ids = scorer.source_ids(["<s>", "haus", "</s>"]) + scorer.target_ids(["<s>", "house"])
    np.testing.assert_allclose(scorer.score_ngrams(np.array([ids])), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("line", "replacement", "cause"),
    [
        (1, "\\data\\", "starts with .config"),
        (2, "version 2", "only version 1"),
        (4, "input_vocab_size 99999999999", "99999999999 input words, but .* list 9"),
        (5, "output_vocab_size 4", "4 output words"),
        (7, "num_hidden 99999999999", "must be from 0 to 65536"),
        (9, "activation_function swish", "'swish' is unknown"),
        (12, "0.5", "should have 2 values, but this has 1"),
        (12, "nan 0.5", "'nan' is not a number"),
        (12, "1e39 0.5", "not a finite weight"),
        (14, "", "should have 9 rows, but has 2"),
        (21, "0.5 0.5", "should have 9 rows, but has more"),
        (22, "\\input_embeddings", "unknown or repeated"),
        (22, "\\end", "is missing"),
    ],
)
def test_a_fault_names_its_line(tmp_path, line, replacement, cause):
    lines = nplm_text(nplm_matrices(False)).split("\n")
    lines[line - 1] = replacement
    with pytest.raises(InputError, match=f"model, line {line}: .*{cause}"):
        compiled(tmp_path, "\n".join(lines))
    assert not (tmp_path / "out").exists()


def test_a_file_cut_anywhere_is_refused(tmp_path):
    text = nplm_text(nplm_matrices(True))
    for length in range(0, len(text) - 1, 23):
        with pytest.raises(InputError, match="model"):
            compiled(tmp_path, text[:length])


def test_the_other_arguments_must_fit(tmp_path):
    text = nplm_text(nplm_matrices(False))
    with pytest.raises(InputError, match=r"line 3: the model has 5-grams, .* make 8-grams"):
        compiled(tmp_path, text, history_length=4)
    with pytest.raises(InputError, match="history length must be"):
        compiled(tmp_path, text, history_length=-1)
    with pytest.raises(InputError, match="source, line 5: 'haus' is listed twice"):
        compiled(tmp_path, text, source=[*SOURCE, "haus"])

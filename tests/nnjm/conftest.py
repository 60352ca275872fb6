import random
import zlib

import pytest
import torch

from hybrid_mt import _native
from hybrid_mt.nnjm import AlignedFiles, JointScorer
from hybrid_mt.nnjm.network import JointNetwork


@pytest.fixture(params=JointScorer.kernels())
def kernel(request, monkeypatch):
    monkeypatch.setenv("HYBRID_MT_KERNEL", request.param)
    return request.param


@pytest.fixture
def random_model(tmp_path):
    """Makes a network with random weights, and returns it with the path of its stored form."""

    def make(
        radius=4,
        history=4,
        embedding=7,
        hidden=70,
        second=0,
        activation="rectifier",
        *,
        name="model",
        words=range(25),
        rare=None,
    ):
        """With `rare` words, even none, there are two unknown classes."""
        classes = ["<unk>"] if rare is None else ["<unk_o>", "<unk>"]

        def vocabulary(markers, letter, numbers):
            listed = [*classes, *markers, *(f"{letter}{i}" for i in numbers)]
            return _native.JointVocabulary(listed, [f"{letter}{i}" for i in rare or ()])

        network = JointNetwork(
            _native.JointShape(radius, history, embedding, hidden, second, activation),
            vocabulary(["<s>", "</s>"], "s", words[:-5]),
            vocabulary(["<null>", "<s>", "</s>"], "t", words),
        ).requires_grad_(False)
        generator = torch.Generator().manual_seed(
            1 if name == "model" else zlib.crc32(name.encode())
        )
        for parameter in network.parameters():
            parameter.normal_(std=0.4, generator=generator)
        network.save(tmp_path / name)
        return network, tmp_path / name

    return make


@pytest.fixture(scope="session")
def random_ngrams():
    def make(network, count=150):
        generator = torch.Generator().manual_seed(2)
        shape = network.shape
        sides = (network.source, shape.window_size), (network.target, shape.history_length + 1)
        ids = [torch.randint(len(side), (count, n), generator=generator) for side, n in sides]
        return torch.cat(ids, dim=1)

    return make


@pytest.fixture(scope="session")
def plain_scores():
    """Every word's raw score after each n-gram's context, by the papers' formula."""
    activations = {
        "rectifier": torch.relu,
        "tanh": torch.tanh,
        "hardtanh": lambda x: x.clamp(-1, 1),
        "identity": lambda x: x,
    }

    def of_part(part, ngrams):
        window, activate = part.shape.window_size, activations[part.shape.activation]
        rows = torch.cat([ngrams[:, :window] + len(part.target), ngrams[:, window:-1]], dim=1)
        z = activate(part.embeddings[rows].flatten(1) @ part.hidden_weights.T + part.hidden_biases)
        if part.shape.second_hidden_size:
            z = activate(z @ part.second_weights.T + part.second_biases)
        return z @ part.output_weights.T + part.output_biases.T

    return lambda network, ngrams: sum(of_part(part, ngrams) for part in network.parts())


@pytest.fixture
def aligned(tmp_path):
    """Writes (source, target, links) triples as an aligned corpus."""

    def write(rows, name="corpus"):
        files = AlignedFiles(*(tmp_path / f"{name}.{side}" for side in ("de", "en", "links")))
        for column, path in enumerate(files):
            path.write_text("".join(row[column] + "\n" for row in rows))
        return files

    return write


@pytest.fixture
def cipher(aligned):
    """Word-for-word translations over 20 words, or with `related` off, unrelated sentences."""

    def write(pairs, name="corpus", related=True):
        generator = random.Random(name)
        rows = []
        for _ in range(pairs):
            source = generator.choices(range(20), k=generator.randint(2, 8))
            target = source if related else generator.choices(range(20), k=len(source))
            links = " ".join(f"{i}-{i}" for i in range(len(source)))
            rows.append(
                (" ".join(f"s{w}" for w in source), " ".join(f"t{w}" for w in target), links)
            )
        return aligned(rows, name)

    return write

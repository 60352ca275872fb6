import random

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

    def make(radius=4, history=4, embedding=7, hidden=70, second=0, activation="rectifier"):
        network = JointNetwork(
            _native.JointShape(radius, history, embedding, hidden, second, activation),
            _native.JointVocabulary(["<unk>", "<s>", "</s>", *(f"s{i}" for i in range(20))]),
            _native.JointVocabulary(
                ["<unk>", "<null>", "<s>", "</s>", *(f"t{i}" for i in range(25))]
            ),
        ).requires_grad_(False)
        generator = torch.Generator().manual_seed(1)
        for parameter in network.parameters():
            parameter.normal_(std=0.4, generator=generator)
        network.save(tmp_path / "model")
        return network, tmp_path / "model"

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

import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import torch

from hybrid_mt.nnjm import compile_nplm
from hybrid_mt.nnjm.model import Model
from hybrid_mt.nnjm.network import FusedNetwork


class Entry(NamedTuple):
    """A line of an n-best list with its segmentation and word alignment."""

    number: int
    words: list
    features: dict
    total: float
    segments: list  # Of source and target ranges.
    links: list

    @classmethod
    def parse(cls, line):
        def positions(span):
            return range(int(span.split("-")[0]), int(span.split("-")[-1]) + 1)

        number, words, fields, total, segments, links = line.split("|||")
        features = {}
        for field in fields.split():
            if field.endswith("="):
                values = features[field[:-1]] = []
            else:
                values.append(float(field))
        return cls(
            int(number),
            words.split(),
            features,
            float(total),
            [tuple(map(positions, segment.split("="))) for segment in segments.split()],
            [tuple(map(int, link.split("-"))) for link in links.split()],
        )

    def phrases(self):
        for source, target in self.segments:
            own = [(s - source[0], t - target[0]) for s, t in self.links if t in target]
            yield source.start, source.stop, self.words[target.start : target.stop], own


@pytest.fixture(scope="session")
def entries():
    return lambda text: [Entry.parse(line) for line in text.splitlines()]


@pytest.fixture(scope="session")
def golden_model(golden, tmp_path_factory):
    out = tmp_path_factory.mktemp("golden") / "model.bin"
    files = (golden / "nnjm" / name for name in ("model.nplm", "vocab.source", "vocab.target"))
    compile_nplm(*files, out, history_length=4, source_radius=4)
    return out


@pytest.fixture(params=["single", "fused", "linear"])
def any_model(request, random_model, tmp_path):
    one, other = (random_model(2, 3, name=name, rare=[30])[0] for name in ("one", "other"))
    if request.param == "linear":
        model = Model([one, other], (0.3, 0.7))
    else:
        model = Model([FusedNetwork([one, other]) if request.param == "fused" else one])
    model.save(tmp_path / "any.bin")
    return model, tmp_path / "any.bin"


@pytest.fixture(scope="session")
def torch_score():
    """A derivation's score in torch, with n-grams made by the affiliation rule as it is worded."""

    def centre(index, length, links):
        if not links:
            return (length - 1) // 2
        nearest = min({t for _, t in links}, key=lambda t: (abs(t - index), t < index))
        linked = sorted({s for s, t in links if t == nearest})
        return linked[(len(linked) - 1) // 2]

    def score(model, sentence, phrases, with_end=True):
        source, target, shape = model.first.source, model.first.target, model.first.shape
        radius, order = shape.source_radius, shape.history_length + 1
        padded = ["<s>"] * radius + sentence + ["</s>"] * (radius + 1)
        steps = [
            (begin + centre(index, end - begin, links), word)
            for begin, end, words, links in phrases
            for index, word in enumerate(words)
        ] + [(len(sentence), "</s>")] * with_end
        text = ["<s>"] * (order - 1) + [word for _, word in steps]
        ngrams = [
            [
                *map(source.symbol_id, padded[position : position + 2 * radius + 1]),
                *map(target.symbol_id, text[index : index + order]),
            ]
            for index, (position, _) in enumerate(steps)
        ]
        return model(torch.tensor(ngrams)).sum().item()

    return score


@pytest.fixture
def program(tmp_path):
    def write(shell_commands):
        path = tmp_path / "program"
        path.write_text(f"#!/bin/sh\n{shell_commands}\n")
        path.chmod(0o755)
        return path

    return write


@pytest.fixture
def stand_in(program):
    return program(f'exec "{sys.executable}" "{Path(__file__).with_name("stand_in.py")}" "$@"')

"""One joint model in both forms, NPLM's and ours, with the same ids."""

from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import Bench
from hybrid_mt import _native
from hybrid_mt.decoding.folder import read_system
from hybrid_mt.nnjm import compile_nplm, export_nplm
from hybrid_mt.runtime.output import new_folder


class SharedModel(NamedTuple):
    text: Path
    source_words: Path
    target_words: Path
    stored: Path


def shared_model(bench: Bench) -> SharedModel:
    """The system's, less its lists of rare words: NPLM would need rows of its own for each."""
    features = read_system(bench.given("system")).decoder.features
    (path,) = (spec.path for spec in features if spec.kind == "joint-model" and spec.path)
    folder = bench.folder / "model"
    with new_folder(folder, overwrite=True, own_names=SharedModel._fields) as staged:
        files = SharedModel(*(staged / name for name in SharedModel._fields))
        model = _native.JointModel(path)
        given, shape = model.parameters(0), model.shape
        sides = (_native.JointVocabulary(side.words()) for side in (model.source, model.target))
        plain = _native.JointParameters(shape, *sides)
        for name in ("hidden_weights", "hidden_biases", "output_weights", "output_biases"):
            setattr(plain, name, getattr(given, name))
        plain.embeddings = given.embeddings
        _native.write_joint_model([[plain]], [1], files.stored)
        export_nplm(files.stored, *files[:3])
        compile_nplm(
            *files,
            source_radius=shape.source_radius,
            history_length=shape.history_length,
            overwrite=True,
        )
    return SharedModel(*(folder / name for name in SharedModel._fields))

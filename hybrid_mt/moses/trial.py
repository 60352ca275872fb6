"""A new decoder must agree with ours on a toy system: mismatched flags link, and then misread."""

import math
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np

from hybrid_mt import _native
from hybrid_mt.errors import InputError
from hybrid_mt.moses.choice import embedded_engine
from hybrid_mt.moses.engine import MosesEngine, MosesSetup
from hybrid_mt.moses.ini_file import IniFile

_SENTENCE = "a b c d"
_TABLE = """\
a ||| v w ||| 0.5 ||| 0-1
a b ||| x w v ||| 0.4 ||| 0-2 1-0
b ||| w ||| 0.3 ||| 0-0
b c ||| y x ||| 0.6 ||| 0-0 1-1
c ||| y ||| 0.7 ||| 0-0
"""
_INI = """\
[input-factors]
0
[mapping]
0 T 0
[distortion-limit]
3
[feature]
UnknownWordPenalty
WordPenalty
Distortion
PhraseDictionaryMemory name=TM num-features=1 input-factor=0 output-factor=0 path=table
HybridNNJM name=NNJM path=model
[weight]
UnknownWordPenalty0= 1
WordPenalty0= -0.2
Distortion0= 0.3
TM= 0.4
NNJM= 0.5
"""


def try_decoder(decoder: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="hybrid-mt-") as name:
        folder = Path(name)
        _write_model(folder / "model")
        (folder / "table").write_text(_TABLE)
        (folder / "moses.ini").write_text(_INI)
        ini = IniFile(folder / "moses.ini")
        expected = embedded_engine(ini).n_best(_SENTENCE, 1)[0]
        with closing(MosesEngine(MosesSetup(ini, decoder, threads=1))) as moses:
            try:
                found = moses.n_best(_SENTENCE, 1)[0]
            except InputError as error:
                cause = error.marked.removeprefix(f"{decoder}: ")
                raise InputError(f"the new decoder failed its trial: {cause}") from None
    if found.text != expected.text or not math.isclose(found.score, expected.score, abs_tol=2e-3):
        raise InputError(
            f"the new decoder failed its trial: it gave '{found.text}' ({found.score:g}) "
            f"for '{expected.text}' ({expected.score:g})"
        )


def _write_model(path: Path) -> None:
    source, target = (
        _native.JointVocabulary(["<unk>", "<s>", "</s>", *words]) for words in ("abc", "vwxy")
    )
    embedding, hidden = 4, 8
    shape = _native.JointShape(1, 2, embedding, hidden)
    parameters = _native.JointParameters(shape, source, target)
    random = np.random.default_rng(1)
    for name, size in {
        "embeddings": (len(source) + len(target)) * embedding,
        "hidden_weights": hidden * shape.context_size * embedding,
        "hidden_biases": hidden,
        "output_weights": len(target) * hidden,
        "output_biases": len(target),
    }.items():
        setattr(parameters, name, random.uniform(-1, 1, size).astype(np.float32))
    _native.write_joint_model([[parameters]], [1], path)

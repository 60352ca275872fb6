"""The kinds of feature. A new one is a file in cpp_ext/features, a binding and an entry here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from hybrid_mt import _native
from hybrid_mt.decoding.config import FeatureSpec
from hybrid_mt.errors import InputError


class Kind(NamedTuple):
    name: str  # As Moses would name the first feature of this kind.
    weights: tuple[float, ...]  # Where tuning starts.
    load: Callable[[_native.PhraseTable, Any], _native.Feature]  # From the table and its model.
    tunable: bool = True
    open_model: Callable[[str], object] | None = None


def _joint_model(name: str, score_sentence_end: bool) -> Kind:
    load = partial(_native.joint_model_feature, score_sentence_end=score_sentence_end)
    return Kind(name, (0.3,), load, open_model=_native.JointModel)


KINDS = {
    "unknown-words": Kind(
        "UnknownWordPenalty0", (1.0,), lambda *_: _native.unknown_word_feature(), tunable=False
    ),
    "word-penalty": Kind("WordPenalty0", (-1.0,), lambda *_: _native.word_penalty_feature()),
    "phrase-penalty": Kind("PhrasePenalty0", (0.2,), lambda *_: _native.phrase_penalty_feature()),
    "table": Kind("TranslationModel0", (0.2,) * 4, lambda table, _: _native.table_feature(table)),
    "reordering": Kind("LexicalReordering0", (0.3,) * 6, lambda *_: _native.reordering_feature()),
    "distortion": Kind("Distortion0", (0.3,), lambda *_: _native.distortion_feature()),
    "language-model": Kind(
        "LM0", (0.5,), _native.language_model_feature, open_model=_native.NgramModel
    ),
    "joint-model": _joint_model("NNJM0", score_sentence_end=True),
    "bilingual-nplm": _joint_model("BilingualNPLM0", score_sentence_end=False),
    "memory": Kind("Memory0", (), lambda *_: _native.memory_feature()),
    "drafts": Kind("Drafts0", (), lambda *_: _native.drafts_feature()),
}


def default_feature(kind: str, path: Path | None = None) -> FeatureSpec:
    entry = KINDS[kind]
    return FeatureSpec(kind, entry.name, entry.weights, entry.tunable, path)


def model_of(spec: FeatureSpec) -> object:
    """None for a feature that has no file."""
    if (open_model := KINDS[spec.kind].open_model) is None:
        return None
    if spec.path is None:
        raise InputError(f"the feature {spec.name} needs the path of its model")
    return open_model(str(spec.path))

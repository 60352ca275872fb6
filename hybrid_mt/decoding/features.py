"""The kinds of feature. A new one is a file in cpp_ext/features, a binding and an entry here."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.decoding.config import FeatureSpec
from hybrid_mt.errors import InputError


class Kind(NamedTuple):
    name: str  # As Moses would name the first feature of this kind.
    weights: tuple[float, ...]  # Where tuning starts.
    load: Callable[[_native.PhraseTable, FeatureSpec], _native.Feature]
    tunable: bool = True


def _path(spec: FeatureSpec) -> str:
    if spec.path is None:
        raise InputError(f"the feature {spec.name} needs the path of its model")
    return str(spec.path)


def _language_model(table: _native.PhraseTable, spec: FeatureSpec) -> _native.Feature:
    return _native.language_model_feature(table, _native.NgramModel(_path(spec)))


def _joint_model(table: _native.PhraseTable, spec: FeatureSpec) -> _native.Feature:
    model = _native.JointModel(_path(spec))
    return _native.joint_model_feature(table, model, score_sentence_end=spec.kind == "joint-model")


KINDS = {
    "unknown-words": Kind(
        "UnknownWordPenalty0", (1.0,), lambda *_: _native.unknown_word_feature(), tunable=False
    ),
    "word-penalty": Kind("WordPenalty0", (-1.0,), lambda *_: _native.word_penalty_feature()),
    "phrase-penalty": Kind("PhrasePenalty0", (0.2,), lambda *_: _native.phrase_penalty_feature()),
    "table": Kind("TranslationModel0", (0.2,) * 4, lambda table, _: _native.table_feature(table)),
    "reordering": Kind("LexicalReordering0", (0.3,) * 6, lambda *_: _native.reordering_feature()),
    "distortion": Kind("Distortion0", (0.3,), lambda *_: _native.distortion_feature()),
    "language-model": Kind("LM0", (0.5,), _language_model),
    "joint-model": Kind("NNJM0", (0.3,), _joint_model),
    "bilingual-nplm": Kind("BilingualNPLM0", (0.3,), _joint_model),
    "memory": Kind("Memory0", (), lambda *_: _native.memory_feature()),
    "corrections": Kind(
        "Corrections0", (), lambda *_: _native.corrected_terms_feature(), tunable=False
    ),
}


def default_feature(kind: str, path: Path | None = None) -> FeatureSpec:
    entry = KINDS[kind]
    return FeatureSpec(kind, entry.name, entry.weights, entry.tunable, path)

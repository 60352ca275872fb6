"""A new system's features, with the weights that tuning starts from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from hybrid_mt.decoding.config import DecoderConfig, FeatureSpec, SearchLimits
from hybrid_mt.decoding.features import default_feature
from hybrid_mt.training.table_stage import BuiltTable


def decoder_config(
    table: BuiltTable, language_models: Sequence[Path], joint_models: Sequence[Path]
) -> DecoderConfig:
    features = [
        *map(default_feature, ("unknown-words", "word-penalty", "phrase-penalty")),
        replace(default_feature("table"), weights=table.weights),
        *map(default_feature, ("reordering", "distortion")),
        *_sharing_a_weight("language-model", "LM", language_models),
        *_sharing_a_weight("joint-model", "NNJM", joint_models),
    ]
    limits = SearchLimits(keep_markup_order=True)
    return DecoderConfig(table.path, table.path, tuple(features), limits)


def _sharing_a_weight(kind: str, stem: str, models: Sequence[Path]) -> Iterator[FeatureSpec]:
    for number, path in enumerate(models):
        feature = default_feature(kind, path)
        yield replace(feature, name=f"{stem}{number}", weights=(feature.weights[0] / len(models),))

"""A new system's features, with the weights that tuning starts from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hybrid_mt.decoding.config import DecoderConfig, SearchLimits
from hybrid_mt.decoding.features import default_feature
from hybrid_mt.system.table_stage import BuiltTable


def decoder_config(
    table: BuiltTable, language_model: Path, joint_models: Sequence[Path]
) -> DecoderConfig:
    features = [
        *map(default_feature, ("unknown-words", "word-penalty", "phrase-penalty")),
        replace(default_feature("table"), weights=table.weights),
        *map(default_feature, ("reordering", "distortion")),
        default_feature("language-model", language_model),
    ]
    for number, path in enumerate(joint_models):
        feature = default_feature("joint-model", path)
        share = feature.weights[0] / len(joint_models)
        features.append(replace(feature, name=f"NNJM{number}", weights=(share,)))
    limits = SearchLimits(keep_markup_order=True)
    return DecoderConfig(table.path, table.path, tuple(features), limits)

"""A decoder's models as Moses's files, with the moses.ini that runs them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hybrid_mt import _native
from hybrid_mt.decoding.config import MOSES_POP_LIMIT, DecoderConfig, FeatureSpec
from hybrid_mt.errors import InputError
from hybrid_mt.lm import export_lm
from hybrid_mt.moses.ini_file import can_hold, weight_line
from hybrid_mt.nnjm.nplm import export_nplm
from hybrid_mt.runtime.output import copy_in_huge_pages
from hybrid_mt.tables.stored import write_text_tables

INI_NAME = "moses.ini"
OWN_NAMES = (INI_NAME, "*-table.gz", "*.arpa.gz", "NNJM*")

_FACTORS = "input-factor=0 output-factor=0"
_PLAIN_TYPES = {
    "unknown-words": "UnknownWordPenalty",
    "word-penalty": "WordPenalty",
    "phrase-penalty": "PhrasePenalty",
    "distortion": "Distortion",
}


@dataclass(frozen=True)
class MosesFiles:
    config: DecoderConfig
    folder: Path
    named_as: Path  # How the moses.ini spells the folder.
    threads: int
    suffix: str = ""  # ".gz" compresses.
    stock: bool = False  # Joint models go out as NPLM text.

    def write(self, sentences: Sequence[str] | None = None) -> None:
        """With `sentences`, the tables hold only what those can use."""
        config = self.config
        features = [self._feature_line(spec) for spec in config.features]
        reorders = any(spec.kind == "reordering" for spec in config.features)
        phrases, reordering = (self.folder / self._table(name) for name in ("phrase", "reordering"))
        write_text_tables(
            config.table, phrases, reordering if reorders else None, self.threads, sentences
        )
        sections = {
            "input-factors": ["0"],
            "mapping": ["0 T 0"],
            "distortion-limit": [str(config.limits.distortion_limit)],
            "max-phrase-length": [str(config.limits.max_phrase_length)],
            "search-algorithm": ["1"],
            "cube-pruning-pop-limit": [str(MOSES_POP_LIMIT)],
            "beam-threshold": ["0"],  # It assumes weights far smaller than our tuning gives.
            "feature": features,
            "weight": [weight_line(spec.name, spec.weights) for spec in config.features],
        }
        text = "\n".join("\n".join([f"[{name}]", *lines, ""]) for name, lines in sections.items())
        (self.folder / INI_NAME).write_text(text, encoding="utf-8")

    def _table(self, name: str) -> str:
        return f"{name}-table{self.suffix}"

    def _feature_line(self, spec: FeatureSpec) -> str:
        if not can_hold(Path(spec.name)) or "=" in spec.name:
            cause = f"a moses.ini cannot hold the feature name '{spec.name}'"
            raise InputError.at(self.config.origin, None, cause)
        moses_type, *options = _PLAIN_TYPES.get(spec.kind, "").split() or self._exported(spec)
        if not spec.tunable and spec.kind != "unknown-words":
            options.append("tuneable=false")
        return " ".join([moses_type, f"name={spec.name}", *options])

    def _exported(self, spec: FeatureSpec) -> list[str]:
        """The feature's type and options, after writing any model of its own."""
        count = f"num-features={len(spec.weights)}"
        if spec.kind == "table":
            path = f"path={self.named_as / self._table('phrase')}"
            limit = f"table-limit={self.config.limits.table_limit}"
            return ["PhraseDictionaryMemory", count, _FACTORS, limit, path]
        if spec.kind == "reordering":
            path = f"path={self.named_as / self._table('reordering')}"
            return [
                "LexicalReordering",
                count,
                "type=wbe-msd-bidirectional-fe-allff",
                _FACTORS,
                path,
            ]
        if spec.path is None:
            raise InputError(f"the feature {spec.name} needs the path of its model")
        if spec.kind == "language-model":
            name = f"{spec.name}.arpa{self.suffix}"
            export_lm(spec.path, self.folder / name, threads=self.threads)
            return ["KENLM", "factor=0", f"path={self.named_as / name}"]
        return self._nplm(spec.name, spec.path) if self.stock else self._hybrid(spec, spec.path)

    def _hybrid(self, spec: FeatureSpec, model: Path) -> list[str]:
        _native.JointModel(model)  # A damaged one is not passed on.
        name = f"{spec.name}.bin"
        copy_in_huge_pages(model, self.folder / name)
        mode = ["bilingual-nplm=true"] if spec.kind == "bilingual-nplm" else []
        return ["HybridNNJM", *mode, f"path={self.named_as / name}"]

    def _nplm(self, name: str, model: Path) -> list[str]:
        names = {
            "path": f"{name}.nplm",
            "source_vocab": f"{name}.vocab.source",
            "target_vocab": f"{name}.vocab.target",
        }
        export_nplm(model, *(self.folder / file for file in names.values()))
        shape = _native.JointModel(model).shape
        return [
            "BilingualNPLM",
            f"order={shape.history_length + 1}",
            f"source_window={shape.source_radius}",
            *(f"{key}={self.named_as / file}" for key, file in names.items()),
        ]

"""The system folder: system.json, the text processing and the models, and nothing outside it."""

import json
import math
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from hybrid_mt.decoding.config import DecoderConfig, FeatureSpec, SearchLimits
from hybrid_mt.decoding.features import KINDS
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.runtime.manifest import format_of, read_manifest
from hybrid_mt.runtime.output import copy_in_huge_pages, new_folder, require_new_folder
from hybrid_mt.text.number_classes import NumberClasses

MANIFEST = "system.json"
FORMAT_VERSION = 3

_OWN_NAMES = (
    *(MANIFEST, "source-text", "target-text", "pretrained"),
    *("table.bin", "LM[0-9].bin", "NNJM[0-9].bin"),
)
FORMAT = "hybrid-mt phrase-based system"


@dataclass(frozen=True)
class System:
    source: str
    target: str
    source_text: Path  # Folders that TextProcessor loads.
    target_text: Path
    decoder: DecoderConfig
    made: dict[str, Any]  # How it was made: for people, and never needed to run it.
    memory_weights: tuple[float, ...] | None = None  # Relative; None until they are tuned.
    has_number_classes: bool = True  # Its models learnt from stand-ins for numbers.
    confidence: dict[str, dict[str, float]] = field(default_factory=dict)  # Weights, if fitted.
    pretrained: Path | None = None  # The folder of the model that writes its drafts.
    # By the drafts' origin, and then by feature: the weights for a sentence that has drafts.
    draft_weights: dict[str, dict[str, tuple[float, ...]]] = field(default_factory=dict)

    @property
    def number_classes(self) -> NumberClasses | None:
        return NumberClasses((self.source, self.target)) if self.has_number_classes else None


def require_free(out: StrPath, overwrite: bool, inputs: Iterable[StrPath]) -> None:
    require_new_folder(out, overwrite, _OWN_NAMES, inputs)
    if (own := Path(out, "pretrained")).exists() and not format_of(own / MANIFEST):
        cause = "already exists, and holds pretrained, which would be lost"
        raise InputError.at(out, None, f"{cause}; choose another name")


def write_system(system: System, out: StrPath, overwrite: bool) -> None:
    with new_folder(out, overwrite, _OWN_NAMES) as folder:

        def stored(path: Path, name: str) -> str:
            (shutil.copytree if path.is_dir() else shutil.copyfile)(path, folder / name)
            return name

        def model(path: Path, name: str) -> str:
            copy_in_huge_pages(path, folder / name)
            return name

        features = [
            {"kind": spec.kind, "name": spec.name, "weights": spec.weights, "tunable": spec.tunable}
            | ({"path": model(spec.path, f"{spec.name}.bin")} if spec.path else {})
            for spec in system.decoder.features
        ]
        manifest: dict[str, Any] = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "source": {
                "language": system.source,
                "text": stored(system.source_text, "source-text"),
            },
            "target": {
                "language": system.target,
                "text": stored(system.target_text, "target-text"),
            },
            "table": stored(system.decoder.table, "table.bin"),
            "features": features,
            "search": asdict(system.decoder.limits),
            "number_classes": system.has_number_classes,
            "made": system.made,
        }
        if system.memory_weights:
            manifest["memory_weights"] = system.memory_weights
        if system.confidence:
            manifest["confidence"] = system.confidence
        if system.pretrained:
            manifest["pretrained"] = stored(system.pretrained, "pretrained")
        if system.draft_weights:
            manifest["draft_weights"] = system.draft_weights
        (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def read_system(folder: StrPath) -> System:
    path = Path(folder, MANIFEST)
    if not path.exists():
        hint = f"; did you mean {ini}?" if (ini := Path(folder, "moses.ini")).exists() else ""
        raise InputError.at(folder, None, f"not a system: it has no {MANIFEST}{hint}")
    if (kind := format_of(path)) not in (FORMAT, None):
        raise InputError.at(
            folder,
            None,
            f"is a {kind.removeprefix('hybrid-mt ')}, and this takes a phrase-based one",
        )
    with read_manifest(path, FORMAT, FORMAT_VERSION) as manifest:
        return _parse(manifest, path)


def _parse(manifest: dict[str, Any], path: Path) -> System:
    def inside(name: str) -> Path:
        if Path(name).name != name or name in ("", ".."):
            raise InputError(f"'{name}' is not a name inside the system's folder")
        return path.parent / name

    features: dict[str, FeatureSpec] = {}
    for entry in manifest["features"]:
        name = inside(entry["name"]).name
        if entry["kind"] not in KINDS:
            raise InputError(f"this release has no feature of the kind '{entry['kind']}'")
        if name in features:
            raise InputError(f"two features are named {name}")
        model = inside(entry["path"]) if "path" in entry else None
        weights = tuple(map(float, entry["weights"]))
        features[name] = FeatureSpec(entry["kind"], name, weights, bool(entry["tunable"]), model)
    limits = SearchLimits(**manifest["search"])
    source, target = manifest["source"], manifest["target"]
    languages = str(source["language"]), str(target["language"])
    return System(
        *languages,
        inside(source["text"]),
        inside(target["text"]),
        DecoderConfig(path, inside(manifest["table"]), tuple(features.values()), limits, languages),
        dict(manifest["made"]),
        tuple(map(float, manifest.get("memory_weights", ()))) or None,
        manifest["version"] > 1 and bool(manifest["number_classes"]),
        {use: _finite(own) for use, own in dict(manifest.get("confidence", {})).items()},
        inside(manifest["pretrained"]) if "pretrained" in manifest else None,
        {origin: _named(own) for origin, own in dict(manifest.get("draft_weights", {})).items()},
    )


def _named(stored: Any) -> dict[str, tuple[float, ...]]:
    specs = (FeatureSpec("", name, tuple(map(float, own))) for name, own in dict(stored).items())
    return {spec.name: spec.weights for spec in specs}  # A spec checks its weights.


def _finite(stored: Any) -> dict[str, float]:
    weights = {name: float(weight) for name, weight in dict(stored).items()}
    if not math.isfinite(sum(weight * weight for weight in weights.values())):
        raise InputError("the weights of the confidence must be finite numbers")
    return weights

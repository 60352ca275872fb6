"""A neural system's folder: system.json, the subwords, the weights, and perhaps a calibration."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.nmt.settings import NmtSettings
from hybrid_mt.runtime.manifest import format_of, read_manifest
from hybrid_mt.runtime.output import require_new_folder

MANIFEST, SUBWORDS, WEIGHTS = "system.json", "subwords.model", "model.safetensors"
SCHEDULE, SCALES, HEAT_MAP = "schedule.json", "scales.safetensors", "calibration.png"
OWN_NAMES = (MANIFEST, SUBWORDS, WEIGHTS, SCHEDULE, SCALES, HEAT_MAP)
FORMAT_VERSION = 1

FORMAT = "hybrid-mt neural system"


@dataclass(frozen=True)
class Description:
    source: str
    target: str
    settings: NmtSettings
    made: dict[str, Any]  # How it was made: for people, and never needed to run it.

    @classmethod
    def read(cls, folder: StrPath) -> Self:
        path = Path(folder, MANIFEST)
        if not path.is_file():
            raise InputError.at(folder, None, "not a system that `hybrid-mt nmt train` made")
        with read_manifest(path, FORMAT, FORMAT_VERSION) as manifest:
            settings = NmtSettings(**manifest["settings"])
            return cls(
                str(manifest["source"]), str(manifest["target"]), settings, dict(manifest["made"])
            )

    def write(self, folder: Path) -> None:
        manifest = {"format": FORMAT, "version": FORMAT_VERSION, **asdict(self)}
        (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def is_neural(system: StrPath) -> bool:
    return format_of(Path(system, MANIFEST)) == FORMAT


def require_free(out: StrPath, overwrite: bool, inputs: Iterable[StrPath]) -> None:
    require_new_folder(out, overwrite, OWN_NAMES, inputs)

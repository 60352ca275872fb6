"""A neural system's folder: system.json, the subwords, the weights, and perhaps a calibration."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.nmt.settings import NmtSettings
from hybrid_mt.runtime.manifest import checksummed_json, crc32_of, read_manifest
from hybrid_mt.runtime.output import require_new_folder

MANIFEST, SUBWORDS, WEIGHTS = "system.json", "subwords.model", "model.safetensors"
SCHEDULE, SCALES, HEAT_MAP = "schedule.json", "scales.safetensors", "calibration.png"
OWN_NAMES = (MANIFEST, SUBWORDS, WEIGHTS, SCHEDULE, SCALES, HEAT_MAP)
FORMAT_VERSION = 2

FORMAT = "hybrid-mt neural system"

_CHECKSUMS_SINCE = 2
_MODEL_FILES = (SUBWORDS, WEIGHTS)


@dataclass(frozen=True)
class Description:
    source: str
    target: str
    settings: NmtSettings
    made: dict[str, Any]  # How it was made: for people, and never needed to run it.

    @classmethod
    def read(cls, folder: StrPath) -> Self:
        with _manifest_of(folder) as manifest:
            settings = NmtSettings(**manifest["settings"])
            return cls(
                str(manifest["source"]), str(manifest["target"]), settings, dict(manifest["made"])
            )

    def write(self, folder: Path) -> None:
        """The subwords and the weights must be there already, since it holds their checksums."""
        checksums = {name: crc32_of(folder / name) for name in _MODEL_FILES}
        manifest = {"format": FORMAT, "version": FORMAT_VERSION, "crc32": checksums, **asdict(self)}
        (folder / MANIFEST).write_text(checksummed_json(manifest), encoding="utf-8")


def require_undamaged(folder: StrPath) -> None:
    """Checks the subwords and the weights, if their version has checksums."""
    with _manifest_of(folder) as manifest:
        if manifest["version"] < _CHECKSUMS_SINCE:
            return
        checksums = {Path(folder, name): manifest["crc32"][name] for name in _MODEL_FILES}
    for path, checksum in checksums.items():
        if crc32_of(path) != checksum:
            cause = f"the file is damaged: it does not match its checksum in {MANIFEST}"
            raise InputError.at(path, None, cause)


def require_free(out: StrPath, overwrite: bool, inputs: Iterable[StrPath]) -> None:
    require_new_folder(out, overwrite, OWN_NAMES, inputs)


def _manifest_of(folder: StrPath) -> AbstractContextManager[dict[str, Any]]:
    path = Path(folder, MANIFEST)
    if not path.is_file():
        raise InputError.at(folder, None, "not a system that `hybrid-mt nmt train` made")
    return read_manifest(path, FORMAT, FORMAT_VERSION, checksum_since=_CHECKSUMS_SINCE)

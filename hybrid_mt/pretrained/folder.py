"""A converted model's folder: system.json, the subword models, and CTranslate2's files."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.runtime.manifest import checksummed_json, crc32_of, read_manifest

FORMAT = "hybrid-mt pretrained model"
FORMAT_VERSION = 1

MANIFEST = "system.json"
# Of each group, a folder has either the one for both languages or the two others.
SUBWORDS = "shared.spm", "source.spm", "target.spm"
VOCABULARIES = "shared_vocabulary.json", "source_vocabulary.json", "target_vocabulary.json"
_MODEL_FILES = ("config.json", "model.bin", *SUBWORDS, *VOCABULARIES)
OWN_NAMES = (MANIFEST, *_MODEL_FILES)

END, UNKNOWN = "</s>", "<unk>"  # All the families spell these alike.


@dataclass(frozen=True)
class Frame:
    """The tokens around a sentence that tell a model which languages are meant."""

    source_start: tuple[str, ...] = ()
    source_end: tuple[str, ...] = (END,)
    target_start: tuple[str, ...] = ()


@dataclass(frozen=True)
class Description:
    source: str
    target: str
    family: str
    name: str
    frame: Frame
    positions: int  # The most tokens that the model reads or writes.
    fine_tuning: dict[str, Any] | None  # For people, and never needed to run it.
    crc32: dict[str, int]  # Of each other file.


def read_description(folder: StrPath) -> Description:
    path = Path(folder, MANIFEST)
    if not path.is_file():
        raise InputError.at(folder, None, f"not a {FORMAT}: it has no {MANIFEST}")
    with read_manifest(path, FORMAT, FORMAT_VERSION, checksum_since=1) as manifest:
        return Description(
            source=str(manifest["source"]),
            target=str(manifest["target"]),
            family=str(manifest["family"]),
            name=str(manifest["name"]),
            frame=Frame(**{name: tuple(own) for name, own in dict(manifest["frame"]).items()}),
            positions=int(manifest["positions"]),
            fine_tuning=manifest["fine_tuning"],
            crc32={name: own for name, own in dict(manifest["crc32"]).items() if name in OWN_NAMES},
        )


def write_description(description: Description, folder: Path) -> None:
    manifest = {"format": FORMAT, "version": FORMAT_VERSION, **asdict(description)}
    (folder / MANIFEST).write_text(checksummed_json(manifest), encoding="utf-8")


def files(folder: StrPath) -> list[Path]:
    """All that translating reads."""
    return [Path(folder, name) for name in (MANIFEST, *read_description(folder).crc32)]


def checksums(folder: Path) -> dict[str, int]:
    return {name: crc32_of(folder / name) for name in _MODEL_FILES if (folder / name).is_file()}


def require_undamaged(folder: Path, description: Description) -> None:
    """CTranslate2 trusts its files, so a damaged one could crash it or change its output."""
    found = checksums(folder)
    for name in _MODEL_FILES:
        if found.get(name) != description.crc32.get(name):
            damage = f"the file is damaged: it does not match its checksum in {MANIFEST}"
            cause = damage if name in found else "the file is missing"
            raise InputError.at(folder / name, None, cause)


def of_each_side(folder: Path, names: tuple[str, str, str]) -> tuple[Path, Path]:
    """The source's and the target's file, given `SUBWORDS` or `VOCABULARIES`."""
    shared, source, target = (folder / name for name in names)
    return (shared, shared) if shared.is_file() else (source, target)

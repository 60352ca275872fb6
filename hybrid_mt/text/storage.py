"""The folder that holds one language's text processing."""

import json
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

from hybrid_mt.errors import InputError
from hybrid_mt.text.rules import Rules
from hybrid_mt.text.settings import TextSettings

VERSION = 1
MANIFEST = "text.json"
RULES = "rules.json"
CASING = "casing.txt"


@dataclass(frozen=True)
class Stored:
    language: str
    settings: TextSettings
    rules: Rules
    casing: str


def write_folder(folder: Path, stored: Stored) -> None:
    """The manifest comes last, so a folder that was left unfinished never loads."""
    files = {RULES: json.dumps(vars(stored.rules)).encode(), CASING: stored.casing.encode()}
    manifest = {
        "version": VERSION,
        "language": stored.language,
        "settings": asdict(stored.settings),
        "crc32": {name: zlib.crc32(content) for name, content in files.items()},
    }
    files[MANIFEST] = f"{json.dumps(manifest, indent=2)}\n".encode()
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def read_folder(folder: Path) -> Stored:
    path = folder / MANIFEST
    try:
        manifest = json.loads(_read(path))
        if manifest["version"] > VERSION:
            cause = f"has format version {manifest['version']}, newer than {VERSION}"
            raise InputError.at(path, None, f"{cause}; upgrade hybrid-mt")
        language, settings = manifest["language"], _settings(path, manifest["settings"])
        if not isinstance(language, str):
            raise TypeError("the language is not a string")
        checksums = {name: manifest["crc32"][name] for name in (RULES, CASING)}
        path = folder / RULES
        rules = Rules(**json.loads(_read(path, checksums[RULES])))
        path = folder / CASING
        return Stored(language, settings, rules, _read(path, checksums[CASING]).decode())
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise InputError.at(path, None, f"the file is damaged: {cause}") from None


def _settings(path: Path, fields: dict[str, object]) -> TextSettings:
    try:
        return TextSettings(**fields)  # type: ignore[arg-type]
    except InputError as error:
        raise InputError.at(path, None, str(error)) from None


def _read(path: Path, checksum: int | None = None) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError.at(path, None, error.strerror or str(error)) from None
    if checksum is not None and zlib.crc32(content) != checksum:
        raise ValueError(f"it does not match its checksum in {MANIFEST}")
    return content

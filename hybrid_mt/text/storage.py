"""The folder that holds one language's text processing."""

import json
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.errors import InputError
from hybrid_mt.text.rules import Rules
from hybrid_mt.text.settings import TextSettings
from hybrid_mt.text.typography import Typography

VERSION = 2
MANIFEST = "text.json"
RULES = "rules.json"
CASING = "casing.txt"
WORDS = "words.txt"


@dataclass(frozen=True)
class Stored:
    language: str
    settings: TextSettings
    rules: Rules
    casing: str
    typography: Typography
    words: str = ""  # The text of its `Lexicon`.


def write_folder(folder: Path, stored: Stored) -> None:
    """The manifest comes last, so a folder that was left unfinished never loads."""
    texts = {RULES: json.dumps(vars(stored.rules)), CASING: stored.casing}
    texts |= {WORDS: stored.words} if stored.words else {}
    files = {name: text.encode() for name, text in texts.items()}
    manifest = {
        "version": VERSION,
        "language": stored.language,
        "settings": asdict(stored.settings),
        "typography": asdict(stored.typography),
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
        typography = Typography.of(base_language(language))
        if manifest["version"] > 1:
            typography = _typography(**manifest["typography"])
        names = [RULES, CASING, *[WORDS] * (WORDS in manifest["crc32"])]
        texts = {}
        for name, checksum in [(name, manifest["crc32"][name]) for name in names]:
            texts[name] = _read(path := folder / name, checksum).decode()
        path = folder / RULES
        rules = Rules(**json.loads(texts[RULES]))
        return Stored(language, settings, rules, texts[CASING], typography, texts.get(WORDS, ""))
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise InputError.at(path, None, f"the file is damaged: {cause}") from None


def _settings(path: Path, fields: dict[str, object]) -> TextSettings:
    try:
        return TextSettings(**fields)  # type: ignore[arg-type]
    except InputError as error:
        raise InputError.at(path, None, str(error)) from None


def _typography(marks: dict[str, str], spaces_latin: bool) -> Typography:
    return Typography(
        {str(own): str(wide) for own, wide in dict(marks).items()}, bool(spaces_latin)
    )


def _read(path: Path, checksum: int | None = None) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError.at(path, None, error.strerror or str(error)) from None
    if checksum is not None and zlib.crc32(content) != checksum:
        raise ValueError(f"it does not match its checksum in {MANIFEST}")
    return content

"""A model in Hugging Face's layout, and the reading of its small files."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hybrid_mt.errors import InputError

if TYPE_CHECKING:
    from hybrid_mt.pretrained.families import Family
    from hybrid_mt.pretrained.subwords import Subwords

CONFIG, TOKENIZER_CONFIG, CARD = "config.json", "tokenizer_config.json", "README.md"
RECORD = "fine-tuning.json"  # Ours: the name of the original model, and what was done to it.
# In the order of preference. An index lists the files of weights that come in several.
WEIGHTS = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    family: "Family"
    source: str
    target: str
    digest: str  # Of its files and the languages.
    subwords: "Subwords"
    fine_tuning: dict[str, Any] | None = None


def read_object(path: Path) -> dict[str, Any]:
    """A JSON file's entries, or none if there is no such file."""
    try:
        entries = json.loads(path.read_bytes()) if path.is_file() else {}
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is damaged or cut short: {error}") from None
    if not isinstance(entries, dict):
        raise InputError(f"{path.name} is damaged: it holds no JSON object")
    return entries


def weight_files(folder: Path) -> list[Path]:
    """Those that an index lists may be absent."""
    path = next((folder / name for name in WEIGHTS if (folder / name).is_file()), None)
    if path is None:
        raise InputError(f"it has no weights: neither {WEIGHTS[0]} nor {WEIGHTS[2]}")
    if path.suffix != ".json":
        return [path]
    return sorted({folder / Path(name).name for name in read_object(path)["weight_map"].values()})

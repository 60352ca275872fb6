"""The files of a Hugging Face folder: one split of one configuration, in order."""

import json
import logging
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.corpus.records.settings import record_format
from hybrid_mt.errors import InputError

log = logging.getLogger(__name__)

STATE = "state.json"

_SPLITS = "dataset_dict.json"
_NOT_DATA = (STATE, _SPLITS, "dataset_info.json", "dataset_infos.json", "config.json")
# The words by which the datasets package tells a file's split, and those of WMT and FLORES.
_SPLIT = re.compile(
    r"(?<![a-z])(?:(?P<train>train(?:ing)?)|(?P<validation>validation|valid|val|(?:news)?dev)"
    r"|(?P<test>(?:news|dev)?test|testing|eval|evaluation|tst))(?![a-z])"
)


def is_dataset(folder: Path) -> bool:
    return folder.is_dir() and any(map(_is_shard, _visible(folder)))


def dataset_files(folder: Path, languages: Sequence[str]) -> list[Path]:
    if (folder / STATE).is_file():
        return [folder / own for own in _listed(folder / STATE, "_data_files", "filename")]
    if (folder / _SPLITS).is_file():
        splits = _listed(folder / _SPLITS, "splits")
        return dataset_files(folder / _split(folder, splits, splits), languages)
    shards = sorted(filter(_is_shard, _visible(folder)), key=_in_number_order)
    shards = _of_one_configuration(folder, shards, languages)
    splits = [_split_of(shard.relative_to(folder)) for shard in shards]
    names = [str(shard.relative_to(folder)) for shard in shards]
    chosen = _split(folder, splits, names)
    shards = [shard for shard, split in zip(shards, splits, strict=True) if split == chosen]
    if len({record_format(shard) for shard in shards}) > 1:
        cause = f"holds files of several formats ({_some(names)}); give those that you want"
        raise InputError.at(folder, None, cause)
    _warn_of_missing_shards(shards)
    return shards


def _visible(folder: Path) -> list[Path]:
    found = []
    for entry in folder.iterdir():
        if not entry.name.startswith((".", "_")):
            found += _visible(entry) if entry.is_dir() else [entry]
    return found


def _is_shard(path: Path) -> bool:
    return bool(record_format(path)) and path.name not in _NOT_DATA


def _in_number_order(path: Path) -> str:
    return re.sub("[0-9]+", lambda number: number[0].zfill(20), str(path))


def _listed(path: Path, key: str, inner: str | None = None) -> list[str]:
    try:
        items: Any = json.loads(path.read_bytes())[key]
        return [str(item[inner] if inner else item) for item in items]
    except (ValueError, LookupError, TypeError):
        raise InputError.at(path, None, "this is not as the datasets package writes it") from None


def _split_of(name: Path) -> str:
    """A file that is named for two splits is taken for the one that must not be trained on."""
    named = {found.lastgroup for found in _SPLIT.finditer(name.as_posix().lower())}
    return next((own for own in ("test", "validation", "train") if own in named), "")


def _split(folder: Path, splits: Sequence[str], names: Sequence[str]) -> str:
    """`names` has what to call each entry of `splits`."""
    chosen = next((own for own in ("train", "") if own in splits), None)
    if chosen is None and len(set(splits)) != 1:
        cause = f"has no train split; give one of those in it: {_some(names)}"
        raise InputError.at(folder, None, cause)
    if chosen is None:
        _say_once(f"{folder}: reading its only split, {splits[0]}")
        return splits[0]
    if others := [name for name, own in zip(names, splits, strict=True) if own != chosen]:
        _say_once(f"{folder}: reading the train split, and not {_some(others)}")
    return chosen


def _of_one_configuration(folder: Path, shards: list[Path], languages: Sequence[str]) -> list[Path]:
    groups: dict[str, list[Path]] = {}
    for shard in shards:
        parts = shard.relative_to(folder).parts[:-1]
        own = (part for part in parts if not _SPLIT.search(part.lower()) and not part.isdecimal())
        groups.setdefault("/".join(own), []).append(shard)
    if len(groups) <= 1:
        return shards
    wanted = set(map(base_language, languages))
    fitting = [name for name in groups if wanted <= set(re.split("[^a-z]+", name.lower()))]
    if len(fitting) != 1:
        names = _some([name or groups[name][0].name for name in groups])
        raise InputError.at(folder, None, f"holds several datasets; give one of them: {names}")
    _say_once(f"{folder}: reading {fitting[0]}")
    return groups[fitting[0]]


def _warn_of_missing_shards(shards: Sequence[Path]) -> None:
    """Part of a large dataset may be all that the user wants, so this only warns."""
    if found := re.search(r"-of-(\d+)", shards[0].name):
        present = sum(found[0] in own.name for own in shards)
        if present < int(found[1]):
            message = f"{shards[0].parent}: has only {present} of {int(found[1])} shards"
            _say_once(message, logging.WARNING)


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:10]) + (", …" if len(names) > 10 else "")


@cache  # A corpus is looked up for each step.
def _say_once(message: str, level: int = logging.INFO) -> None:
    log.log(level, "%s", message)

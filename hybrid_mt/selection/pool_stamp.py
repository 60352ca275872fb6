"""The small file beside a scores file that says which pool they are of."""

import json
import logging
import os
import zlib
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.lines import display_name, uncompressed_name
from hybrid_mt.corpus.pipes import is_pipe
from hybrid_mt.errors import InputError, StrPath, argument
from hybrid_mt.pools.pool import Pool
from hybrid_mt.runtime.manifest import read_manifest

log = logging.getLogger(__name__)

_FORMAT, _VERSION = "hybrid-mt pool stamp", 1


class _Stamp(NamedTuple):
    texts: dict[str, int]
    scores: int
    cleaned: bool


def stamp_path(scores: StrPath) -> Path | None:
    """Compressing the scores later does not part them from it."""
    if is_pipe(scores) or Path(scores).is_dir():
        return None
    return Path(f"{os.fspath(uncompressed_name(Path(scores)))}.pool.json")


def write_stamp(pool: Pool, scores: NDArray[np.float32], cleaned: bool, stream: BinaryIO) -> None:
    stamp = {
        "format": _FORMAT,
        "version": _VERSION,
        "texts": dict(zip(pool.languages, pool.checksums, strict=True)),
        "scores": _checksum(scores),
        "cleaned": cleaned,
    }
    stream.write(json.dumps(stamp, indent=2).encode() + b"\n")


def check_stamp(path: StrPath, scores: NDArray[np.float32], pool: Pool) -> bool:
    """Refuses the scores of another pool. Those that have no stamp get a warning.

    True if the pairs that cleaning drops from this pool are known to have an infinite score.
    """
    own = dict(zip(pool.languages, pool.checksums, strict=True))
    if stamp := _read(path):
        is_unedited = stamp.scores == _checksum(scores)
        if shared := own.keys() & stamp.texts.keys():
            is_same = all(own[language] == stamp.texts[language] for language in shared)
        else:  # The same text may go by another code.
            is_same = is_unedited and not set(own.values()).isdisjoint(stamp.texts.values())
        if is_same:
            # Cleaning one side alone says nothing of the pairs.
            return stamp.cleaned and is_unedited and set(own.values()) <= set(stamp.texts.values())
        if is_unedited:
            cause = (
                "these are the scores of another pool, or the pool has changed or been reordered"
            )
            advice = f"score it again, without {argument('reuse_scores')}"
            raise InputError.at(display_name(path), None, f"{cause}; {advice}")
    message = "%s: no .pool.json file vouches for these scores, so only their number is checked"
    log.warning(message, display_name(path))
    return False


def _read(scores: StrPath) -> _Stamp | None:
    path = stamp_path(scores)
    if path is None or not path.is_file():
        return None
    try:
        with read_manifest(path, _FORMAT, _VERSION) as entries:
            texts = {language: int(own) for language, own in dict(entries["texts"]).items()}
            return _Stamp(texts, int(entries["scores"]), entries.get("cleaned") is True)
    except InputError as error:
        advice = "without this file, the scores are reused unchecked"
        raise InputError(f"{error.marked}; {advice}") from None


def _checksum(scores: NDArray[np.float32]) -> int:
    return zlib.crc32(scores.astype("<f4", copy=False).data)

"""The small file beside a scores file that says which pool they are of."""

import json
import logging
import os
import zlib
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.lines import display_name, uncompressed_name
from hybrid_mt.corpus.pipes import is_pipe
from hybrid_mt.errors import InputError, StrPath, argument
from hybrid_mt.pools.pool import Pool

log = logging.getLogger(__name__)

_FORMAT, _VERSION = "hybrid-mt pool stamp", 1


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


def were_cleaned(scores: StrPath) -> bool:
    """Whether the pairs that cleaning drops have an infinite score there."""
    return (_read(scores) or {}).get("cleaned") is True


def require_same_pool(path: StrPath, scores: NDArray[np.float32], pool: Pool) -> None:
    """Scores that some other program wrote have no stamp, and get a warning."""
    stamp = _read(path)
    own = dict(zip(pool.languages, pool.checksums, strict=True))
    texts = stamp["texts"] if stamp else {}
    shared = own.keys() & texts.keys()
    if shared and all(own[language] == texts[language] for language in shared):
        return
    if stamp and stamp["scores"] == _checksum(scores):
        if not shared and set(own.values()) & set(texts.values()):
            return  # The same text, under another code.
        cause = "these are the scores of another pool, or the pool has changed or been reordered"
        advice = f"score it again, without {argument('reuse_scores')}"
        raise InputError.at(display_name(path), None, f"{cause}; {advice}")
    message = "%s: no .pool.json file vouches for these scores, so only their number is checked"
    log.warning(message, display_name(path))


def _read(scores: StrPath) -> dict[str, Any] | None:
    path = stamp_path(scores)
    if path is None or not path.is_file():
        return None
    try:
        stamp: dict[str, Any] = json.loads(path.read_bytes())
        if stamp["format"] == _FORMAT and stamp["version"] > _VERSION:
            cause = f"has version {stamp['version']}, which needs a newer hybrid-mt"
            raise InputError.at(path, None, cause)
        checksums = [*stamp["texts"].values(), stamp["scores"]]
        if stamp["format"] == _FORMAT and all(isinstance(own, int) for own in checksums):
            return stamp
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise InputError.at(path, None, "is damaged; delete it to reuse the scores unchecked")


def _checksum(scores: NDArray[np.float32]) -> int:
    return zlib.crc32(scores.astype("<f4", copy=False).data)

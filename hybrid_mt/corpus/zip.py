"""Pairs from a zip of two plain files, as OPUS offers them. Nothing is unpacked to disk."""

import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath

from hybrid_mt.corpus.languages import closest
from hybrid_mt.corpus.lines import Packed
from hybrid_mt.corpus.plain import read_plain
from hybrid_mt.corpus.zip_members import is_encrypted, unpacks_in_pieces
from hybrid_mt.errors import InputError

# Text packs to about a third. Beyond this many bytes, the archive must be in proportion.
ALWAYS_ALLOWED_BYTES, MOST_EXPANSION = 100_000_000, 100

_SHOWN_NAMES = 10


def read_zip(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> Iterator[tuple[str, str]]:
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        cause = f"this is no zip file, or it is damaged or cut short: {error}"
        raise InputError.at(path, None, cause) from None
    except OSError as error:
        raise InputError.at(path, None, error.strerror or str(error)) from None
    with archive:
        members = _sides(path, archive, source, target)
        _require_readable(path, members)
        first, second = (
            Packed(f"{path}[{own.filename}]", partial(archive.open, own)) for own in members
        )
        yield from read_plain(first, second, encoding)


def _sides(path: Path, archive: zipfile.ZipFile, source: str, target: str) -> list[zipfile.ZipInfo]:
    """The two files whose names differ only in their language, as Books.de-en.de and .en do."""
    by_prefix: defaultdict[str, dict[str, zipfile.ZipInfo]] = defaultdict(dict)
    # macOS adds a hidden twin of each file.
    files = [own for own in archive.infolist() if not _is_hidden(own.filename)]
    for member in files:
        prefix, _, code = member.filename.removesuffix(".txt").rpartition(".")
        by_prefix[prefix][code] = member
    found = {
        prefix: [list(members.values())[place] for place in places]
        for prefix, members in by_prefix.items()
        if (places := closest(list(members), source, target))
    }
    if len(found) > 1:
        cause = f"it holds several corpora ({_listed(list(found))}); unpack it, and give one prefix"
        raise InputError.at(path, None, cause)
    if not found:
        cause = f"it has no two files such as corpus.{source} and corpus.{target}"
        names = _listed([own.filename for own in files]) or "nothing"
        raise InputError.at(path, None, f"{cause}, as OPUS's Moses format does; it holds {names}")
    return found.popitem()[1]


def _require_readable(path: Path, members: list[zipfile.ZipInfo]) -> None:
    """Reading stops at the sizes that the archive states, so those can be trusted."""
    size = sum(own.file_size for own in members)
    if any(map(is_encrypted, members)):
        cause = "it has a password"
    elif not all(map(unpacks_in_pieces, members)):
        cause = "it is packed by another method than Deflate"
    elif size > max(ALWAYS_ALLOWED_BYTES, MOST_EXPANSION * path.stat().st_size):
        cause = f"it would unpack to {size // 10**6:,} MB, over {MOST_EXPANSION} times its size"
    else:
        return
    raise InputError.at(path, None, f"{cause}; unpack it yourself, and give the files' prefix")


def _is_hidden(name: str) -> bool:
    return name.endswith("/") or PurePosixPath(name).name.startswith(".")


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names[:_SHOWN_NAMES])) + (", …" if names[_SHOWN_NAMES:] else "")

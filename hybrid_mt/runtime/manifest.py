"""The JSON file that names a stored folder's format and version."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hybrid_mt.errors import InputError

_CHECKSUM = "checksum"
_READ_BYTES = 1 << 20


def format_of(path: Path) -> str | None:
    """None if the file cannot be read; `read_manifest` then says why."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        return str(json.loads(path.read_bytes())["format"])
    return None


@contextmanager
def read_manifest(
    path: Path, form: str, newest: int, *, checksum_since: int | None = None
) -> Iterator[dict[str, Any]]:
    """Yields its entries. One that the block finds missing or wrong is blamed on the file.

    From the version `checksum_since` on, the file must be one that `checksummed_json` made.
    """
    content = path.read_bytes()
    try:
        manifest = json.loads(content)
        if manifest["format"] != form:
            raise InputError(f"not a {form}")
        if manifest["version"] > newest:
            raise InputError(
                f"format version {manifest['version']} is newer than this release reads "
                f"({newest}); upgrade hybrid-mt"
            )
        # A damaged version number must not turn the check off.
        is_checked = checksum_since and (
            _CHECKSUM in manifest or manifest["version"] >= checksum_since
        )
        if is_checked and manifest.pop(_CHECKSUM) != _checksum_of(manifest):
            raise InputError("the file is damaged or edited: it does not match its checksum")
        yield manifest
    except json.JSONDecodeError as error:
        raise InputError.at(path, error.lineno, f"damaged or cut short: {error.msg}") from None
    except KeyError as error:
        raise InputError.at(path, None, f"the entry {error} is missing") from None
    except InputError as error:
        raise InputError.at(path, None, error.marked) from None
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise InputError.at(path, None, str(error)) from None


def checksummed_json(entries: dict[str, Any]) -> str:
    """The text of a manifest that nobody edits, with a checksum of its entries."""
    as_read = json.loads(json.dumps(entries))
    return json.dumps(entries | {_CHECKSUM: _checksum_of(as_read)}, indent=2) + "\n"


def crc32_of(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(_READ_BYTES):
            checksum = zlib.crc32(chunk, checksum)
    return checksum


def _checksum_of(entries: dict[str, Any]) -> int:
    """It ignores layout, so that a copy with other line ends still opens."""
    return zlib.crc32(json.dumps(entries, sort_keys=True).encode())

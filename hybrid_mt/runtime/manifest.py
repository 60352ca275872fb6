"""The JSON file that names a stored folder's format and version."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hybrid_mt.errors import InputError


def format_of(path: Path) -> str | None:
    """None if the file cannot be read; `read_manifest` then says why."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        return str(json.loads(path.read_bytes())["format"])
    return None


@contextmanager
def read_manifest(path: Path, form: str, newest: int) -> Iterator[dict[str, Any]]:
    """Yields its entries. One that the block finds missing or wrong is blamed on the file."""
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
        yield manifest
    except json.JSONDecodeError as error:
        raise InputError.at(path, error.lineno, f"damaged or cut short: {error.msg}") from None
    except KeyError as error:
        raise InputError.at(path, None, f"the entry {error} is missing") from None
    except (InputError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise InputError.at(path, None, str(error)) from None

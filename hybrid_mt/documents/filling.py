"""Copying a file with its text translated."""

import os
import sys
from pathlib import Path

from hybrid_mt.corpus.lines import display_name, read_whole
from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.kinds import Kind
from hybrid_mt.documents.recognising import require_suitable_name
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.runtime.output import open_output, require_new

_MOST_BYTES = 200_000_000


def fill_file(path: StrPath, out: StrPath, kind: Kind, filler: Filler, overwrite: bool) -> int:
    """Gives the number of segments. `-` is standard input or output."""
    require_suitable_name(out, kind)
    if kind.is_binary and os.fspath(out) == "-" and sys.stdout.isatty():
        raise InputError(f"{kind.title} cannot be shown in a terminal; name an output file")
    require_new(out, overwrite, [path])
    content = content_of(path)
    with open_output(out, overwrite) as stream:
        filled, count = kind.fill(Path(display_name(path)), content, filler)
        stream.write(filled)
    return count


def content_of(path: StrPath) -> bytes:
    cause = f"a document may have at most {_MOST_BYTES // 10**6} MB"
    return read_whole(path, _MOST_BYTES, cause)

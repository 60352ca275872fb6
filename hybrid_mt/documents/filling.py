"""Copying a file with its untranslated entries filled in."""

import logging
from pathlib import Path

from hybrid_mt.corpus.formats import format_name
from hybrid_mt.corpus.lines import read_chunks
from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.po import fill_po
from hybrid_mt.documents.xliff import fill_xliff
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.runtime.output import open_output, require_new

log = logging.getLogger(__name__)

_MOST_BYTES = 200_000_000


def fill_catalogue(
    catalogue: StrPath, out: StrPath, filler: Filler, encoding: str, overwrite: bool
) -> int:
    path, kind = Path(catalogue), format_name(catalogue)
    if kind not in ("po", "xliff"):
        raise InputError.at(path, None, "only a PO or XLIFF file can be filled in")
    if format_name(out) not in (kind, None):
        raise InputError.at(out, None, f"the output is {kind.upper()}, as the input is")
    require_new(out, overwrite, [path])
    content = _content(path)
    with open_output(out, overwrite) as stream:
        if kind == "po":
            filled, count = fill_po(path, content, filler, encoding)
        else:
            filled, count = fill_xliff(path, content, filler)
        stream.write(filled)
    log.info("%s: filled in %s untranslated entries, marked for review", path, f"{count:,}")
    return count


def _content(path: Path) -> bytes:
    content = bytearray()
    for chunk in read_chunks(path):
        content += chunk
        if len(content) > _MOST_BYTES:
            cause = f"a file to fill in may have at most {_MOST_BYTES // 10**6} MB"
            raise InputError.at(path, None, cause)
    return bytes(content)

"""A file that a client has sent to be translated."""

import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self
from urllib.parse import quote

from starlette.responses import Response

from hybrid_mt.corpus.lines import read_whole, uncompressed_name
from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.kinds import Kind
from hybrid_mt.documents.recognising import kind_of
from hybrid_mt.errors import InputError
from hybrid_mt.server import limits
from hybrid_mt.server.fields import Upload

_LONGEST_NAME = 60  # In characters, which may take four bytes each.


class Document(NamedTuple):
    name: str  # With no folder, and no control character.
    kind: Kind
    content: bytes

    @classmethod
    def of(cls, upload: Upload, format: str | None = None) -> Self:
        """Tells its kind as `translate` does. It uses the disk, so it is not for the event loop."""
        last = re.split(r"[/\\]", upload.name)[-1]
        name = "".join(filter(str.isprintable, last))[-_LONGEST_NAME:].strip(". ") or "text.txt"
        too_large = f"a document may have at most {limits.MOST_UPLOAD_BYTES // 10**6} MB"
        with TemporaryDirectory() as folder:
            (path := Path(folder, name)).write_bytes(upload.content)
            try:
                kind = kind_of(path, "utf-8", format)
                content = read_whole(path, limits.MOST_UPLOAD_BYTES, too_large)
            except InputError as error:
                raise InputError(error.marked.replace(folder + os.sep, "")) from None
        return cls(uncompressed_name(Path(name)).name, kind, content)

    def filled(self, filler: Filler) -> bytes:
        return self.kind.fill(Path(self.name), self.content, filler)[0]

    def name_in(self, language: str) -> str:
        path = Path(self.name)
        return f"{path.stem}.{language}{path.suffix}"


def download(name: str, content: bytes) -> Response:
    """A browser saves it and never shows it, since a user's HTML must not run as our page."""
    plain = re.sub(r"[^A-Za-z0-9._-]", "_", name)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    headers = {"Content-Disposition": disposition}
    return Response(content, headers=headers, media_type="application/octet-stream")

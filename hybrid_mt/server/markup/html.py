"""HTML, read and written as a page is."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.html.editing import Editor
from hybrid_mt.documents.html.reading import Reader
from hybrid_mt.documents.text_files import TextFile
from hybrid_mt.formats.references import unescape_html

_NO_PROSE = re.compile(r"<(script|style)\b.*?(?:</\1|\Z)|<(?!!\[CDATA\[)[^<>]*+>", re.I | re.S)


def translated_html(texts: Sequence[str], filler: Filler) -> list[str]:
    filler = replace(filler, is_running_text=True)
    files = [TextFile(Path("the HTML"), text, "utf-8", b"") for text in texts]
    readers = [_read(file, filler.languages) for file in files]
    # The filler keeps these drafts, so the editors below order nothing more.
    filler.translated([own.segment for reader in readers for own in reader.passages])
    return [
        Editor(file, reader.passages, reader.edits, filler).text()
        for file, reader in zip(files, readers, strict=True)
    ]


def rough_prose(markup: str) -> str:
    """Good enough to tell the language of HTML or XML."""
    return unescape_html(_NO_PROSE.sub(" ", markup))


def _read(file: TextFile, languages: tuple[str, str]) -> Reader:
    reader = Reader(file, languages, file.encoding)
    if cause := reader.read(0, file.text):
        raise file.fault(*cause)
    reader.end_passage()
    return reader

"""HTML pages and fragments, and XHTML. The source is edited in place."""

from pathlib import Path

from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.html.charsets import page_of
from hybrid_mt.documents.html.editing import Editor
from hybrid_mt.documents.html.reading import Reader


def fill_html(path: Path, content: bytes, filler: Filler) -> tuple[bytes, int]:
    file, charset = page_of(path, content, filler)
    reader = Reader(file, filler.languages, charset)
    if cause := reader.read(0, file.text):
        raise file.fault(*cause)
    reader.end_passage()
    editor = Editor(file, reader.passages, reader.edits, filler)
    return file.encoded(editor.text(), "xmlcharrefreplace"), len(reader.passages)

"""Markdown, with its common extensions. The source is edited in place."""

from pathlib import Path

from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.html.editing import Editor
from hybrid_mt.documents.html.reading import Reader
from hybrid_mt.documents.markdown.checking import checked_text
from hybrid_mt.documents.markdown.front_matter import read_front_matter
from hybrid_mt.documents.markdown.reading import MarkdownReader
from hybrid_mt.documents.text_files import decoded


def fill_markdown(path: Path, content: bytes, filler: Filler) -> tuple[bytes, int]:
    file = decoded(path, content, filler)
    reader = Reader(file, filler.languages, "utf-8")
    body = read_front_matter(file.text, reader, filler.languages)
    MarkdownReader(file.text, reader).read(body)
    editor = Editor(file, reader.passages, reader.edits, filler)
    return file.encoded(checked_text(file.text, body, editor)), len(reader.passages)

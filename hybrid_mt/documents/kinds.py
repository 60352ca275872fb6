"""The kinds of file that are translated whole. A new one is one module and one entry here."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from hybrid_mt.documents.filler import Filler

# Takes the file's name and content. Gives the new content, and the number of segments.
Fill = Callable[[Path, bytes, "Filler"], tuple[bytes, int]]


class Kind(NamedTuple):
    name: str  # For --format. The module has the function fill_NAME.
    title: str
    module: str  # In this package. It is imported on first use.
    suffixes: tuple[str, ...]
    is_binary: bool = False
    is_bilingual: bool = False  # It keeps its sources, and its translations get notes for review.
    has_labels: bool = False  # A program's, which may have accelerators.

    def fill(self, path: Path, content: bytes, filler: "Filler") -> tuple[bytes, int]:
        fill: Fill = getattr(import_module(f"{__package__}.{self.module}"), f"fill_{self.name}")
        return fill(path, content, replace(filler, is_running_text=not self.has_labels))


TEXT = Kind("text", "plain text", "plain", (".txt",), has_labels=True)
KINDS = {
    kind.name: kind
    for kind in (
        Kind("html", "HTML", "html", (".html", ".htm", ".xhtml")),
        Kind("markdown", "Markdown", "markdown", (".md", ".markdown")),
        Kind("docx", "DOCX", "office.docx", (".docx",), is_binary=True),
        Kind("pptx", "PPTX", "office.pptx", (".pptx",), is_binary=True),
        Kind("xlsx", "XLSX", "office.xlsx", (".xlsx",), is_binary=True),
        Kind("srt", "SRT", "subtitles.srt", (".srt",)),
        Kind("vtt", "WebVTT", "subtitles.vtt", (".vtt",)),
        Kind("json", "JSON", "catalogues.json", (".json", ".arb"), has_labels=True),
        Kind("yaml", "YAML", "catalogues.yaml", (".yaml", ".yml"), has_labels=True),
        Kind("android", "Android's XML", "catalogues.android", ()),
        # The suffixes of these two are in the table of corpus formats.
        Kind("po", "PO", "po", (), is_bilingual=True, has_labels=True),
        Kind("xliff", "XLIFF", "xliff", (), is_bilingual=True, has_labels=True),
        TEXT,
    )
}

"""Putting translations into the source, and leaving all else as it was written."""

import logging
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.html.passages import Passage
from hybrid_mt.documents.html.pieces import Markup, Piece, Writer, on_one_line
from hybrid_mt.documents.text_files import TextFile
from hybrid_mt.text.codes.layout import without_layout

log = logging.getLogger(__name__)


class Edit(NamedTuple):
    start: int
    end: int
    parts: list[str | Piece]
    write: Writer


def replacement(start: int, end: int, text: str) -> Edit:
    return Edit(start, end, [], lambda _: text)


class Editor:
    """An edit may lie inside another one's markup, as an image's `alt` does in a sentence."""

    def __init__(
        self, file: TextFile, passages: list[Passage], edits: list[Edit], filler: Filler
    ) -> None:
        self._file, self.edits = file, list(edits)
        drafts = filler.translated([own.segment for own in passages])
        for passage, draft in zip(passages, drafts, strict=True):
            if without_layout(draft.segment).text == without_layout(passage.segment).text:
                continue
            if draft.segment.text.strip() and (parts := passage.parts_of(draft.segment)):
                self.edits.append(Edit(passage.start, passage.end, parts, passage.write))
            else:
                self.warn_of(passage.segment.prose)
        self.edits.sort(key=lambda own: (own.start, -own.end))

    def warn_of(self, source: str) -> None:
        cause = "not translated, since its translation would change the markup"
        log.warning("%s, %.60r: %s", self._file.path, source, cause)

    def text(self) -> str:
        return self._edited(0, len(self._file.text))

    def outermost(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        """The number and the text of each edit in the span that is in no other there."""
        at = bisect_left(self.edits, start, key=lambda own: own.start)
        while at < len(self.edits) and (edit := self.edits[at]).start < end:
            if start <= edit.start and edit.end <= end:
                yield at, edit.write(list(self._written(edit.parts)))
                start = edit.end
            at += 1

    def _edited(self, start: int, end: int) -> str:
        stretches: list[str] = []
        for at, text in self.outermost(start, end):
            stretches += self._file.text[start : self.edits[at].start], text
            start = self.edits[at].end
        return "".join([*stretches, self._file.text[start:end]])

    def _written(self, parts: list[str | Piece]) -> Iterator[str | Markup]:
        """Prose comes in whole stretches, so that a writer sees all that may need escaping."""
        prose: list[str] = []
        for part in parts:
            if isinstance(part, str):
                prose.append(part)
                continue
            if prose:
                yield on_one_line("".join(prose))
                prose = []
            yield Markup(part, self._edited(part.start, part.end))
        if prose:
            yield on_one_line("".join(prose))

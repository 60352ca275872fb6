"""Plain text as a document: each line is translated apart."""

import re
from pathlib import Path

from hybrid_mt.corpus.lines import one_line
from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.text_files import decoded
from hybrid_mt.text.segment import Segment

_LINE = re.compile(r"\S[^\r\n]*")


def fill_text(path: Path, content: bytes, filler: Filler) -> tuple[bytes, int]:
    file = decoded(path, content, filler)
    lines = _LINE.findall(file.text)
    drafts = iter(filler.translated([Segment((line,)) for line in lines]))

    def translated(line: re.Match[str]) -> str:
        text = next(drafts).segment.text
        return text if text == line[0] else one_line(text)

    return file.encoded(_LINE.sub(translated, file.text)), len(lines)

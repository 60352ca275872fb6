"""WebVTT subtitles. The header, notes, styles, regions, names and settings stay."""

import html
import re
from functools import partial
from pathlib import Path

from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.subtitles.cues import TIMING, Cue, Syntax, lines_of
from hybrid_mt.documents.subtitles.sentences import translated
from hybrid_mt.documents.text_files import TextFile, decoded
from hybrid_mt.formats.references import unescape_html

# A ruby's reading belongs to the source's characters, and is kept whole.
_TAG = re.compile(
    r"<rt\b[^<>]*>[^<>]*(?:</rt>)?|<(?P<closes>/?)(?P<name>[A-Za-z]+)(?:[.\s][^<>]*)?>|<\d[\d:.]*>"
)
_SYNTAX = Syntax(_TAG, unescape_html, partial(html.escape, quote=False))
_FOR_PROGRAMS = re.compile(r'\s*(?:\{\s*(?:"|$)|\S*#xywh=)')  # Metadata, and thumbnails.


def fill_vtt(path: Path, content: bytes, filler: Filler) -> tuple[bytes, int]:
    file = decoded(path, content, filler)
    if not re.match(r"\s*(?:WEBVTT(?!\S)|\Z)", file.text):
        raise file.fault(0, "this is not WebVTT, which starts with WEBVTT")
    cues = [
        cue
        for cue in _cues(file)
        if not cue.lines or not _FOR_PROGRAMS.match(file.text, *cue.lines[0])
    ]
    text, count = translated(file.text, cues, _SYNTAX, filler)
    return file.encoded(text), count


def _cues(file: TextFile) -> list[Cue]:
    cues: list[Cue] = []
    block = ""  # "cue", "NOTE" or "other"; empty between blocks.
    for line in lines_of(file.text):
        if timing := TIMING.match(line[0]):
            cues.append(Cue.at(timing))
            block = "cue"
        elif not line[0] or (line[0].isspace() and not (block == "cue" and not cues[-1].lines)):
            block = ""
        elif not block and re.match(r"NOTE(?!\S)", line[0]):
            block = "NOTE"
        elif "-->" in line[0] and block != "NOTE":
            raise file.fault(line.start(), "damaged WebVTT: these times cannot be read")
        elif block != "cue":
            block = block or "other"
        elif line[0].strip():
            cues[-1].lines.append(line.span())
    return cues

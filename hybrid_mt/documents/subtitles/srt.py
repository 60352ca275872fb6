"""SubRip subtitles."""

import re
from collections.abc import Iterator
from pathlib import Path

from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.subtitles.cues import TIMING, Cue, Syntax, lines_of
from hybrid_mt.documents.subtitles.sentences import translated
from hybrid_mt.documents.text_files import TextFile, decoded

_TAG = re.compile(
    r"<(?P<closes>/?)(?P<name>[A-Za-z]+)(?:\s[^<>]*)?/?>|\{(?:\\|[A-Za-z]:)[^{}]*\}|\\[Nh]"
)
_LOOK_ALIKES = str.maketrans("<>{}\\", "‹›()＼")
_DAMAGED_TIMING = re.compile(r"\s*\d+:(?:\d+:[\w:,. ]*-+ ?>|\d\d:\d\d,\d*[ -]*$)")
_ARROW = re.compile(r"(?:\A|-)->")


def fill_srt(path: Path, content: bytes, filler: Filler) -> tuple[bytes, int]:
    file = decoded(path, content, filler)
    text, count = translated(file.text, list(_cues(file)), Syntax(_TAG, str, _escaped), filler)
    return file.encoded(text), count


def _cues(file: TextFile) -> Iterator[Cue]:
    """As players do, it takes a missing number or blank line, and a blank line inside a cue."""
    lines = [line for line in lines_of(file.text) if line[0].strip()]
    cue: Cue | None = None
    for line, after in zip(lines, [*lines[1:], None], strict=False):
        if timing := TIMING.match(line[0]):
            yield from [cue] if cue else ()
            cue = Cue.at(timing)
        elif _DAMAGED_TIMING.match(line[0]):
            raise file.fault(line.start(), "damaged SRT: these times cannot be read")
        elif line[0].strip(" \t\ufeff").isdigit() and after and "->" in after[0]:
            continue
        elif cue:
            cue.lines.append(line.span())
        else:
            raise file.fault(line.start(), "this is not SRT: expected a number and times")
    yield from [cue] if cue else ()


def _escaped(prose: str) -> str:
    """SRT has no escapes, so what would be syntax is written with similar characters."""
    return _ARROW.sub("→", _TAG.sub(lambda tag: tag[0].translate(_LOOK_ALIKES), prose))

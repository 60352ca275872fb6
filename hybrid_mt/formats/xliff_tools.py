"""What Trados, memoQ, Phrase and Wordfast say of a segment, in place of XLIFF's own states."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hybrid_mt.formats.xml import Element

MEMOQ = "MQXliff"
PHRASE = "http://www.memsource.com/mxlf/2.0"

_TRADOS = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
_WORDFAST = "{http://www.gs4tr.org/schema/xliff-ext}"
# memoQ's schema spells the last one so.
_CONFIRMED_IN_MEMOQ = re.compile(r"\w*Confirmed\w*|Proofread|Ackknowledged")
_UNSET = ("", "0", "false")
_EMBEDDED_FILE = re.compile(rb"<(?:\w+:)?internal-file\b[^>]*>")
_BASE_64 = re.compile(rb"[A-Za-z0-9+/=\s]*")
_LONGEST_TAG = 200


class Status(NamedTuple):
    is_confirmed: bool
    is_untouched: bool  # Nobody has translated it, so a target can only be a copy of the source.


def status_of(unit: Element, mid: str | None) -> Status | None:
    """None unless a tool keeps one. It counts for more than a `state`, which tools leave stale."""
    if (segment := trados_segment(unit, mid)) is not None:
        state = segment.get("conf", "Unspecified")
        is_untouched = state == "Unspecified" or segment.get("origin") == "source"
        return Status(state.startswith(("Transl", "Approved")), is_untouched)
    if (status := unit.get(f"{{{MEMOQ}}}status")) is not None:
        return Status(bool(_CONFIRMED_IN_MEMOQ.fullmatch(status)), status == "NotStarted")
    if (level := unit.get(f"{{{PHRASE}}}confirmed")) is not None:
        origin = unit.get(f"{{{PHRASE}}}trans-origin", "null")
        return Status(level not in _UNSET, origin in ("", "null"))
    return None


def is_locked(unit: Element, mid: str | None) -> bool:
    locks = [unit.get(f"{{{tool}}}locked", "") for tool in (MEMOQ, PHRASE)]
    locks += (own.get(f"{_WORDFAST}locked", "") for own in (unit, *unit.iterfind("{*}target")))
    if (segment := trados_segment(unit, mid)) is not None:
        locks.append(segment.get("locked", ""))
    return any(lock not in _UNSET for lock in locks)


def trados_segment(unit: Element, mid: str | None) -> Element | None:
    """Where Trados keeps the state of one of a unit's segments."""
    # The halves of a split segment are "3 a" and "3 b", and a `mid` cannot hold a space.
    names = (mid, mid.replace("_x0020_", " ")) if mid else ()
    found = unit.iterfind(f"{_TRADOS}seg-defs/{_TRADOS}seg")
    return next((own for own in found if own.get("id") in names), None)


def without_embedded_files(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Trados embeds the whole original document, as one text that may be too long to parse.

    Its line breaks stay, so that an error still names the right line.
    """
    latest_tag = b""
    for chunk in chunks:
        if _EMBEDDED_FILE.match(latest_tag) and _BASE_64.fullmatch(chunk):
            yield b"\n" * chunk.count(b"\n")
            continue
        start = chunk.rfind(b"<")
        latest_tag = (latest_tag + chunk if start < 0 else chunk[start:])[:_LONGEST_TAG]
        yield chunk

"""The segments of an XLIFF unit that are still to be translated, or to be reviewed."""

from collections.abc import Iterator

from hybrid_mt.formats.xliff import (
    DONE_STATES,
    SEGMENT_MARK,
    SUB_STATE,
    WAITING_STATES,
    is_copy,
    is_translatable,
    needs_review,
    words_of,
)
from hybrid_mt.formats.xliff_tools import is_locked, status_of
from hybrid_mt.formats.xml import Element


def gaps_in(unit: Element, original: Element) -> Iterator[tuple[Element, Element | None]]:
    """Each source, with what stands in the place of its translation."""
    return (own for own in _unsettled(unit, original) if _is_waiting(unit, *own))


def unreviewed_in(unit: Element, original: Element) -> Iterator[tuple[Element, Element]]:
    """Each source whose translation awaits review, with that translation."""
    for source, target in _unsettled(unit, original):
        if target is None or not words_of(source) or _is_waiting(unit, source, target):
            continue
        is_marked = _state(unit) in (*WAITING_STATES, "initial") or any(
            needs_review(unit, own) for own in unit.iterfind("{*}target")
        )
        if is_marked or status_of(unit, source.get("mid")):
            yield source, target


def needs_match(unit: Element, source: Element) -> bool:
    """Only the memory fills a source with no words, or a target that may be empty on purpose."""
    return not words_of(source) or _state(unit) == "translated"


def source_marks(unit: Element) -> list[Element]:
    """The sentences that a tool has cut a unit of version 1 into."""
    return unit.findall(f"{{*}}seg-source//{SEGMENT_MARK}")


def _unsettled(unit: Element, original: Element) -> Iterator[tuple[Element, Element | None]]:
    is_done = _state(unit) in DONE_STATES and _state(unit) != "translated"
    if is_done or unit.get("approved") == "yes" or not is_translatable(unit):
        return
    for source, target in _places(unit, original):
        status = status_of(unit, mid := source.get("mid"))
        if not is_locked(unit, mid) and not (status and status.is_confirmed):
            yield source, target


def _places(unit: Element, original: Element) -> list[tuple[Element, Element | None]]:
    target = unit.find("{*}target")
    if not (sources := {own.get("mid"): own for own in source_marks(unit)}):
        return [(original, target)]
    if marks := [] if target is None else target.findall(f".//{SEGMENT_MARK}"):
        return [(sources[own.get("mid")], own) for own in marks if own.get("mid") in sources]
    return [(own, None) for own in sources.values() if _is_waiting(unit, original, target)]


def _is_waiting(unit: Element, source: Element, target: Element | None) -> bool:
    if target is None or not (words_of(target) or len(target)):
        return True
    # A translation of ours may be the same as its source.
    return is_copy(unit, source, target) and unit.get("subState") != SUB_STATE


def _state(unit: Element) -> str | None:
    target = unit.find("{*}target")
    return unit.get("state") or (None if target is None else target.get("state"))

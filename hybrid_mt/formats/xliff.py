"""The elements and states of XLIFF 1.2 and 2."""

from pathlib import Path

from hybrid_mt.errors import InputError
from hybrid_mt.formats.xml import XML_LANGUAGE, Element, line_of, name_of

UNITS = ("trans-unit", "segment")  # Of version 1 and of version 2.
SEGMENT_MARK = "{*}mrk[@mtype='seg']"
WAITING_STATES = ("new", "needs-translation")
DONE_STATES = ("translated", "reviewed", "final", "signed-off")
# Version 2 has no state for this, only a prefixed sub-state.
NEEDS_REVIEW, SUB_STATE = "needs-review-translation", "hybrid-mt:needs-review"
_TRADOS = "{http://sdl.com/FileTypes/SdlXliff/1.0}"


def source_of(path: Path, unit: Element) -> Element:
    if (original := unit.find("{*}source")) is None:
        raise InputError.at(path, line_of(unit), f"a <{name_of(unit)}> has no <source>")
    return original


def languages_of(unit: Element) -> tuple[str, str]:
    """Empty where the file does not say."""
    translation = unit.find("{*}target")
    own = "" if translation is None else translation.get(XML_LANGUAGE, "")
    for above in unit.iterancestors():
        if code := above.get("source-language") or above.get("srcLang"):
            return code, above.get("target-language") or above.get("trgLang") or own
    return "", own


def is_translatable(unit: Element) -> bool:
    choices = (own.get("translate") for own in (unit, *unit.iterancestors()))
    return next(filter(None, choices), "yes") == "yes"


def is_copy(unit: Element, original: Element, translation: Element) -> bool:
    """Tools copy the source into a target that is still to be translated."""
    states = (own.get("state") for own in (translation, *translation.iterancestors("{*}target")))
    is_waiting = unit.get("state") == "initial" or any(own in WAITING_STATES for own in states)
    return is_waiting and words_of(translation) == words_of(original)


def words_of(element: Element) -> list[str]:
    return "".join(map(str, element.itertext())).split()


def needs_review(unit: Element, translation: Element) -> bool:
    if unit.get("subState") == SUB_STATE:
        return unit.get("state", "initial") == "initial"
    return translation.get("state", "").startswith("needs-")


def trados_segment(unit: Element, mid: str | None) -> Element | None:
    """Where Trados keeps the state of one of a unit's segments."""
    found = unit.iterfind(f"{_TRADOS}seg-defs/{_TRADOS}seg")
    return next((own for own in found if own.get("id") == mid), None)


def is_unconfirmed(unit: Element, mid: str | None) -> bool:
    """Whether Trados holds the segment for a draft, a copy of the source or a rejected one."""
    segment = trados_segment(unit, mid)
    return segment is not None and not segment.get("conf", "").startswith(("Transl", "Approved"))

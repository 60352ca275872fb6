"""The elements and states of XLIFF 1.2 and 2."""

from collections.abc import Collection

from hybrid_mt.formats.inline import PORTABLE, Text, Writer, text_of
from hybrid_mt.formats.phrase_tags import has_phrase_tags, with_phrase_tags
from hybrid_mt.formats.xliff_tools import status_of
from hybrid_mt.formats.xml import XML_LANGUAGE, Element, name_of

UNITS = ("trans-unit", "segment")  # Of version 1 and of version 2.
SEGMENT_MARK = "{*}mrk[@mtype='seg']"
WAITING_STATES = ("new", "needs-translation")
DONE_STATES = ("translated", "reviewed", "final", "signed-off")
# Version 2 has no state for this, only a prefixed sub-state.
NEEDS_REVIEW, SUB_STATE = "needs-review-translation", "hybrid-mt:needs-review"


def content_of(element: Element, writer: Writer = PORTABLE, kept: Collection[str] = ()) -> Text:
    """Of a source or a target. `kept` is as for `text_of`."""
    if has_phrase_tags(element):
        return with_phrase_tags(text_of(element))
    return text_of(element, writer, kept)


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
    is_header = unit.get("restype") == "x-gettext-domain-header"
    return next(filter(None, choices), "yes") == "yes" and not is_header


def kept_spans(root: Element) -> dict[Element, frozenset[str]]:
    """For a source that starts inside spans that are not to be translated, the ids of those.

    In version 2, such a span may start in one segment of a unit and end in a later one.
    """
    found = {}
    for unit in root.iter("{*}unit"):
        unended: frozenset[str] = frozenset()
        for source in unit.iterfind("*/{*}source"):
            if unended:
                found[source] = unended
            starts = source.iterfind(".//{*}sm[@translate='no']")
            unended |= {own.get("id", "") for own in starts}
            unended -= {own.get("startRef") for own in source.iter("{*}em")}
    return found


def is_copy(unit: Element, original: Element, translation: Element) -> bool:
    """Tools copy the source into a target that is still to be translated."""
    if status := status_of(unit, original.get("mid")):
        is_waiting = status.is_untouched and not status.is_confirmed
    elif name_of(unit) == "segment":
        is_waiting = unit.get("state", "initial") == "initial"
    else:
        targets = (translation, *translation.iterancestors("{*}target"))
        is_waiting = any(own.get("state") in WAITING_STATES for own in targets)
    return is_waiting and words_of(translation) == words_of(original)


def words_of(element: Element) -> list[str]:
    return "".join(map(str, element.itertext())).split()


def needs_review(unit: Element, translation: Element) -> bool:
    if unit.get("subState") == SUB_STATE:
        return unit.get("state", "initial") == "initial"
    return translation.get("state", "").startswith("needs-")

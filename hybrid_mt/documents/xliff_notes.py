"""Telling an XLIFF unit's reviewer about its translations, in place of what we told earlier."""

from collections.abc import Mapping
from itertools import count
from xml.sax.saxutils import quoteattr

from hybrid_mt.documents.review import AUTHOR, BY_MACHINE, Origin, Review
from hybrid_mt.formats.inline import prose_as_xml
from hybrid_mt.formats.xliff_tools import MEMOQ, PHRASE, trados_segment
from hybrid_mt.formats.xml import Element, xml_attributes
from hybrid_mt.formats.xml_source import XmlSource
from hybrid_mt.memory.match import Match

_MATCHES = "urn:oasis:names:tc:xliff:matches:2.0"  # Version 2's module for translation candidates.


def annotate_version_1(
    document: XmlSource, unit: Element, reviews: Mapping[str | None, Review]
) -> None:
    """The reviews are by the `mid` of a segment, or None for the whole unit."""
    last = _standard_children(unit)[-1]  # Other tools' elements must follow ours.
    for mid, review in reviews.items():
        label = "" if mid is None else f"segment {mid}: "
        for old in unit.iterfind(f"{{*}}note[@from='{AUTHOR}']"):
            if (old.text or "").startswith(label):
                document.remove(old)
        for old in unit.iterfind(f"{{*}}alt-trans[@origin='{AUTHOR}']"):
            if mid is None or old.get("mid") == mid:
                document.remove(old)
        if review.origin is Origin.CONFIRMED:
            _mark_as_confirmed(document, unit, mid)
            continue
        about = {"from": AUTHOR, "annotates": "target"}
        document.insert_after(last, _element(unit, "note", about, _text(label + review.note())))
        if match := review.shown_match:
            about = {} if mid is None else {"mid": mid}
            about |= {"match-quality": f"{review.percent}%", "origin": AUTHOR}
            document.insert_after(last, _element(unit, "alt-trans", about, _pair(unit, match)))
        _mark_as_draft(document, unit, mid, review)


def annotate_version_2(
    document: XmlSource, unit: Element, reviews: Mapping[Element, Review]
) -> dict[Element, str]:
    """The reviews are by segment. Returns the ids that segments need for a match to refer to."""
    segments = unit.findall("{*}segment")
    taken = {own.get("id") for own in unit.iter("*")}
    free = (name for number in count(1) if (name := f"s{number}") not in taken)
    names: dict[Element, str] = {}
    notes, matches, outdated = [], [], []
    for number, segment in enumerate(segments, 1):
        if not (review := reviews.get(segment)):
            continue
        label = f"segment {number}: " if len(segments) > 1 else ""
        ours = unit.iterfind(f"{{*}}notes/{{*}}note[@category='{AUTHOR}']")
        outdated += [old for old in ours if (old.text or "").startswith(label)]
        ours = unit.iterfind(f"{{{_MATCHES}}}matches/{{*}}match[@origin='{AUTHOR}']")
        outdated += [old for old in ours if old.get("ref") == f"#{segment.get('id')}"]
        if review.origin is Origin.CONFIRMED:
            continue
        about = {"category": AUTHOR, "appliesTo": "target"}
        notes.append(_element(unit, "note", about, _text(label + review.note())))
        if match := review.shown_match:
            name = segment.get("id") or names.setdefault(segment, next(free))
            matches.append(
                f'<mtc:match xmlns:mtc="{_MATCHES}" ref={quoteattr(f"#{name}")} type="tm" '
                f'similarity="{review.percent}" origin="{AUTHOR}">{_pair(unit, match)}</mtc:match>'
            )

    def update(holder: Element | None, added: list[str], new_holder: str) -> None:
        """The schema allows a unit one holder of each kind, and no empty one."""
        children = [] if holder is None else holder.findall("*")
        if holder is None:
            if added:
                document.insert_before(_standard_children(unit)[0], new_holder)
        elif not children:
            document.replace(holder, new_holder if added else "")
        elif not added and set(children) <= set(outdated):
            document.remove(holder)
        else:
            for old in set(children) & set(outdated):
                document.remove(old)
            for text in added:
                document.insert_after(children[-1], text)

    all_matches = f'<mtc:matches xmlns:mtc="{_MATCHES}">{"".join(matches)}</mtc:matches>'
    update(unit.find(f"{{{_MATCHES}}}matches"), matches, all_matches)
    update(unit.find("{*}notes"), notes, _element(unit, "notes", {}, "".join(notes)))
    return names


def _mark_as_draft(document: XmlSource, unit: Element, mid: str | None, review: Review) -> None:
    """Trados, memoQ and Phrase read only their own states."""
    is_machine, origin = review.origin in BY_MACHINE, review.origin.value.in_trados
    # They would show a machine translation with a percentage as a fuzzy match.
    percent = 0 if is_machine else review.percent
    prefixes = {namespace: prefix for prefix, namespace in unit.nsmap.items() if prefix}
    if (segment := trados_segment(unit, mid)) is not None:
        state = {"conf": "Draft", "origin": origin, "origin-system": AUTHOR}
        document.set_attributes(segment, state | {"percent": str(percent)})
    elif prefix := prefixes.get(MEMOQ):
        state = {f"{prefix}:status": "MachineTranslated" if is_machine else "PreTranslated"}
        if percent or unit.get(f"{{{MEMOQ}}}percent"):
            state[f"{prefix}:percent"] = str(percent)
        document.set_attributes(unit, state)
    elif prefix := prefixes.get(PHRASE):
        state = {f"{prefix}:trans-origin": origin, f"{prefix}:score": str(percent / 100)}
        document.set_attributes(unit, state)


def _mark_as_confirmed(document: XmlSource, unit: Element, mid: str | None) -> None:
    prefixes = {namespace: prefix for prefix, namespace in unit.nsmap.items() if prefix}
    if (segment := trados_segment(unit, mid)) is not None:
        origin = Origin.CONFIRMED.value.in_trados
        document.set_attributes(segment, {"conf": "Translated", "origin": origin})
    elif prefix := prefixes.get(MEMOQ):
        document.set_attributes(unit, {f"{prefix}:status": "ManuallyConfirmed"})
    elif prefix := prefixes.get(PHRASE):
        document.set_attributes(unit, {f"{prefix}:confirmed": "1"})


def _standard_children(unit: Element) -> list[Element]:
    namespace = unit.nsmap.get(unit.prefix, "")
    return unit.findall(f"{{{namespace}}}*")


def _pair(unit: Element, match: Match) -> str:
    source = _element(unit, "source", {}, _text(match.source))
    return source + _element(unit, "target", {}, _text(match.target))


def _element(unit: Element, name: str, attributes: Mapping[str, str], content: str) -> str:
    """In the unit's own namespace."""
    name = f"{unit.prefix}:{name}" if unit.prefix else name
    return f"<{name}{xml_attributes(attributes)}>{content}</{name}>"


def _text(text: str) -> str:
    return prose_as_xml(text, character="")

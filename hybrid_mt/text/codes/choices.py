"""Messages with cases: ICU's {n, plural, one {# file} other {# files}}, and Java's choice."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from hybrid_mt.text.codes.finder import Found, Languages
from hybrid_mt.text.number_classes import sample_numbers
from hybrid_mt.text.segment import Role, Segment

HEAD = re.compile(r"\{\s*[\w.]+\s*,\s*(plural|selectordinal|select|choice)\s*,")
_LIMIT = r"\s*-?[\d.∞]+\s*[#<≤]"
_SYNTAX = re.compile(rf"{HEAD.pattern}(?:(?<=,){_LIMIT})?|\|{_LIMIT}|[{{}}#]")
_BRACE = re.compile("[{}]")
_CATEGORIES = ("zero", "one", "two", "few", "many")
_MOST_PLURALS = 20
_MOST_GROWTH = 50  # Each level of plurals within plurals multiplies a message's length.


class _Brace(NamedTuple):
    kind: str  # Of message; or "case", or "" for a placeholder.
    look: str  # What a model reads for #, or "" where that is no number.


def find_choices(text: str, languages: Languages) -> Iterator[Found]:
    """All but the text of each case is a break. A message that never ends is left alone."""
    if not HEAD.search(text):
        return
    opened: list[_Brace] = []
    pending: list[Found] = []
    start = 0  # Of the syntax between two cases.
    for found in _SYNTAX.finditer(text):
        within = opened[-1] if opened else _Brace("", "")
        between_cases = within.kind in ("plural", "selectordinal", "select")
        if found[1] and not between_cases:
            opened.append(
                _Brace(found[1], within.look if found[1] in ("select", "choice") else "%d")
            )
            start = found.start()
            if found[1] == "choice":
                pending.append(Found(*found.span(), Role.BREAK))
        elif not opened:
            continue
        elif found[0][0] == "{":
            look = within.look
            if within.kind == "plural":
                look = _samples(languages[1]).get(_category(text[start : found.start()]), look)
            opened.append(_Brace("case", look) if between_cases else _Brace("", ""))
            if between_cases:
                pending.append(Found(start, found.end(), Role.BREAK))
        elif found[0] == "}":
            opened.pop()
            if within.kind == "case":
                start = found.start()
            elif within.kind:
                pending.append(
                    Found(start if between_cases else found.start(), found.end(), Role.BREAK)
                )
            if not opened:
                yield from pending
                pending = []
        elif found[0] == "#" and within.kind == "case" and within.look:
            pending.append(Found(*found.span(), Role.MOVABLE, within.look))
        elif found[0][0] == "|" and within.kind == "choice":
            pending.append(Found(*found.span(), Role.BREAK))


def with_target_cases(segment: Segment, language: str) -> Segment:
    """Gives each plural the cases that the target language needs, as copies of its `other`.

    A message with a file's own codes is left as it is, since those may not be repeated.
    """
    text = segment.text
    heads = [own for own in HEAD.finditer(text) if own[1] == "plural"]
    if segment.codes or not 0 < len(heads) <= _MOST_PLURALS:
        return segment
    # From the last, so that a plural inside another is complete when it is copied.
    for head in reversed(heads):
        text = _completed(text, head.end(), _samples(language))
        if len(text) > _MOST_GROWTH * len(segment.text):
            return segment
    return Segment.of([text])


def _completed(text: str, start: int, samples: dict[str, str]) -> str:
    cases = _cases(text, start)
    if "other" not in cases:
        return text
    before, case = text[cases["other"]].split("other", 1)
    one = text[cases.get("one", slice(0))]
    # Russian's `one` also serves 21, so "A file" may only stand for exactly 1.
    if one and "one" in samples and "#" in case and "#" not in one and "=1" not in cases:
        text = text[: cases["one"].start] + one.replace("one", "=1", 1) + text[cases["one"].stop :]
        return _completed(text, start, samples)
    space, at = before[len(before.rstrip()) :] or " ", cases["other"].start + len(before)
    needed = {*samples, "one"} if samples else set()
    added = (name + case + space for name in _CATEGORIES if name in needed and name not in cases)
    return text[:at] + "".join(added) + text[at:]


def _cases(text: str, start: int) -> dict[str, slice]:
    """Each case by its name, with the space before it. A message that never ends has none."""
    cases: dict[str, slice] = {}
    depth, name = 0, ""
    for brace in _BRACE.finditer(text, start):
        if depth == 0 and brace[0] == "}":
            return cases
        if depth == 0:
            name = _category(text[start : brace.start()])
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            cases[name], start = slice(start, brace.end()), brace.end()
    return {}


def _category(before_case: str) -> str:
    return "".join(re.split(r"[\s,}]+", before_case.strip())[-1:])


@cache
def _samples(language: str) -> dict[str, str]:
    from babel import Locale, UnknownLocaleError

    try:
        return sample_numbers(Locale(language).plural_form, language)
    except (UnknownLocaleError, ValueError):
        return {}

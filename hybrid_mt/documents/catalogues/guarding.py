"""Keeping a term or a stored translation from breaking the syntax of a message."""

import logging
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from hybrid_mt.text.codes.choices import HEAD, find_choices
from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.segment import Segment

log = logging.getLogger(__name__)

_PERCENT = re.compile(
    r"%(?:(?P<place>\d+\$|\(\w+\))?[-#+0,(]*+\d*+(?:\.\d+)?[hl]{0,2}(?P<type>[a-zA-Z@%]))?"
)
_BRACE = re.compile(r"(\{{1,3}+)[-\s]*+([\w.]*+)[^{}]*+(\}++)|[{}]")
_BAR = re.compile(r" ?\| ?")
_QUOTING_APOSTROPHE = re.compile(r"(?<=\w)'(?=\{(?!\{)|[#}])")


def is_format(message: str) -> bool:
    """Whether it is one for printf. "50%off" is not."""
    found = list(_PERCENT.finditer(message))
    return all(own["type"] for own in found) and any(
        own[0] == "%%" or not message[own.start() - 1 : own.start()].isdigit() for own in found
    )


def with_percents_doubled(prose: str) -> str:
    """A lone % in a format would stop the program."""
    return _PERCENT.sub(lambda found: found[0] if found["type"] else "%%", prose)


def adds_directives(translation: str, sources: Sequence[str]) -> bool:
    return not _directives(translation) <= set().union(*map(_directives, sources))


def guarded(text: str, sources: Sequence[str], reads_braces: bool, is_stored: bool) -> str | None:
    """A translation with its signs made harmless, or None if no escape suits every library.

    The first of `sources` was translated. The others are its fellow plural forms.
    """
    source = sources[0]
    if is_format(source) and not HEAD.search(source):
        if adds_directives(text, sources):
            return None
        text = with_percents_doubled(text)
    if reads_braces:
        if not _braces(text) <= set().union(*map(_braces, sources)):
            return None
        if not _QUOTING_APOSTROPHE.search(source):  # To ICU, l'{name} has no argument.
            text = _QUOTING_APOSTROPHE.sub("’", text)
    if "|" in source and text.count("|") != source.count("|"):
        # A translator may give the target's own number of plural forms.
        return text if is_stored and {*_BAR.findall(text)} <= {*_BAR.findall(source)} else None
    return text


def warn_of_copy(path: Path, source: str, translation: str) -> None:
    log.warning("%s: %.60r stays, since %.60r would break its syntax", path, source, translation)


def _directives(message: str) -> set[tuple[str, str]]:
    """The arguments that it takes: each one's place or name, and its type."""
    turns = count(1)
    return {
        (own["place"] or f"{next(turns)}$", own["type"])
        for own in _PERCENT.finditer(message)
        if own["type"] not in (None, "%", "n")
    }


def _braces(message: str) -> set[str]:
    """The names of its arguments, and its stray braces. The braces round cases are neither."""
    outside = with_codes(Segment.of([message]), ("", "en"), [(find_choices, "{")]).masked()
    names = {"".join(own.groups("")) or own[0] for own in _BRACE.finditer(outside)}
    return names | {"".join(own[0].split()).split(",")[0] + "}" for own in HEAD.finditer(message)}

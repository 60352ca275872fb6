"""The mark before a menu item's underlined letter: _Open, Save &As, E_xit."""

import re
from collections.abc import Iterator

from hybrid_mt.text.codes.finder import Found, Languages
from hybrid_mt.text.segment import BREAKS, OPENS, Code, Part, Role, Segment

# Inside a word only before a small letter, so AT&T has none.
_ACCELERATOR = re.compile(
    rf"(?<![^\s({OPENS}{BREAKS}-])(?:|[A-Z][a-z]*(?=.[a-z])|[a-z]+(?=&[a-z]))([_&])([^\W\d_])(?!\w*[;_])"
)
_LONGEST_LABEL = 80
_LETTER = re.compile(r"[^\W\d_]")


def find_accelerator(text: str, _: Languages) -> Iterator[Found]:
    if len(text) <= _LONGEST_LABEL and (found := _ACCELERATOR.search(text)):
        is_label = (
            text.replace("&&", "").count(found[1]) == 1
            and text.lstrip(f"_& {OPENS}{BREAKS}")[:1].isupper()
        )
        if is_label:
            yield Found(*found.span(1), Role.ACCELERATOR, found[2])


def with_accelerator(translation: Segment, mark: Code) -> Segment:
    """Before the same letter if the translation has it, and else before its first."""
    parts: list[Part] = list(translation.parts)
    for letter in re.compile(mark.look, re.I), _LETTER:
        for number, part in enumerate(parts):
            if isinstance(part, str) and (found := letter.search(part)):
                parts[number : number + 1] = part[: found.start()], mark, part[found.start() :]
                return Segment.of(parts)
    return Segment.of([mark, *parts])

"""From a text to a segment in which only prose is left to translate."""

from collections.abc import Sequence
from dataclasses import replace

from hybrid_mt.text.codes.accelerators import find_accelerator
from hybrid_mt.text.codes.characters import (
    find_doubled_apostrophes,
    find_invisible,
    find_other_widths,
    find_references,
)
from hybrid_mt.text.codes.choices import find_choices
from hybrid_mt.text.codes.finder import Finder, Languages, Marking
from hybrid_mt.text.codes.layout import find_layout
from hybrid_mt.text.codes.markdown import find_definitions, find_emphasis, find_links, find_literals
from hybrid_mt.text.codes.marks import MARKS, find_marks
from hybrid_mt.text.codes.names import find_commands, find_mixed_names, find_names
from hybrid_mt.text.codes.numbers import find_bare_units, find_numbers
from hybrid_mt.text.codes.placeholders import (
    find_other_tags,
    find_placeholders,
    find_rare_placeholders,
)
from hybrid_mt.text.codes.signs import find_signs
from hybrid_mt.text.codes.tags import find_kept_elements, find_tags
from hybrid_mt.text.scripts import is_written_unspaced
from hybrid_mt.text.segment import PAIRED, Code, Role, Segment
from hybrid_mt.text.segmenting import blanked

# A finder runs only on text with one of its characters, or always if it lists none.
Finders = Sequence[tuple[Finder, str]]

# What an earlier finder takes is hidden from later ones.
FOR_TEXT: Finders = (
    (find_other_widths, ""),
    (find_choices, "{"),
    (find_definitions, ":"),
    (find_literals, "`"),
    (find_other_tags, "{&["),
    (find_kept_elements, "<"),
    (find_commands, "<["),
    (find_links, "]"),
    (find_rare_placeholders, "%{@"),
    (find_tags, "<"),
    (find_placeholders, "%${<:@."),
    (find_references, "&"),
    (find_invisible, ""),
    (find_doubled_apostrophes, "'"),
    (find_accelerator, "_&~"),
    (find_layout, ""),
    (find_mixed_names, "."),
    (find_names, ""),
    (find_emphasis, "*_~`"),
    (find_numbers, ""),
    (find_signs, ""),
    (find_bare_units, ""),
    (find_marks, MARKS),
)
FOR_RUNNING_TEXT: Finders = [own for own in FOR_TEXT if own[0] is not find_accelerator]
# Tokenised text has lost the spacing that most markup is told by.
FOR_TOKENS: Finders = (
    (find_tags, "<"),
    (find_placeholders, "%${<:@."),
    (find_references, "&"),
    (find_invisible, ""),
    (find_numbers, ""),
)


# These tell a code's edges by the spaces or the letters around it.
_BY_SPACES = frozenset(
    (find_rare_placeholders, find_placeholders, find_names, find_numbers, find_signs)
)


def with_codes(segment: Segment, languages: Languages, finders: Finders = FOR_TEXT) -> Segment:
    """Adds to the codes that the segment has already. In the result, all pairs nest."""
    marking = Marking(segment)
    present, is_unspaced = set(marking.text), is_written_unspaced(marking.text, languages[0])
    for finder, characters in finders:
        if not characters or not present.isdisjoint(characters):
            text = blanked(marking.text) if is_unspaced and finder in _BY_SPACES else marking.text
            marking.add(finder(text, languages))
    return _nested(marking.segment())


def _nested(segment: Segment) -> Segment:
    """Pairs that cross, and halves with no partner, become strays."""
    unclosed: dict[int | None, Code] = {}
    strays = set()
    for code in segment.codes:
        if code.role is Role.OPENING:
            unclosed[code.pair] = code
        elif code.role is Role.CLOSING:
            # A tag wins over a bracket or a quote that crosses it.
            while (
                not code.look and code.pair in unclosed and next(reversed(unclosed.values())).look
            ):
                strays.add(unclosed.popitem()[0])
            if not unclosed or next(reversed(unclosed)) != code.pair:
                strays.add(code.pair)
            unclosed.pop(code.pair, None)
    strays.update(unclosed)
    if not strays:
        return segment
    return Segment.of(
        replace(part, role=Role.STRAY, pair=None)
        if isinstance(part, Code) and part.role in PAIRED and part.pair in strays
        else part
        for part in segment.parts
    )

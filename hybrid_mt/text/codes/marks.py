"""Brackets and quotation marks."""

import re
from collections import defaultdict
from collections.abc import Iterator

from hybrid_mt.text.codes.characters import ESCAPED_QUOTES
from hybrid_mt.text.codes.finder import Found, Languages
from hybrid_mt.text.scripts import has_unspaced, is_in_spaced_word
from hybrid_mt.text.segment import BREAKS, STANDING, Role

BRACKETS = dict(zip("([{（【《", ")]}）】》", strict=True))
DOUBLE_QUOTES, SINGLE_QUOTES = '"“”„«»「」『』', "'‘’‚‹›`"
MARKS = "".join([*BRACKETS, *BRACKETS.values(), DOUBLE_QUOTES, SINGLE_QUOTES, "<&"])

# A mark closes the last open one of its family.
_FAMILIES = {mark: opening for opening, closing in BRACKETS.items() for mark in (opening, closing)}
_FAMILIES |= dict.fromkeys('"“”„', '"') | dict.fromkeys("'‘’‚`", "'")
_FAMILIES |= {mark: marks[0] for marks in ("«»", "「」", "『』", "‹›", "<>") for mark in marks}
_MARK = re.compile(
    "|".join([*map(re.escape, ESCAPED_QUOTES), f"[{re.escape(''.join(_FAMILIES))}]"])
)
_NEEDS_NO_PARTNER = re.compile(
    rf'(?:{STANDING}"|(?<!\w)(?:[a-z{STANDING}]|[:;]-?)\))\Z'
)  # 15", b), :)


def find_marks(text: str, _: Languages) -> Iterator[Found]:
    opened = defaultdict[str, list[Found]](list)
    for found in _MARK.finditer(text):
        start, end = found.span()
        look = '"' if found[0] in ESCAPED_QUOTES else found[0].replace("`", "'")
        family, before, after = _FAMILIES[look], text[start - 1 : start], text[end : end + 1]
        may_open, may_close = _sides(look, before, after)
        if may_close and opened[family]:
            opening = opened[family].pop()
            if look == '"' and before == " " and text[opening.end] != " ":
                start -= 1  # The space of "From " is quoted too.
            yield opening
            yield Found(start, end, Role.CLOSING, look, opening.pair)
        elif may_open:
            opened[family].append(Found(start, end, Role.OPENING, look, start))
        elif family not in "'<":  # Those are apostrophes and arrows.
            is_whole = _NEEDS_NO_PARTNER.search(text, max(start - 4, 0), end)
            yield Found(start, end, Role.FIXED if is_whole else Role.STRAY, look)
    for family, waiting in opened.items():
        for opening in waiting:
            if family not in "'<" or text[opening.start] == "`":
                yield opening._replace(role=Role.STRAY, pair=None)


def _sides(mark: str, before: str, after: str) -> tuple[bool, bool]:
    """Whether the mark may open a pair, and whether it may close one."""
    family = _FAMILIES[mark]
    if family in BRACKETS:
        return mark == family, mark != family
    follows_word = is_in_spaced_word(before) or before == STANDING
    may_open = not follows_word and after.strip() not in ("", BREAKS)
    may_close = before.strip() not in ("", BREAKS) and not is_in_spaced_word(after)
    if family == "<":
        return mark == "<" and may_open and after.isalpha(), mark == ">" and may_close
    if family == "'":
        return may_open and mark != "’", may_close
    if family != '"' or not (may_open or may_close) or has_unspaced(before + after):
        return (
            mark not in "」』",
            mark not in "「『",
        )  # Spaces tell nothing here, so the marks take turns.
    return may_open, may_close and mark != "„"

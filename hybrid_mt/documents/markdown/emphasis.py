"""Keeping emphasis at work beside other words than it had.

A delimiter does nothing if a space is inside it, or if punctuation is inside it and a letter
outside. The second is usual in Chinese and Japanese: `は**「設定」**を` is not bold.
"""

import re
import unicodedata
from itertools import groupby

from hybrid_mt.documents.html.pieces import Kind, Markup

EMPHASIS = ("*em", "*strong", "*del", "*ins", "*mark")

Parts = list[str | Markup]


def with_spaces_outside(parts: Parts) -> Parts:
    moved: Parts = []
    for part in parts:
        if isinstance(part, str):
            words, at = part.lstrip(), len(moved)
            while at and _is_emphasis(moved[at - 1], Kind.OPENS):
                at -= 1
            moved[at:at] = filter(None, [part.removesuffix(words)])
            moved += filter(None, [words])
        elif _is_emphasis(part, Kind.CLOSES):
            space = ""
            while moved and isinstance(last := moved[-1], str) and last[-1].isspace():
                space = last[len(last.rstrip()) :] + space
                moved[-1:] = filter(None, [last.rstrip()])
            moved += filter(None, [part, space])
        else:
            moved.append(part)
    joined: Parts = []
    for is_prose, members in groupby(moved, lambda own: isinstance(own, str)):
        group = list(members)
        joined += [re.sub("  +", " ", "".join(map(str, group)))] if is_prose else group
    return joined


def mend_emphasis(parts: Parts, texts: list[str], opening: int, closing: int) -> bool:
    """Changes the parts' texts so that the pair opens and closes, and tells whether it could."""
    if opening and _is_emphasis(parts[opening - 1], Kind.CLOSES):
        return False
    before = texts[opening - 1][-1:] if opening else ""
    after = texts[closing + 1][:1] if closing + 1 < len(texts) else ""
    if texts[opening][0] in "=^+":  # These do nothing inside a word, or beside their own sign.
        inner = texts[opening + 1][:1], texts[closing - 1][-1:]
        is_run = texts[opening][0] in (before, *inner, after)
        return _is_gap(before) and _is_gap(after) and not is_run
    if "~" in (before, after) and "~" not in texts[opening]:  # GitHub looks past a tilde.
        return False
    if not (_is_gap(before) and _is_gap(after)):  # Underscores do nothing inside a word.
        texts[opening] = texts[closing] = texts[closing].replace("_", "*")
    mark = texts[opening][0]
    first = "".join(texts[opening + 1 : opening + 3]).lstrip(mark)[:1]
    last = "".join(texts[max(closing - 2, opening) : closing]).rstrip(mark)[-1:]
    # A reference shows the same letter, but has punctuation at both ends.
    if not _is_gap(before) and _is_sign(first):
        if not isinstance(parts[opening - 1], str):
            return False
        texts[opening - 1] = f"{texts[opening - 1][:-1]}&#{ord(before)};"
    if not _is_gap(after) and _is_sign(last):
        if not isinstance(parts[closing + 1], str):
            return False
        texts[closing + 1] = f"&#{ord(after)};{texts[closing + 1][1:]}"
    return True


def _is_emphasis(part: str | Markup, kind: Kind) -> bool:
    return isinstance(part, Markup) and part.piece.kind is kind and part.piece.name in EMPHASIS


def _is_sign(character: str) -> bool:
    return bool(character) and unicodedata.category(character)[0] in "PS"


def _is_gap(character: str) -> bool:
    """Older parsers take only ASCII's symbols for punctuation."""
    if not character.strip() or unicodedata.category(character)[0] == "P":
        return True
    return character.isascii() and _is_sign(character)

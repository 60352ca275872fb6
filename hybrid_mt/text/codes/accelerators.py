"""The mark before a menu item's underlined letter: _Open, Save &As, E_xit, 開く(_O)."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hybrid_mt.text.codes.finder import Found, Languages
from hybrid_mt.text.scripts import CHINESE, JAPANESE, KOREAN, has_caseless, is_hangul, is_wide
from hybrid_mt.text.segment import BREAKS, OPENS, Code, Part, Role, Segment

# Inside a word only before a small letter, so AT&T has none.
_ACCELERATOR = re.compile(
    rf"(?<![^\s({OPENS}{BREAKS}-])(?:|[A-Z][a-z]*(?=.[a-z])|[a-z]+(?=&[a-z]))([_&])([^\W\d_])(?!\w*[;_])"
)
# Chinese, Japanese and Korean add the letter, since no key types their own.
_ADDED = re.compile(r" ?[(（](_(?=[a-z])|[_&](?=\d)|[_&~](?=[A-Z]))(\w)[)）](?! ?[^\W\d_])")
_ADDING = JAPANESE | CHINESE | KOREAN
_LONGEST_LABEL = 80
_LETTER = re.compile(r"[^\W\d_]")


def find_accelerator(text: str, languages: Languages) -> Iterator[Found]:
    if (found := _ADDED.search(text)) and (languages[0] in _ADDING or _is_east_asian(text)):
        yield Found(*found.span(), Role.ACCELERATOR, found[2])
    elif len(text) <= _LONGEST_LABEL and (found := _ACCELERATOR.search(text)):
        is_label = (
            text.replace("&&", "").count(found[1]) == 1
            and text.lstrip(f"_& {OPENS}{BREAKS}")[:1].isupper()
        )
        if is_label:
            yield Found(*found.span(1), Role.ACCELERATOR, found[2])


def without_accelerators(source: str, target: str) -> tuple[str, str]:
    """A pair to learn from. Models never see the source's accelerator, so the target's goes too."""
    if "_" not in source and "&" not in source and "(~" not in source:
        return source, target
    if not (found := next(find_accelerator(source, ("", "")), None)):
        return source, target
    mark = source[found.start : found.end].lstrip(" (（")[0]
    bare = source[: found.start] + source[found.end :]
    if _ADDED.search(target):
        return bare, _ADDED.sub("", target)
    unmarked, count = re.subn(rf"{mark}(?=\w)(?!\w+;)", "", target)
    return (bare, unmarked) if count <= 1 else (source, target)


def with_accelerator(translation: Segment, mark: Code, language: str) -> Segment:
    """Before the same letter if the translation has it, and else before its first."""
    parts: list[Part] = list(translation.parts)
    if added := _ADDED.fullmatch(mark.text):
        mark = replace(mark, text=added[1])
    is_added = (
        has_caseless(translation.text) if language in _ADDING else _is_east_asian(translation.text)
    )
    if is_added and mark.look.isascii():
        last = parts.pop() if isinstance(parts[-1], str) else ""
        assert isinstance(last, str)
        label = last.rstrip(".…:：。?？!！ ")
        mark = replace(mark, text=f"({mark.text}{mark.look.upper()})")
        return Segment.of([*parts, label, mark, last[len(label) :]])
    initial = [re.compile(rf"\b{mark.look}", re.I)] if added else []
    for letter in *initial, re.compile(mark.look, re.I), _LETTER:
        for number, part in enumerate(parts):
            if isinstance(part, str) and (found := letter.search(part)):
                parts[number : number + 1] = part[: found.start()], mark, part[found.start() :]
                return Segment.of(parts)
    return Segment.of([mark, *parts])


def _is_east_asian(text: str) -> bool:
    """Whether a third of its letters are Chinese, Japanese or Korean."""
    if text.isascii():
        return False
    count = sum(is_wide(own) or is_hangul(own) for own in text)
    return count > 0 and 3 * count >= sum(map(str.isalpha, text))

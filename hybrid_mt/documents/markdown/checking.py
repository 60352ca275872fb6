"""Parsing the translated Markdown again, to see that it has the elements of its source."""

from bisect import bisect
from collections import Counter
from dataclasses import replace

from hybrid_mt.documents.html.editing import Editor, replacement
from hybrid_mt.documents.markdown.events import Parsed
from hybrid_mt.documents.markdown.writing import Writing

_TAGS = {"<em>": "Emphasis", "<strong>": "Strong", "<del>": "Strikethrough"}
_OF_EXTENSIONS = ("<ins>", "</ins>", "<mark>", "</mark>")  # The parser takes those for text.
_NO_ELEMENTS = ("Text", "SoftBreak", "Html", "</em>", "</strong>", "</del>", *_OF_EXTENSIONS)


def checked_text(source: str, body: int, editor: Editor) -> str:
    """A passage whose elements differ gets tags for its emphasis, or failing that its source."""
    if not editor.edits:
        return source
    for is_last_try in False, True:
        text, numbers, starts = _edited(source, editor)
        old_starts = [editor.edits[number].start for number in numbers]
        new_body = body + sum(
            len(new) - (editor.edits[at].end - editor.edits[at].start)
            for at, new in editor.outermost(0, body)
        )
        wanted, found = _elements(source, body, old_starts), _elements(text, new_body, starts)
        faulty = {max(place - 1, 0) for place, _ in (wanted - found) + (found - wanted)}
        if not faulty:
            return text
        for number in (numbers[place] for place in sorted(faulty)):
            start, end, _, write = edit = editor.edits[number]
            if is_last_try:
                editor.warn_of(source[start:end])
                editor.edits[number] = replacement(start, end, source[start:end])
            elif isinstance(write, Writing):
                editor.edits[number] = edit._replace(write=replace(write, uses_tags=True))
    return editor.text()


def _edited(source: str, editor: Editor) -> tuple[str, list[int], list[int]]:
    """The text, the numbers of its outermost edits, and where each starts in it."""
    stretches: list[str] = []
    numbers, starts = [], []
    end = length = 0
    for number, text in editor.outermost(0, len(source)):
        kept, end = source[end : editor.edits[number].start], editor.edits[number].end
        stretches += kept, text
        numbers.append(number)
        starts.append(length + len(kept))
        length += len(kept) + len(text)
    return "".join([*stretches, source[end:]]), numbers, starts


def _elements(text: str, body: int, starts: list[int]) -> Counter[tuple[int, str]]:
    """Each element, with the number of edits that start before it."""
    found = Counter[tuple[int, str]]()
    for step, name, start, _, details in Parsed(text, body).events():
        if name == "InlineHtml" and (details in _TAGS or details in _NO_ELEMENTS):
            name = _TAGS.get(details, details)
        if step != "End" and name not in _NO_ELEMENTS:
            found[bisect(starts, start), name] += 1
    return found

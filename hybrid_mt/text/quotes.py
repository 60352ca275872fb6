"""Quotation marks in the target language's style."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from hybrid_mt.text.codes.characters import ESCAPED_QUOTES
from hybrid_mt.text.codes.marks import DOUBLE_QUOTES, SINGLE_QUOTES
from hybrid_mt.text.segment import Code, Part, Segment

Quotes = dict[int | None, str]  # The opening mark that a system wrote for each pair.

# Each language's pairs, the usual one first and then the one for a quotation inside it.
_BY_LANGUAGES = {
    "de cs sk sl bg lt et is": ("„“", "‚‘", "»«"),
    "fr": ("«»", "“”"),
    "es it pt ca el no nb nn ar fa": ("«»", "“”"),
    "ru uk be": ("«»", "„“"),
    "pl ro hu hr": ("„”", "«»"),
    "sv fi": ("””", "’’"),
    "da": ("»«", "›‹", "„“"),
    "ja": ("「」", "『』", "“”"),
    "zh": ("“”", "‘’", "「」", "『』"),
    "en": ('""', "''", "“”", "‘’"),
}
_STYLES = {code: styles for codes, styles in _BY_LANGUAGES.items() for code in codes.split()}
_STRAIGHT = ('""', "''")
_OTHERWISE = ("“”", "‘’", *_STRAIGHT)  # Where we do not know the style, straight marks stay.
_MOST_LITERAL_PARTS = 4


def closing_marks(language: str) -> list[str]:
    """Those that never open a quotation."""
    styles = _STYLES.get(language, _OTHERWISE)
    return sorted({own[1] for own in styles} - {own[0] for own in styles})


def is_quote(code: Code) -> bool:
    return code.pair is not None and code.look != "" and code.look in DOUBLE_QUOTES + SINGLE_QUOTES


def in_quoting_style(
    segment: Segment, source: str, language: str, chosen: Mapping[int | None, str]
) -> Segment:
    """`chosen` has the opening mark that the system wrote for a pair, which knows the domain's."""
    # Escaped marks are syntax. A literal keeps its straight marks if the system kept them too.
    kept = {own.pair for own in segment.codes if own.text in ESCAPED_QUOTES}
    for own in _untranslated(segment, source):
        if own.text in "'\"" and chosen.get(own.pair) == own.text:
            kept.add(own.pair)
    parts: list[Part] = []
    closings: dict[int | None, str] = {}
    by_look: dict[str, str] = {}  # So that one line quotes in one way.
    after_opening = False
    for part in segment.parts:
        if isinstance(part, str):
            parts.append(part.lstrip(" ") if after_opening else part)
        elif not is_quote(part) or part.pair in kept:
            parts.append(part)
        elif part.pair in closings:
            if isinstance(parts[-1], str):
                parts[-1] = parts[-1].rstrip()
            parts.append(replace(part, text=" " * (part.text[0] == " ") + closings.pop(part.pair)))
        else:
            style = _style(part.look, chosen.get(part.pair), language, bool(closings))
            style = style if closings else by_look.setdefault(part.look, style)
            opening, closing = style[0], style[1]
            space = " " if language == "fr" and opening == "«" else ""
            parts.append(replace(part, text=opening + space))
            closings[part.pair] = space + closing
        after_opening = isinstance(part, Code) and is_quote(part) and part.pair in closings
    return Segment.of(parts)


def _untranslated(segment: Segment, source: str) -> Iterator[Code]:
    """The opening mark of each quotation that is spelt as in the source, such as 'rb'."""
    starts: dict[int | None, int] = {}
    for at, part in enumerate(segment.parts):
        if (
            isinstance(part, Code)
            and is_quote(part)
            and (start := starts.setdefault(part.pair, at)) < at
        ):
            quotation = Segment(segment.parts[start : at + 1])
            if at - start <= _MOST_LITERAL_PARTS and quotation.text in source:
                yield quotation.codes[0]


def _style(look: str, chosen: str | None, language: str, is_inner: bool) -> str:
    styles = _STYLES.get(language, _OTHERWISE)
    # A straight mark that was only copied says nothing about the domain's style.
    allowed = styles if chosen in (look, None) else (*styles, *_STRAIGHT)
    return next((own for own in allowed if own[0] == (chosen or look)), styles[is_inner])

"""Writing a term where a search cannot choose its form: as a code, which every system copies."""

import re
from collections.abc import Sequence
from dataclasses import replace

from hybrid_mt.glossary.finding import Use
from hybrid_mt.glossary.inflection import forms_of
from hybrid_mt.glossary.term import Term
from hybrid_mt.glossary.words import WORD, reading_of
from hybrid_mt.text.capitals import capitalised, lower
from hybrid_mt.text.segment import Code, Part, Role, Segment

_MOST_WORDS = 12  # The search takes up to 16 tokens in one piece.
_PLAIN = re.compile(r"[^\d_!-&(-,./:-@\[-`{-~«»“”„]+")
_LOOK = re.compile(r"[\w.+-]{1,40}(?: [\w.+-]{1,40}){0,5}")


class TermCode(Code):
    """Unlike other codes, it takes a capital at the start of a sentence."""


def target_for(term: Term, use: Use, language: str) -> str:
    """Spreadsheets give every cell a capital, which a word in running text should not get."""
    target = use.text if term.status == "keep" else term.target
    if term.status == "keep":
        is_ordinary = term.source.islower() and target[1:].islower()
        return lower(target, language) if is_ordinary else target
    words = target.split()
    if language == "de" or not (term.source[0].isupper() and use.text[0].islower()):
        return target
    # Where the source has a capital on every word, so may the target.
    count = len(words) if len(term.source.split()) > 1 and term.source.istitle() else 1
    count = len(words) if target.istitle() and len(words) > 2 else count
    small = (
        lower(own, language) if own.istitle() or own[1:].islower() else own for own in words[:count]
    )
    return " ".join([*small, *words[count:]])


def suits_search(use: Use) -> bool:
    """Whether it is words alone on both sides. A number or a sign is a code in a translation."""
    texts = use.text, *(term.target for term in use.wanted)
    return use.wanted[0].status != "keep" and all(
        _PLAIN.fullmatch(text) and len(WORD.findall(text)) <= _MOST_WORDS for text in texts
    )


def code_for(use: Use, language: str) -> Code:
    term = use.wanted[0]
    text = target_for(term, use, language)
    if term.status != "keep" and "many" in use.groups and "one" not in use.groups:
        forms = forms_of(tuple(text.split()), language, term.part_of_speech)
        text = next((" ".join(own.words) for own in forms if own.slot == "many"), text)
    # What is not to be translated keeps its small first letter too.
    kind = Code if term.status == "keep" and use.text[0].islower() else TermCode
    is_readable = _LOOK.fullmatch(text) and len(WORD.findall(text)) <= _MOST_WORDS
    return kind(text, Role.MOVABLE, text if is_readable else "")


def with_first_capital(translation: Segment, source: Segment, language: str) -> Segment:
    first = translation.parts[0] if translation.parts else None
    if (
        isinstance(first, TermCode)
        and first.text.split()[0].islower()
        and source.text[:1].isupper()
    ):
        return Segment(
            (replace(first, text=capitalised(first.text, language)), *translation.parts[1:])
        )
    return translation


def with_parts(sentence: Segment, parts: Sequence[tuple[int, int, Part]]) -> Segment:
    """Each part takes the place of a stretch of the `readable` text, which has no accelerator."""
    pieces: list[Part] = []
    for part in sentence.parts:
        # One entry for each character that can be read.
        pieces += part if isinstance(part, str) else [part, *[""] * (len(reading_of(part)) - 1)]
    for start, end, part in parts:
        pieces[start:end] = [part, *[""] * (end - start - 1)]
    return Segment.of(pieces)

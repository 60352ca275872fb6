"""Capitals before a colon: a speaker or a heading. Each is a text of its own, or a name."""

import re
from collections.abc import Iterable, Iterator

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.corpus.lines import one_line
from hybrid_mt.documents.filler import Draft
from hybrid_mt.documents.review import BY_MACHINE
from hybrid_mt.documents.subtitles.cues import Span

_WORD = re.compile(r"[^\W\d_]+")
_TITLES = frozenset(("DR", "MR", "MRS", "MS"))
_INSIDE_SENTENCE = re.compile(r"(?=\b(\w+,|\w+|Dr\.|Mrs?\.|Ms\.) ([^\W\d_]+))")
_ARTICLES = ("a", "an", "the")
_WITH_CAPITAL_NOUNS = ("de", "lb")
_SYNTAX = re.compile(r"[<>{}\\]")


def to_translate(text: str, labels: list[Span], speech: Iterable[str], language: str) -> list[Span]:
    if not labels:
        return []
    names = set(_names(speech, base_language(language)))

    def is_name(label: str) -> bool:
        words = [word for word in _WORD.findall(label) if word[1:]]
        return names.issuperset(words) or words[0] in _TITLES

    return [own for own in labels if not is_name(text[slice(*own)])]


def translation_of(label: str, draft: Draft) -> str:
    """A model that does not know a name repeats it, and may add words of its own."""
    text = one_line(draft.segment.text).strip(" \xa0\u202f.:。：")
    is_repeated = f" {label.casefold()} " in f" {text.casefold()} "
    if not _WORD.search(text) or _SYNTAX.search(text):
        return label
    return label if is_repeated and draft.review.origin in BY_MACHINE else text


def _names(speech: Iterable[str], language: str) -> Iterator[str]:
    """The words that have a capital inside a sentence, in capitals."""
    for before, word in (own for line in speech for own in _INSIDE_SENTENCE.findall(line)):
        may_be_noun = language in _WITH_CAPITAL_NOUNS or before.lower() in _ARTICLES
        if word.istitle() and (before[-1] in ",." or not may_be_noun):
            yield word.upper()

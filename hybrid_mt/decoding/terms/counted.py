"""Keeping an article from between a count and the term that it counts.

A table learns "notebooks" as "les notebooks", and a term that takes over that phrase gets its
article too. A number that may be a label is left alone: "à la ligne 3 les carnets" is right.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hybrid_mt.decoding.source_tokens import SourceTokens
from hybrid_mt.decoding.terms.nouns import Agreement, Nouns
from hybrid_mt.text.articles import articles_of
from hybrid_mt.text.segment import Role

_MOST_ADJECTIVES = 2
_WHOLE_NUMBER = re.compile(r"(?!1[89]\d\d$|20\d\d$)\d+|\d{1,3}(?:[,.\s]\d{3})+")  # But no year.
# Its type or its name must say so. A bare %s may be a person, as in "Give %s permissions".
_NUMBER_PLACEHOLDER = re.compile(
    r"%[^a-zA-Z(]*(?:\(\w+\))?(?:[hlLqjzt]*[diun]|<PRI\w+>)|\{\w*(?::,?[dn]|, ?number)\}"
    r"|[%$]?[({]* ?(?:n|num|number|num_\w+|(?:\w+_)?count|\w+Count) ?(?:\)s|\}+)"
)


class Count(NamedTuple):
    last: int  # Its last token in the source.
    between: range  # The source's tokens from there to the term.
    is_plural: bool | None  # A placeholder may be either.


class Counting:
    def __init__(self, nouns: Nouns, source: str, target: str) -> None:
        self._nouns, self._source_articles = nouns, articles_of(source).plain
        articles = (own for word in articles_of(target).plain for own in nouns.tokens(word))
        self._articles = sorted(map(str.split, articles), key=len, reverse=True)

    def count_before(self, tokens: SourceTokens, begin: int) -> Count | None:
        """That of the term which begins there, if only a few plain words lie between them."""
        for last, is_plural in _numbers(tokens):
            between = range(last + 1, begin)
            if last < begin and len(between) <= _MOST_ADJECTIVES:
                words = (tokens.words[at].lower() for at in between)
                if all(own.isalpha() and own not in self._source_articles for own in words):
                    return Count(last, between, is_plural)
        return None

    def stray_article(
        self, words: list[str], origins: list[int], start: int, count: Count, noun: Agreement
    ) -> slice:
        """The tokens to leave out, often none. The term's words are those from `start` on."""
        number = next((at for at in reversed(range(start)) if origins[at] == count.last), None)
        if number is None or not noun.is_noun or count.is_plural not in (None, noun.is_plural):
            return slice(0, 0)
        first = number + 1
        article = next((own for own in self._articles if words[first:start][: len(own)] == own), [])
        end = first + len(article)
        # If a word between them has no other translation, the article may be that: "3 of them".
        is_stray = set(origins[end:start]) <= set(count.between) <= set(origins[end:])
        if not is_stray or self._is_label(words, origins, number):
            return slice(0, 0)
        return slice(first, end)

    def _is_label(self, words: list[str], origins: list[int], number: int) -> bool:
        """Whether the number follows a noun or a name, as in "ligne 3" and "Python 3"."""
        if not number or not (word := words[number - 1]).isalpha():
            return False
        is_name = number > 1 and word[0].isupper() and words[number - 2].isalpha()
        spellings = word, word.lower()
        return is_name or (
            any(map(self._nouns.is_noun, spellings)) and not self._nouns.is_grammatical(word)
        )


def _numbers(tokens: SourceTokens) -> Iterator[tuple[int, bool | None]]:
    """The last token of each that could be a count, and whether it is plural."""
    for _, end, (code, *others) in tokens.anchors:
        if others:
            continue
        if code.role is Role.NUMBER:
            if _WHOLE_NUMBER.fullmatch(code.text):
                yield end - 1, code.text != "1"
        elif code.is_sample or _NUMBER_PLACEHOLDER.fullmatch(code.text):
            yield end - 1, None

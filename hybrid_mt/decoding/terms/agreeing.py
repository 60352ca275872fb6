"""Making the words around a term agree with it, where the models chose them for another word."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product

from hybrid_mt.decoding.terms.nouns import Agreement, Nouns
from hybrid_mt.glossary.inflection import bases_of, forms_of, possible_bases
from hybrid_mt.text.articles import GENDERS, Row, articles_of

_CACHED_WORDS = 50_000
_LONGEST_ARTICLE = 3  # In tokens.
# What may stand between a French subject and an adjective that agrees with it.
_COPULA = re.compile(
    r"(?:(?:ne|n&apos;|n ’|pas|plus|déjà|trop|non|a|ont|peut|peuvent|doit|doivent|va|vont|pu) )*"
    r"(?:est|sont|sera|seront|être|été) (?:(?:pas|plus|déjà|trop|non) )*"
)
ROMANCE = ("es", "fr", "it", "pt")
_CONJUNCTIONS = frozenset(("et", "ou", "y", "e", "o", "u", "ed"))
_PREPOSITIONS = frozenset(
    ("de", "d&apos;", "’", "du", "des", "del", "do", "da", "di", "à", "en", "dans", "sous", "sans")
)


class Agreeing:
    def __init__(self, nouns: Nouns, language: str) -> None:
        self._nouns, self._language = nouns, language
        self._articles = articles_of(language)
        self._adjective_forms = lru_cache(_CACHED_WORDS)(self._forms_as_adjective)

    def swaps(self, old: Agreement, new: Agreement) -> Iterator[tuple[str, str]]:
        """Each article that suits the old noun, with those that say the same before the new one."""
        tokens = self._nouns.tokens
        for row in self._articles.rows(new.is_plural):
            for article, other in product(_suiting(row, old), _suiting(row, new)):
                yield from ((own, tokens(other)[0]) for own in tokens(article))

    def gender_shown(self, before: Sequence[str]) -> str:
        """That of a singular noun after these words, if its article leaves no doubt."""
        for start in range(max(len(before) - _LONGEST_ARTICLE, 0), len(before)):
            if found := self._rows_by_tokens[0].get(" ".join(before[start:]).lower()):
                own = {
                    at for article, row in found for at, cell in enumerate(row) if article in cell
                }
                is_sure = len(own) == 1 and self._nouns.has_genders
                return GENDERS[own.pop()] if is_sure else ""
        return ""

    def fit(
        self, words: list[str], origins: list[int], start: int, end: int, noun: Agreement
    ) -> None:
        """Changes both lists. The term's words are those from `start` to `end`."""
        if noun.gender is not None and self._language in ROMANCE:
            self._fit_adjective(words, origins, start, end, noun)
        if not words[start].islower() or self._shares_article(words, end):
            noun = noun._replace(shows_number=False)  # As in "les PDF" and "les nom et prénom".
        self._fit_article(words, origins, start, noun)

    def joins(self, first: str, second: str) -> bool:
        """Whether two nouns that were neighbours in the source must be written as one."""
        return False

    def _fit_article(self, words: list[str], origins: list[int], end: int, noun: Agreement) -> str:
        """Returns the article that now ends there, if any."""
        for start in range(max(end - _LONGEST_ARTICLE, 0), end):
            text = " ".join(words[start:end])
            if found := self._rows_for(text.lower(), noun):
                suiting = [own for _, row in found if row for own in _suiting(row, noun)]
                if found[0][0] in suiting:
                    return found[0][0]
                if not suiting or self._may_be_pronoun(words, start):
                    return ""
                # The case that a German article needs may show in the word before it.
                before = words[start - 1] if start else ""
                best = max(suiting, key=lambda own: self._nouns.score(before, own.split()[0]))
                article = self._nouns.tokens(best)[0]
                words[start:end] = new = (
                    article.capitalize() if text[0].isupper() else article
                ).split()
                origins[start:end] = origins[start], *[-1] * (len(new) - 1)
                return best
        return ""

    def _rows_for(self, text: str, noun: Agreement) -> list[tuple[str, Row]]:
        """The articles that these tokens spell, each with its row in the noun's number.

        A phrase or a match that had the noun in the other number may have lent its article.
        """
        own = self._rows_by_tokens[noun.is_plural].get(text, [])
        if own or not noun.shows_number or noun.gender is None or text in self._articles.doubtful:
            return own
        others = self._rows_by_tokens[not noun.is_plural].get(text, [])
        return [(word, self._articles.counterpart(row, noun.is_plural)) for word, row in others]

    def _shares_article(self, words: list[str], end: int) -> bool:
        """Whether "and" joins the noun that ends there to a word with no article of its own."""
        if end + 1 >= len(words) or words[end] not in _CONJUNCTIONS:
            return False
        after = words[end + 1], " ".join(words[end + 1 : end + 3])
        return not any(text in rows for text in after for rows in self._rows_by_tokens)

    def _may_be_pronoun(self, words: list[str], at: int) -> bool:
        return False

    def _fit_adjective(
        self, words: list[str], origins: list[int], start: int, end: int, noun: Agreement
    ) -> None:
        """One that follows at once, or after "is"."""
        is_subject = all(own.lower() in self._nouns.function_words for own in words[:start])
        # After "of", it may belong to an earlier noun: "the green file list".
        last = max(origins[start:end])
        is_near = end < len(words) and max(last - (end - start) - 1, 0) <= origins[end] <= last
        is_own = is_near and last + 1 not in origins[:start]
        if not (is_subject or is_own) and not _PREPOSITIONS.isdisjoint(
            words[max(start - 2, 0) : start]
        ):
            return
        if copula := is_subject and _COPULA.match(" ".join(words[end:])):
            end += copula[0].count(" ")
        if (
            end < len(words)
            and words[end].islower()
            and (copula or not self._nouns.is_noun(words[end]))
        ):
            wanted = ("many" if noun.is_plural else "one") + ":f" * (noun.gender == 1)
            words[end] = self._adjective_forms(words[end]).get(wanted, words[end])

    def _forms_as_adjective(self, word: str) -> dict[str, str]:
        """By slot. Only a word that the models know in all four forms is taken for an adjective."""
        if len(word) <= 3:
            return {}
        known = {(own,) for own in possible_bases(word, self._language) if self._nouns.knows(own)}
        for base in [*(base for base, _ in bases_of((word,), self._language, known)), (word,)]:
            own = (
                form
                for form in forms_of(base, self._language, "adjective")
                if self._nouns.knows(form.words[0])
            )
            forms = {form.slot: form.words[0] for form in own}
            is_small = (
                len(base[0]) <= 3 or base[0] in _PREPOSITIONS or word in self._nouns.function_words
            )
            if (
                len(forms) == 4
                and not is_small
                and not (len(base[0]) <= 5 and self._nouns.is_grammatical(base[0]))
            ):
                return forms
        return {}

    @cached_property
    def _rows_by_tokens(self) -> list[dict[str, list[tuple[str, Row]]]]:
        found: list[dict[str, list[tuple[str, Row]]]] = [{}, {}]
        for by_tokens, rows in zip(found, map(self._articles.rows, (False, True)), strict=True):
            for row in rows:
                for article in dict.fromkeys(word for cell in row for word in cell):
                    for text in self._nouns.tokens(article):
                        by_tokens.setdefault(text, []).append((article, row))
        return found


def _suiting(row: Row, noun: Agreement) -> Sequence[str]:
    cells = row if noun.gender is None else [row[noun.gender]]
    return list(dict.fromkeys(cell[noun.sound] for cell in cells))

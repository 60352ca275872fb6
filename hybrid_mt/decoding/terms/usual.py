"""How a system translates a source term when left alone, and in which forms."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.decoding.terms.nouns import Nouns
from hybrid_mt.glossary.inflection import bases_of, forms_of, inflection_of
from hybrid_mt.glossary.words import holds_run

_LISTED, _KEPT, _INFLECTED = 30, 10, 4
_LEAST_PROBABILITY = 0.002
_SURELY_VERB = 7  # Known forms.


class Usual(NamedTuple):
    words: tuple[str, ...]  # Tokens.
    probability: float
    slots: frozenset[str]  # Those that it may fill.
    base: tuple[str, ...]

    @property
    def is_verb(self) -> bool:
        return not any(slot.startswith(("one", "many")) for slot in self.slots)


class UsualTranslations:
    def __init__(self, table: _native.PhraseTable, nouns: Nouns, language: str) -> None:
        self._table, self._nouns, self._language = table, nouns, language
        self.chances = lru_cache(50_000)(self._chances)

    def of(self, readings: list[str], base: str, groups: frozenset[str]) -> list[Usual]:
        """`readings` are the term's tokens in the sentence, in each case that it may be read in."""
        chances = Counter[tuple[str, ...]]()
        for reading in readings:
            chances |= self.chances(reading)
        bases = {_lower(own, self._language) for own in (*chances, *self.chances(base))}
        found = {
            words: Usual(words, chance, *self._analysed(words, bases, groups))
            for words, chance in chances.most_common(_KEPT)
        }
        # Longer phrases have them in forms that the term alone never has.
        for own in list(found.values())[:_INFLECTED]:
            forms = [
                f for f in forms_of(own.base, self._language) if (f.kind == "verb") == own.is_verb
            ]
            for form in forms:
                if form.words not in found and all(map(self._nouns.knows, form.words)):
                    slots = frozenset(other.slot for other in forms if other.words == form.words)
                    found[form.words] = Usual(form.words, 0, slots, own.base)
        for own in list(found.values()):
            words = own.words[0].capitalize(), *own.words[1:]
            if words not in found and self._nouns.knows(words[0]):
                found[words] = own._replace(words=words, probability=0)
        return list(found.values())

    def is_verb(self, words: tuple[str, ...]) -> bool:
        """Whether a base form is known as a verb's."""
        verbs = [form for form in forms_of(words, self._language) if form.kind == "verb"]
        known = {own.words for own in verbs if all(map(self._nouns.knows, own.words))}
        plurals = (own for own in forms_of(words, self._language) if own.slot == "many")
        if self._language in ("fr", "es", "pt") and any(
            self._nouns.knows(own.words[0]) and own.words != words for own in plurals
        ):
            return len(known) > _SURELY_VERB  # French "usager" has "usage" and "usagé" beside it.
        return len(known) >= (6 if self._nouns.is_noun(words[0]) else 3)

    def _chances(self, source: str) -> Counter[tuple[str, ...]]:
        """Without the articles and other words that happened to be linked with them."""
        found, small = Counter[tuple[str, ...]](), self._nouns.function_words
        for text, chance in _native.usual_translations(self._table, source, _LISTED):
            words = text.split()
            while words and words[0].lower() in small:
                del words[0]
            while words and words[-1] in small:
                del words[-1]
            if any(map(str.isalpha, "".join(words))) and chance >= _LEAST_PROBABILITY:
                likelier = (own for own in found if holds_run(words, own))
                found[next(likelier, tuple(words))] += chance  # type: ignore[assignment]
        return found

    def _analysed(
        self, words: tuple[str, ...], bases: set[tuple[str, ...]], groups: frozenset[str]
    ) -> tuple[frozenset[str], tuple[str, ...]]:
        words = _lower(words, self._language)
        if not inflection_of(self._language):
            return frozenset(["one"]), words
        readings = list(bases_of(words, self._language, None if self._language == "ru" else bases))
        is_noun = self._nouns.is_noun(words[0]) or words[-1][0].isupper()
        verbs = [own for own in readings if own[1].kind == "verb"]
        if verbs and not is_noun and not any(self._nouns.is_noun(own[0]) for own, _ in readings):
            readings = verbs  # French "supprimés" is no plural of a noun "supprimé".
        if not any(form.kind == "noun" for _, form in readings):
            if readings and not is_noun:
                return frozenset(form.slot for _, form in readings), readings[0][0]
            if not is_noun and self.is_verb(words):
                return frozenset(["infinitive"]), words
            readings = [
                (words, own) for own in forms_of(words, self._language) if own.words == words
            ]
        nouns = [(base, form) for base, form in readings if form.kind == "noun"] or readings
        # One form may be both a plural and a genitive of the singular. The source tells which.
        number = "many" if "many" in groups else "one"
        slots = {form.slot for _, form in nouns if form.group == number}
        if not slots and nouns[0][0] != words:
            slots = {form.slot for _, form in nouns}
        return frozenset(slots or [number]), nouns[0][0]


def _lower(words: tuple[str, ...], language: str) -> tuple[str, ...]:
    is_titled = language != "de" and words[0].istitle()
    return (words[0].lower(), *words[1:]) if is_titled else words

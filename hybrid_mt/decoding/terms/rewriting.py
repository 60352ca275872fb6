"""From a term in a sentence to the ways in which the search may write it."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.source_tokens import Tokenising
from hybrid_mt.decoding.terms.agreeing import ROMANCE, Agreeing
from hybrid_mt.decoding.terms.counted import Counting
from hybrid_mt.decoding.terms.english import EnglishNouns
from hybrid_mt.decoding.terms.forms import Choice, FormChooser
from hybrid_mt.decoding.terms.german import GermanAgreeing, GermanFormChooser, GermanNouns
from hybrid_mt.decoding.terms.nouns import Agreement, Nouns
from hybrid_mt.decoding.terms.russian import RussianNouns
from hybrid_mt.decoding.terms.usual import Usual, UsualTranslations
from hybrid_mt.glossary.finding import Use
from hybrid_mt.glossary.inflection import forms_of
from hybrid_mt.glossary.obeying import COMPOUNDING, SHORTEST_COMPOUND_PART
from hybrid_mt.glossary.term import Term
from hybrid_mt.glossary.writing import target_for
from hybrid_mt.text.articles import articles_of
from hybrid_mt.text.capitals import capitalised, lower
from hybrid_mt.text.morphology.clitics import without_outer_clitics
from hybrid_mt.text.scripts import has_unspaced

# The old words, the new article, the form, the words that models see for it, and a log probability.
Rewrite = tuple[str, str, str, str, float]

JOINER = "\ufdd5"  # Makes a term of several words one word of the search, with one stand-in.

_CACHED_TERMS = 20_000
_OTHER_SLOT = -1.0
_OTHER_GENDER = -0.3  # The phrase's other words may no longer agree.
_LEAST_SHARE = 0.02
_EXCEPTION = -4.0  # A corrected word may have another sense in this sentence.
_BY_LANGUAGE: dict[str, tuple[type[Nouns], type[Agreeing], type[FormChooser]]] = {
    "de": (GermanNouns, GermanAgreeing, GermanFormChooser),
    "en": (EnglishNouns, Agreeing, FormChooser),
    "ru": (RussianNouns, Agreeing, FormChooser),
}


class SearchedTerm(NamedTuple):
    native: _native.Term
    forms: dict[tuple[str, ...], Agreement]  # By their tokens, in lower case.


class TermRewriter:
    def __init__(self, engine: Engine, how: Tokenising) -> None:
        self._how = how
        self._language = language = base_language(how.target.language)
        nouns, agreeing, chooser = _BY_LANGUAGE.get(language, (Nouns, Agreeing, FormChooser))
        self.nouns = nouns(engine.language_models, how.target)
        self.usual = UsualTranslations(engine.table, self.nouns, language)
        self.agreeing = agreeing(self.nouns, language)
        self.counting = Counting(self.nouns, base_language(how.source.language), language)
        self._chooser = chooser(self.nouns, self.usual, language)
        self._term = lru_cache(_CACHED_TERMS)(self._made)
        self.spellings = lru_cache(_CACHED_TERMS)(self._spellings)

    def term(self, use: Use) -> SearchedTerm:
        text = use.text
        # A sentence's first capital says nothing about the term.
        if use.start == 0 and self._how.source.apply_casing(text.split()[0]).islower():
            text = text[0].lower() + text[1:]
        return self._term(use._replace(start=0, end=0, text=text))

    def _spellings(self, term: Term) -> list[str]:
        """Of every form of its target, in every case."""
        texts = self._texts(tuple(term.target.split()), term.part_of_speech)
        return sorted(texts | {lower(own, self._language) for own in texts})

    def _made(self, use: Use) -> SearchedTerm:
        source = self._how.source
        tokens = without_outer_clitics(source.split(source.tokenise(use.text)))
        readings = [*dict.fromkeys((tokens, source.apply_casing(tokens), tokens.lower()))]
        usual = self.usual.of(readings, source.encode(use.wanted[0].source), use.groups)
        accepted, forms = set[str](), dict[tuple[str, ...], Agreement]()
        best: dict[tuple[str, str, str], tuple[str, float]] = {}
        for term in use.wanted:
            words = tuple(target_for(term, use, self._language).split())
            accepted |= self._accepted(words, term.part_of_speech)
            choices = self._chooser.choices(words, term.part_of_speech, use.groups, usual)
            most = max(choice.weight for choice in choices)
            if use.is_learnt:  # A corrected noun says nothing about the verb that is spelt alike.
                is_verb = choices[0].form.kind == "verb"
                others = [own for own in usual if own.is_verb != is_verb]
                accepted |= {" ".join(own.words) for own in others}
                most /= max(1 - sum(own.probability for own in others), _LEAST_SHARE)
            for choice in sorted(choices, key=lambda own: -own.weight):
                agreement = self._agreement(choice, term.gender, use.groups)
                forms.setdefault(tuple(self._tokens(choice.form.words).lower().split()), agreement)
                for old, article, form, stand_ins, score in self._rewrites(choice, agreement, most):
                    if " " not in stand_ins:
                        form = form.replace(" ", JOINER)
                    if score > best.get((old, article, form), ("", -math.inf))[1]:
                        best[old, article, form] = stand_ins, score
        rewrites = [(*key, *value) for key, value in best.items()]
        exception = _EXCEPTION if use.is_learnt else None
        return SearchedTerm(_native.Term(sorted(accepted), rewrites, exception), forms)

    def _accepted(self, words: tuple[str, ...], part_of_speech: str) -> set[str]:
        texts = self._texts(words, part_of_speech)
        joins = self._language in COMPOUNDING and len(words) == 1
        if joins and len(words[0]) >= SHORTEST_COMPOUND_PART:
            texts |= {own for text in texts for own in (f"{text}*", f"*{text.lower()}")}
        return texts

    def _texts(self, words: tuple[str, ...], part_of_speech: str) -> set[str]:
        texts = {self._tokens(own.words) for own in forms_of(words, self._language, part_of_speech)}
        return texts | {capitalised(own, self._language) for own in texts}

    def _agreement(self, choice: Choice, gender: str, groups: frozenset[str]) -> Agreement:
        singular = self.nouns.singular_of(choice.base)
        found = self.nouns.agreement(singular or choice.base, True)
        found = found._replace(is_plural=choice.form.group == "many")
        if choice.form.kind != "noun":
            return found._replace(gender=None, is_plural=False, is_noun=False)
        found = found._replace(shows_number=self._shows_number(choice, groups))
        if gender and self.nouns.has_genders:
            return found._replace(gender=articles_of(self._language).column_of(gender))
        return found

    def _shows_number(self, choice: Choice, groups: frozenset[str]) -> bool:
        """French "prix" and Italian "file" are spelt alike in both numbers."""
        forms = forms_of(choice.base, self._language, "noun")
        numbers = {own.group == "many" for own in forms if own.words == choice.form.words}
        return numbers == {choice.form.group == "many"} == {"many" in groups}

    def _rewrites(self, choice: Choice, new: Agreement, most: float) -> Iterator[Rewrite]:
        form = self._tokens(choice.form.words)

        def agrees(usual: Usual) -> bool:
            if self._language in ROMANCE:  # The words around it can be mended afterwards.
                return True
            return new.gender is None or self.nouns.agreement(usual.base).gender == new.gender

        alike = [own for own, is_same in choice.replaces if is_same and agrees(own)]
        seen = self._stand_ins(form, choice, new, alike[0] if alike else None)
        if choice.weight:
            yield "", "", form, seen, math.log(choice.weight / most)
        for usual, is_same_slot in choice.replaces:
            old, score = " ".join(usual.words), 0.0 if is_same_slot else _OTHER_SLOT
            own, shown = form, self._stand_ins(form, choice, new, usual) if usual in alike else seen
            if not self.nouns.has_capitals and usual.words[0].istitle():
                own, shown = (capitalised(text, self._language) for text in (own, shown))
            yield old, "", own, shown, score + _OTHER_GENDER * (not agrees(usual))
            if not agrees(usual) and self.nouns.agreement(usual.base).gender is not None:
                before = self.nouns.agreement(usual.base)._replace(is_plural=new.is_plural)
                after = new._replace(sound=self.nouns.agreement(tuple(shown.split())).sound)
                for article, other in self.agreeing.swaps(before, after):
                    yield f"{article} {old}", other, own, shown, score + _OTHER_GENDER

    def _stand_ins(self, form: str, choice: Choice, new: Agreement, alike: Usual | None) -> str:
        """Models know far more of the usual translation's company than of most terms'."""
        if alike and (len(alike.words) == 1 or len(alike.words) == len(form.split())):
            return " ".join(alike.words)
        if choice.form.kind == "noun" and new.gender is None and self.nouns.has_genders:
            new = new._replace(gender=0)
        typical = self.nouns.typical(new, choice.form.slot)
        return typical or " ".join(map(self.nouns.stand_in, form.split()))

    def _tokens(self, words: tuple[str, ...]) -> str:
        target, text = self._how.target, " ".join(words)
        tokens = text if text.isalpha() and not has_unspaced(text) else target.tokenise(text)
        return target.apply_casing(tokens) if target.settings.lowercase else tokens

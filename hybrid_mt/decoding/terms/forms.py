"""The forms that a term may take at one place, and how likely each is.

The usual translations of the source's words show which forms the target language wants for them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hybrid_mt.decoding.terms.nouns import Nouns
from hybrid_mt.decoding.terms.usual import Usual, UsualTranslations
from hybrid_mt.glossary.form import Form
from hybrid_mt.glossary.inflection import forms_of, inflection_of
from hybrid_mt.glossary.words import shared_start
from hybrid_mt.text.morphology.stems import stemmer_of

_BY_SOURCE, _OTHER_CASE = 0.3, 0.1  # Beside the usual translations' probabilities, which sum to 1.
_LEAST_WEIGHT = 0.04
# How a participle's slot reads for an adjective.
_AS_ADJECTIVE = {"": "one", "f": "one:f", "pl": "many", "fpl": "many:f", "adj": "one"}
# Turkish, Finnish and Hungarian endings take their vowels from the word.
_HARMONIES = [
    str.maketrans(*own)
    for own in (("", ""), ("aıu", "eiü"), ("eiü", "aıu"), ("ao", "äö"), ("äö", "ao"))
]
_FOR_VERBS = {"one": ("infinitive",), "many": ("present",), "gerund": ("gerund", "infinitive")}


class Choice(NamedTuple):
    base: tuple[str, ...]
    form: Form
    weight: float  # With none, it is used only in place of a usual translation.
    replaces: list[tuple[Usual, bool]]  # With whether that is in the very same slot.


class FormChooser:
    _shows_case = True  # A usual translation's form does.

    def __init__(self, nouns: Nouns, usual: UsualTranslations, language: str) -> None:
        self._nouns, self._usual, self._language = nouns, usual, language

    def choices(
        self,
        words: tuple[str, ...],
        part_of_speech: str,
        groups: frozenset[str],
        usual: Sequence[Usual],
    ) -> list[Choice]:
        if not inflection_of(self._language):
            return self._by_analogy(words, usual)
        forms = forms_of(words, self._language, part_of_speech)
        is_verb = self._is_verb(words, part_of_speech, forms, usual)
        forms = tuple(form for form in forms if (form.kind == "verb") == is_verb)
        if not is_verb and self._nouns.singular_of(words):
            forms, groups = (Form(words, "noun", "many", True),), frozenset(["many"])
        in_slot, weights = defaultdict[str, list[Usual]](list), defaultdict[str, float](float)
        for own in usual:
            for slot in sorted(own.slots if is_verb else set(map(_nominal, own.slots))):
                in_slot[slot].append(own)
                weights[slot] += own.probability / len(own.slots)
        expected = _expected(groups, is_verb)
        is_adjective = "adjective" in (part_of_speech, forms[0].kind) or (
            weights["one:f"] >= _LEAST_WEIGHT and not self._nouns.is_noun(words[0])
        )
        found = []
        for form in self._trusted(forms):
            weight = weights[form.slot]
            if form.slot in expected:
                weight += _BY_SOURCE
            elif (is_adjective and not is_verb) or (form.kind == "noun" and form.group in expected):
                weight += _OTHER_CASE
            elif form.kind == "adjective":
                continue
            replaces = [(own, True) for own in in_slot[form.slot]]
            if not self._shows_case and form.group != form.slot:
                replaces += ((own, False) for own in in_slot[form.group])
            form = form._replace(kind="adjective") if is_adjective and not is_verb else form
            found.append(Choice(words, form, weight * (weight >= _LEAST_WEIGHT), replaces))
        return found + [Choice(words, forms[0], 1, [])] * (not any(own.weight for own in found))

    def _is_verb(
        self,
        words: tuple[str, ...],
        part_of_speech: str,
        forms: Sequence[Form],
        usual: Sequence[Usual],
    ) -> bool:
        if not any(form.kind == "verb" for form in forms):
            return False
        if part_of_speech == "verb" or all(form.kind == "verb" for form in forms):
            return True
        as_verb = sum(own.probability * (1 if own.is_verb else -1) for own in usual) > 0
        if self._language == "en" or not self._nouns.knows(words[0]):
            return as_verb
        return self._usual.is_verb(words) or (as_verb and not self._nouns.is_noun(words[0]))

    def _trusted(self, forms: Sequence[Form]) -> Iterator[Form]:
        """Of a slot's guesses, those that the system has seen. Some slots need one even so."""
        for slot in dict.fromkeys(form.slot for form in forms):
            own = [form for form in forms if form.slot == slot]
            yield from self._seen(own, forms[0]) or own[: slot in ("many", "participle")]

    def _seen(self, guesses: list[Form], base: Form) -> list[Form]:
        """Of those for one slot."""
        return [
            form
            for form in guesses
            if form.is_sure or all(map(self._nouns.knows, set(form.words) - set(base.words)))
        ]

    def _by_analogy(self, words: tuple[str, ...], usual: Sequence[Usual]) -> list[Choice]:
        """The last word takes a usual translation's ending, if the system knows the result."""
        stem, last = stemmer_of(self._language), words[-1]
        weights = {words: _BY_SOURCE}
        replaces: dict[tuple[str, ...], list[tuple[Usual, bool]]] = {words: []}
        for own in usual:
            word = own.words[-1]
            ending = word[shared_start(word, stem(word)) :]
            cuts = range(len(last), len(stem(last)) - 1, -1)
            guesses = (last[:cut] + ending.translate(own) for own in _HARMONIES for cut in cuts)
            known = (new for new in guesses if stem(new) == stem(last) and self._nouns.knows(new))
            form = (*words[:-1], next(known, last))
            weights[form] = weights.get(form, 0) + own.probability
            replaces.setdefault(form, []).append((own, True))
        return [
            Choice(words, Form(form, "noun", "one", True), weights[form], replaces[form])
            for form in weights
        ]


def _expected(groups: frozenset[str], is_verb: bool) -> set[str]:
    """The slots that the source's own inflection asks for."""
    if is_verb:
        return {slot for own in groups for slot in _FOR_VERBS.get(own, (own,))}
    return set(groups & {"one", "many"}) or {"one"}


def _nominal(slot: str) -> str:
    group, _, rest = slot.partition(":")
    return _AS_ADJECTIVE.get(rest, slot) if group == "participle" else slot

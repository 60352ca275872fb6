"""The forms of a word or a term, and the base forms that a word may come from."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice, product
from typing import NamedTuple

from hybrid_mt.glossary.endings import GRAMMARS, Grammar, Kind
from hybrid_mt.glossary.words import stemmer_of

_SHORTEST_BASE = 3
_MOST_FORMS_IN_A_SLOT = 24
_MOST_BASES = 200
_CACHED_WORDS = 50_000
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "au": "äu", "A": "Ä"}
_LAST_VOWEL = re.compile(r"(au|[aouA])(?=[^aeiouäöü]+(?:e[lnr])?$)")
_LAST_E = re.compile(r"[eé](?=[^eé]*$)")
_LAST_UMLAUT = re.compile(r"[äöü](?=[^äöü]*$)")
_PARTICLE = re.compile(
    "zurück|zusammen|weiter|hinzu|hoch|frei|fest|auf|aus|bei|ein|her|hin|mit|nach|vor|weg|ab|an|um|zu"
)
_INFIX = {"<": "ge", ">": "zu"}


class Form(NamedTuple):
    words: tuple[str, ...]
    kind: Kind
    slot: str  # Such as "one", "many:dat" or "participle:f".
    is_sure: bool  # Otherwise it is only one of several guesses.

    @property
    def group(self) -> str:
        return self.slot.partition(":")[0]


class _Rule(NamedTuple):
    pattern: re.Pattern[str]
    ending: str
    slots: dict[str, list[str]]


class Inflection:
    def __init__(self, language: str, grammar: Grammar) -> None:
        self._language, self._agreeing = language, grammar.agreeing
        self._rules = {kind: list(_parsed(text)) for kind, text in grammar.rules.items()}
        self._undoing = defaultdict[str, set[str]](set)
        for rule in (rule for rules in self._rules.values() for rule in rules):
            for new in (new for news in rule.slots.values() for new in news):
                self._undoing[new.lstrip("¨`+<>")].add(rule.ending)
        self.forms = lru_cache(_CACHED_WORDS)(self._forms)
        self.bases = lru_cache(_CACHED_WORDS)(self._bases)

    def _forms(self, words: tuple[str, ...], part_of_speech: str = "") -> tuple[Form, ...]:
        """Of a term in its base form, which is among them."""
        kinds: list[Kind] = ["noun", "adjective", "verb"]
        if self._language == "de":
            kinds = ["noun"] if words[-1][0].isupper() else ["adjective", "verb"]
        if part_of_speech in ("noun", "verb"):
            kinds = [kind for kind in kinds if kind == part_of_speech] or kinds
        elif part_of_speech:
            kinds = [kind for kind in kinds if kind != "verb"]
        found = [form for kind in kinds for form in self._of_kind(words, kind)]
        return tuple(found) or (Form(words, "noun", "one", True),)

    def _bases(self, word: str) -> tuple[str, ...]:
        """Every lower-case word that could inflect to this one. Most do not exist."""
        spellings = {word}
        if self._language in ("de", "nl"):
            spellings.add(_LAST_UMLAUT.sub(lambda own: "aou"["äöü".index(own[0])], word))
            spellings |= {word.replace(infix, "", 1) for infix in _INFIX.values()}
        elif "è" in word:
            spellings |= {plain.join(word.rsplit("è", 1)) for plain in "eé"}
        found = set()
        for spelling in spellings:
            for cut in range(max(1, len(spelling) - 7), len(spelling) + 1):
                for ending in self._undoing.get(spelling[cut:], ()):
                    found.add(spelling[:cut] + ending)
                    if not ending and spelling[cut - 1] == spelling[cut - 2]:
                        found.add(spelling[: cut - 1])
        return tuple(sorted(own for own in found if own != word and len(own) >= _SHORTEST_BASE))

    def _of_kind(self, words: tuple[str, ...], kind: Kind) -> Iterator[Form]:
        tables = {
            at: self._table(words[at], self._kind_of(words, at, kind))
            for at in self._inflecting(words, kind)
        }
        if not any(tables.values()) and kind != "noun":
            return
        if kind != "adjective" or self._language == "de":
            yield Form(words, kind, "infinitive" if kind == "verb" else "one", True)
        for slot in dict.fromkeys(slot for table in tables.values() for slot in table):
            choices = [_in_slot(tables.get(at, {}), slot, word) for at, word in enumerate(words)]
            # A German adjective has several forms, and all of them exist.
            is_sure = all(
                len(own) == 1 or (self._language == "de" and words[at].islower() and kind != "verb")
                for at, own in enumerate(choices)
            )
            for form in islice(product(*choices), _MOST_FORMS_IN_A_SLOT):
                yield Form(form, kind, slot, is_sure)

    def _inflecting(self, words: Sequence[str], kind: Kind) -> Sequence[int]:
        last = len(words) - 1
        if kind == "verb":
            return [last if self._language in ("de", "nl") else 0]
        if self._language == "en" and "of" in words[1:]:
            return [words.index("of", 1) - 1]
        if self._agreeing == "last":
            return [last]
        if self._agreeing == "all":
            head = next((at for at, word in enumerate(words) if word[0].isupper()), last)
            is_name = all(word[0].isupper() for word in words)
            return [last] if is_name else range(head + 1)
        end = next((at for at, word in enumerate(words) if at and word in self._agreeing), last + 1)
        if self._language == "ru":  # The nouns after the first are in the genitive, and stay so.
            nouns = (at for at in range(end) if not re.search("[ыи]й$|ая$|ое$|ые$", words[at]))
            end = next(nouns, end - 1) + 1
        return range(end)

    def _kind_of(self, words: Sequence[str], at: int, kind: Kind) -> Kind:
        is_adjective = self._language == "de" and kind == "noun" and words[at].islower()
        return "adjective" if is_adjective else kind

    def _table(self, word: str, kind: Kind) -> dict[str, list[str]]:
        if len(word) >= _SHORTEST_BASE and word[-1].isupper():
            return {"many": [f"{word}s"]} if self._language == "en" and kind == "noun" else {}
        if len(word) >= _SHORTEST_BASE and word[-1].isalpha():
            for pattern, ending, slots in self._rules.get(kind, ()):
                if pattern.search(word.lower()):
                    stem = word[: len(word) - len(ending)]
                    return {slot: [_joined(stem, n) for n in news] for slot, news in slots.items()}
        return {}


@cache
def inflection_of(language: str) -> Inflection | None:
    return Inflection(language, GRAMMARS[language]) if language in GRAMMARS else None


def forms_of(words: tuple[str, ...], language: str, part_of_speech: str = "") -> tuple[Form, ...]:
    if inflection := inflection_of(language):
        return inflection.forms(words, part_of_speech)
    return (Form(words, "noun", "one", True),)


def bases_of(words: tuple[str, ...], language: str) -> Iterator[tuple[tuple[str, ...], Form]]:
    """Each term that these words could be an inflected form of, and which form."""
    if not (inflection := inflection_of(language)):
        return
    choices = (
        [w, *(w[:1] + own[1:] if w[0].isupper() else own for own in inflection.bases(w.lower()))]
        for w in words
    )
    for base in islice(product(*choices), 1, _MOST_BASES):
        yield from ((base, form) for form in inflection.forms(base) if form.words == words)


@lru_cache(_CACHED_WORDS)
def relatives_of(word: str, language: str) -> frozenset[str]:
    """The word, its forms and those of its base forms, in lower case. Most do not exist."""
    word = word.capitalize() if language == "de" else word.lower()
    spellings = dict.fromkeys([(word,), (word.lower(),)])
    bases = {*spellings, *(base for own in spellings for base, _ in bases_of(own, language))}
    return frozenset(own.words[0].lower() for base in bases for own in forms_of(base, language))


def are_forms_of_one_word(word: str, other: str, language: str) -> bool:
    if inflection_of(language):
        # Few pairs start alike, and the German ones that do not are participles.
        is_near = word[:1].lower() == other[:1].lower() or "ge" in (word[:2], other[:2])
        is_near = is_near and (language == "de" or word[:2].lower() == other[:2].lower())
        return is_near and (word == other or other.lower() in relatives_of(word, language))
    return stemmer_of(language)(word.lower()) == stemmer_of(language)(other.lower())


def _in_slot(table: dict[str, list[str]], slot: str, word: str) -> list[str]:
    return list(dict.fromkeys(table.get(slot) or table.get(slot.partition(":")[0]) or [word]))


def _joined(stem: str, new: str) -> str:
    mark = new[:1]
    if mark == "¨":
        return _LAST_VOWEL.sub(lambda own: _UMLAUTS[own[0]], stem) + new[1:]
    if mark == "`":
        return _LAST_E.sub("è", stem) + new[1:]
    if mark == "+":
        return stem + stem[-1] + new[1:]
    if mark in _INFIX:
        particle = found[0] if (found := _PARTICLE.match(stem)) else ""
        return particle + _INFIX[mark] + stem[len(particle) :] + new[1:]
    return stem + new


def _parsed(text: str) -> Iterator[_Rule]:
    for rule in re.split(r"\s+(?=\S*/)", text.strip()):
        head, *slots = rule.split()
        before, ending = head.split("/")
        table = {slot: news.split("|") for slot, news in (own.split("=") for own in slots)}
        yield _Rule(re.compile(f"{before}{ending}$"), ending, table)

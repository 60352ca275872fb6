"""Inflecting by a table of regular endings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from hybrid_mt.glossary.endings import Grammar
from hybrid_mt.glossary.form import Form, Kind, Words

_SHORTEST_BASE = 3
_MOST_FORMS_IN_A_SLOT = 24
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "au": "äu", "A": "Ä"}
_LAST_VOWEL = re.compile(r"(au|[aouA])(?=[^aeiouäöü]+(?:e[lnr])?$)")
_LAST_E = re.compile(r"[eé](?=[^eé]*$)")
_LAST_UMLAUT = re.compile(r"[äöü](?=[^äöü]*$)")
_PARTICLE = re.compile(
    "zurück|zusammen|weiter|hinzu|hoch|frei|fest|auf|aus|bei|ein|her|hin|mit|nach|vor|weg|ab|an|um|zu"
)
_INSEPARABLE = re.compile("(?:be|ge|er|ver|zer|ent|emp|miss|über|unter|wieder|hinter).*[aeiouäöü]")
_INFIX = {"<": "ge", ">": "zu"}


class _Rule(NamedTuple):
    pattern: re.Pattern[str]
    ending: str
    slots: dict[str, list[str]]


class RegularInflection:
    def __init__(self, language: str, grammar: Grammar) -> None:
        self._language, self._agreeing = language, grammar.agreeing
        self._rules = {kind: list(_parsed(text)) for kind, text in grammar.rules.items()}
        self._undoing = defaultdict[str, set[str]](set)
        for rule in (rule for rules in self._rules.values() for rule in rules):
            for new in (new for news in rule.slots.values() for new in news):
                self._undoing[new.lstrip("¨`+<>")].add(rule.ending)

    def forms(self, words: Words, part_of_speech: str) -> list[Form]:
        kinds: list[Kind] = ["noun", "adjective", "verb"]
        if self._language == "de":
            kinds = ["noun"] if words[-1][0].isupper() else ["adjective", "verb"]
        if part_of_speech in ("noun", "verb"):
            kinds = [kind for kind in kinds if kind == part_of_speech] or kinds
        elif part_of_speech:
            kinds = [kind for kind in kinds if kind != "verb"]
        return [form for kind in kinds for form in self._of_kind(words, kind)]

    def bases(self, word: str) -> set[str]:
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
        return {own for own in found if len(own) >= _SHORTEST_BASE}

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
        small = (at for at, own in enumerate(words) if re.split("['’]", own)[0] in self._agreeing)
        end = next(filter(None, small), last + 1)
        return [at for at in range(end) if words[at] not in self._agreeing] or [0]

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
        if _INSEPARABLE.match(stem, len(particle)) if mark == "<" else not particle:
            return stem + new[1:]
        return particle + _INFIX[mark] + stem[len(particle) :] + new[1:]
    return stem + new


def _parsed(text: str) -> Iterator[_Rule]:
    for rule in re.split(r"\s+(?=\S*/)", text.strip()):
        head, *slots = rule.split()
        before, ending = head.split("/")
        table = {slot: news.split("|") for slot, news in (own.split("=") for own in slots)}
        yield _Rule(re.compile(f"{before}{ending}$"), ending, table)

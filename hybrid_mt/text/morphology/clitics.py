"""The conjunctions, prepositions, articles and pronouns that Arabic and Hebrew attach to a word."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

MARK = "+"  # A clitic's token has it on the side of its word.

_ROUNDS = 5
_SHORTEST_STEM, _SURE_STEM, _LONGEST_WORD = 2, 4, 20
_NEW_STEM, _EACH_LETTER = 1.0, 0.1  # The weight of a stem that no other word has.
_MARKED = re.compile(r"(?<=[\u05d0-\u064a])\+(?: |\Z)|(?:\A| )\+(?=[\u05d0-\u064a])")
_OUTER = re.compile(r"\A(?:\w+\+ )+|(?: \+\w+)+\Z")


class Analysis(NamedTuple):
    before: tuple[str, ...]
    stem: str
    after: tuple[str, ...]

    @property
    def tokens(self) -> tuple[str, ...]:
        return *self.before, self.stem, *self.after


@dataclass(frozen=True)
class Clitics:
    slots: tuple[str, ...]  # What may stand before a stem, in order. The last is the article.
    pronouns: str  # These follow a stem that has no article.
    contractions: tuple[tuple[str, str], ...]  # Two clitics in a row, and how they are written.
    endings: tuple[tuple[str, str], ...] = ()  # A stem's before a pronoun, and on its own.

    def analyses(self, word: str) -> Iterator[Analysis]:
        """Every one that the spelling allows, the whole word first."""
        for length in range(len(word) - _SHORTEST_STEM + 1 if len(word) <= _LONGEST_WORD else 1):
            for before in self._prefixes.get(word[:length], ()):
                yield Analysis(before, rest := word[length:], ())
                if self.slots[-1] + MARK not in before:
                    yield from self._with_pronoun(before, rest)

    def detached(self, word: str) -> tuple[str, ...]:
        """The tokens of a number or a Latin word with clitics, which a hyphen may join to it."""
        written, rest = re.split(r"(?=[\0-\x7f]|\Z)", word, maxsplit=1)
        # Any other lone letter may be a label, as in "vitamin K".
        if (
            not written
            or not (rest or written == self.slots[0][0])
            or written not in self._prefixes
        ):
            return ()
        return *self._prefixes[written][0], *filter(None, [rest.removeprefix("-")])

    def likely_stems(self, word: str) -> Iterator[str]:
        """With no counts to go by: those too long to be there by chance."""
        for before, stem, _ in self.analyses(word):
            if len(stem) + (self.slots[-1] + MARK in before) >= _SURE_STEM:
                yield stem

    def learnt(self, words: Iterable[str]) -> dict[str, tuple[str, ...]]:
        """The words that are better split. A stem is believed as far as other words share it."""
        options = {word: list(self.analyses(word)) for word in words}
        shares = {word: [1 / len(own)] * len(own) for word, own in options.items() if own}
        for _ in range(_ROUNDS):
            stems, befores, afters = (defaultdict[object, float](float) for _ in range(3))
            for word, own in shares.items():
                for (before, stem, after), share in zip(options[word], own, strict=True):
                    stems[stem] += share
                    befores[before] += share
                    afters[after] += share
            for word, own in shares.items():
                odds = [
                    befores[before]
                    * afters[after]
                    * (max(stems[stem] - share, 0) + _NEW_STEM * _EACH_LETTER ** len(stem))
                    for (before, stem, after), share in zip(options[word], own, strict=True)
                ]
                total = sum(odds)
                own[:] = (value / total for value in odds)
        best = {word: options[word][own.index(max(own))] for word, own in shares.items()}
        return {word: own.tokens for word, own in best.items() if own.stem != word}

    def joined(self, tokens: str) -> str:
        for (first, second), written in ((own.split(), text) for own, text in self.contractions):
            tokens = tokens.replace(f"{first}{MARK} {second}{MARK}", written + MARK)
        for attached, alone in self.endings[:1]:
            tokens = re.sub(rf"{alone}(?= \+\w)", attached, tokens)
        return _MARKED.sub("", tokens)

    def _with_pronoun(self, before: tuple[str, ...], rest: str) -> Iterator[Analysis]:
        for pronoun in self.pronouns.split():
            if rest.endswith(pronoun) and len(stem := rest[: -len(pronoun)]) >= _SHORTEST_STEM:
                yield Analysis(before, stem, after := (MARK + pronoun,))
                for attached, alone in self.endings:
                    if stem.endswith(attached):
                        yield Analysis(before, stem.removesuffix(attached) + alone, after)

    @cached_property
    def _prefixes(self) -> dict[str, list[tuple[str, ...]]]:
        found: dict[str, list[tuple[str, ...]]] = {}
        for chosen in product(*(["", *slot.split()] for slot in self.slots)):
            written = " ".join(filter(None, chosen))
            for both, contracted in self.contractions:
                written = written.replace(both, contracted)
            tokens = tuple(own + MARK for own in chosen if own)
            found.setdefault(written.replace(" ", ""), []).append(tokens)
        return found


def is_clitic(token: str) -> bool:
    return len(token) > 1 and MARK in (token[0], token[-1])


def without_outer_clitics(tokens: str) -> str:
    return _OUTER.sub("", tokens)


_ARABIC = Clitics(
    ("و ف", "ب ل ك س", "ال"),
    "ه ها هم هما هن ك كم كما نا ي ني",
    (("ل ال", "لل"),),
    (("ت", "ة"), ("ا", "ي"), ("و", "وا")),
)
_HEBREW = Clitics(("ו", "ש כש", "ב ל כ מ", "ה"), "", ())
CLITICS = {"ar": _ARABIC, "he": _HEBREW, "iw": _HEBREW}

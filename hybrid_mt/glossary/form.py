"""One form of a term, and what a language must know to give them all."""

from typing import Literal, NamedTuple, Protocol

Kind = Literal["noun", "adjective", "verb"]
Words = tuple[str, ...]


class Form(NamedTuple):
    words: Words
    kind: Kind
    slot: str  # Such as "one", "many:dat" or "participle:f".
    is_sure: bool  # Otherwise it is only one of several guesses.

    @property
    def group(self) -> str:
        return self.slot.partition(":")[0]


class Inflection(Protocol):
    def forms(self, words: Words, part_of_speech: str) -> list[Form]:
        """Of a term in its base form, which comes first. None, if it does not inflect."""

    def bases(self, word: str) -> set[str]:
        """Every lower-case word that could inflect to this one, whether or not it exists."""

"""A piece of text to translate: its prose, and the codes in it that must not change."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from hybrid_mt.corpus.unit import Unit


class Role(Enum):
    """What a translation may do with a code."""

    MOVABLE = auto()  # Stands for a word, and moves like one: {user}, a path.
    IN_TURN = auto()  # The same, but these keep their order: %s.
    NUMBER = auto()  # With its sign and unit.
    FIXED = auto()  # No word crosses it: <img>.
    STRAY = auto()  # The same, for half of a pair whose other half is missing or misplaced.
    OPENING = auto()  # A pair encloses the translation of what it enclosed.
    CLOSING = auto()
    BREAK = auto()  # Layout or syntax. The text on each side is translated apart.
    WRAP = auto()  # White space inside a sentence, such as a line break.
    ACCELERATOR = auto()  # Marks the underlined letter of a menu item.


KEEP_ORDER = frozenset((Role.IN_TURN, Role.FIXED, Role.STRAY))
PAIRED = frozenset((Role.OPENING, Role.CLOSING))


@dataclass(frozen=True)
class Code:
    text: str  # As it is written.
    role: Role
    look: str = ""  # What a model may read in its place. A pair with none is hidden from models.
    pair: int | None = None  # The two halves of a pair share it.
    is_native: bool = False  # It is the file's own markup, as in XLIFF, and no part of the text.
    is_quantity: bool | None = False  # Its separators follow the language. None if in doubt.

    @property
    def is_sample(self) -> bool:
        """Whether it is a plural's count, which models read as a sample number."""
        return self.role is not Role.NUMBER and self.look.isdigit() and self.look != self.text


Part = str | Code

# `Segment.masked` writes these for codes. Unicode keeps them for a program's own use.
STANDING, OPENS, CLOSES, BREAKS = "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4"
WRAPS = "\x1e"  # This one counts as white space.
MASKS = STANDING + OPENS + CLOSES + BREAKS + WRAPS
HOLE = "\ufffd"  # Stands for a character that a model cannot write. The search knows it too.
MASK = re.compile(f"[{MASKS}]")
_MASK_BY_ROLE = {Role.OPENING: OPENS, Role.CLOSING: CLOSES, Role.BREAK: BREAKS, Role.WRAP: WRAPS}


@dataclass(frozen=True)
class Segment:
    parts: tuple[Part, ...]  # No prose is empty, and none touches other prose.
    entry: "Unit | None" = None  # The entry of a file that it is, for asking a memory.
    draft: str = ""  # Another engine's translation of it.
    is_running_text: bool = False  # It is no menu item, so _ and & mark no accelerator.
    earlier: "Segment | None" = None  # Its translation in the file, where that awaits review.

    @classmethod
    def of(cls, parts: Iterable[Part]) -> Self:
        joined: list[Part] = []
        prose: list[str] = []
        for part in parts:
            if isinstance(part, str):
                prose.append(part)
            else:
                joined += "".join(prose), part
                prose = []
        joined.append("".join(prose))
        return cls(tuple(filter(None, joined)))

    @classmethod
    def unmasked(cls, text: str, codes: Iterator[Code]) -> Self:
        """Undoes `masked`, taking as many codes as the text has masks."""
        first, *rest = MASK.split(text)
        parts: list[Part] = [first]
        for prose in rest:
            parts += next(codes), prose
        return cls(tuple(filter(None, parts)))

    @cached_property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.parts)

    @cached_property
    def prose(self) -> str:
        """With a space between its stretches."""
        return " ".join(part for part in self.parts if isinstance(part, str))

    @cached_property
    def codes(self) -> tuple[Code, ...]:
        return tuple(part for part in self.parts if isinstance(part, Code))

    def masked(self) -> str:
        """The text with one character for each code, so that patterns can pass over codes."""
        return "".join(part if isinstance(part, str) else mask_of(part) for part in self.parts)


def mask_of(code: Code) -> str:
    return _MASK_BY_ROLE.get(code.role, STANDING)

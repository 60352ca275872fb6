"""A file's own markup, as numbered tags that a translator can place but not write."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from hybrid_mt.formats.inline import Text, from_fragment, prose_as_xml
from hybrid_mt.text.segment import Code, Role, Segment

# Prose, and for each tag its place among the source's. So no typed text can become markup.
Parts = list[str | int]

_STRUCTURAL = (Role.BREAK, Role.STRAY)  # These may be halves of an element that began elsewhere.


def joined(parts: Sequence[str | int]) -> Parts:
    """With no empty prose, and none that touches other prose."""
    result: Parts = []
    for part in parts:
        if isinstance(part, str) and result and isinstance(result[-1], str):
            result[-1] += part
        elif part != "":
            result.append(part)
    return result


def prose_of(parts: Parts) -> str:
    return "".join(part for part in parts if isinstance(part, str))


class Tags:
    def __init__(self, source: Segment) -> None:
        self.codes = [code for code in source.codes if code.is_native]
        self.closings: dict[int, int] = {}  # By the place of the opening.
        opened: list[int] = []
        for at, code in enumerate(self.codes):
            if code.role is Role.OPENING:
                opened.append(at)
            elif code.role is Role.CLOSING and opened and self.codes[opened[-1]].pair == code.pair:
                self.closings[opened.pop()] = at
        self.openings = {closing: opening for opening, closing in self.closings.items()}
        places = iter(range(len(self.codes)))
        self.source = joined(
            [
                own if isinstance(own, str) else next(places) if own.is_native else own.text
                for own in source.parts
            ]
        )

    @cached_property
    def numbers(self) -> list[int]:
        """What the page calls each. The halves of a pair share a number."""
        firsts = [at for at in range(len(self.codes)) if at not in self.openings]
        numbers = {at: number for number, at in enumerate(firsts, 1)}
        return [numbers[self.openings.get(at, at)] for at in range(len(self.codes))]

    @property
    def has_lone_half(self) -> bool:
        halves = sum(code.role in (Role.OPENING, Role.CLOSING) for code in self.codes)
        return halves > 2 * len(self.closings)

    def is_optional(self, at: int) -> bool:
        """A short translation may have no room for a line break."""
        return self.codes[at].role is Role.WRAP

    def parts_of(self, translation: Segment) -> Parts:
        """Markup that a memory has brought from another file is left out."""
        free = dict(enumerate(self.codes))
        parts: Parts = []
        expected: list[int] = []  # XLIFF's closing tags all look alike.
        for part in translation.parts:
            if isinstance(part, str) or not part.is_native:
                parts.append(part if isinstance(part, str) else part.text)
                continue
            alike = [at for at, code in free.items() if code.text == part.text]
            if expected and expected[-1] in alike:
                alike = [expected.pop()]
            if alike:
                del free[alike[0]]
                parts.append(alike[0])
                expected += [self.closings[alike[0]]] if alike[0] in self.closings else []
        return joined(parts)

    def fault(self, parts: Parts) -> str | None:
        """Why the file could not take these tags."""
        placed = [own for own in parts if isinstance(own, int)]
        counts = Counter(placed)
        for at, number in enumerate(self.numbers):
            if counts[at] > 1:
                return f"tag {number} is there twice"
            if not counts[at] and not self.is_optional(at):
                return f"tag {number} is missing"
        opened: list[int] = []
        for at in placed:
            if at in self.closings:
                opened.append(at)
            elif at in self.openings and (not opened or opened.pop() != self.openings[at]):
                return f"tag {self.numbers[at]} closes before it opens, or crosses another pair"
        given = self._anchors(range(len(self.codes)))
        for (at, around), usual in zip(self._anchors(placed), given, strict=True):
            if (at, around) != usual:
                return f"tag {self.numbers[at]} must keep its place among the other tags"
        return None

    def for_file(self, parts: Parts) -> list[str | Code]:
        """If the tags are at fault, the words are kept, and all the tags follow them."""
        if self.fault(parts):
            return [prose_of(parts), *self.codes]
        return [own if isinstance(own, str) else self.codes[own] for own in parts]

    def for_memory(self, parts: Parts) -> Text:
        """With TMX's codes, which stand for those of any kind of file."""

        def element(at: int) -> str:
            number = self.numbers[at]
            if at in self.closings:
                return f'<bpt i="{number}" x="{number}"/>'
            return f'<ept i="{number}"/>' if at in self.openings else f'<ph x="{number}"/>'

        return from_fragment(
            "".join(prose_as_xml(own) if isinstance(own, str) else element(own) for own in parts)
        )

    def _anchors(self, places: Sequence[int]) -> Iterator[tuple[int, tuple[int, ...]]]:
        """The tags that keep their order. Structural ones also keep the pairs around them."""
        opened: list[int] = []
        for at in places:
            code = self.codes[at]
            if at in self.closings:
                opened.append(at)
            elif at in self.openings:
                opened.pop()
            elif code.role in (*_STRUCTURAL, Role.OPENING, Role.CLOSING):
                yield at, tuple(opened)
            elif code.role is Role.FIXED and not code.text.endswith("/>"):
                yield at, ()

"""The parts of a compound, in languages that write one as a single word."""

import math
from collections.abc import Callable, Iterator

# What may stand between two parts, each with what the first then lost: Schule, Schulbuch.
_Links = tuple[tuple[str, str], ...]


def _links(added: str, dropped: str = "") -> _Links:
    return ("", ""), *((own, "") for own in added.split()), *(("", own) for own in dropped.split())


_NORDIC = (*_links("s e", "e"), ("s", "e"))
LINKS: dict[str, _Links] = {
    "de": (*_links("s es n en e er", "e en n"), ("s", "e")),
    "nl": _links("s e en n", "en"),
    "af": _links("s e"),
    **dict.fromkeys(("da", "nb", "nn", "no"), _NORDIC),
    "sv": (*_links("s", "a e"), ("o", "a"), ("u", "a")),
    "is": _links("s a ar u"),
    "fi": (*_links("n"), ("s", "nen")),
    "et": _links(""),
    "hu": _links(""),
}

_SHORTEST_PART, _MOST_PARTS, _LONGEST_WORD = 4, 4, 60

# Gives the form in which a part is known, and its count.
Lookup = Callable[[str], tuple[str, int] | None]


def parts_of(word: str, language: str, modifier: Lookup, head: Lookup) -> tuple[str, ...]:
    """The fewest known parts, and of those the commonest. The head is the last."""

    def splits(rest: str, count: int) -> Iterator[list[tuple[str, int]]]:
        if count == 1:
            yield from ([own] for own in filter(None, [head(rest)]))
            return
        for end in range(_SHORTEST_PART, len(rest) - _SHORTEST_PART + 1):
            if first := next(filter(None, map(modifier, _bases(rest[:end], language))), None):
                yield from ([first, *others] for others in splits(rest[end:], count - 1))

    for count in range(2, _MOST_PARTS + 1) if len(word) <= _LONGEST_WORD else ():
        if found := list(splits(word.lower(), count)):
            best = max(found, key=lambda own: math.prod(frequency for _, frequency in own))
            return tuple(form for form, _ in best)
    return ()


def _bases(start: str, language: str) -> Iterator[str]:
    for link, lost in LINKS[language]:
        if start.endswith(link) and len(base := start.removesuffix(link) + lost) >= _SHORTEST_PART:
            yield base

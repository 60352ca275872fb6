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


def parts_of(word: str, language: str, lookup: Lookup) -> tuple[str, ...]:
    """The fewest known parts, and of those the commonest."""
    if len(word) > _LONGEST_WORD:
        return ()
    for count in range(2, _MOST_PARTS + 1):
        if splits := list(_splits(word.lower(), count, LINKS[language], lookup)):
            best = max(splits, key=lambda own: math.prod(count for _, count in own))
            return tuple(form for form, _ in best)
    return ()


def _splits(
    word: str, count: int, links: _Links, lookup: Lookup
) -> Iterator[list[tuple[str, int]]]:
    if count == 1:
        yield from ([own] for own in filter(None, [lookup(word)]))
        return
    for end in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
        start = word[:end]
        bases = (start.removesuffix(link) + lost for link, lost in links if start.endswith(link))
        known = (lookup(own) for own in bases if len(own) >= _SHORTEST_PART)
        if first := next(filter(None, known), None):
            yield from ([first, *rest] for rest in _splits(word[end:], count - 1, links, lookup))

"""What each element means for translation, and which ones are open at a place in the source."""

from collections import Counter
from typing import NamedTuple

MOST_DEPTH = 512  # Browsers nest no deeper.


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_HEADINGS = names("h1 h2 h3 h4 h5 h6")
_ENDING_PARAGRAPH = _HEADINGS | names(
    "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption "
    "figure footer form header hgroup hr li listing main menu nav ol p plaintext pre search "
    "section summary table ul xmp"
)
BLOCKS = _ENDING_PARAGRAPH | names(
    "area audio base body canvas caption col colgroup datalist frame frameset head html iframe "
    "legend link map meta noembed noframes noscript object optgroup option param select source "
    "tbody td template textarea tfoot th thead title tr track video"
)
INLINE = names(
    "a abbr acronym b bdi bdo big button cite code data del dfn em font i ins kbd label mark nobr "
    "output picture q rb rp rt ruby s samp small span strike strong sub sup time tt u var"
)
VOID = names("area base br col embed frame hr img input link meta param source track wbr")
_FOREIGN = names("math svg")
_LITERAL = _FOREIGN | names(
    "code iframe kbd listing noembed plaintext pre rp rt samp script style textarea tt var xmp"
)
# Formulas, and icon fonts, in which a word names a picture.
_LITERAL_CLASSES = names(
    "katex math mathjax material-icons material-icons-outlined material-symbols-outlined"
)

_SCOPES = _FOREIGN | names("caption object table td template th")
_LISTS = _SCOPES | names("dl menu ol ul")
_CELLS, _SECTIONS = names("caption colgroup td th"), names("tbody tfoot thead")
_TABLE = names("table template")
_IN_TABLE = _CELLS | _SECTIONS | {"table", "tr"}
# The open elements that a start tag ends, and those beyond which it does not look.
_IMPLIED_ENDS = {
    "a": (names("a"), BLOCKS),
    "body": (names("head"), _SCOPES),
    "li": (names("li"), _LISTS),
    "optgroup": (names("optgroup option"), names("select")),
    "option": (names("option"), names("select")),
    "tr": (_CELLS | {"tr"}, _TABLE),
    **dict.fromkeys(("dd", "dt"), (names("dd dt"), _LISTS)),
    **dict.fromkeys(("rb", "rp", "rt"), (names("rb rp rt"), names("ruby"))),
    **dict.fromkeys(_CELLS, (_CELLS, _TABLE)),
    **dict.fromkeys(_SECTIONS, (_CELLS | _SECTIONS | {"tr"}, _TABLE)),
}
_PARAGRAPH, _AROUND_PARAGRAPH = names("p"), _SCOPES | {"button"}


class Element(NamedTuple):
    name: str
    is_literal: bool = False  # Its content is no prose.
    translates: bool | None = None  # None if it does as its parent does.
    keeps_lines: bool = False
    is_in_source_language: bool | None = None

    @property
    def is_wanted(self) -> bool:
        return bool(self.translates and self.is_in_source_language)

    def within(self, parent: "Element") -> "Element":
        own_language = self.is_in_source_language
        return Element(
            self.name,
            self.is_literal or parent.is_literal,
            parent.translates if self.translates is None else self.translates,
            self.keeps_lines or parent.keeps_lines,
            parent.is_in_source_language if own_language is None else own_language,
        )


def is_literal(name: str, classes: list[str]) -> bool:
    return name in _LITERAL or not _LITERAL_CLASSES.isdisjoint(classes)


class OpenElements:
    """Follows HTML's implied end tags, so that each element ends where a browser ends it."""

    def __init__(self) -> None:
        root = Element("", translates=True, is_in_source_language=True)
        self._open = [(root, root)]  # Each as it is written, and with what it inherits.
        self._counts = Counter[str]()

    def __len__(self) -> int:
        return len(self._open) - 1

    @property
    def current(self) -> Element:
        return self._open[-1][1]

    @property
    def is_foreign(self) -> bool:
        return bool(self._counts["svg"] or self._counts["math"])

    def make_way_for(self, name: str) -> None:
        if name in _ENDING_PARAGRAPH:
            self._end_from(self._find(_PARAGRAPH, _AROUND_PARAGRAPH))
        if name in _IMPLIED_ENDS:
            while place := self._find(*_IMPLIED_ENDS[name]):
                self._end_from(place)

    def open(self, element: Element) -> None:
        self._open.append((element, element.within(self.current)))
        self._counts[element.name] += 1

    def close(self, name: str) -> None:
        wanted = _HEADINGS if name in _HEADINGS else frozenset((name,))
        place = self._find(wanted, _TABLE if name in _IN_TABLE else _SCOPES - _FOREIGN)
        # What a misnested inline element leaves open goes on after it.
        left_open = self._open[place + 1 :] if place and name in INLINE - {"ruby"} else []
        self._end_from(place)
        for element, _ in left_open:
            self.open(element)

    def _find(self, wanted: frozenset[str], limits: frozenset[str]) -> int:
        """The place of the innermost, or 0."""
        if any(self._counts[name] for name in wanted):
            for place in range(len(self), 0, -1):
                if (name := self._open[place][0].name) in wanted:
                    return place
                if name in limits:
                    break
        return 0

    def _end_from(self, place: int) -> None:
        while place and len(self._open) > place:
            self._counts[self._open.pop()[0].name] -= 1

"""The content of a TMX or XLIFF segment: its text, and its inline elements as codes."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import count, groupby
from typing import Literal, NamedTuple, Protocol

from lxml import etree

from hybrid_mt.formats.xml import (
    NOT_IN_XML,
    SAFE_PARSING,
    Element,
    name_of,
    xml_attributes,
    xml_text,
)

OPENINGS = {"bpt": "ept", "bx": "ex", "sc": "ec", "sm": "em"}
CHARACTER = "x-hybrid-mt-character"  # The type of a TMX <ph> that does the work of XLIFF's <cp>.

_AROUND_WORDS = ("g", "pc", "mrk", "hi")
_NATIVE = ("bpt", "ept", "it", "ph", "ut")  # Their text is code from the original file.
# Whether the words of a tracked change stay, in Trados and in memoQ.
_TRACKED = {"x-sdl-added": True, "x-sdl-deleted": False, "ins": True, "del": False}
_ANGULAR_HALF = re.compile(r"(START|CLOSE)_(.+?)(?:_\d+)?")
_CONTROL = re.compile("0*(?:1?[0-9a-f]|fff[ef])", re.I)


class Inline(NamedTuple):
    markup: str  # A whole element, or one tag of an element that encloses words.
    name: str
    half: Literal["opening", "closing", ""] = ""
    pair: int | None = None  # The two halves share it. A half with no partner has none.
    identity: str = ""  # The same code has it in the other language too.
    native: str = ""  # The original file's code, where the element holds it.
    words: str = ""  # Those inside it, such as an image's description.


Part = str | Inline
Text = str | tuple[Part, ...]  # A tuple has at least one code, and no empty or adjacent strings.


class Writer(Protocol):
    def whole(self, element: Element) -> str: ...

    def tags(self, element: Element) -> tuple[str, str]: ...


class _Portable:
    """Writes elements so that they mean the same in any file of their format."""

    def whole(self, element: Element) -> str:
        opening, closing = self.tags(element)
        inside = xml_text(element.text or "")
        for child in element:
            inside += self.whole(child) if isinstance(child.tag, str) else ""
            inside += xml_text(child.tail or "")
        return opening + inside + closing if inside else f"{opening[:-1]}/>"

    def tags(self, element: Element) -> tuple[str, str]:
        attributes: dict[str, str] = {}
        for key, value in element.items():
            space, _, name = str(key).removeprefix("{").rpartition("}")
            if space:
                prefix = next((p for p, own in element.nsmap.items() if p and own == space), "xml")
                attributes |= {f"xmlns:{prefix}": space} if prefix != "xml" else {}
                name = f"{prefix}:{name}"
            attributes[name] = str(value)
        return f"<{name_of(element)}{xml_attributes(attributes)}>", f"</{name_of(element)}>"


PORTABLE = _Portable()


def text_of(element: Element, writer: Writer = PORTABLE, kept: Collection[str] = ()) -> Text:
    """`kept` has the ids of the spans of <sm translate="no"/> that began in earlier segments."""
    if not len(element) and not kept:
        return element.text or ""
    reader = _Reader(writer)
    parts = list(reader.parts(element))
    if kept or reader.kept:
        parts = list(_with_spans_whole(parts, set(kept), reader.kept))
    halves = Counter(own.pair for own in codes_of(parts))
    return joined(
        own if isinstance(own, str) or halves[own.pair] > 1 else own._replace(pair=None)
        for own in parts
    )


def joined(parts: Iterable[Part]) -> Text:
    result: list[Part] = []
    for is_prose, run in groupby(filter(None, parts), lambda part: isinstance(part, str)):
        own = list(run)
        result += ["".join(map(str, own))] if is_prose else own
    return tuple(result) if codes_of(result) else "".join(map(str, result))


def parts_of(text: Text) -> tuple[Part, ...]:
    return (text,) if isinstance(text, str) else text


def codes_of(text: Text | Sequence[Part]) -> list[Inline]:
    return [] if isinstance(text, str) else [own for own in text if isinstance(own, Inline)]


def as_fragment(text: Text) -> str:
    """XML, with <cp> for each character that XML cannot hold."""
    return "".join(prose_as_xml(p) if isinstance(p, str) else p.markup for p in parts_of(text))


def from_fragment(fragment: str) -> Text:
    """Raises XMLSyntaxError unless it is well formed."""
    return text_of(etree.fromstring(f"<seg>{fragment}</seg>", etree.XMLParser(**SAFE_PARSING)))


def prose_as_xml(prose: str, character: str = '<cp hex="{:04X}"/>') -> str:
    return NOT_IN_XML.sub(lambda found: character.format(ord(found[0])), xml_text(prose))


def character_of(element: Element) -> str | None:
    """The control character that the element stands for."""
    is_ours = element.get("type") == CHARACTER
    digits = element.text if is_ours else element.get("hex") if name_of(element) == "cp" else ""
    return chr(int(digits, 16)) if digits and _CONTROL.fullmatch(digits) else None


def counterparts(source: Sequence[Inline], target: Sequence[Inline]) -> list[int | None]:
    """For each code of the target, its place among the source's, if it has one."""
    found: list[int | None] = [None] * len(target)
    free = dict.fromkeys(at for at, own in enumerate(source) if not _ends_pair(own))
    keys: list[Callable[[Inline], object]] = [
        lambda own: own.identity and (own.identity, own.native),
        lambda own: own.native,  # Some tools number each side's codes apart.
        lambda own: own.identity,
        lambda own: not own.identity and own.name,
    ]
    for key in keys:
        waiting: dict[object, list[int]] = {}
        for at in reversed(free):
            waiting.setdefault((key(source[at]), source[at].half), []).append(at)
        for at, own in enumerate(target):
            is_open = found[at] is None and not _ends_pair(own) and key(own)
            if is_open and (places := waiting.get((key(own), own.half))):
                found[at] = place = places.pop()
                del free[place]
    ends = {own.pair: at for at, own in enumerate(source) if _ends_pair(own)}
    starts: dict[int | None, int | None] = {}
    for at, own in enumerate(target):
        if not _ends_pair(own):
            starts[own.pair] = found[at]
        elif (start := starts[own.pair]) is not None:
            found[at] = ends.get(source[start].pair)
    return found


def _ends_pair(code: Inline) -> bool:
    return code.half == "closing" and code.pair is not None


def _with_spans_whole(parts: list[Part], unended: set[str], kept: set[str]) -> Iterator[Part]:
    """Each span that is not to be translated, from its <sm> to its <em>, becomes one code."""
    span: list[Part] = []
    for part in filter(None, parts):
        if isinstance(part, Inline) and part.name == "sm" and part.identity in kept:
            unended.add(part.identity)
        if not unended:
            yield part
            continue
        span.append(part)
        if isinstance(part, Inline) and part.name == "em":
            unended.discard(part.identity)
        if not unended:
            yield _as_one(span)
            span = []
    if span:
        yield _as_one(span)._replace(half="closing")


def _as_one(span: list[Part]) -> Inline:
    codes = codes_of(span)
    halves = Counter(code.pair for code in codes if code.half)
    markup = "".join(prose_as_xml(own) if isinstance(own, str) else own.markup for own in span)
    words = "".join(own if isinstance(own, str) else own.words for own in span)
    # With half of a pair in it, it must stay in its place as that half would.
    half: Literal["closing", ""] = "closing" if None in halves or 1 in halves.values() else ""
    return Inline(markup, "sm", half, None, codes[0].identity if codes else "", words=words)


class _Reader:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._numbers = count(1)
        self._unclosed: dict[tuple[str, str], list[int]] = {}
        self.kept: set[str] = set()  # The ids of each <sm translate="no"/> so far.

    def parts(self, element: Element) -> Iterator[Part]:
        yield element.text or ""
        for child in element:
            if isinstance(child.tag, str):  # Not a comment.
                yield from self._parts_for(child)
            yield child.tail or ""

    def _parts_for(self, element: Element) -> Iterator[Part]:
        name = name_of(element)
        identity = element.get("x") or element.get("id") or element.get("mid") or ""
        is_kept = element.get("translate") == "no" or element.get("mtype") == "protected"
        has_words = len(element) or (element.text or "").strip()
        change = element.get("{MQXliff}tctype") or element.get("mtype", "")
        if name == "sm" and is_kept:
            self.kept.add(identity)
        if character := character_of(element):
            yield character
        elif change in _TRACKED:
            yield from self.parts(element) if _TRACKED[change] else ()
        elif name in _AROUND_WORDS and has_words and not is_kept:
            opening, closing = self._writer.tags(element)
            number = next(self._numbers)
            yield Inline(opening, name, "opening", number, identity)
            yield from self.parts(element)
            yield Inline(closing, name, "closing", number, identity)
        else:
            native = element.text or "" if name in _NATIVE else ""
            markup, words = self._writer.whole(element), "".join(_words(element, False))
            identity = identity or element.get("startRef") or ""
            yield Inline(markup, name, *self._half(element), identity, native, words)

    def _half(self, element: Element) -> tuple[Literal["opening", "closing", ""], int | None]:
        name, identity = name_of(element), element.get("id", "")
        key = element.get("rid") or element.get("startRef") or element.get("i") or identity
        if half := _ANGULAR_HALF.fullmatch(element.get("equiv") or identity):
            name, key = "bx" if half[1] == "START" else "ex", half[2]
        if name in OPENINGS:
            number = next(self._numbers)
            self._unclosed.setdefault((OPENINGS[name], key), []).append(number)
            return "opening", number
        if waiting := self._unclosed.get((name, key)):
            return "closing", waiting.pop()
        return "closing" if name in OPENINGS.values() else "", None


def _words(element: Element, in_native: bool) -> Iterator[str]:
    name = name_of(element)
    is_native = name in _NATIVE or (in_native and name != "sub")
    edge = " " if name == "sub" else ""
    yield edge + ("" if is_native else element.text or "")
    for child in element:
        if isinstance(child.tag, str):
            yield from _words(child, is_native)
        yield "" if is_native else child.tail or ""
    yield edge

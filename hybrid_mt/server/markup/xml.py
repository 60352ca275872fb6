"""XML of any vocabulary, whose tags the client tells apart by name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.html.pieces import has_letters
from hybrid_mt.documents.own_codes import with_own_codes
from hybrid_mt.formats.xml import NOT_IN_XML, xml_text
from hybrid_mt.server.markup.xml_tree import Element, Opaque, Text, tree_of
from hybrid_mt.text.segment import Code, Part, Role, Segment

_LINE_BREAK = re.compile(r"(?<![ \t])[ \t]*+[\r\n]\s*+")


class _Tag(NamedTuple):
    written: str
    role: Role


class _Passage(NamedTuple):
    """What stands between two tags that split."""

    written: str
    segment: Segment | None = None  # None if there is nothing to translate.
    tags: Sequence[str] = ()  # As they are written, in the order of the segment's codes.

    def translated(self, translation: Segment) -> str:
        assert self.segment
        if translation.text == self.segment.text:
            return self.written
        tags = dict(zip(self.segment.codes, self.tags, strict=True))
        parts = with_own_codes(translation, self.segment)
        given = [own for own in parts if isinstance(own, Code)]
        # A memory's match may lack a tag or repeat one. Its tags then follow the prose.
        if len(given) != len(tags) or set(given) != set(tags):
            parts = [*(own for own in parts if isinstance(own, str)), *tags]
        return "".join(
            xml_text(NOT_IN_XML.sub("", own)) if isinstance(own, str) else tags[own]
            for own in parts
        )


@dataclass(frozen=True)
class XmlRules:
    ignored: frozenset[str] = frozenset()  # Their content stays as it is.
    splitting: frozenset[str] = frozenset()  # They end a sentence.
    non_splitting: frozenset[str] = frozenset()
    detects_outline: bool = True  # Whether an element with no text beside it ends a sentence.
    joins_lines: bool = False

    def translated(self, texts: Sequence[str], filler: Filler) -> list[str]:
        cut = [list(self._passages(tree_of(text))) for text in texts]
        segments = [own.segment for passages in cut for own in passages if own.segment]
        drafts = iter(filler.translated(segments))
        return [
            "".join(
                own.translated(next(drafts).segment) if own.segment else own.written
                for own in passages
            )
            for passages in cut
        ]

    def _passages(self, root: Element) -> Iterator[_Passage]:
        run: list[Text | _Tag] = []
        for piece in [*self._pieces(root, is_inline=False), _Tag("", Role.BREAK)]:
            if isinstance(piece, _Tag) and piece.role is Role.BREAK:
                yield from (self._passage(run), _Passage(piece.written))
                run = []
            else:
                run.append(piece)

    def _pieces(self, parent: Element, is_inline: bool) -> list[Text | _Tag]:
        is_inline = is_inline or not self.detects_outline or self._has_prose(parent)
        pieces: list[Text | _Tag] = []
        for own in parent.children:
            if isinstance(own, Text):
                pieces.append(own)
                continue
            splits = not is_inline or (isinstance(own, Element) and own.name in self.splitting)
            if isinstance(own, Opaque) or own.name in self.ignored or not own.children:
                # An element may stand for %s, or for half of a pair, so these keep their order.
                is_word = isinstance(own, Element) or own.is_word
                role = Role.BREAK if splits else Role.IN_TURN if is_word else Role.FIXED
                pieces.append(_Tag(own.written, role))
                continue
            inner = self._pieces(own, not splits)
            splits |= any(isinstance(tag, _Tag) and tag.role is Role.BREAK for tag in inner)
            opens, closes = (Role.BREAK, Role.BREAK) if splits else (Role.OPENING, Role.CLOSING)
            pieces += _Tag(own.opening, opens), *inner, _Tag(own.closing, closes)
        return pieces

    def _has_prose(self, parent: Element) -> bool:
        return any(
            own.value.strip() if isinstance(own, Text) else own.name in self.non_splitting
            for own in parent.children
            if not isinstance(own, Opaque)
        )

    def _passage(self, run: list[Text | _Tag]) -> _Passage:
        written = "".join(own.written for own in run)
        if not any(isinstance(own, Text) and has_letters(own.value) for own in run):
            return _Passage(written)
        parts: list[Part] = []
        tags: list[str] = []
        opened: list[int] = []
        for own in run:
            if isinstance(own, Text):
                parts.append(_LINE_BREAK.sub(" ", own.value) if self.joins_lines else own.value)
                continue
            tags.append(own.written)
            # Codes are numbered and have no attributes, so that like passages are translated once.
            if own.role is Role.OPENING:
                opened.append(len(tags))
                parts.append(Code(f"<g{len(tags)}>", own.role, pair=len(tags), is_native=True))
            elif own.role is Role.CLOSING:
                pair = opened.pop()
                parts.append(Code(f"</g{pair}>", own.role, pair=pair, is_native=True))
            else:
                parts.append(Code(f"<x{len(tags)}/>", own.role, is_native=True))
        return _Passage(written, Segment.of(parts), tags)

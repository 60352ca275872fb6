"""HTML and XML tags in a text."""

import re
from collections import defaultdict
from collections.abc import Iterator

from hybrid_mt.text.codes.finder import Found, Languages, copied, pair
from hybrid_mt.text.segment import Role

_TAG = re.compile(
    r"<(?P<closes>/?)(?P<name>[A-Za-z][\w:.-]*+|\d++)"
    r"""(?P<attributes>(?:\s++[^\s<>=/"']++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))?)*+)"""
    r"\s*+(?P<empty>/?)>"
)
_NOT_TEXT = re.compile(
    r"<!--.{0,5000}?-->|<\?.{0,5000}?\?>|<!\[CDATA\[.{0,5000}?\]\]>|<!DOCTYPE[^<>]*>"
    r"|<(?:https?://|mailto:|[\w.+-]+@)[^\s<>]+>"
    r"|(?:\b\w{1,2})?(?:<(su[bp])>[^<\s]{1,4}</\1>(?:[A-Z][a-z]?\b)?)+",  # m², H₂O, a note's mark.
    re.S,
)
_KEPT_ATTRIBUTE = re.compile(r"""\stranslate\s*=\s*["']?no\b|\bnotranslate\b""", re.I)
_FLAGS = re.compile(r"(?:\s+(?:async|checked|controls|defer|disabled|hidden|open|required))+")


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_KEPT = _names("code codeph command filename kbd pre samp script style svg math tt var")
_BLOCKS = _names(
    "article aside blockquote body br caption center dd details div dl dt figcaption footer h1 h2 "
    "h3 h4 h5 h6 head header hr html li nav nl ol p para qt section table tbody td tfoot th thead "
    "tr ul"
)
_BLOCKS_IF_PAIRED = _names("item option summary title")  # Alone, <title> is a placeholder.
_INLINE = _names("a b big del em font i ins mark s small span strong sub sup u")


def find_kept_elements(text: str, _: Languages) -> Iterator[Found]:
    """Comments, and elements whose content is no prose."""
    spans = [found.span() for found in _NOT_TEXT.finditer(text)]
    for opening, closing in _elements(text):
        if closing and (_name(opening) in _KEPT or _KEPT_ATTRIBUTE.search(opening["attributes"])):
            spans.append((opening.start(), closing.end()))
    end = 0
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if span[0] >= end:
            end = span[1]
            stays = text.startswith(("<!", "<?", "<script", "<style", "<su"), span[0])
            yield copied(text, *span, Role.FIXED if stays else Role.MOVABLE)


def find_tags(text: str, _: Languages) -> Iterator[Found]:
    for tag, closing in _elements(text):
        name, attributes = _name(tag), tag["attributes"]
        if closing and name in _BLOCKS | _BLOCKS_IF_PAIRED:
            yield from (Found(*own.span(), Role.BREAK) for own in (tag, closing))
        elif closing:
            yield from pair(tag.span(), closing.span(), text)
        elif attributes and "=" not in attributes and not _FLAGS.fullmatch(attributes):
            continue  # Prose, such as <no file chosen>.
        elif name in _BLOCKS:
            yield Found(*tag.span(), Role.BREAK)
        elif tag["closes"] or (name in _INLINE and not tag["empty"]):
            yield Found(*tag.span(), Role.STRAY)
        else:
            yield copied(
                text, *tag.span(), Role.IN_TURN
            )  # The <file> of a usage message, or an image.


def _name(tag: re.Match[str]) -> str:
    return tag["name"].lower()


def _elements(text: str) -> Iterator[tuple[re.Match[str], re.Match[str] | None]]:
    """Each opening tag with its closing one, and every other tag alone."""
    opened = defaultdict[str, list[re.Match[str]]](list)
    for tag in _TAG.finditer(text):
        if tag["closes"] and opened[_name(tag)]:
            yield opened[_name(tag)].pop(), tag
        elif tag["closes"] or tag["empty"]:
            yield tag, None
        else:
            opened[_name(tag)].append(tag)
    for tags in opened.values():
        yield from ((tag, None) for tag in tags)

"""Text in one language: plain lines, or the segments of a WMT or IWSLT test file.

Those are often not well-formed XML, with a bare & or <, so they are read by their tags alone.
"""

import html
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal

from hybrid_mt.corpus.lines import one_line, read_blocks, read_lines, uncompressed_name
from hybrid_mt.errors import InputError, StrPath

Role = Literal["src", "ref", "hyp"]

SUFFIXES = (".sgm", ".sgml", ".xml")

_ROOT = re.compile(r"<(mteval|dataset|srcset|refset|tstset)\b", re.I)
_TAG = re.compile(r"<(/?)(srcset|refset|tstset|src|ref|hyp|doc|seg)(\s[^<>]*)?>", re.I)
_VERSION = re.compile(r"""\b(?:sysid|refid|translator|system)=["']?([^"'>]*)""")
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_OPENING_LINES = 10


def is_segment_file(path: StrPath, encoding: str) -> bool:
    if uncompressed_name(Path(path)).suffix.lower() not in SUFFIXES or not Path(path).is_file():
        return False
    return any(map(_ROOT.search, islice(read_lines(path, encoding), _OPENING_LINES)))


def read_sentences(path: StrPath, encoding: str, role: Role = "src") -> Iterator[str]:
    if is_segment_file(path, encoding):
        return iter(read_versions(path, encoding, role)[0])
    return read_lines(path, encoding)


def sentence_blocks(path: StrPath, encoding: str) -> Iterator[str]:
    if is_segment_file(path, encoding):
        return (f"{line}\n" for line in read_sentences(path, encoding))
    return read_blocks(path, encoding)


def read_versions(path: StrPath, encoding: str, role: Role) -> list[list[str]]:
    """The file's texts in this role, such as each translator's, or else all that it has."""
    text = "".join(read_blocks(path, encoding))

    def fault(position: int, cause: str) -> InputError:
        return InputError.at(path, text.count("\n", 0, position) + 1, cause)

    root = _ROOT.search(text)
    if not root or f"</{root[1]}>" not in text:
        raise fault(len(text), "the file is cut short")
    versions: dict[tuple[str, str], list[str]] = {}
    kind, name, start = "src", "", None
    for tag in _TAG.finditer(text):
        closes, element, attributes = tag[1], tag[2].lower(), tag[3] or ""
        if element != "seg":
            named = _VERSION.search(attributes)
            if start is None and not closes and (named or element != "doc"):
                kind = kind if element == "doc" else element[:3].replace("tst", "hyp")
                name = named[1] if named else ""
        elif bool(closes) == (start is None):
            raise fault(tag.start(), "<seg> and </seg> do not take turns")
        elif closes or attributes.endswith("/"):
            segment = _REFERENCE.sub(_character, text[start : tag.start()] if closes else "")
            versions.setdefault((kind, name), []).append(one_line(segment).strip())
            start = None
        else:
            start = tag.end()
    if not versions:
        raise InputError.at(path, None, "it holds no <seg>")
    return [lines for key, lines in versions.items() if key[0] == role] or list(versions.values())


def _character(reference: re.Match[str]) -> str:
    return html.unescape(reference[0])

"""The encoding that a page declares."""

import re
from pathlib import Path

import webencodings  # type: ignore[import-untyped]
from turbohtml import TokenType, tokenize

from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.text_files import TextFile, decoded

_SEARCHED_BYTES = 65_536
_XML_DECLARATION = re.compile(r"""\s*<\?xml\s(?:[^<>]*?encoding\s*=\s*["']([\w.:-]+))?""")
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.I)
_WHOLE_PAGE = re.compile(r"<(?:!doctype|html|head|body)[\s>]", re.I)


def page_of(path: Path, content: bytes, filler: Filler) -> tuple[TextFile, str]:
    """The page, and the character set beyond which a translation needs references."""
    start = content[:_SEARCHED_BYTES].decode("latin-1")
    label = _label(start)
    known = webencodings.lookup(label) if label else None
    declared = known.codec_info.name if known else None
    if declared and declared.startswith("utf-16"):  # It could not have been read as ASCII.
        declared = "utf-8"
    file = decoded(path, content, filler, declared)
    if file.mark:
        return file, file.encoding
    if not declared and content.isascii() and _WHOLE_PAGE.search(start):
        return file, "ascii"  # Nothing would tell a browser how to read other bytes.
    if declared == "cp1252" and "1252" not in label:
        # Browsers read ASCII and Latin-1 as Windows-1252, but other programs do not.
        return file, "ascii" if "ascii" in label.lower() else "latin-1"
    return file, file.encoding


def _label(start: str) -> str:
    xml = _XML_DECLARATION.match(start)
    if xml and xml[1]:
        return xml[1]
    for token in tokenize(start):
        if token.type == TokenType.START_TAG and token.tag == "meta":
            if label := token.attr("charset"):
                return label
            is_type = (token.attr("http-equiv") or "").lower() == "content-type"
            if is_type and (found := _CHARSET.search(token.attr("content") or "")):
                return found[1]
    return "utf-8" if xml else ""

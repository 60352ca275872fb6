"""The suffixes and openings of files that are not prose."""

import re
from typing import NamedTuple

from hybrid_mt.documents.text_files import by_byte_order_mark
from hybrid_mt.errors import InputError, argument

OPENING_CHARACTERS = 1 << 15  # A licence may come before the first telling line.


class Look(NamedTuple):
    title: str
    kind: str = ""  # Its name for --format, if it is one of ours.
    is_binary: bool = False
    advice: str = ""


def _binary(title: str, save_as: str = "") -> Look:
    return Look(title, is_binary=True, advice=save_as and f"save it as {save_as}")


_PDF, _RTF = _binary("a PDF file", "DOCX"), _binary("an RTF file", "DOCX")
_IMAGE, _PROGRAM, _SOURCE = _binary("an image"), _binary("a compiled file"), Look("source code")
_PROPERTIES, _STRINGS = Look("a Java properties file"), Look("an Apple strings file")
_SUBSTATION, _LATEX = Look("a SubStation subtitle file"), Look("LaTeX")

# No language's code is here, since test.pl is Polish and test.cs is Czech.
_BY_SUFFIXES = {
    "pdf": _PDF,
    "rtf": _RTF,
    "doc dot": _binary("an old Word file", "DOCX"),
    "ppt pps": _binary("an old PowerPoint file", "PPTX"),
    "xls xlsb": _binary("a binary Excel file", "XLSX"),
    "docm dotx dotm": _binary("a Word template or file with macros", "DOCX"),
    "pptm potx ppsx": _binary("a PowerPoint template, show or file with macros", "PPTX"),
    "xlsm xltx": _binary("an Excel template or file with macros", "XLSX"),
    "odt ott fodt": _binary("an OpenDocument text", "DOCX"),
    "odp fodp odg": _binary("an OpenDocument presentation or drawing", "PPTX"),
    "ods fods": _binary("an OpenDocument spreadsheet", "XLSX"),
    "pages numbers": _binary("an iWork file", "DOCX or XLSX"),
    "epub mobi azw3": _binary("an e-book"),
    "idml indd": _binary("an InDesign file"),
    "png jpg jpeg gif bmp tif tiff webp heic ico psd svg eps": _IMAGE,
    "mp3 wav flac ogg m4a mp4 mkv mov avi webm": _binary("a sound or video file"),
    "zip tar tgz 7z rar jar apk deb rpm sdlppx mqxlz": _binary("an archive", "a folder"),
    "exe dll class pyc wasm qm gmo": _PROGRAM,
    "sqlite db parquet sdltm": _binary("a database"),
    "properties": _PROPERTIES,
    "strings stringsdict xcstrings plist": _STRINGS,
    "resx resw": Look("a .NET resource file"),
    "ftl": Look("a Fluent file"),
    "ini toml cfg conf desktop": Look("a settings file"),
    "jsonl ndjson json5 ipynb": Look("a file of JSON data"),
    "ass ssa": _SUBSTATION,
    "sbv ttml dfxp": Look("a subtitle file other than SRT or WebVTT"),
    "tex bib": _LATEX,
    "rst": Look("reStructuredText"),
    "adoc asciidoc": Look("AsciiDoc"),
    "mdx": Look("MDX"),
    "dita ditamap xsl xsd tbx": Look("XML of another kind"),
    "eml mbox mht mhtml": Look("a mail message or web archive"),
    "py js mjs jsx tsx vue java kt swift go rs rb php c h cc cpp hpp css scss sql lua bash ps1": (
        _SOURCE
    ),
}
OTHER_SUFFIXES = {f".{own}": look for names, look in _BY_SUFFIXES.items() for own in names.split()}

_OFFICE_FORMATS = f"{argument('format')} docx, pptx or xlsx"
_BY_FIRST_BYTES = {
    b"PK\x03\x04": Look("a zip archive", "", True, f"an office file needs {_OFFICE_FORMATS}"),
    b"\xd0\xcf\x11\xe0": _binary("an old or encrypted office file", "DOCX, PPTX or XLSX"),
    b"\x89PNG": _IMAGE,
    b"\xff\xd8\xff": _IMAGE,
    b"\x7fELF": _PROGRAM,
    b"\xde\x12\x04\x95": _binary("a compiled gettext catalogue", "PO"),
}

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENTS = r"(?:[ \t]*+(?:#.*+)?\n)*+"
_C_COMMENTS = r"(?:\s++|//.*+|/\*(?s:.*?)\*/)*+"
_TIMES = r"[\d:]++[,.]\d++ *--> *[\d:]++[,.]\d"
_DOTTED_KEY = r"[a-z][a-zA-Z0-9]*+[._][\w.-]++"
# Each must match at the start, and none matches a sentence that only mentions such syntax.
_BY_OPENING = {
    r"%PDF-\d\.\d\s*?\n": _PDF,
    r"\{\\rtf\d\\": _RTF,
    rf"WEBVTT(?:[ \t]*\n|\b.*\n(?:.*\n)*?{_TIMES})": Look("WebVTT", "vtt"),
    rf"\s*+(?:\d++ *\n{_TIMES}|{_TIMES}\d* *\n)": Look("SRT", "srt"),
    rf"{_COMMENTS}(?:(?:msgctxt |msgid |msgid_plural )?{_STRING} *\n)++msgstr[ \[]": Look(
        "PO", "po"
    ),
    rf"{_C_COMMENTS}(?:\[\s*+)?\{{{_C_COMMENTS}{_STRING}\s*+:\s*+"
    rf"(?:[\[{{]|(?:{_STRING}|[-\d.]++|true|false|null)\s*+(?:,|[\]}}\s]++\Z))"
    rf"|\s*+\[\s*+{_STRING}\s*+(?:,\s*+{_STRING}\s*+)*+(?:\]\s*+\Z|,\n)": Look("JSON", "json"),
    rf"---\n{_COMMENTS}[\w\"'-]++:(?=\s)(?:.*\n){{1,50}}?---\n\s*+(?![\w-]++:)\S"
    r"|#{1,2} \S.*\n(?:.*\n)*?```": Look("Markdown", "markdown"),
    rf"{_COMMENTS}(?:%YAML \d|---\n{_COMMENTS}[\w\"'-]++:\s"
    rf"|[\"']?[a-z][\w-]*+[\"']?: *\n{_COMMENTS} ++[\"']?[a-z][\w.-]*+[\"']?:\s"
    rf"|(?:{_DOTTED_KEY}: .*+\n{_COMMENTS}){{3}})": Look("YAML", "yaml"),
    rf"{_COMMENTS}(?:{_DOTTED_KEY} ?=.*+\n{_COMMENTS}){{3}}": _PROPERTIES,
    rf"{_C_COMMENTS}{_STRING} *= *{_STRING}; *\n": _STRINGS,
    r"\[Script Info\]\n": _SUBSTATION,
    r"(?:%.*+\n|\n)*+\\documentclass(?:\[.*\])?\{\w+\} *[\n%]": _LATEX,
    rf"#! ?/[\w/]+(?: [\w-]+)* *\n|<\?php *\n|{_C_COMMENTS}"
    r"(?:using [A-Z][\w.]*;|use strict;|import .* from ['\"].*['\"];?|#include [<\"].*[>\"]"
    r"|(?:export default|module\.exports =) (?:\{|\{.*\};?|\w+;)) *\n": _SOURCE,
}
_PROLOG = re.compile(
    r"(?:\s++|<!--.*?-->|(?P<declared><\?xml\s[^>]*>|<!DOCTYPE\s(?:[^>\[]|\[.*?\]\s*(?=>))*+>)"
    r"|<\?[^>]*>)*+<(?:[\w.-]++:)?(?P<root>[\w.-]++)(?P<attributes>[^<>]*+)>(?P<more>\s*+(?:<|\Z))?",
    re.S | re.I,
)
_BY_ROOT = {
    "html": Look("HTML", "html"),
    "xliff": Look("XLIFF", "xliff"),
    "resources": Look("Android's XML", "android"),
    "tmx": Look("TMX"),
}


def look_of_bytes(opening: bytes, encoding: str, is_named_xml: bool) -> Look | None:
    for start, look in _BY_FIRST_BYTES.items():
        if opening.startswith(start):
            return look
    mark, marked = by_byte_order_mark(opening)
    try:
        return look_of(opening[len(mark) :].decode(marked or encoding, "replace"), is_named_xml)
    except LookupError:
        raise InputError(f"unknown encoding '{encoding}'") from None


def look_of(opening: str, is_named_xml: bool = False) -> Look | None:
    """None for what may be prose."""
    text = re.sub("\r\n?", "\n", opening[:OPENING_CHARACTERS]).removesuffix("\n") + "\n"
    if text.startswith("PK\x03\x04"):
        return _BY_FIRST_BYTES[b"PK\x03\x04"]
    if text.lstrip().startswith("<") and (found := _PROLOG.match(text)):
        root, declared = found["root"].lower(), (found["declared"] or "").lower()
        if declared.startswith("<!doctype html"):
            return _BY_ROOT["html"]
        is_xml = bool(declared) or is_named_xml
        is_alone = text[found.end("attributes") + 1 :].lstrip(" ").startswith("\n")
        # Qt's messages start with <html> too, and go on in the same line.
        is_message = root == "html" and not is_alone and "<title" not in text.lower()
        if root in _BY_ROOT and (is_xml or (found["more"] is not None and not is_message)):
            return _BY_ROOT[root]
        if is_xml or (found["more"] and "xmlns" in found["attributes"] and root != "svg"):
            return Look(f"XML with the root <{found['root']}>")
    return next((look for start, look in _BY_OPENING.items() if re.match(start, text)), None)

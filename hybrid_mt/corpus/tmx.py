"""TMX 1.4b."""

import logging
import re
from collections.abc import Iterable
from typing import BinaryIO

from lxml import etree

from hybrid_mt import __version__

log = logging.getLogger(__name__)

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_tmx(pairs: Iterable[tuple[str, str]], source: str, target: str, out: BinaryIO) -> None:
    languages = [code.replace("_", "-") for code in (source, target)]
    header = {
        "creationtool": "hybrid-mt",
        "creationtoolversion": __version__,
        "segtype": "sentence",
        "o-tmf": "hybrid-mt",
        "adminlang": "en",
        "srclang": languages[0],
        "datatype": "plaintext",
    }
    out.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n')
    out.write(etree.tostring(etree.Element("header", header), encoding="utf-8") + b"\n<body>\n")
    replaced = 0
    for pair in pairs:
        unit = etree.Element("tu")
        for language, text in zip(languages, pair, strict=True):
            segment = etree.SubElement(etree.SubElement(unit, "tuv", {_LANGUAGE: language}), "seg")
            segment.text, count = _NOT_IN_XML.subn("\ufffd", text)
            replaced += count
        out.write(etree.tostring(unit, encoding="utf-8") + b"\n")
    out.write(b"</body>\n</tmx>\n")
    if replaced:
        log.warning("XML cannot hold control characters; %d were written as U+FFFD", replaced)

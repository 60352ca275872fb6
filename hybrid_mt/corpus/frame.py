"""How a file that holds both sides is written."""

import re
from collections.abc import Callable
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


class Frame(NamedTuple):
    head: str
    unit: Callable[[int, str, str], str]  # Takes the pair's number, from 1, and its sides.
    tail: str
    impossible: re.Pattern[str]  # The characters that the format cannot hold.


def xml_text(text: str) -> str:
    return escape(text, {"\r": "&#13;"})


def xml_language(code: str) -> str:
    """With its quotes."""
    return quoteattr(code.replace("_", "-"))

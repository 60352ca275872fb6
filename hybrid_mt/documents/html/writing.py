"""A translation as HTML."""

import html
import re

from hybrid_mt.documents.html.pieces import Markup

_TEMPLATE_START = re.compile(r"(?<=\$)\{|\{(?=[{%#]|\Z)")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0e-\x1f\ufffe\uffff]")
_QUOTES = {'"': "&quot;", "'": "&#39;"}


def as_html(parts: list[str | Markup], charset: str, quote: str = "") -> str:
    """For an attribute's value, give its quotation mark."""
    return "".join(
        _escaped(own, charset, quote) if isinstance(own, str) else own.text for own in parts
    )


def as_value(parts: list[str | Markup], charset: str, quote: str) -> str:
    return as_html(parts, charset, quote) if quote else f'"{as_html(parts, charset, chr(34))}"'


def without_templates(text: str) -> str:
    return _TEMPLATE_START.sub("&#123;", text)


def _escaped(prose: str, charset: str, quote: str) -> str:
    text = without_templates(html.escape(_NOT_IN_XML.sub("", prose), quote=False))
    if quote:
        text = text.replace(quote, _QUOTES[quote])
    return text.encode(charset, "xmlcharrefreplace").decode(charset)

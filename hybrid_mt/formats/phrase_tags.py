"""Phrase writes its tags as text: `{1}` stands alone, and `{2>bold<2}` or `{b>bold<b}` is a pair.

They are read as XLIFF's own codes, so that a memory can store them and match them with any others.
"""

import re

from hybrid_mt.formats.inline import Text, from_fragment, parts_of, prose_as_xml
from hybrid_mt.formats.xliff_tools import PHRASE
from hybrid_mt.formats.xml import Element

_NAME = r"\d+|[biu_^]{1,5}"
_TAG = re.compile(rf"\{{(?P<ph>\d+|j)\}}|\{{(?P<bpt>{_NAME})&gt;|&lt;(?P<ept>{_NAME})\}}")
_AS_ELEMENT = re.compile(rf'<(ph|bpt|ept) id="[^"]*">({_TAG.pattern})</\1>')


def has_phrase_tags(element: Element) -> bool:
    return PHRASE in element.nsmap.values()


def with_phrase_tags(text: Text) -> Text:
    def as_element(tag: re.Match[str]) -> str:
        name = str(tag.lastgroup)
        return f'<{name} id="{tag[name]}">{tag[0]}</{name}>'

    return from_fragment(
        "".join(
            _TAG.sub(as_element, prose_as_xml(part)) if isinstance(part, str) else part.markup
            for part in parts_of(text)
        )
    )


def as_phrase_tag(markup: str) -> str | None:
    """What Phrase wrote, as XML, if the code is one of its tags."""
    found = _AS_ELEMENT.fullmatch(markup)
    return found[2] if found else None

"""The attributes that people read, and those that name the language."""

from collections.abc import Iterator

from hybrid_mt.corpus.languages import base_language, is_right_to_left
from hybrid_mt.documents.html.editing import Edit, replacement
from hybrid_mt.documents.html.elements import names
from hybrid_mt.documents.html.tags import Attribute, Tag

_EVERYWHERE = names(
    "alt aria-description aria-label aria-placeholder aria-roledescription aria-valuetext "
    "placeholder title"
)
_BY_ELEMENT = {
    **dict.fromkeys(("optgroup", "option", "track"), "label"),
    "table": "summary",
    "th": "abbr",
}
_DESCRIPTIONS = names(
    "description keywords og:description og:image:alt og:title twitter:description "
    "twitter:image:alt twitter:title"
)


def prose_attributes(tag: Tag) -> Iterator[Attribute]:
    # The title of a style sheet is the name by which it is chosen.
    if tag.name == "style" or "stylesheet" in tag.value("rel"):
        return
    own = _BY_ELEMENT.get(tag.name)
    if tag.name == "input" and tag.value("type") in ("button", "reset", "submit"):
        own = "value"
    elif tag.name == "meta" and (tag.value("name") or tag.value("property")) in _DESCRIPTIONS:
        own = "content"
    yield from (
        found for name, found in tag.attributes.items() if name in _EVERYWHERE or name == own
    )


def language_edits(tag: Tag, source: str, target: str) -> Iterator[Edit]:
    """Names the target in place of the source, and turns the page if the two run different ways."""
    if source == target:
        return
    for name in ("lang", "xml:lang"):
        if name in tag.attributes and base_language(tag.value(name)) == base_language(source):
            _, start, end, _ = tag.attributes[name]
            yield replacement(start, end, target.replace("_", "-"))
    if tag.name in ("html", "body") and (old := _direction(source)) != (new := _direction(target)):
        if tag.value("dir") == old:
            yield replacement(tag.attributes["dir"].start, tag.attributes["dir"].end, new)
        elif tag.name == "html" and "dir" not in tag.attributes and new == "rtl":
            after_name = tag.start + len("<html")
            yield replacement(after_name, after_name, ' dir="rtl"')


def _direction(language: str) -> str:
    return "rtl" if is_right_to_left(language) else "ltr"

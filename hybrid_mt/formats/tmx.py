"""The elements of TMX, from 1.1 to 1.4b."""

from hybrid_mt.formats.xml import XML_LANGUAGE, Element

UNITS = ("tu",)


def variants_of(unit: Element) -> list[Element]:
    """A unit has one variant for each of its languages."""
    return list(unit.iterchildren("{*}tuv"))


def language_of(variant: Element) -> str:
    """Empty where the file does not say. Version 1.1 has `lang` for `xml:lang`."""
    return variant.get(XML_LANGUAGE) or variant.get("lang") or ""


def segment_of(variant: Element) -> Element | None:
    return next(variant.iterchildren("{*}seg"), None)

"""The elements of TMX, from 1.1 to 1.4b."""

from hybrid_mt.formats.xml import XML_LANGUAGE, Element

UNITS = ("tu",)
CODES = ("bpt", "ept", "it", "ph", "ut", "hi")
# Those of a unit or a variant that do not name a language.
ATTRIBUTES = (
    *("tuid", "segtype", "datatype", "o-encoding", "o-tmf", "usagecount", "lastusagedate"),
    *(
        "creationtool",
        "creationtoolversion",
        "creationdate",
        "creationid",
        "changedate",
        "changeid",
    ),
)


def variants_of(unit: Element) -> list[Element]:
    """A unit has one variant for each of its languages."""
    return list(unit.iterchildren("{*}tuv"))


def language_of(variant: Element) -> str:
    """Empty where the file does not say. Version 1.1 has `lang` for `xml:lang`."""
    return variant.get(XML_LANGUAGE) or variant.get("lang") or ""


def date_of(*elements: Element) -> str | None:
    """The first date of a change among them, or else the first date of creation."""
    for name in "changedate", "creationdate":
        for element in elements:
            if date := element.get(name):
                return date
    return None


def segment_of(variant: Element) -> Element | None:
    return next(variant.iterchildren("{*}seg"), None)

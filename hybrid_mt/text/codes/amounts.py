"""Whether a number such as 2.5 is an amount, or names a version or a section."""

import re

_LABEL = re.compile(
    r"(?:\b(?:v|ver|versions?|releases?|builds?|revisions?|kernel|sections?|chapters?|paragraphs?"
    r"|points?|articles?|annex|appendix|figures?|fig|tables?|steps?|rules?|clauses?|items?"
    r"|abschnitte?n?|kapitel|absatz|artikel|nr|nummer|ziffer|rubriques?|chapitres?|paragraphes?)"
    r"\.?\s?|§\s?|[^\W\d]-?)$",
    re.I,
)
_GOES_ON_AS_VERSION = re.compile(r"\.[x*]|\+(?!\d)|[a-z]\d|-?(?:alpha|beta|rc|dev)")
_MEASURE = re.compile(
    r"[ -]?(?:[kKMGT]i?[Bb]\b|x\b|(?:m|b|tr)illion|thousand|per|times|fold|sec|minute|hour|day|week"
    r"|month|year|degree|point|pixel|inch|f[eo]+t|mile|(?:kilo|milli|centi|micro)?(?:met|lit|gram)"
    r"|pound|dollar|euro|cent|tablet|unit|dose)"
)
_PLURAL = re.compile(r" [a-z]{3,}(?<![isu])s\b(?<!series)")
_NAME = re.compile(r"\b(?=[a-z]*[A-Z])[A-Za-z][\w+]*(?:[ /]| ?[<>=]=? ?)$")
_BEFORE_AMOUNT = re.compile(
    r"(?:\b(?:is|are|was|were|be|of|by|about|around|approximately|almost|nearly|only|over|under|at"
    r"|between|every|value|factor|ratio|mean|median|total|maximum|minimum|take|add|give|wait|costs?"
    r"|EUR|USD|GBP|CHF)|(?<![<>])[=:(\[]) ?$",
    re.I,
)
_SIMPLE = re.compile(r"[1-9]\d*\.\d\d?(?:[-–/][1-9]\d*\.\d\d?)?")


def is_amount(text: str, start: int, end: int, is_english: bool) -> bool | None:
    """Of the digits from `start` to `end`, which hold a point. None if nothing tells."""
    before = text[max(start - 30, 0) : start]
    if _LABEL.search(before) or _GOES_ON_AS_VERSION.match(text, end):
        return False
    if not is_english or not _SIMPLE.fullmatch(text, start, end):
        return True
    if _MEASURE.match(text, end) or _BEFORE_AMOUNT.search(before):
        return True
    # English keeps its capitals for names, as in Python 3.11.
    if name := _NAME.search(before):
        return None if start == len(name[0]) and _PLURAL.match(text, end) else False
    return True if _PLURAL.match(text, end) or before[-1:] in tuple("-−+±~≈<>≤≥") else None

"""Whether a number such as 2.5 is an amount, or names a version or a section."""

import re

_LABEL_WORD = (
    r"(?:\b(?:sub)?(?:v|ver|versions?|releases?|builds?|revisions?|kernel|sections?|chapters?|paragraphs?"
    r"|points?|articles?|annex|appendix|figures?|fig|tables?|steps?|rules?|clauses?|items?"
    r"|abschnitte?n?|kapitel|absatz|artikel|nr|nummer|ziffer|rubriques?|chapitres?|paragraphes?)"
    r"\.?\s?|§\s?)"
)
_LABEL = re.compile(rf"(?:{_LABEL_WORD}|[^\W\d]-?)$", re.I)
# What comes before the last number of "subsections 18(1), (2)(a) and (2.1)".
_REFERENCES = re.compile(
    rf"{_LABEL_WORD}(?:[\d.,\s]|\([\w.]{{1,6}}\)|\b(?:and|or|to|et|ou|à|und|oder|bis)\b)*+$", re.I
)
_LONGEST_REFERENCES = 100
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
    if before.endswith("(") and text.startswith(")", end):
        before = text[max(start - _LONGEST_REFERENCES, 0) : start - 1]
        if not before.strip() or _REFERENCES.search(before) or text.startswith(")(", end):
            return False
        # A mean's deviation, as in 3.5 (1.2), or a function's argument.
        if before.rstrip()[-1].isdigit() or before[-1].isalpha():
            return True
        if is_english and _SIMPLE.fullmatch(text, start, end):
            return True if _BEFORE_AMOUNT.search(before) else None
    if not is_english or not _SIMPLE.fullmatch(text, start, end):
        return True
    if _MEASURE.match(text, end) or _BEFORE_AMOUNT.search(before):
        return True
    # English keeps its capitals for names, as in Python 3.11.
    if name := _NAME.search(before):
        return None if start == len(name[0]) and _PLURAL.match(text, end) else False
    return True if _PLURAL.match(text, end) or before[-1:] in tuple("-−+±~≈<>≤≥") else None

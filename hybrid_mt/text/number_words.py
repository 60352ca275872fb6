"""Whether a text spells out a number, which its translation may have in digits."""

import re
from functools import cache

# From 0 to 12, and then any larger one. Each matches a whole word: a count, a rank or a month.
_WORDS = {
    "en": (
        "zero|no|none|nil",
        "an?|one|once|first|single|each|january",
        "two|twice|second|both|double|pair|half|february",
        "three|thrice|third|triple|march",
        "four(th)?|quarter|april",
        "five|fifth|may",
        "six(th)?|june",
        "seven(th)?|july",
        "eighth?|august",
        "nine|ninth|september",
        "ten(th)?|october",
        "eleven(th)?|november",
        "twelve|twelfth|dozen|december",
        r"\w+teen(th)?|(twen|thir|for|fif|six|seven|eigh|nine)t(y|ieth)|(hundred|thousand)(th)?",
    ),
    "de": (
        r"null|kein\w*",
        r"ein(s|e[mnrs]?|mal|fach)?|erst\w+|januar",
        r"zwei\w*|beide\w?|doppel\w+|halb\w*|februar",
        r"drei\w*|dritt\w+|märz",
        r"vier\w*|april",
        r"fünf\w*|mai",
        r"sechs\w*|juni",
        r"sieb[et]\w+|juli",
        r"acht(e\w?|mal|fach)?|august",
        r"neun\w*|september",
        r"zehn\w*|oktober",
        r"elf\w*|november",
        r"zwölf\w*|dutzend|dezember",
        r"\w+zehn\w*|\w*((zwan|vier|fünf|sech|sieb|acht|neun)zig|dreißig|hundert|tausend)\w*",
    ),
    "fr": (
        "zéro|aucune?",
        "une?|premi[eè]re?s?|janvier",
        "deux(ième)?|seconde?|double|demie?|février",
        "trois(ième)?|triple|tiers|mars",
        "quatre|quatrième|quart|avril",
        "cinq(uième)?|mai",
        "six(ième)?|juin",
        "sept(ième)?|juillet",
        "huit(ième)?|août",
        "neuf|neuvième|septembre",
        "dix(ième)?|octobre",
        "onze|onzième|novembre",
        "douze|douzième|douzaine|décembre",
        r"(treiz|quatorz|quinz|seiz|dix|vingt|trent|quarant|cinquant|soixant|cent|mill)(e|s|ième)?",
    ),
}
_LARGER = 13


def may_be_spelt(number: int, *texts: tuple[str, str]) -> bool:
    """Each text comes with its language. The first one whose words are known decides."""
    for text, language in texts:
        if words := _WORDS.get(language):
            return bool(re.search(rf"\b(?:{words[min(number, _LARGER)]})\b", text, re.I))
    return number < _LARGER


def is_number_word(word: str, language: str) -> bool:
    """From three up, since the smaller ones have many other uses."""
    return language in _WORDS and any(map(_pattern(language).fullmatch, word.split("-")))


@cache
def _pattern(language: str) -> re.Pattern[str]:
    *counts, larger = _WORDS[language][3:]
    without_months = (own.rpartition("|")[0] for own in counts)
    return re.compile("|".join([*without_months, larger]), re.I)

"""Negation in languages whose lists are too rough for the search, and serve only a warning."""

import re

from hybrid_mt.text.negation import knows_negation, polarity_of

# What surely negates, and what may.
_PATTERNS = {
    "ja": (
        "ません|な(?:い|かっ|く[てな、])|ずに",
        "[ず無不非未否]|なし|なく|なけれ|失敗|禁止|解除|以外",
    ),
    "zh": ("[没沒勿]|[无無]法|不[能是会會要可再]", "[不无無未非否别別]|失[败敗]|禁|取消"),
    "ar": (
        r"\b[وف]?(?:لا|لم|لن|ليس\w{0,3}|لست\w{0,2})\b",
        r"\b[وف]?(?:ما|مش|غير|عدم|ب?دون|بلا|[أا]لا)\b|تعذر|فشل",
    ),
    "he": (r"\b[וש]?(?:לא|אין|אינ\w{1,2})\b", r"\b[וש]?(?:אל|אי|בלי|ללא|בלתי)\b|נכשל"),
}
_VOWEL_MARKS = re.compile("[\u0591-\u05bd\u05bf-\u05c7\u064b-\u0652]")


def seems_negated(prose: str, language: str) -> bool | None:
    """None if nothing is known of the language."""
    if knows_negation(language):
        return polarity_of(prose, language).negators > 0
    return _has(_PATTERNS[language][0], prose) if language in _PATTERNS else None


def seems_negative(prose: str, language: str) -> bool:
    """Whether it has any word that could answer another language's negation."""
    if knows_negation(language):
        found = polarity_of(prose, language)
        return found.negators + found.negatives > 0
    return _has("|".join(_PATTERNS[language]), prose)


def _has(pattern: str, prose: str) -> bool:
    return re.search(pattern, _VOWEL_MARKS.sub("", prose)) is not None

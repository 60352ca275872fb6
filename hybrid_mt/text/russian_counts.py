"""Making the Russian words after a plural's count agree with it.

A system learns this only for the nouns that it has seen counted, and catalogues count few.
"""

import re
from collections.abc import Iterator
from typing import Any

from hybrid_mt.text.russian_dictionary import analyser
from hybrid_mt.text.segment import Code, Part, Segment

_WORD = re.compile(r"\s+([а-яёА-ЯЁ][а-яё]+(?:-[а-яё]+)?)(?![\w-])")
_LAST_WORD = re.compile(r"(\w+)(?: ещ[её]| только)?\s*\Z")
_MOST_ADJECTIVES = 3
_AFTER_FIVE = {"год": "лет", "человек": "человек"}  # These differ from the usual plural.
_HAVING = ("иметь", "содержать", "включать", "занимать")
# The case of a count after each of these words.
_CASES = {
    word: case
    for case, words in {
        "gent": "без больше более вместо для до из менее меньше около от после свыше течение у",
        "datv": "к",
        "ablt": "между над перед с со",
        "loct": "о об при",
        "accs": "в за на через",
    }.items()
    for word in words.split()
}


def agreeing_with_counts(translation: Segment, language: str, source: Segment) -> Segment:
    if language != "ru":
        return translation
    parts = list(_with_totals(translation, source))
    for at, count in enumerate(parts[:-1]):
        if isinstance(count, Code) and count.is_sample and isinstance(after := parts[at + 1], str):
            before = parts[at - 1] if at else ""
            last = _LAST_WORD.search(before[-40:].lower()) if isinstance(before, str) else None
            case = _case_after(last[1]) if last else "nomn"
            parts[at + 1] = _counted(after, int(count.look), case)
    return Segment(tuple(parts))


def has_one_plural(translation: Segment) -> bool:
    """Whether its words are rightly the same after 2 and after 5, as in "из 2 файлов"."""
    runs = zip(translation.parts, translation.parts[1:], translation.parts[2:], strict=False)
    for before, count, after in runs:
        if isinstance(count, Code) and count.is_sample and _WORD.match(str(after)):
            last = _LAST_WORD.search(str(before)[-40:].lower())
            return bool(last and _CASES.get(last[1], "accs") != "accs")
    return False


def _with_totals(translation: Segment, source: Segment) -> Iterator[Part]:
    """Most often "of" has no word in Russian, so a system may drop that of "3 of 5 files"."""
    runs = zip(source.parts, source.parts[1:], source.parts[2:], strict=False)
    totals = {
        (share, total)
        for share, word, total in runs
        if word in (" of ", " out of ") and isinstance(total, Code) and total.is_sample
    }
    padded = ["", *translation.parts, ""]
    for before, part, after in zip(padded, translation.parts, padded[2:], strict=False):
        yield " из " if part == " " and (before, after) in totals else part


def _case_after(word: str) -> str:
    if word in _CASES:
        return _CASES[word]
    reading = analyser().parse(word)[0]
    tag = reading.tag
    if not reading.is_known or tag.POS not in ("INFN", "VERB", "GRND") or "tran" not in tag:
        return "nomn"
    # A subject may follow its verb, as in "Файл использует 21 программа".
    may_be_subject = {"sing", "indc"} in tag and tag.person in (None, "3per")
    return "nomn" if may_be_subject and reading.normal_form not in _HAVING else "accs"


def _counted(prose: str, count: int, case: str) -> str:
    """Inflects the adjectives and the noun that the prose starts with, if it does."""
    words: list[tuple[re.Match[str], Any]] = []
    while len(words) <= _MOST_ADJECTIVES:
        found = _WORD.match(prose, words[-1][0].end() if words else 0)
        if not found or not (reading := analyser().parse(found[1])[0]).is_known:
            break
        words.append((found, reading))
        if reading.tag.POS == "NOUN":
            for word, own in reversed(words):
                form = _inflected(word[1], own, _wanted(own.tag, reading.tag, count, case))
                prose = prose[: word.start(1)] + form + prose[word.end(1) :]
        if reading.tag.POS not in ("ADJF", "PRTF"):
            break
    return prose


def _wanted(word: Any, noun: Any, count: int, case: str) -> set[str]:
    """The grammatical features of a word that is the noun, or an adjective before it."""
    is_noun = word.POS == "NOUN"
    last_digit = 0 if count % 100 in range(11, 15) else count % 10
    if last_digit == 1:
        if case == "accs" and noun.gender != "femn":
            case = "gent" if {"masc", "anim"} in noun else "nomn"
        return {"sing", case} if is_noun or not noun.gender else {"sing", case, noun.gender}
    if case not in ("nomn", "accs"):
        return {"plur", case}
    if last_digit not in (2, 3, 4):
        return {"plur", "gent"}
    if is_noun:
        return {"sing", "gent"}
    return {"plur", "nomn" if noun.gender == "femn" else "gent"}


def _inflected(word: str, reading: Any, wanted: set[str]) -> str:
    """A form that fits stays, as the system chose it: both байт and байтов are right after 5."""
    if wanted == {"plur", "gent"} and reading.normal_form in _AFTER_FIVE:
        return _AFTER_FIVE[reading.normal_form]
    ways = [wanted]
    if {"sing", "nomn"} <= wanted:  # The word before the count may be a verb.
        ways.append(wanted - {"nomn"} | {"accs"})
    for own in analyser().parse(word):
        if own.normal_form == reading.normal_form and any(way in own.tag for way in ways):
            return word
    if not (found := reading.inflect(wanted)):
        return word
    return str(found.word.capitalize() if word[0].isupper() else found.word)

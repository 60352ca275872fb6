"""One stand-in for all numbers of a kind, so that models learn a phrase for any number in it.

Stored systems were trained on these tokens. A change here needs a new version of their format.
"""

import re
from collections.abc import Callable, Collection
from typing import TypeVar

from hybrid_mt.corpus.languages import base_language

Form = TypeVar("Form")

# They are digits, so the search keeps them as it keeps any number.
_OTHER, _YEAR, _FRACTION, _LIKE_ONE, _FEW = "88888", "81888", "82888", "83881", "83882"
_RUN = r"\d{1,3}(?: \d{3}(?![\d]))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*"
# A whole token, or the start of one such as "3." or "10-mg-Dosis".
_NUMBER = re.compile(rf"(?<!\S)-?(?P<first>(?>{_RUN}))(?:-(?>{_RUN}))*+(?=\.?(?!\S)|-)", re.ASCII)
_DIGIT = re.compile("[0-9]")
_IS_YEAR = re.compile(r"(?:19|20)\d\d")
_IS_FRACTION = re.compile(r"\d+[.,](?!\d{3}$)\d+")
# In these, a noun's form follows the number's last digit.
_BY_LAST_DIGIT = frozenset(("be", "bs", "cs", "hr", "lt", "lv", "pl", "ru", "sk", "sl", "sr", "uk"))


def stand_in_of(token: str) -> str:
    """The one that the token starts with, or ""."""
    start = token[: len(_OTHER)]
    return start if start in (_OTHER, _YEAR, _FRACTION, _LIKE_ONE, _FEW) else ""


class NumberClasses:
    def __init__(self, languages: Collection[str]) -> None:
        self._by_last_digit = not _BY_LAST_DIGIT.isdisjoint(map(base_language, languages))

    def applied(self, tokens: str) -> str:
        return _NUMBER.sub(self._stand_in, tokens) if _DIGIT.search(tokens) else tokens

    def applied_to_pair(self, source: str, target: str) -> tuple[str, str]:
        """Numbers that change places stay as they are: stand-ins would hide which is which."""
        if not _DIGIT.search(source):
            return source, self.applied(target)
        first, second = self._by_class(source), self._by_class(target)
        for name, numbers in first.items():
            if numbers != second.get(name) and sorted(numbers) == sorted(second.get(name, ())):
                return source, target
        return self.applied(source), self.applied(target)

    def applied_to_draft(self, source: str, draft: str, hole: str) -> str | None:
        """Unless a class has just the source's numbers, they become holes.

        None if they change places: the search keeps their order, and would swap their words.
        """
        if not _DIGIT.search(draft):
            return draft
        wanted, given = self._by_class(source), dict[str, list[str]]()
        # Other separators must not put a number in another class.
        classes = {digits: name for name, own in wanted.items() for digits in own}
        # The source may hold a number inside a word, as in "1960s", which keeps its digits.
        inside = set(re.findall(_RUN, _NUMBER.sub("", source)))

        def class_of(found: re.Match[str]) -> str:
            name, digits = self._stand_in(found), _digits(found)
            return name if digits in wanted.get(name, ()) else classes.get(digits, name)

        for found in _NUMBER.finditer(draft):
            if found[0] not in inside:
                given.setdefault(class_of(found), []).append(_digits(found))
        for name, numbers in wanted.items():
            if numbers != given.get(name) and sorted(numbers) == sorted(given.get(name, ())):
                return None

        def stand_in(found: re.Match[str]) -> str:
            if found[0] in inside:
                return found[0]
            return name if given[name := class_of(found)] == wanted.get(name) else hole

        return _NUMBER.sub(stand_in, draft)

    def _by_class(self, tokens: str) -> dict[str, list[str]]:
        numbers: dict[str, list[str]] = {}
        for found in _NUMBER.finditer(tokens):
            numbers.setdefault(self._stand_in(found), []).append(_digits(found))
        return numbers

    def _stand_in(self, found: re.Match[str]) -> str:
        number = found["first"]
        if number == "1":  # It takes the singular.
            return number
        if _IS_YEAR.fullmatch(number):
            return _YEAR
        if _IS_FRACTION.fullmatch(number):
            return _FRACTION
        if self._by_last_digit and number[-2:-1] != "1" and number[-1] in "1234":
            return _LIKE_ONE if number[-1] == "1" else _FEW
        return _OTHER


def _digits(number: re.Match[str]) -> str:
    return re.sub(r"\D", "", number[0])


def sample_numbers(rule: Callable[[int], Form], language: str) -> dict[Form, str]:
    """For each plural form, what a model reads in place of the count.

    It is a number, so that ordinary text teaches the form too. But Arabic's 3 and 11, say, share
    a stand-in, so each becomes a placeholder of its own, which only plural entries teach. A
    singular and a plural source already tell two forms apart, or a form that serves only 1, so
    those get no sample.
    """
    counts: dict[Form, int] = {}
    for count in (*range(2, 200), 1, 0):
        counts.setdefault(rule(count), count)
    classes = [NumberClasses([language]).applied(str(count)) for count in counts.values()]
    return {
        form: str(count) if classes.count(own) == 1 else f"{{count{count}}}"
        for (form, count), own in zip(counts.items(), classes, strict=True)
        if len(counts) > 2 and count != 1
    }

"""The plural forms of a message, by CLDR's categories, for a target language."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.messages.plurals import get_plural

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.corpus.unit import Plural, Unit
from hybrid_mt.formats.po_header import rule_of
from hybrid_mt.text.number_classes import sample_numbers
from hybrid_mt.text.plurals import count_place, with_look, with_placeholders
from hybrid_mt.text.segment import Code, Segment

CATEGORIES = ("zero", "one", "two", "few", "many", "other")

_NAMED_COUNT = re.compile(r"%?\{+\s*count\b")
_INTEGER = re.compile(r"%(?:\d+\$)?,?d")


class Form(NamedTuple):
    category: str
    origin: str  # The source's category that it is translated from.
    segment: Segment


class PluralForms:
    def __init__(self, language: str) -> None:
        language = base_language(language)
        try:
            rule, self._gettext = Locale(language).plural_form, get_plural(language)
        except (UnknownLocaleError, ValueError):
            self._counts, self._samples = dict[str, int](), dict[str, str]()
            return
        self._counts = {rule(count): count for count in (0, 1, *range(199, 1, -1))}
        self._samples = sample_numbers(rule, language)

    def of(self, given: Mapping[str, Segment]) -> list[Form]:
        """The source's forms, and those that the target needs for whole numbers."""
        if "other" not in given:
            return [Form(category, category, own) for category, own in given.items()]
        wanted = [own for own in CATEGORIES if own in given or own in self._counts]
        return [self._form(category, given) for category in wanted]

    def _form(self, category: str, given: Mapping[str, Segment]) -> Form:
        origin = category if category in given else "other"
        singular, plural = given.get("one", given["other"]), given["other"]
        if category not in self._samples:
            return Form(category, origin, given[origin])
        # Russian's `one` also serves 21, so it cannot translate "One file".
        if category == "one" and _count_at(singular, plural) is None:
            origin = origin if _count_at(plural, singular) is None else "other"
        source = given[origin]
        if (at := _count_at(source, plural if origin == "one" else singular)) is None:
            return Form(category, origin, source)
        sampled = with_look(with_placeholders(source), at, self._samples[category])
        # A memory must not answer with another form of the same plural.
        size, formula = self._gettext.num_plurals, self._gettext.plural_expr
        form = rule_of(formula)(self._counts[category])
        entry = Unit(
            source.text, "", "po", plural=Plural(singular.text, plural.text, form, size, formula)
        )
        return Form(category, origin, Segment(sampled.parts, entry))


def _count_at(message: Segment, other_number: Segment) -> int | None:
    """Which part is the count, once the message's placeholders are codes."""
    marked = with_placeholders(message)
    codes = [(at, own.text) for at, own in enumerate(marked.parts) if isinstance(own, Code)]
    if named := [at for at, text in codes if _NAMED_COUNT.match(text)]:
        return named[0]
    integers = [at for at, text in codes if _INTEGER.search(text)]
    return integers[0] if len(integers) == 1 else count_place(marked, other_number.text)

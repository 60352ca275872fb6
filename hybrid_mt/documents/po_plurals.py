"""What each form of a PO plural entry translates, for filling it in and for learning from it."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.corpus.formats import format_name
from hybrid_mt.corpus.languages import closeness
from hybrid_mt.corpus.lines import one_line
from hybrid_mt.corpus.mo import read_compiled
from hybrid_mt.corpus.po import entry_unit, read_catalogue
from hybrid_mt.documents.po_strings import POSITION, PoString
from hybrid_mt.formats.po import Entry
from hybrid_mt.formats.po_header import FEW_COUNTS, PLURAL_COUNTS, Header
from hybrid_mt.text.number_classes import sample_numbers
from hybrid_mt.text.plurals import count_place, with_look, with_placeholders
from hybrid_mt.text.segment import Code, Segment


class PluralForm(NamedTuple):
    string: PoString  # The singular or the plural source.
    segment: Segment  # To translate. It has the string's text, whatever a model reads in it.
    count_at: int | None = None  # The part that a model reads as a sample number.


class PluralForms:
    def __init__(self, header: Header, language: str) -> None:
        rule = header.plural_rule()
        self._size, self._singular = header.form_count, rule(1)
        self._serves_few = sum(rule(own) == rule(1) for own in PLURAL_COUNTS) <= FEW_COUNTS
        self._formula = header.plural_formula
        self._samples = sample_numbers(rule, language)

    def of(self, entry: Entry) -> list[PluralForm]:
        """One for each msgstr."""
        singular = PoString(entry.source, entry.flags)
        if entry.plural_source is None:
            return [PluralForm(singular, singular.segment)]
        plural = PoString(entry.plural_source, entry.flags)
        size = self._size or len(entry.translations)
        has_singular = size > 1 and self._may_serve(singular, plural)
        return [
            self._sampled(form, singular, plural)
            if has_singular and form == self._singular
            else self._sampled(form, plural, singular)
            for form in range(size)
        ]

    def for_filling(self, entry: Entry, with_spares: bool) -> list[PluralForm]:
        """Each knows its entry. Spares are for the msgstr lines beyond the header's number."""
        forms = self.of(entry)
        forms += forms[-1:] * (len(entry.translations) - len(forms) if with_spares else 0)
        units = (
            entry_unit(entry, own.segment.text, at, self._formula) for at, own in enumerate(forms)
        )
        return [
            own._replace(segment=Segment(own.segment.parts, unit))
            for own, unit in zip(forms, units, strict=True)
        ]

    def _sampled(self, form: int, string: PoString, other: PoString) -> PluralForm:
        if form in self._samples:
            marked = with_placeholders(string.segment)
            if (at := count_place(marked, other.segment.text)) is not None:
                return PluralForm(string, with_look(marked, at, self._samples[form]), at)
        return PluralForm(string, string.segment)

    def _may_serve(self, singular: PoString, plural: PoString) -> bool:
        """Russian's first form also serves 21, so it cannot translate "One file"."""
        if self._serves_few:
            return singular.may_stand_for(plural)
        return singular.may_stand_for(plural) and _placeholders(singular) == _placeholders(plural)


def plural_examples(path: Path, target: str, encoding: str) -> Iterator[tuple[str, str]]:
    """Pairs to learn from: the forms of plural entries, with their sample numbers on both sides."""
    read = read_compiled if format_name(path) == "mo" else read_catalogue
    header, entries = read(path, encoding)
    if header.languages[1] and not closeness(header.languages[1], target):
        return  # The system translates out of the catalogue's language.
    forms = PluralForms(header, target)
    for entry in entries:
        if entry.plural_source is None or entry.obsolete or entry.is_fuzzy:
            continue
        for form, (_, source, at) in enumerate(forms.of(entry)):
            if at is None:
                continue
            text = entry.translations.get(form, "")
            translation = with_placeholders(PoString(text, entry.flags).segment)
            count = source.parts[at]
            assert isinstance(count, Code)
            given, found = _places_of(count, source), _places_of(count, translation)
            if len(given) == len(found):
                other = found[given.index(at)]
                yield _spelt(source, at, count.look), _spelt(translation, other, count.look)


def _places_of(count: Code, segment: Segment) -> list[int]:
    """In the order of the arguments: a translation may write "%d of %d" as "%2$d %1$d"."""
    name = POSITION.sub("", count.text)
    codes = ((own.text, at) for at, own in enumerate(segment.parts) if isinstance(own, Code))
    return [at for text, at in sorted(codes) if POSITION.sub("", text) == name]


def _spelt(segment: Segment, at: int, look: str) -> str:
    return one_line(Segment.of([*segment.parts[:at], look, *segment.parts[at + 1 :]]).text)


def _placeholders(string: PoString) -> Counter[str]:
    return string.arguments() or Counter(_native.split_protected(string.segment.text, False)[1::2])

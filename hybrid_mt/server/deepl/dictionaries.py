"""A glossary's entries for one language pair, as clients send them."""

import csv
import io
from collections.abc import Iterator
from typing import NamedTuple, Self

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.server.engines import Engines
from hybrid_mt.server.fields import Fields
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.terms import Languages, term_fault


class Dictionary(NamedTuple):
    languages: Languages
    entries: dict[str, str]

    @classmethod
    def of(cls, fields: Fields, engines: Engines) -> Self:
        engines.require(fields.text("source_lang"), fields.text("target_lang"))
        languages, text = languages_of(fields), fields.text("entries").removeprefix("\ufeff")
        if fields.choice("entries_format", ("tsv", "csv"), "tsv") == "csv":
            rows = _csv_rows(text, languages)
        else:
            rows = enumerate((line.split("\t") for line in text.split("\n")), 1)
        entries: dict[str, str] = {}
        for line, row in rows:
            if any(terms := [own.strip() for own in row]):
                if cause := _fault(terms, entries):
                    raise Refusal(400, f"the entries, line {line}: {cause}")
                entries[terms[0]] = terms[1]
        if not entries:
            raise Refusal(400, "the field 'entries' holds no entry")
        return cls(languages, entries)


def languages_of(fields: Fields) -> Languages:
    """A dictionary serves every variety of its languages."""
    source, target = (fields.text(name)[:35] for name in ("source_lang", "target_lang"))
    return base_language(source), base_language(target)


def as_tsv(entries: dict[str, str]) -> str:
    return "\n".join(map("\t".join, entries.items()))


def from_tsv(text: str) -> dict[str, str]:
    """Undoes `as_tsv`."""
    return dict(line.partition("\t")[::2] for line in text.split("\n"))


def _csv_rows(text: str, languages: Languages) -> Iterator[tuple[int, list[str]]]:
    """A row may name its languages in two more columns. One for another pair is passed over."""
    reader = csv.reader(io.StringIO(text, newline=""), strict=True)
    try:
        for row in reader:
            if len(row) != 4:
                yield reader.line_num, row
            elif tuple(base_language(own[:35]) for own in row[2:]) == languages:
                yield reader.line_num, row[:2]
    except csv.Error as error:
        raise Refusal(400, f"the entries, line {reader.line_num}: damaged CSV: {error}") from None


def _fault(terms: list[str], earlier: dict[str, str]) -> str | None:
    if len(terms) != 2 or not all(terms):
        return "an entry needs one term and one translation"
    if cause := term_fault(*terms):
        return cause
    return "an earlier line has this term too" if terms[0] in earlier else None

"""From what a file says to its terms, by the same rules for every format.

The work is done a column at a time, which is several times as quick as a row at a time.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import repeat
from typing import NamedTuple
from unicodedata import category, is_normalized, normalize

from hybrid_mt.corpus.lines import one_line
from hybrid_mt.errors import InputError
from hybrid_mt.glossary.term import Term, plain_status

MAX_TERM_CHARACTERS = 1000

_CONTROL = re.compile("[\0-\x08\x0e-\x1b]")


class Entries(NamedTuple):
    """Columns of the same length. An empty status means that the file gives none."""

    sources: Sequence[str]
    targets: Sequence[str]
    statuses: Sequence[str]
    parts_of_speech: Sequence[str]
    notes: Sequence[str]
    rows: Sequence[int]
    concepts: Sequence[int]
    genders: Sequence[str]


class Wording(NamedTuple):
    """One of a concept's terms in one language."""

    text: str
    status: str
    part_of_speech: str
    gender: str
    row: int


class Concept(NamedTuple):
    sources: Sequence[Wording]
    targets: Sequence[Wording]
    note: str


def entries_of(concepts: Iterable[Concept]) -> Entries:
    """Each source term with each target term. Even a deprecated source term may occur in a text."""
    pairs = [pair for number, own in enumerate(concepts, 1) for pair in _pairs(own, number)]
    return Entries(*(zip(*pairs, strict=True) if pairs else [()] * len(Entries._fields)))


def terms_of(entries: Entries, file: str, skipped: Counter[str]) -> list[Term]:
    sources = _clean(entries.sources, entries.rows, file)
    targets = _clean(entries.targets, entries.rows, file)
    statuses = list(map(_status, sources, targets, entries.statuses))
    if "keep" in statuses:
        sides = zip(sources, targets, statuses, strict=True)
        targets = [source if status == "keep" else target for source, target, status in sides]
    fields = (sources, targets, statuses, entries.parts_of_speech, entries.notes, repeat(file))
    rows = zip(*fields, entries.rows, entries.concepts, entries.genders, strict=False)
    terms: list[Term] = list(map(partial(tuple.__new__, Term), rows))
    if "" in statuses:
        halves = (term for term in terms if not term.status and (term.source or term.target))
        skipped.update("no translation" if term.source else "no source" for term in halves)
        terms = [term for term in terms if term.status]
    return terms


def _status(source: str, target: str, given: str) -> str:
    """Empty for an entry that asks for nothing."""
    if source and target:
        return given if given and given != "preferred" else plain_status(source, target)
    return given if (source and given == "keep") or (target and given == "forbidden") else ""


def _pairs(concept: Concept, number: int) -> Iterator[tuple[str | int, ...]]:
    sources, targets, note = concept
    if len(targets) > 1:
        targets = _ranked(targets)
    if not sources and any(own.status != "forbidden" for own in targets):
        # Its deprecated terms are wrong in this sense only, and nothing shows where that is meant.
        targets = [targets[0]._replace(status="")]
    for source in sources or [Wording("", "", "", "", 0)]:
        is_kept = source.status == "keep"
        if is_kept or not targets:
            status = "keep" if is_kept else ""
            yield source.text, "", status, source.part_of_speech, note, source.row, number, ""
        for text, status, part, gender, row in targets:
            if not is_kept or status == "forbidden":
                part = source.part_of_speech or part
                yield source.text, text, status, part, note, row, number, gender


def _ranked(synonyms: Sequence[Wording]) -> list[Wording]:
    """One is preferred: the first that is marked so, or else the first with no status."""
    open_ones = [
        own for rank in ("keep", "preferred", "") for own in synonyms if own.status == rank
    ]
    return [
        own._replace(status="admitted") if own in open_ones and own is not open_ones[0] else own
        for own in synonyms
    ]


def _clean(cells: Sequence[str], rows: Sequence[int], file: str) -> list[str]:
    texts = list(map(str.strip, cells))
    whole = " ".join(texts)
    if max(map(len, texts), default=0) > MAX_TERM_CHARACTERS:
        place = next(n for n, text in enumerate(texts) if len(text) > MAX_TERM_CHARACTERS)
        cause = f"a term may have at most {MAX_TERM_CHARACTERS:,} characters"
        raise InputError.at(file, rows[place], f"{cause}, and this has {len(texts[place]):,}")
    if not whole.isprintable():
        if found := _CONTROL.search(whole):
            place = next(n for n, text in enumerate(texts) if found[0] in text)
            cause = f"a term holds the control character U+{ord(found[0]):04X}; remove it"
            raise InputError.at(file, rows[place], cause)
        texts = [text if text.isprintable() else _visible(one_line(text)) for text in texts]
    return texts if is_normalized("NFC", whole) else [normalize("NFC", text) for text in texts]


def _visible(text: str) -> str:
    """Text that is pasted may have a zero-width space or a mark of direction at its edges."""
    return text.strip("".join(own for own in text if own.isspace() or category(own) == "Cf"))

"""Entries that contradict each other, so that no translation could obey them all."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter

from hybrid_mt.errors import InputError
from hybrid_mt.glossary.term import Term

_SHOWN = 5
_FIRST_CHOICES = ("preferred", "keep")


def require_no_conflicts(terms: Sequence[Term]) -> None:
    """Refuses two first choices for one sense of a term, and a target both wanted and forbidden."""
    conflicts = list(_conflicts(terms))
    if not conflicts:
        return
    count = "1 conflict" if len(conflicts) == 1 else f"{len(conflicts):,} conflicts"
    first = f", of which the first {_SHOWN} are" if len(conflicts) > _SHOWN else ""
    shown = "; ".join(_described(*pair) for pair in conflicts[:_SHOWN])
    raise InputError(
        f"the glossary has {count}{first}: {shown}. Remove one row of each, give a second"
        " translation the status 'admitted', or give both rows a part of speech or a note that"
        " tells them apart"
    )


def _conflicts(terms: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    counts = Counter(map(attrgetter("source"), terms))
    if len(counts) < len(terms):
        senses: defaultdict[tuple[str, str], list[Term]] = defaultdict(list)
        for term in terms:
            if counts[term.source] > 1:
                senses[term.source, term.part_of_speech].append(term)
        for rivals in senses.values():
            if len(rivals) > 1 and (pair := _first_conflict(rivals)):
                yield pair
    if "" in counts:
        banned = {term.target: term for term in terms if not term.source}
        for term in terms:
            ban = banned.get(term.target)
            if ban and term.status != "forbidden" and not (ban.concept and term.concept):
                yield term, ban


def _first_conflict(rivals: Sequence[Term]) -> tuple[Term, Term] | None:
    for n, term in enumerate(rivals):
        for other in rivals[:n]:
            if _contradict(other, term) and not _are_told_apart(other, term):
                return other, term
    return None


def _contradict(first: Term, second: Term) -> bool:
    if first.target == second.target:
        return (first.status == "forbidden") != (second.status == "forbidden")
    return first.status in _FIRST_CHOICES and second.status in _FIRST_CHOICES


def _are_told_apart(first: Term, second: Term) -> bool:
    if first.concept and second.concept:
        return (first.file, first.concept) != (second.file, second.concept)
    return bool(first.note and second.note) and first.note != second.note


def _described(first: Term, second: Term) -> str:
    return f"{first.source[:60]!r} is {_demand(first)} and {_demand(second)}"


def _demand(term: Term) -> str:
    never = "never " if term.status == "forbidden" else ""
    place = f" ({term.file}, line {term.row})" if term.file else ""
    return f"{never}{term.target[:60]!r}{place}"

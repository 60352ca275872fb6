"""Entries that contradict each other, so that no translation could obey them all."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from hybrid_mt.errors import InputError
from hybrid_mt.glossary.term import FIRST_CHOICES, Term

# A termbase's file, or None for all plain rows. Then a concept, a note, or None for any note.
_Sense = tuple[str | None, int | str | None]

_SPELT_TWO_WAYS = re.compile("[’\xa0\u202f]|  ")
_SHOWN = 5


def require_no_conflicts(terms: Sequence[Term]) -> None:
    """Refuses two first choices for one sense of a term, and a target both wanted and forbidden."""
    conflicts = list(dict.fromkeys(_conflicts(terms)))
    if not conflicts:
        return
    count = "1 conflict" if len(conflicts) == 1 else f"{len(conflicts):,} conflicts"
    first = f", of which the first {_SHOWN} are" if len(conflicts) > _SHOWN else ""
    shown = "; ".join(_described(*pair) for pair in conflicts[:_SHOWN])
    raise InputError(
        f"the glossary has {count}{first}: {shown}. Remove one of the two rows, or mark a second"
        " translation as 'admitted' in a status column, or give both rows a part of speech or"
        " a note that tells them apart"
    )


def _conflicts(terms: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    sources = set(map(attrgetter("source"), terms))
    if _SPELT_TWO_WAYS.search("\n".join(sources)):
        terms = [_as_found(own) if _SPELT_TWO_WAYS.search(own.source) else own for own in terms]
        sources = set(map(attrgetter("source"), terms))
    if len(sources) < len(terms) and (suspects := _suspects(terms)):
        groups: defaultdict[tuple[str, str], list[Term]] = defaultdict(list)
        for term in terms:
            if term.source in suspects:
                groups[term.source, term.part_of_speech].append(term)
        yield from filter(None, map(_first_conflict, groups.values()))
    if "" in sources:
        yield from _banned_everywhere(terms)


def _as_found(term: Term) -> Term:
    """The kind of a space or an apostrophe does not tell terms apart."""
    return term._replace(source=" ".join(term.source.split()).replace("’", "'"))


def _banned_everywhere(terms: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """Only a termbase may ban a word in one concept and want it in another."""
    bans: defaultdict[str, dict[str | None, Term]] = defaultdict(dict)
    for term in terms:
        if not term.source:
            bans[term.target].setdefault(_termbase(term), term)
    for term in terms:
        if term.status != "forbidden" and term.target in bans:
            yield from (
                (term, ban)
                for termbase, ban in bans[term.target].items()
                if not termbase or termbase != _termbase(term)
            )


def _suspects(terms: Sequence[Term]) -> set[str]:
    """The sources that would be in conflict if nothing told their entries apart."""
    chosen: dict[str, str] = {}
    suspects = {
        term.source
        for term in terms
        if term.status in FIRST_CHOICES
        and chosen.setdefault(term.source, term.target) != term.target
    }
    if forbidden := {term[:2] for term in terms if term.status == "forbidden"}:
        wanted = (term[:2] for term in terms if term.status != "forbidden")
        suspects.update(source for source, _ in forbidden.intersection(wanted))
    return suspects


def _first_conflict(rivals: Sequence[Term]) -> tuple[Term, Term] | None:
    """Terms are filed by sense, since comparing all pairs could take hours."""
    termbases = dict.fromkeys(map(_termbase, rivals))
    choices: defaultdict[_Sense, dict[str, Term]] = defaultdict(dict)
    demands: dict[tuple[_Sense, str, bool], Term] = {}
    for term in rivals:
        is_choice, is_ban = term.status in FIRST_CHOICES, term.status == "forbidden"
        for sense in _senses_like(term, termbases):
            others = (own for own in choices[sense].values() if own.target != term.target)
            opposite = demands.get((sense, term.target, not is_ban))
            if other := opposite or (next(others, None) if is_choice else None):
                return other, term
        for label in term.concept, term.note, None:
            sense = _termbase(term), label
            demands.setdefault((sense, term.target, is_ban), term)
            if is_choice:
                choices[sense].setdefault(term.target, term)
    return None


def _senses_like(term: Term, termbases: Iterable[str | None]) -> Iterator[_Sense]:
    """Within a termbase its concepts tell terms apart. Elsewhere it takes two different notes."""
    for termbase in termbases:
        if term.concept and termbase == term.file:
            yield termbase, term.concept
        elif term.note:
            yield from ((termbase, term.note), (termbase, ""))
        else:
            yield termbase, None


def _termbase(term: Term) -> str | None:
    return term.file if term.concept else None


def _described(first: Term, second: Term) -> str:
    return f"{first.source[:60]!r} is {_demand(first)} and {_demand(second)}"


def _demand(term: Term) -> str:
    never = "never " if term.status == "forbidden" else ""
    place = f" ({term.file}, line {term.row})" if term.file else ""
    return f"{never}{term.target[:60]!r}{place}"

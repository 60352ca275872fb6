"""Which of a source's translations comes first, for an entry of a file or for a line."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from hybrid_mt.corpus.unit import ONE, SEVERAL, Unit, is_usual
from hybrid_mt.memory.match import spelling
from hybrid_mt.memory.row import Row

_OTHER_CONTEXT, _NO_CONTEXT, _SAME_CONTEXT = range(3)


class Stored(NamedTuple):
    row: Row
    unit: Unit
    in_context: bool
    is_from_other_context: bool  # It was meant for one sense of its source, and not for this one.


def ranked(wanted: Unit, rows: Mapping[int, Row]) -> list[Stored]:
    """The rows that may serve, best first: by context, then by place, then by age."""
    newest_first = sorted(rows, key=lambda pair_id: (rows[pair_id].since, pair_id), reverse=True)
    units = ((rows[pair_id], rows[pair_id].unit()) for pair_id in newest_first)
    found = [_stored(wanted, row, unit) for row, unit in units if _may_serve(wanted, row, unit)]
    by_source = defaultdict[str, list[Stored]](list)
    for own in found:
        by_source[spelling(own.row.source)].append(own)
    disputed = {source for source, own in by_source.items() if _contexts_disagree(own)}
    overruling = {own[0].row for own in by_source.values() if _overrules(own)}

    def rank(own: Stored) -> tuple[int, bool]:
        if own.row in overruling:
            return _SAME_CONTEXT, True
        return _fit(wanted, own.unit), _has_same_place(wanted, own.unit)

    def marked(own: Stored) -> Stored:
        """An XLIFF unit's id does tell senses apart if another id has another translation."""
        is_other = own.unit.place is not None and own.unit.context != wanted.context
        is_doubtful = is_other and spelling(own.row.source) in disputed
        return own._replace(is_from_other_context=True) if is_doubtful else own

    return sorted(map(marked, found), key=rank, reverse=True)


def _stored(wanted: Unit, row: Row, unit: Unit) -> Stored:
    has_context = wanted.context is not None or wanted.format == unit.format == "po"
    in_context = has_context and wanted.context == unit.context
    return Stored(row, unit, in_context, _fit(wanted, unit) == _OTHER_CONTEXT)


def _may_serve(wanted: Unit, row: Row, unit: Unit) -> bool:
    if not row.target:  # A translator may blank a label in a catalogue, but only that one.
        return (wanted.format, wanted.context, wanted.source, wanted.plural) == (
            unit.format,
            unit.context,
            unit.source,
            unit.plural,
        )
    if wanted.plural is None:
        return is_usual(unit)
    if unit.plural is not None:
        return unit.plural.answers(wanted.plural)
    return wanted.plural.serves(ONE if wanted.source == wanted.plural.singular else SEVERAL)


def _fit(wanted: Unit, unit: Unit) -> int:
    # Every XLIFF unit has an id, so that one says nothing about the sense of its source.
    is_general = unit.context is None or unit.place is not None
    if unit.context == wanted.context or (is_general and wanted.context is None):
        return _SAME_CONTEXT
    return _NO_CONTEXT if is_general else _OTHER_CONTEXT


def _has_same_place(wanted: Unit, unit: Unit) -> bool:
    """In a catalogue, sources that differ only in white space are different entries."""
    if wanted.format != "po":
        return wanted.place is not None and wanted.place == unit.place
    if wanted.plural and unit.plural:
        return wanted.plural[:2] == unit.plural[:2]
    return wanted.source == unit.source and wanted.plural == unit.plural


def _contexts_disagree(newest_first: list[Stored]) -> bool:
    latest = {own.unit.context: own.row.target for own in reversed(newest_first)}
    return len({spelling(target) for context, target in latest.items() if context is not None}) > 1


def _overrules(newest_first: list[Stored]) -> bool:
    """A correction with no context holds in all, unless one format's contexts disagree."""
    if not newest_first[0].unit.correction or newest_first[0].unit.context is not None:
        return False
    targets = {
        (unit.format, unit.context, unit.place): row.target
        for row, unit, *_ in reversed(newest_first)
    }
    kinds = [kind for kind, _ in {(key[0], target) for key, target in targets.items()}]
    return len(kinds) == len(set(kinds))

"""What a confirmed segment adds to the memory."""

from hybrid_mt.corpus.unit import Unit
from hybrid_mt.server import limits
from hybrid_mt.server.editor.layout import Source
from hybrid_mt.server.editor.tags import Parts, prose_of
from hybrid_mt.server.engine import Engine

_MOST_WORDS_IN_LABEL = 3


def teach(engine: Engine, source: Source, parts: Parts, earlier: Parts | None) -> bool:
    """Returns whether the pair is new. One that the memory had before is not ours to replace."""
    if not engine.learns:
        return False
    sides = prose_of(source.tags.source), prose_of(parts)
    if not all(map(str.strip, sides)) or max(map(len, sides)) > limits.MOST_CORRECTION_CHARACTERS:
        return False
    replaced = None if earlier is None else _unit(source, earlier)
    return engine.writable_memory().add_unit(_unit(source, parts), in_place_of=replaced)


def _unit(source: Source, parts: Parts) -> Unit:
    tags, entry = source.tags, source.segment.entry
    if entry and entry.format == "po":
        return entry._replace(target=prose_of(parts).join(source.edges))
    if tags.codes:
        unit = Unit(tags.for_memory(tags.source), tags.for_memory(parts), "tmx")
    else:
        unit = Unit(prose_of(tags.source), prose_of(parts).strip())
    # A correction with a context teaches no terms, so only a label keeps its XLIFF unit's id.
    if entry and len(source.segment.prose.split()) <= _MOST_WORDS_IN_LABEL:
        return unit._replace(context=entry.context, place=entry.place)
    return unit

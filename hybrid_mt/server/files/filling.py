"""Translating one uploaded file, whose language may have to be detected."""

from collections.abc import Sequence
from typing import NamedTuple

from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.errors import InputError
from hybrid_mt.server.choosing import choices
from hybrid_mt.server.engines import Engines
from hybrid_mt.server.translating import Wishes
from hybrid_mt.server.uploads import Document
from hybrid_mt.text.segment import Segment

_SAMPLED_SEGMENTS = 200


class Filled(NamedTuple):
    name: str
    content: bytes
    characters: int  # Of its prose, with repeats counted once.


class _Sample(Exception):
    """Stops a reader as soon as it has given its text."""


def filled(engines: Engines, document: Document, wishes: Wishes) -> Filled:
    text = "" if wishes.source else _sample(engines, document, wishes.target)
    (choice,) = choices(engines, [text], wishes.source, wishes.target)
    if not (engine := choice.engine):
        return Filled(document.name, document.content, 0)
    filler = engine.filler(glossary=wishes.glossary, is_document=True)
    content = document.filled(filler)
    characters = sum(len(own.prose) for own in filler.done.drafts)
    return Filled(document.name_in(engine.languages[1]), content, characters)


def _sample(engines: Engines, document: Document, target: str) -> str:
    def stop(segments: Sequence[Segment]) -> list[Draft]:
        if segments:
            raise _Sample("\n".join(own.prose for own in segments[:_SAMPLED_SEGMENTS]))
        return []

    errors = []
    for engine in engines:
        if engines.find(engine.languages[0], target) is engine:
            try:
                document.filled(Filler(engine.languages, stop))
            except _Sample as sample:
                return str(sample)
            except InputError as error:  # A bilingual file may name another engine's languages.
                errors.append(error)
    if errors:
        raise errors[0]
    return ""

"""Translating one uploaded file, whose language may have to be detected."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.errors import InputError
from hybrid_mt.server.choosing import choices
from hybrid_mt.server.engines import Engines
from hybrid_mt.server.markup.html import require_short_references
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.translating import Wishes
from hybrid_mt.server.uploads import Document
from hybrid_mt.text.segment import Segment

_SAMPLED_SEGMENTS = 200
_ARGUMENT = "\ufdd0"
# The clause that names an argument, and all that follows it.
_ADVICE = re.compile(rf"(?:[;,]| or)(?:(?![;,]| or ).)*{_ARGUMENT}.*", re.S)


class Filled(NamedTuple):
    name: str
    content: bytes
    characters: int  # Of its prose, with repeats counted once.


class _Sample(Exception):
    """Stops a reader as soon as it has given its text."""


def filled(engines: Engines, document: Document, wishes: Wishes) -> Filled:
    require_short_references(document.content)
    text = "" if wishes.source else _sample(engines, document, wishes.target)
    (choice,) = choices(engines, [text], wishes.source, wishes.target)
    if not (engine := choice.engine):
        return Filled(document.name, document.content, 0)
    filler = engine.filler(glossary=wishes.glossary, is_document=True)
    content = document.filled(filler)
    characters = sum(len(own.prose) for own in filler.done.drafts)
    return Filled(document.name_in(engine.languages[1]), content, characters)


@contextmanager
def without_arguments() -> Iterator[None]:
    """A reader's error may advise one of the library's arguments, which no client can pass."""
    try:
        yield
    except InputError as error:
        cause = _ADVICE.sub("", error.spelled(lambda _: _ARGUMENT))
        raise Refusal(400, cause.replace(_ARGUMENT, "")) from None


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

"""A segment's draft, as it is stored, and whether the engine has learnt anything since."""

from dataclasses import asdict, fields, replace
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from hybrid_mt.documents.review import Origin, Review
from hybrid_mt.glossary.glossary import Glossary
from hybrid_mt.memory.match import Match
from hybrid_mt.server.editor.layout import Source, Translated
from hybrid_mt.server.editor.store import Work
from hybrid_mt.server.editor.tags import prose_of
from hybrid_mt.server.engine import Engine
from hybrid_mt.translation.answer import Answer
from hybrid_mt.translation.reviewing import review_of

_OTHER_MARKUP = "tags: the file has some that the source lacks, which go if you edit this"


def knowledge_of(engine: Engine) -> str:
    """It changes with the memory and with the terms, and outlasts a restart."""
    memory = "" if engine.memory is None else engine.memory.state
    return f"{memory}/{_digest(engine.terms.glossary)}"


def draft_of(source: Source, answer: Answer, knowledge: str) -> dict[str, Any]:
    review, parts = review_of(answer), source.parts_of(answer.best.segment)
    if (earlier := source.earlier) is not None:
        review, parts = _review_of_earlier(source, review if parts == earlier else None), earlier
    fault = source.tags.fault(parts)
    return {
        "text": parts,
        "origin": review.origin.name.lower(),
        "confidence": round(review.confidence, 3),
        "warnings": [*review.warnings, *([f"tags: {fault}"] if fault else [])],
        "percent": review.percent,
        "match": review.match and asdict(review.match),
        "knowledge": knowledge,
    }


def has_own_text(work: Work) -> bool:
    """A segment that was emptied counts as its draft, since few files can hold an empty text."""
    return work.text is not None and (work.state != "edited" or bool(prose_of(work.text).strip()))


def translation_of(source: Source, work: Work) -> Translated:
    if work.text is not None and has_own_text(work):
        return work.text, Review(Origin.EDITED if work.state == "edited" else Origin.CONFIRMED, 1.0)
    draft = work.draft
    assert draft is not None
    names = [own.name for own in fields(Match)]
    stored = draft["match"] and {name: own for name, own in draft["match"].items() if name in names}
    return draft["text"], Review(
        Origin[draft["origin"].upper()],
        draft["confidence"],
        tuple(draft["warnings"]),
        Match(**stored) if stored else None,
        draft["percent"],
        bool(source.tags.codes),
    )


def _review_of_earlier(source: Source, same: Review | None) -> Review:
    """The engine can vouch for the file's translation only where its own is the same."""
    review = Review(Origin.IN_FILE, same.confidence if same else 0.0, same.warnings if same else ())
    assert source.segment.earlier and source.earlier is not None
    if len(source.segment.earlier.codes) > sum(isinstance(own, int) for own in source.earlier):
        return replace(review, warnings=(*review.warnings, _OTHER_MARKUP))
    return review


@lru_cache(maxsize=8)
def _digest(glossary: Glossary | None) -> str:
    terms = [own[:3] for own in glossary.terms] if glossary else []
    return blake2b(repr(terms).encode(), digest_size=8).hexdigest()

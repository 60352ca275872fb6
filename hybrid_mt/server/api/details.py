"""All that can be said of one translation."""

import re
from itertools import groupby
from typing import Literal, Self

from pydantic import BaseModel, Field
from rapidfuzz.distance import Indel

from hybrid_mt.documents.review import Origin
from hybrid_mt.glossary.glossary import Glossary
from hybrid_mt.glossary.term import Status, Term
from hybrid_mt.memory.match import Match
from hybrid_mt.server.engine import Engine
from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.segment import Segment
from hybrid_mt.translation.answer import Answer
from hybrid_mt.translation.reviewing import review_of

_SHOWN_MATCHES = 5
# Scripts that have no spaces are compared letter by letter.
_TOKEN = re.compile(r"(?s)[^\W\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]+\s*|.\s*")

OriginName = Literal["machine", "adapted", "replaced", "exact", "in_context"]
_ORIGIN_NAMES: dict[Origin, OriginName] = {
    Origin.MACHINE: "machine",
    Origin.ADAPTED: "adapted",
    Origin.REPLACED: "replaced",
    Origin.EXACT: "exact",
    Origin.IN_CONTEXT: "in_context",
}


class Difference(BaseModel):
    """A stretch of text that both sources have, or only the match's, or only the new one."""

    kind: Literal["same", "removed", "added"]
    text: str


class MatchDetails(BaseModel):
    source: str
    target: str
    similarity: float = Field(description="From 0 to 1.")
    exact: bool
    correction: bool = Field(description="It was added on its own, and not from a file.")
    context: str | None
    date: str | None
    origin: str | None = Field(description="The name of the file that it came from.")
    differences: list[Difference]

    @classmethod
    def of(cls, match: Match, text: str) -> Self:
        return cls(
            source=match.source,
            target=match.target,
            similarity=round(match.similarity, 3),
            exact=match.exact,
            correction=match.correction,
            context=match.context,
            date=match.date,
            origin=match.origin,
            differences=differences(match.source, text),
        )


class TermDetails(BaseModel):
    source: str = Field(description="Empty for a target that is forbidden in every sentence.")
    target: str
    status: Status = "preferred"
    note: str = ""

    @classmethod
    def of(cls, term: Term) -> Self:
        return cls(source=term.source, target=term.target, status=term.status, note=term.note)


class Details(BaseModel):
    translation: str
    origin: OriginName = Field(
        description="`adapted` follows matches. `replaced` is stored, with other numbers or codes."
    )
    confidence: float = Field(description="From 0 to 1.")
    warnings: list[str]
    matches: list[MatchDetails] = Field(description="The memory's closest, best first.")
    terms: list[TermDetails] = Field(description="Those that the source has.")
    alternatives: list[str]


def details_of(engine: Engine, answer: Answer) -> Details:
    """Of an answer that was asked for with its confidence."""
    source = answer.source
    text = "".join(
        own if isinstance(own, str) else own.text * (not own.is_native) for own in source.parts
    )
    matches = answer.result.matches[:_SHOWN_MATCHES]
    return Details(
        translation=answer.best.segment.text,
        origin=_ORIGIN_NAMES[review_of(answer).origin],
        confidence=round(answer.best.confidence, 3),
        warnings=list(answer.best.warnings),
        matches=[MatchDetails.of(match, text) for match in matches],
        terms=list(map(TermDetails.of, terms_in(source, engine.terms.glossary))),
        alternatives=[own.segment.text for own in answer.result.candidates[1:]],
    )


def terms_in(source: Segment, glossary: Glossary | None) -> list[Term]:
    if glossary is None:
        return []
    demands = glossary.demands(with_codes(source, glossary.languages))
    used = (term for use in demands.uses for term in use.terms)
    return list(dict.fromkeys([*used, *demands.forbidden]))


def differences(old: str, new: str) -> list[Difference]:
    """Word by word. Those that are not `removed` spell the new text."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    steps = Indel.opcodes([own.strip() for own in before], [own.strip() for own in after])
    found = []
    for is_same, group in groupby(steps, lambda step: step.tag == "equal"):
        run = list(group)
        gone = "".join(before[run[0].src_start : run[-1].src_end])
        come = "".join(after[run[0].dest_start : run[-1].dest_end])
        if gone and not is_same:
            found.append(Difference(kind="removed", text=gone))
        if come:
            found.append(Difference(kind="same" if is_same else "added", text=come))
    return found

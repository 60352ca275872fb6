"""Looking up, adding and removing terms."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from hybrid_mt.glossary.term import Term
from hybrid_mt.server import limits
from hybrid_mt.server.api.details import TermDetails
from hybrid_mt.server.api.pair import OfPair
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.service import ServiceArgument

router = APIRouter(prefix="/terms", tags=["terms"])


class TermQuery(OfPair):
    query: str = Field(
        "", max_length=limits.MOST_TERM_CHARACTERS, description="Part of either side, in any case."
    )
    count: int = Field(50, ge=1, le=1000)


class FoundTerms(BaseModel):
    terms: list[TermDetails] = Field(description="Whole matches come first, and then the newest.")
    total: int


class NewTerm(TermDetails, OfPair):
    pass


class OldTerm(OfPair):
    source: str
    target: str


@router.get("", summary="Find terms")
def search_terms(asked: Annotated[TermQuery, Query()], service: ServiceArgument) -> FoundTerms:
    query = asked.query.strip().casefold()
    found = [
        term
        for term in reversed(asked.engine_in(service).terms.listed())
        if query in term.source.casefold() or query in term.target.casefold()
    ]
    found.sort(key=lambda term: query not in (term.source.casefold(), term.target.casefold()))
    return FoundTerms(terms=list(map(TermDetails.of, found[: asked.count])), total=len(found))


@router.post("", status_code=204, summary="Add a term, in place of its source's preferred one")
def add_term(term: NewTerm, service: ServiceArgument) -> None:
    term.engine_in(service).terms.add(Term(term.source, term.target, term.status, note=term.note))


@router.delete("", status_code=204, summary="Remove a term, leaving its glossary file as it is")
def remove_term(term: OldTerm, service: ServiceArgument) -> None:
    if not term.engine_in(service).terms.remove(term.source, term.target):
        raise Refusal(404, "there is no such term")

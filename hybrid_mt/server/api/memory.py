"""Looking up, adding and removing the memory's entries."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from hybrid_mt.server import limits
from hybrid_mt.server.api.details import MatchDetails
from hybrid_mt.server.api.pair import OfPair
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.service import ServiceArgument

router = APIRouter(prefix="/memory", tags=["memory"])


class MemoryQuery(OfPair):
    query: str = Field(max_length=limits.MOST_CORRECTION_CHARACTERS, description="Source text.")
    count: int = Field(20, ge=1, le=100)


class Matches(BaseModel):
    matches: list[MatchDetails]


class Entry(OfPair):
    source: str
    target: str
    context: str | None = Field(None, description="With none, it holds for every context.")


@router.get("", summary="Find the closest entries")
def search_memory(asked: Annotated[MemoryQuery, Query()], service: ServiceArgument) -> Matches:
    memory = asked.engine_in(service).memory
    found = [] if memory is None else memory.search(" ".join(asked.query.split()), asked.count)
    return Matches(matches=[MatchDetails.of(match, asked.query) for match in found])


@router.post("", status_code=204, summary="Add a correction")
def add_entry(entry: Entry, service: ServiceArgument) -> None:
    entry.engine_in(service).correct(entry.source, entry.target, entry.context)


@router.delete("", status_code=204, summary="Remove an entry")
def remove_entry(entry: Entry, service: ServiceArgument) -> None:
    memory = entry.engine_in(service).memory
    if memory is None or not memory.remove(entry.source, entry.target, context=entry.context):
        raise Refusal(404, "the memory has no such entry")

"""Translating, with the evidence for each translation."""

import asyncio

from fastapi import APIRouter
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from hybrid_mt.corpus.languages import is_right_to_left, language_name
from hybrid_mt.server import limits
from hybrid_mt.server.api.details import Details, details_of
from hybrid_mt.server.api.pair import OfPair
from hybrid_mt.server.service import ServiceArgument
from hybrid_mt.server.texts import as_line, require_few

router = APIRouter(tags=["translating"])


class Language(BaseModel):
    code: str
    name: str = Field(description="In English.")
    right_to_left: bool


class Pair(BaseModel):
    source: Language
    target: Language
    memory_entries: int
    terms: int


class Wanted(OfPair):
    texts: list[str] = Field(description="Each is one sentence or paragraph of plain text.")
    alternatives: int = Field(0, ge=0, le=limits.MOST_ALTERNATIVES)


class Translations(BaseModel):
    translations: list[Details]


@router.get("/pairs", summary="List the language pairs")
def pairs(service: ServiceArgument) -> list[Pair]:
    return [
        Pair(
            source=_language(engine.languages[0]),
            target=_language(engine.languages[1]),
            memory_entries=0 if engine.memory is None else len(engine.memory),
            terms=len(engine.terms.listed()),
        )
        for engine in service.engines
    ]


@router.post("/translate", summary="Translate, with matches, terms, warnings and confidence")
async def translate(wanted: Wanted, service: ServiceArgument) -> Translations:
    engine = wanted.engine_in(service)
    require_few(wanted.texts)
    segments = list(map(as_line, wanted.texts))
    future = engine.submit(segments, alternatives=wanted.alternatives, confidence=True)
    answers = await asyncio.wrap_future(future)
    found = await run_in_threadpool(lambda: [details_of(engine, own) for own in answers])
    return Translations(translations=found)


def _language(code: str) -> Language:
    return Language(code=code, name=language_name(code), right_to_left=is_right_to_left(code))

"""Translating a request's texts, for either protocol."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool

from hybrid_mt.glossary.glossary import Glossary
from hybrid_mt.server.choosing import choices
from hybrid_mt.server.engine import Engine
from hybrid_mt.server.engines import Engines
from hybrid_mt.server.markup import Markup
from hybrid_mt.server.markup.html import rough_prose
from hybrid_mt.server.texts import require_few
from hybrid_mt.text.identifying import Identified


class Wishes(NamedTuple):
    source: str | None  # None if it is to be detected.
    target: str
    markup: Markup | None = None
    alternatives: int = 0  # Markup gets none.
    joins_lines: bool = False
    glossary: Glossary | None = None  # It needs a source.


class Translated(NamedTuple):
    texts: list[str]  # Best first.
    source: Identified


async def translated(engines: Engines, texts: Sequence[str], wishes: Wishes) -> list[Translated]:
    """The texts of each language go to their engine in one order."""
    require_few(texts)
    prose = list(map(rough_prose, texts)) if wishes.markup and wishes.source is None else texts
    chosen = choices(engines, prose, wishes.source, wishes.target)
    places = defaultdict[Engine, list[int]](list)
    for at, choice in enumerate(chosen):
        if choice.engine:
            places[choice.engine].append(at)
    results = [[text] for text in texts]
    for engine, own in places.items():
        given = await _by_one_engine(engine, [texts[at] for at in own], wishes)
        for at, translations in zip(own, given, strict=True):
            results[at] = translations
    return [Translated(own, choice.source) for own, choice in zip(results, chosen, strict=True)]


async def _by_one_engine(engine: Engine, texts: list[str], wishes: Wishes) -> list[list[str]]:
    if wishes.markup:
        filler = engine.filler(glossary=wishes.glossary)
        return [[own] for own in await run_in_threadpool(wishes.markup, texts, filler)]
    return await engine.translate(
        texts,
        alternatives=wishes.alternatives,
        glossary=wishes.glossary,
        joins_lines=wishes.joins_lines,
    )

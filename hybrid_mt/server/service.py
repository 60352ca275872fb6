"""All that the routes work with, loaded once."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from fastapi import Depends
from starlette.requests import Request

from hybrid_mt.backends.table import backend_of
from hybrid_mt.corpus.languages import closeness
from hybrid_mt.errors import InputError
from hybrid_mt.memory.memory import Memory
from hybrid_mt.server import terms
from hybrid_mt.server.engine import Engine
from hybrid_mt.server.engines import Engines
from hybrid_mt.server.state import StateFolder, usual_folder
from hybrid_mt.server.terms import Languages
from hybrid_mt.server.workers import SPARE_THREADS, Workers
from hybrid_mt.text.segment import Segment
from hybrid_mt.translation.pipeline import Pipeline

log = logging.getLogger(__name__)


class Service:
    def __init__(
        self,
        systems: Sequence[Path],
        memories: Sequence[Path],
        glossaries: Sequence[Path],
        data: Path | None,
        threads: int,
        has_key: bool,
    ) -> None:
        self.has_key = has_key
        with ExitStack() as opened:
            pipelines = _pipelines(systems, threads, opened)
            paths = _memories_by_pair(memories, list(pipelines))
            from_files = terms.terms_by_pair(glossaries, list(pipelines))
            self.state = StateFolder(data or usual_folder(memories or systems))
            opened.callback(self.state.close)
            changes = self.state.database("terms", terms.SCHEMA)
            self._workers = Workers(threads)
            opened.callback(self._workers.close)
            engines = []
            for pair, pipeline in pipelines.items():
                path = paths.get(pair) or self.state.path / "memories" / "-".join(pair)
                own = terms.Terms(from_files[pair], pair, changes)
                engines.append(engine := Engine(pipeline, self._workers, own, path))
                opened.callback(engine.close)
                # Much is loaded on first use, which no client should have to wait for.
                engine.submit([Segment(("Ready in 1 minute.",))], confidence=True).result()
                if engine.learns:
                    log.info("%s into %s: corrections go to %s", *pair, path)
                else:
                    log.warning("%s into %s: %s is read-only, so nothing is learnt", *pair, path)
            self.engines = Engines(engines)
            # A callback that a route adds runs after the workers stop, and before the files close.
            self.on_close = opened.pop_all()

    def close(self) -> None:
        self._workers.close()
        self.on_close.close()


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _service(request: Request) -> Service:
    return service_of(request)  # FastAPI would give a plain function a thread.


ServiceArgument = Annotated[Service, Depends(_service)]


def _pipelines(
    systems: Sequence[Path], threads: int, opened: ExitStack
) -> dict[Languages, Pipeline]:
    pipelines: dict[Languages, Pipeline] = {}
    for system in systems:
        pipeline = Pipeline(backend_of(system)(system, threads + SPARE_THREADS), threads)
        opened.callback(pipeline.close)
        if not (pair := pipeline.description.languages):
            cause = "a moses.ini takes no raw text and names no languages; serve a system folder"
            raise InputError.at(system, None, cause)
        if pipelines.setdefault(pair, pipeline) is not pipeline:
            cause = f"this is a second system from {' into '.join(pair)}"
            raise InputError.at(system, None, f"{cause}; give it a server of its own")
    return pipelines


def _memories_by_pair(paths: Sequence[Path], pairs: Sequence[Languages]) -> dict[Languages, Path]:
    found: dict[Languages, Path] = {}
    for path in paths:
        with Memory(path) as memory:
            fits = {
                pair: closeness(pair[0], memory.source) * closeness(pair[1], memory.target)
                for pair in pairs
            }
        own = f"from {memory.source} into {memory.target}"
        if not fits[pair := max(fits, key=fits.__getitem__)]:
            raise InputError.at(path, None, f"this memory is {own}, and no system is")
        if found.setdefault(pair, path).resolve() != path.resolve():
            advice = "export one to TMX, and add that to the other"
            raise InputError.at(path, None, f"{found[pair]} is {own} too; {advice}")
    return found

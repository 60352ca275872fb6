"""One language pair's system, with its memory and its terms."""

import asyncio
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path

from hybrid_mt.backends.protocol import Call
from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.glossary.glossary import Glossary
from hybrid_mt.memory.memory import Memory
from hybrid_mt.server import limits
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.terms import Languages, Terms
from hybrid_mt.server.texts import TextLines, require_few, require_short
from hybrid_mt.server.workers import Workers
from hybrid_mt.text.segment import Segment
from hybrid_mt.translation.answer import Answer
from hybrid_mt.translation.pipeline import Pipeline
from hybrid_mt.translation.reviewing import review_of

_SEGMENTS_PER_ORDER = 1000  # An answer holds its matches, so a whole document's would be large.


class Engine:
    """Threads may share one. A `glossary` that a call gives takes the place of its own terms."""

    def __init__(
        self, pipeline: Pipeline, workers: Workers, terms: Terms, memory_path: Path
    ) -> None:
        assert pipeline.description.languages
        self.languages: Languages = pipeline.description.languages
        self.terms = terms
        self._pipeline, self._workers, self._memory_path = pipeline, workers, memory_path
        self._creating = threading.Lock()
        # None until the first correction, if the user gave none: an empty one would only cost time.
        self.memory = Memory(memory_path) if memory_path.exists() else None

    def submit(
        self,
        segments: Sequence[Segment],
        *,
        alternatives: int = 0,
        confidence: bool = False,
        glossary: Glossary | None = None,
        is_document: bool = False,
    ) -> Future[list[Answer]]:
        """A document's segments are never refused for overload."""
        call = Call(
            alternatives + 1 if alternatives else None,
            self.memory,
            confidence=confidence,
            glossary=glossary or self.terms.glossary,
        )
        self._pipeline.check(call)
        return self._workers.submit(self._pipeline, call, segments, is_document)

    async def translate(
        self,
        texts: Sequence[str],
        *,
        alternatives: int = 0,
        glossary: Glossary | None = None,
        joins_lines: bool = False,
    ) -> list[list[str]]:
        """Each plain text's translations, best first. Its lines are apart, unless `joins_lines`."""
        require_few(texts)
        cut = [TextLines.of(text, joins_lines) for text in texts]
        segments = [segment for own in cut for segment in own.segments]
        future = self.submit(segments, alternatives=alternatives, glossary=glossary)
        answers = iter(await asyncio.wrap_future(future))
        return [own.translations([next(answers) for _ in own.segments]) for own in cut]

    def filler(
        self,
        *,
        confidence: bool = False,
        glossary: Glossary | None = None,
        is_document: bool = False,
    ) -> Filler:
        """For one document, or one request's markup. It waits, so it is not for the event loop."""

        def drafts(segments: Sequence[Segment]) -> Iterator[Draft]:
            for segment in segments:
                require_short(segment)
            for at in range(0, len(segments), _SEGMENTS_PER_ORDER):
                future = self.submit(
                    segments[at : at + _SEGMENTS_PER_ORDER],
                    confidence=confidence,
                    glossary=glossary,
                    is_document=is_document,
                )
                yield from (Draft(own.best.segment, review_of(own)) for own in future.result())

        return Filler(self.languages, drafts, has_memory=self.memory is not None)

    def correct(self, source: str, target: str, context: str | None = None) -> None:
        """It is on the disk, and in use, when this returns."""
        most = limits.MOST_CORRECTION_CHARACTERS
        if max(len(source), len(target), len(context or "")) > most:
            raise Refusal(400, f"a correction may have at most {most:,} characters on each side")
        self.writable_memory().add(source, target, context=context)

    @property
    def learns(self) -> bool:
        return self.memory is None or not self.memory.is_read_only

    def writable_memory(self) -> Memory:
        with self._creating:
            if self.memory is None:
                self.memory = Memory.create(self._memory_path, *self.languages, exist_ok=True)
            return self.memory

    def close(self) -> None:
        if self.memory is not None:
            self.memory.close()

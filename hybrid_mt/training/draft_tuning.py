"""Tuning all of a system's weights anew, for translating with drafts."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from operator import add
from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.backends.protocol import Call
from hybrid_mt.decoding.drafts.weights import MISSES, NAME, RELIANCE
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.folder import System
from hybrid_mt.decoding.mira import tune_weights
from hybrid_mt.decoding.translation import joined_lists
from hybrid_mt.decoding.with_memory import TUNING_MATCHES
from hybrid_mt.errors import StrPath
from hybrid_mt.memory.memory import Memory
from hybrid_mt.runtime.progress import Report, progress
from hybrid_mt.training.confidence_tuning import with_rehearsed_confidence
from hybrid_mt.training.rehearsal import DevSentence, Line, Rehearsal

log = logging.getLogger(__name__)

_STARTING_SCALES = (1, 0.3, 0.1, 3, 10)


def tuned_for_drafts(
    system: System, rehearsal: Rehearsal, memory: StrPath | None, iterations: int, seed: int
) -> System:
    """The memory's weights come second, so that a sentence with no match is not affected."""
    origin, references, threads = rehearsal.origin, rehearsal.references(), rehearsal.threads
    assert origin
    if origin == "given" and iterations:  # They may be another engine's than last time.
        others = {name: own for name, own in system.draft_weights.items() if name != origin}
        system = replace(system, draft_weights=others)
    sources = [own.text for own in rehearsal.segments]

    def tuned(tuning: DraftTuning, title: str) -> System:
        found = tune_weights(
            tuning, sources, references, iterations=iterations, seed=seed, threads=threads
        )
        weights = {
            **system.draft_weights.get(origin, {}),
            **tuning.engine.by_feature(found.weights),
        }
        return replace(
            system,
            draft_weights=system.draft_weights | {origin: weights},
            made=system.made | {f"{origin}_{title}": found.record(len(references), seed)},
        )

    with closing(rehearsal.backend(system)) as backend:
        lines = rehearsal.lines(backend, Call())
        log.info("Tuning with drafts")
        tuning = DraftTuning(backend.engine_for(origin, False), lines)
        if iterations and origin not in system.draft_weights:
            tuning.choose_start(references, threads)
        system = tuned(tuning, "draft_tuning")
    if memory is not None:
        with closing(rehearsal.backend(system)) as backend, Memory(memory) as opened:
            # One more, since a sentence's own pair is left out.
            call = Call(memory=opened, matches=TUNING_MATCHES + 1, exact_matches=False)
            lines = rehearsal.lines(backend, call)
            log.info("Tuning the memory's weights with drafts")
            tuning = DraftTuning(backend.engine_for(origin, True), lines, only="memory")
            system = tuned(tuning, "memory_tuning")
    return with_rehearsed_confidence(system, memory, rehearsal)


class _Entry(NamedTuple):
    text: str
    score: float
    values: Sequence[float]


class DraftTuning:
    """It decodes a line sentence by sentence, and under its constraints."""

    def __init__(self, engine: Engine, lines: Sequence[Line], only: str | None = None) -> None:
        self.engine, self._lines, self.weights = engine, lines, engine.weights
        self._places = [
            (spec, at) for spec in engine.config.features for at in range(len(spec.weights))
        ]
        # A dev set has little of the unfamiliar text that reliance is for, so it is not asked.
        self.tunable = [
            spec.tunable and only in (None, spec.kind) and (spec.name, at) != (NAME, RELIANCE)
            for spec, at in self._places
        ]

    def choose_start(self, references: Sequence[str], threads: int) -> None:
        """Engines differ too much in quality for one start. A poor one is relied on less too."""

        def scaled(scale: float) -> list[float]:
            scales = dict.fromkeys(MISSES, scale) | {RELIANCE: min(scale, 1)}
            return [
                weight * scales.get(at, 1) if spec.name == NAME else weight
                for weight, (spec, at) in zip(self.weights, self._places, strict=True)
            ]

        def bleu(weights: list[float]) -> float:
            with progress("Choosing where to start") as report:
                pool = _native.CandidatePool(references)
                return self.collect(pool, weights, (), 1, threads, report)

        scale = max(_STARTING_SCALES, key=lambda own: bleu(scaled(own)))
        if scale == min(_STARTING_SCALES):
            log.warning("the drafts do not help on the dev set, so they will count for little")
        self.weights = scaled(scale)

    def collect(
        self,
        pool: _native.CandidatePool,
        weights: Sequence[float],
        sources: Sequence[str],
        count: int,
        threads: int,
        report: Report,
    ) -> float:
        decoder, best = self.engine.decoder(weights), []

        def of_piece(piece: DevSentence | str) -> list[_Entry]:
            if isinstance(piece, str):
                return [_Entry(piece, 0, [0] * len(weights))]
            search = piece.search
            evidence = search.matches, search.constraints(), True, search.drafts
            lists = (decoder.decode(own, count, *evidence) for own in search.original.readings)
            found = max(lists, key=lambda own: own[0].score)
            return [_Entry(piece.tokens(own), own.score, own.values) for own in found]

        def of_line(line: Line) -> list[_Entry]:
            return joined_lists(list(map(of_piece, line)), _joined, count)

        with ThreadPoolExecutor(threads) as workers:
            for number, entries in enumerate(workers.map(of_line, self._lines)):
                for entry in entries:
                    pool.add(number, entry.text, entry.values)
                best.append(entries[0].text)
                report(len(best) / len(self._lines))
        return pool.bleu(best)


def _joined(start: _Entry, ending: _Entry) -> _Entry:
    values = list(map(add, start.values, ending.values))
    return _Entry(f"{start.text} {ending.text}", start.score + ending.score, values)

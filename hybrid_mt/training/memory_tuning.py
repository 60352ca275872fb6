"""Tuning how closely a system follows a memory."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from hybrid_mt.decoding.engine import Engine, Matches
from hybrid_mt.decoding.folder import System
from hybrid_mt.decoding.matches import for_decoder
from hybrid_mt.decoding.mira import tune_weights
from hybrid_mt.decoding.with_memory import TUNING_MATCHES, MemoryTuning, following_memory
from hybrid_mt.errors import StrPath
from hybrid_mt.memory.memory import Memory
from hybrid_mt.training.dev_text import tokenising_of
from hybrid_mt.training.reading import Pair

log = logging.getLogger(__name__)


def check_memory(memory: StrPath, source: str, target: str) -> None:
    with Memory(memory) as opened:
        opened.require_languages(source, target)


def tuned_for_memory(
    system: System, memory: StrPath, dev: Sequence[Pair], iterations: int, seed: int, threads: int
) -> System:
    """`dev` holds tokens. The system's other weights stay as they are."""
    sources, references = zip(*dev, strict=True)
    matches = _matches(system, memory, sources)
    if not any(matches):
        log.warning("no dev sentence has a match in %s; its weights stay as they are", memory)
        return system
    log.info("Tuning the memory's weights")
    tuning = MemoryTuning(following_memory(Engine(system.decoder), system.memory_weights), matches)
    if iterations:
        tuning.choose_start(sources, references, threads)
    tuned = tune_weights(
        tuning, sources, references, iterations=iterations, seed=seed, threads=threads
    )
    made = system.made | {"memory_tuning": tuned.record(len(dev), seed)}
    return replace(system, memory_weights=tuning.relative(tuned.weights), made=made)


def _matches(system: System, memory: StrPath, sentences: Sequence[str]) -> list[Matches]:
    """A dev sentence's own pair is left out: it would teach the system to copy every match."""
    with Memory(memory) as opened, tokenising_of(system) as how:
        found = []
        for tokens in sentences:
            text = how.source.decode(tokens)
            others = [
                match
                for match in opened.search(text, TUNING_MATCHES + 1)
                if match.similarity < 1 and how.searched_source(match.source) != tokens
            ]
            found.append(for_decoder(others[:TUNING_MATCHES], text, how))
        return found

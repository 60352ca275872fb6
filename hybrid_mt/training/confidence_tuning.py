"""Fitting a system's confidence to its translations of the dev set."""

import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from hybrid_mt.backends.protocol import Call
from hybrid_mt.confidence.defaults import DEFAULTS
from hybrid_mt.confidence.model import Signals, use_of
from hybrid_mt.decoding.folder import System
from hybrid_mt.errors import StrPath
from hybrid_mt.memory.memory import Memory
from hybrid_mt.runtime.progress import progress
from hybrid_mt.training.dev_text import examples_of, tokenising_of
from hybrid_mt.training.reading import Pair
from hybrid_mt.training.rehearsal import Example, Rehearsal
from hybrid_mt.translation.pipeline import Pipeline

log = logging.getLogger(__name__)


def with_confidence(
    system: System, memory: StrPath | None, dev: Sequence[Pair], threads: int
) -> System:
    """`dev` holds tokens. They are made text again, since some signals need the codes."""
    with tokenising_of(system) as how:
        pairs = [(how.source.decode(source), how.target.decode(target)) for source, target in dev]
        return with_rehearsed_confidence(
            system, memory, Rehearsal(examples_of(pairs), how, threads)
        )


def with_rehearsed_confidence(
    system: System, memory: StrPath | None, rehearsal: Rehearsal
) -> System:
    from hybrid_mt.confidence.fitting import fitted

    log.info("Fitting the confidence")
    before, origin = {**DEFAULTS, **system.confidence}, rehearsal.origin
    with closing(Pipeline(rehearsal.backend(system), rehearsal.threads)) as pipeline:
        start = before["alone"] if origin else DEFAULTS["alone"]
        alone = fitted(*examples(pipeline, rehearsal.examples, Call()), start)
        # What was learnt of the system without a memory holds with one too.
        matched = {
            name: round(weight + alone.get(name, 0) - before["alone"].get(name, 0), 3)
            for name, weight in (dict.fromkeys(alone, 0.0) | before["with matches"]).items()
        }
        if memory is not None:
            with Memory(memory) as opened:
                call = Call(memory=opened, exact_matches=False)
                matched = fitted(*examples(pipeline, rehearsal.examples, call), matched)
    weights = {use_of(origin, False): alone, use_of(origin, True): matched}
    return replace(system, confidence=system.confidence | weights)


def examples(
    pipeline: Pipeline, pairs: Sequence[Example], call: Call
) -> tuple[list[Signals], list[float]]:
    """The signals and the chrF of each line that is one sentence, with matches if it may be."""
    from sacrebleu.metrics.chrf import CHRF

    signals: list[Signals] = []
    scores, chrf = [], CHRF()
    answers = pipeline.answers([segment for segment, _ in pairs], call)
    with progress("Translating the dev set") as report:
        for number, (answer, (_, reference)) in enumerate(zip(answers, pairs, strict=True), 1):
            best = answer.best
            if len(best.signals) == 1 and (call.memory is None or answer.result.matches):
                signals += best.signals
                scores.append(chrf.sentence_score(best.segment.text, [reference]).score)
            report(number / len(pairs))
    return signals, scores

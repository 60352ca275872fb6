"""Fitting a system's confidence to its translations of the dev set."""

import logging
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace

from hybrid_mt.backends.phrase_based import PhraseBased
from hybrid_mt.backends.protocol import Call, Request, Result
from hybrid_mt.confidence.defaults import DEFAULTS
from hybrid_mt.confidence.model import Signals
from hybrid_mt.decoding.folder import System
from hybrid_mt.decoding.source_tokens import Tokenising
from hybrid_mt.errors import StrPath
from hybrid_mt.memory.memory import Memory
from hybrid_mt.runtime.progress import progress
from hybrid_mt.text import TextProcessor
from hybrid_mt.text.segment import Segment
from hybrid_mt.training.reading import Pair
from hybrid_mt.translation.pipeline import Pipeline

log = logging.getLogger(__name__)

_MOST_PAIRS = 2000


def with_confidence(
    system: System, memory: StrPath | None, dev: Sequence[Pair], threads: int
) -> System:
    """`dev` holds tokens. They are made text again, since some signals need the codes."""
    from hybrid_mt.confidence.fitting import fitted

    log.info("Fitting the confidence")
    before = {**DEFAULTS, **system.confidence}
    with (
        closing(TextProcessor.load(system.source_text)) as source,
        closing(TextProcessor.load(system.target_text)) as target,
    ):
        sample = dev[:: 1 + (len(dev) - 1) // _MOST_PAIRS]
        pairs = [(source.decode(own[0]), target.decode(own[1])) for own in sample]
        sources, how = {own[0] for own in dev}, Tokenising(source, target, system.number_classes)

        def is_in_dev(text: str) -> bool:
            return how.searched_source(text) in sources

        with closing(Pipeline(_Unaided(system, is_in_dev), threads)) as pipeline:
            alone = fitted(*examples(pipeline, pairs, Call()), DEFAULTS["alone"])
            # What was learnt of the system without a memory holds with one too.
            matched = {
                name: round(weight + alone.get(name, 0) - before["alone"].get(name, 0), 3)
                for name, weight in before["with matches"].items()
            }
            if memory is not None:
                with Memory(memory) as opened:
                    call = Call(memory=opened, exact_matches=False)
                    matched = fitted(*examples(pipeline, pairs, call), matched)
    return replace(system, confidence={"alone": alone, "with matches": matched})


def examples(
    pipeline: Pipeline, pairs: Sequence[Pair], call: Call
) -> tuple[list[Signals], list[float]]:
    """The signals and the chrF of each line that is one sentence, with matches if it may be."""
    from sacrebleu.metrics.chrf import CHRF

    signals: list[Signals] = []
    scores, chrf = [], CHRF()
    answers = pipeline.answers([Segment.of([source]) for source, _ in pairs], call)
    with progress("Translating the dev set") as report:
        for number, (answer, (_, reference)) in enumerate(zip(answers, pairs, strict=True), 1):
            best = answer.best
            if len(best.signals) == 1 and (call.memory is None or answer.result.matches):
                signals += best.signals
                scores.append(chrf.sentence_score(best.segment.text, [reference]).score)
            report(number / len(pairs))
    return signals, scores


class _Unaided(PhraseBased):
    """The memory may hold the dev set, whose own pairs would make every match look perfect."""

    def __init__(self, system: System, is_in_dev: Callable[[str], bool]) -> None:
        super().__init__(system, 1)
        self._is_in_dev = is_in_dev

    def translate(self, requests: Sequence[Request], call: Call) -> list[Result]:
        return super().translate(list(map(self._without_dev, requests)), call)

    def _without_dev(self, request: Request) -> Request:
        others = (m for m in request.matches if m.similarity < 1 and not self._is_in_dev(m.source))
        return request._replace(matches=tuple(others))

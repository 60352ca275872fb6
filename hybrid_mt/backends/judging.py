"""Giving each kind of system's candidates their confidence."""

import math
from collections.abc import Sequence
from dataclasses import replace

from hybrid_mt import _native
from hybrid_mt.backends.protocol import Candidate, Request
from hybrid_mt.confidence.defaults import DEFAULTS
from hybrid_mt.confidence.expectations import Expectations
from hybrid_mt.confidence.model import RIVALS, Signals, Weights, chance, use_of
from hybrid_mt.confidence.signals import Rivals, draft_signals, match_signals, size_of, text_signals
from hybrid_mt.decoding.drafts.draft import Origin
from hybrid_mt.decoding.engine import Decoded, Engine
from hybrid_mt.decoding.folder import System
from hybrid_mt.decoding.translation import Features
from hybrid_mt.decoding.with_memory import weight_unit
from hybrid_mt.moses.engine import MosesEngine
from hybrid_mt.text.segment import Segment

_TABLE_SCORES = ("inverse phrases", "inverse lexicon", "direct phrases", "direct lexicon")
_MEMORY_VALUES = {2: "agreed words", 10: "best trigrams", 13: "mean bigrams", 14: "mean trigrams"}
_LEAST_SCORE = (
    -3.0
)  # By the character. One impossible word must not outweigh all the other signals.


class SearchJudge:
    """For a phrase-based system."""

    def __init__(self, system: System, engine: Engine | MosesEngine) -> None:
        self._weights, self._unit = DEFAULTS | system.confidence, weight_unit(system.decoder)
        self._expectations = Expectations(
            engine.table
            if isinstance(engine, Engine)
            else _native.PhraseTable(system.decoder.table)
        )

    def judged(
        self,
        candidates: list[Candidate],
        request: Request,
        tokens: str,
        listed: Sequence[Decoded],
        origin: Origin | None,
    ) -> list[Candidate]:
        """The candidates are the first of those `listed`, as they will be written."""
        source, matches = request.sentence, request.matches
        if not source.parts:  # It stands for a line with no words, in an n-best list.
            return candidates
        best = [own.entry for own in listed[:RIVALS]]
        rivals = Rivals([own.text for own in best], [own.score / self._unit for own in best])
        plain, judged = self._weights[use_of(None, bool(matches))], []
        weights = self._weights.get(use_of(origin, bool(matches)), plain)
        for candidate, decoded in zip(candidates, listed, strict=False):
            translation, entry = candidate.segment, decoded.entry
            words = entry.text.count(" ") + 2
            signals = text_signals(source, translation) | rivals.signals(entry.text)
            signals |= _model_signals(entry.features, size_of(translation), words)
            signals |= self._expectations.signals(tokens.split(), entry.text)
            if origin:
                signals |= draft_signals(translation, [own[:2] for own in request.drafts])
            if matches:
                signals |= match_signals(source, translation, matches)
                values = entry.features["Memory0"]
                signals |= {name: values[at] / words for at, name in _MEMORY_VALUES.items()}
            judged.append(_judged(candidate, signals, weights))
        return judged


def judged_beam(beam: list[Candidate], source: Segment) -> list[Candidate]:
    """For a neural system."""

    def signals(own: Candidate) -> Signals:
        score = max(own.features["NMT0"][0] / size_of(own.segment), _LEAST_SCORE)
        return text_signals(source, own.segment) | {"network": score}

    return (
        [_judged(own, signals(own), DEFAULTS["neural"]) for own in beam] if source.parts else beam
    )


def _judged(candidate: Candidate, signals: Signals, weights: Weights) -> Candidate:
    return replace(candidate, confidence=chance(weights, signals), signals=(signals,))


def _model_signals(features: Features, size: int, words: int) -> dict[str, float]:
    """Unweighted, so that they mean the same in every system."""
    totals = dict(zip(_TABLE_SCORES, features.get("TranslationModel0", ()), strict=False))
    totals["reordering"] = sum(features.get("LexicalReordering0", ()))
    signals = {name: max(total / size, _LEAST_SCORE) for name, total in totals.items()}
    surprise = abs(sum(features.get("LM0", ())))
    return signals | {
        "surprise by character": math.log(0.1 + surprise / size),
        "surprise by word": math.log(0.1 + surprise / words),
    }

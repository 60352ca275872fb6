"""Translating with a folder that `nmt train` made. Torch loads when a system does."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast, get_args

from hybrid_mt.backends.protocol import Backend, Call, Candidate, Lookup, Request, Result
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.errors import InputError, require_choice, require_within
from hybrid_mt.nmt.folder import MANIFEST, SUBWORDS, WEIGHTS
from hybrid_mt.nmt.settings import DEFAULT_BEAM, MAX_BEAM, Strategy, check_beam
from hybrid_mt.runtime.forking import no_fork
from hybrid_mt.text.negation import is_opposed
from hybrid_mt.text.segment import Segment

if TYPE_CHECKING:
    from hybrid_mt.nmt.model import Model
    from hybrid_mt.nmt.schedule import Schedule

log = logging.getLogger(__name__)


class Neural(Backend):
    """Each sentence or batch runs on one core."""

    title = "a neural system"
    options = frozenset(("beam", "strategy"))
    batch_size = 256  # They are sorted by length, and then searched in smaller batches.
    prefers_lists = True

    def __init__(self, system: Path, threads: int, beam: int = DEFAULT_BEAM) -> None:
        from hybrid_mt.nmt.model import Model
        from hybrid_mt.runtime.torch.hardware import torch_threads

        check_beam(beam)
        self._system, self._beam = system, beam
        # Once torch has started its own threads, it hangs in a forked child.
        with no_fork, torch_threads(1):
            self._model = Model.load(system)
        self.languages = self._model.description.source, self._model.description.target

    @classmethod
    def files(cls, system: Path) -> list[Path]:
        return [system / name for name in (MANIFEST, SUBWORDS, WEIGHTS)]

    @classmethod
    def check_remote(cls, options: Mapping[str, Any]) -> None:
        check_beam(options.get("beam", DEFAULT_BEAM))

    def check(self, call: Call) -> None:
        if call.count is not None:
            require_within("the size of a neural system's n-best list", call.count, 1, MAX_BEAM)

    def lookup(self, call: Call) -> Lookup:
        from hybrid_mt.nmt.schedule import LI_MATCHES

        require_choice("strategy", call.strategy or "dynamic", get_args(Strategy))
        self._adapting  # noqa: B018  A damaged calibration is refused before the first line.
        if call.strategy == "li":
            return Lookup(call.matches or LI_MATCHES, "edits")
        return Lookup(call.matches or 1)

    def fits(self, sentence: Segment) -> bool:
        from hybrid_mt.nmt.sentence import Sentence

        longest = self._model.description.settings.max_length
        return (
            len(sentence.parts) <= 4 * longest
            and len(Sentence(sentence, self._model).ids) <= longest
        )

    def translate(self, requests: Sequence[Request], call: Call) -> list[Result]:
        if call.memory is None:
            return list(map(Result, self._generic(requests, call)))
        return [self._adapted(request, call) for request in requests]

    @cached_property
    def _adapting(self) -> tuple["Model", "Schedule"]:
        from hybrid_mt.nmt.scales import read_scales
        from hybrid_mt.nmt.schedule import Schedule
        from hybrid_mt.runtime.torch.hardware import torch_threads

        schedule = Schedule.of(self._system)
        if not (digest := schedule.scales_digest):
            return self._model, schedule
        with no_fork, torch_threads(1):
            scales = read_scales(self._model, self._system, digest)
        return replace(self._model, scales=scales), schedule

    def _adapted(self, request: Request, call: Call) -> Result:
        from hybrid_mt.nmt.adaptation import adapted, usable_matches
        from hybrid_mt.runtime.torch.hardware import torch_threads

        (sentence, matches, *_), (model, schedule) = request, self._adapting
        language = base_language(model.description.source)
        # A network follows all of a match or none of it.
        agreeing = [own for own in matches if not is_opposed(sentence.prose, own.source, language)]
        strategy = cast(Strategy, call.strategy or "dynamic")
        if lessons := schedule.lessons(strategy, usable_matches(model, agreeing)):
            try:
                with torch_threads(1):
                    (found,) = self._candidates(adapted(model, lessons), [request], call)
                used = tuple(match for lesson in lessons for match in lesson.matches)
                return Result(found, "adapted", used, lessons[0].rate, lessons[0].epochs)
            except FloatingPointError:
                cause = "the update for %.60r is not finite; using the generic model"
                log.warning(cause, sentence.text)
        (found,) = self._generic([request], call)
        return Result(found, "fallback" if lessons else "generic", matches)

    def _generic(self, requests: Sequence[Request], call: Call) -> list[list[Candidate]]:
        from hybrid_mt.runtime.torch.hardware import torch_threads

        try:
            with torch_threads(1):
                return self._candidates(self._model, requests, call)
        except FloatingPointError:
            raise InputError.at(self._system, None, "the model's scores are not finite") from None

    def _candidates(
        self, model: "Model", requests: Sequence[Request], call: Call
    ) -> list[list[Candidate]]:
        from hybrid_mt.nmt.sentence import Sentence

        segments = [request.sentence for request in requests]
        sentences = [Sentence(segment, model) for segment in segments]
        sources, numbers = [own.ids for own in sentences], [own.numbers for own in sentences]
        lists = model.search(sources, max(self._beam, call.count or 1), numbers)
        for request, sentence, found in zip(requests, sentences, lists, strict=True):
            if request.demands and request.demands.uses:
                from hybrid_mt.nmt.terms import with_terms_in_place

                uses, count = request.demands.uses, call.count or 1
                found[:count] = [
                    with_terms_in_place(own, sentence, uses, model) for own in found[:count]
                ]
        candidates = [
            [
                Candidate(segment, own.score, {"NMT0": (own.log_probability,)}, quotes=quotes)
                for own, segment, quotes in sentence.rendered(found)
            ]
            for sentence, found in zip(sentences, lists, strict=True)
        ]
        if not call.confidence:
            return candidates
        from hybrid_mt.backends.judging import judged_beam

        return list(map(judged_beam, candidates, segments))

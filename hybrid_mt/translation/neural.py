"""Translating with a folder that `nmt train` made."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import get_args

from hybrid_mt.decoding.translation import Translation
from hybrid_mt.errors import InputError, StrPath, require_choice, require_within
from hybrid_mt.memory.memory import Memory
from hybrid_mt.nmt.adaptation import adapted, usable_matches
from hybrid_mt.nmt.model import Candidate, Model
from hybrid_mt.nmt.scales import read_scales
from hybrid_mt.nmt.schedule import LI_MATCHES, Schedule
from hybrid_mt.nmt.settings import DEFAULT_BEAM, MAX_BEAM, Strategy, check_beam
from hybrid_mt.runtime.streaming import neural_groups, ordered_map
from hybrid_mt.runtime.torch.hardware import torch_threads
from hybrid_mt.text.capitals import is_all_capitals, recased
from hybrid_mt.text.shield import Shield
from hybrid_mt.translation.answer import Answer
from hybrid_mt.translation.recall import Recall

log = logging.getLogger(__name__)


class Neural:
    """Each sentence or batch runs on one core, and `threads` of them at once."""

    pop_limit = None

    def __init__(self, system: StrPath, threads: int, beam: int | None) -> None:
        self._beam = DEFAULT_BEAM if beam is None else beam
        check_beam(self._beam)
        self._system, self._threads = system, threads
        self._model = Model.load(system)
        self._following: tuple[Recall, Schedule, Strategy] | None = None

    @property
    def raw_languages(self) -> tuple[str, str]:
        return self._model.description.source, self._model.description.target

    def follow(
        self, memory: Memory, count: int | None, exact_matches: bool, strategy: Strategy | None
    ) -> None:
        strategy = strategy or "dynamic"
        require_choice("strategy", strategy, get_args(Strategy))
        memory.require_languages(*self.raw_languages)
        if strategy == "li":
            recall = Recall(memory, count or LI_MATCHES, exact_matches, "edits")
        else:
            recall = Recall(memory, count or 1, exact_matches)
        schedule = Schedule.of(self._system)
        if digest := schedule.scales_digest:
            self._model = replace(
                self._model, scales=read_scales(self._model, self._system, digest)
            )
        self._following = recall, schedule, strategy

    def answer(self, line: str, count: int | None) -> Answer:
        if not self._following:
            return self._generic(count, [line])[0]
        recall, schedule, strategy = self._following
        matches = recall.matches(line)
        if stored := recall.stored_answer(line, matches):
            return stored
        lessons = schedule.lessons(strategy, usable_matches(self._model, matches))
        if lessons:
            try:
                with torch_threads(1):
                    (found,) = self._translate(adapted(self._model, lessons), [line], count)
                used = tuple(match for lesson in lessons for match in lesson.matches)
                return Answer(line, found, "adapted", used, lessons[0].rate, lessons[0].epochs)
            except FloatingPointError:
                log.warning("the update for %.60r is not finite; using the generic model", line)
        found = self._generic(count, [line])[0].translations
        return Answer(line, found, "fallback" if lessons else "generic", matches)

    def answers(self, lines: Iterable[str], count: int | None) -> Iterator[Answer]:
        if self._following or not isinstance(lines, Sequence):
            return ordered_map(partial(self.answer, count=count), lines, self._threads)
        return chain.from_iterable(
            ordered_map(partial(self._generic, count), neural_groups(lines), self._threads)
        )

    def close(self) -> None:
        """The weights go with the object."""

    def _generic(self, count: int | None, lines: Sequence[str]) -> list[Answer]:
        try:
            with torch_threads(1):
                return list(map(Answer, lines, self._translate(self._model, lines, count)))
        except FloatingPointError:
            raise InputError.at(self._system, None, "the model's scores are not finite") from None

    def _translate(
        self, model: Model, lines: Sequence[str], count: int | None
    ) -> list[list[Translation]]:
        count = 1 if count is None else count
        require_within("the size of a neural system's n-best list", count, 1, MAX_BEAM)
        shields = list(map(Shield, lines))
        lines = [shield.text for shield in shields]
        # The network has seen too few words in capitals to translate them.
        plain = [recased(line, str.lower) if is_all_capitals(line) else line for line in lines]
        lists = model.translate(plain, max(self._beam, count))
        return [
            [_translation(own, shield) for own in found[:count]]
            for shield, found in zip(shields, lists, strict=True)
        ]


def _translation(found: Candidate, shield: Shield) -> Translation:
    line = shield.text
    text = recased(found.text, str.upper) if is_all_capitals(line) else found.text
    if line.lstrip()[:1].isupper() and text.partition(" ")[0].isalpha():
        text = text[0].title() + text[1:]
    return Translation(shield.restored(text), found.score, {"NMT0": (found.log_probability,)})

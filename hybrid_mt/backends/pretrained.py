"""Translating with a pretrained model alone. CTranslate2 loads when a system does."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hybrid_mt.backends.guarantees import keeps_codes
from hybrid_mt.backends.protocol import Backend, Call, Candidate, Request, Result
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.errors import require_within
from hybrid_mt.pretrained import folder
from hybrid_mt.pretrained.model import DEFAULT_BEAM, MAX_BEAM, Model, Output, check_beam
from hybrid_mt.pretrained.sentence import Sentence
from hybrid_mt.text.copies import is_copy
from hybrid_mt.text.segment import HOLE, Segment

_WIDER_BEAM = 12
_CUT = "cut short: the model's translation did not end"
_COPIED = "not translated: the model gave the sentence back"
_UNWRITABLE = f"unwritable character: {HOLE} stands for one that the model cannot write"


class Pretrained(Backend):
    """Each batch runs on one core."""

    title = "a pretrained model"
    options = frozenset(("beam",))
    batch_size = 256  # They are sorted by length, and then searched in smaller batches.
    needs_batches = True

    def __init__(self, system: Path, threads: int, beam: int = DEFAULT_BEAM) -> None:
        self._model, self._beam = Model(system, threads, beam), beam
        self.languages = self._model.description.source, self._model.description.target
        self._source = base_language(self._model.description.source)

    @classmethod
    def files(cls, system: Path) -> list[Path]:
        return folder.files(system)

    @classmethod
    def check_remote(cls, options: Mapping[str, Any]) -> None:
        check_beam(options.get("beam", DEFAULT_BEAM))

    def check(self, call: Call) -> None:
        if call.count is not None:
            require_within("the size of a pretrained model's n-best list", call.count, 1, MAX_BEAM)

    def fits(self, sentence: Segment) -> bool:
        return self._model.fits(Sentence(sentence, self._source).text)

    def translate(self, requests: Sequence[Request], call: Call) -> list[Result]:
        segments = [request.sentence for request in requests]
        count = max(self._beam, call.count or 1)
        lists = self._candidates(segments, count, is_simplified=False)
        # Where every candidate lost a code, a second try is better than translating in pieces.
        failed = [at for at, found in enumerate(lists) if not found]
        again = self._candidates([segments[at] for at in failed], max(count, _WIDER_BEAM), True)
        for at, found in zip(failed, again, strict=True):
            lists[at] = found
        if call.confidence:
            from hybrid_mt.backends.judging import judged_beam

            lists = list(map(judged_beam, lists, segments))
        return list(map(Result, lists))

    def close(self) -> None:
        self._model.close()

    def _candidates(
        self, segments: Sequence[Segment], count: int, is_simplified: bool
    ) -> list[list[Candidate]]:
        sentences = [Sentence(own, self._source, is_simplified) for own in segments]
        lists = self._model.translate([own.text for own in sentences], count)
        return list(map(_usable, segments, sentences, lists))


def _usable(source: Segment, sentence: Sentence, outputs: list[Output]) -> list[Candidate]:
    if not source.parts:  # It stands for a line with no words, in an n-best list.
        return [Candidate(source, features={"NMT0": (0.0,)})]
    candidates = []
    for own in sorted(outputs, key=lambda own: (own.is_cut, HOLE in own.text)):
        if own.text and (found := sentence.read(own.text)) and keeps_codes(source, found[0]):
            warnings = (_CUT,) * own.is_cut + (_UNWRITABLE,) * (HOLE in own.text)
            warnings += (_COPIED,) * is_copy(found[0].prose, source.prose)
            segment, quotes = found
            total, mean = own.log_probability, own.log_probability / own.length
            candidates.append(Candidate(segment, mean, {"NMT0": (total,)}, warnings, quotes))
    return candidates

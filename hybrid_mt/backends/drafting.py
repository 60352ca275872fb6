"""A system's own drafts, from its pretrained model."""

import math
from collections.abc import Sequence
from pathlib import Path

from hybrid_mt.decoding.drafts.draft import Draft
from hybrid_mt.decoding.drafts.mending import Mender
from hybrid_mt.pretrained.model import DEFAULT_BEAM, Model, Output


class Drafter:
    """Threads may share one."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._model = Model(folder, threads)

    def drafts(self, sentences: Sequence[str], mender: Mender) -> list[tuple[Draft, ...]]:
        """The whole beam of each sentence, best first. One that is too long gets none."""
        letters = self._model.unwritable_letters
        return [
            tuple(
                Draft(mender.filled(output.text, letters), share, "pretrained")
                for output, share in zip(beam, _shares(beam), strict=True)
            )
            for beam in self._beams(sentences)
        ]

    def close(self) -> None:
        self._model.close()

    def _beams(self, sentences: Sequence[str]) -> list[list[Output]]:
        return self._model.translate(sentences, DEFAULT_BEAM)


def _shares(beam: Sequence[Output]) -> list[float]:
    """Each is judged as if it were as long as the best, or the shortest would get the most."""
    scores = [own.log_probability / max(own.length, 1) * beam[0].length for own in beam]
    odds = [math.exp(score - max(scores)) for score in scores]
    return [own / sum(odds) for own in odds]

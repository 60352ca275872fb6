"""A neural system in memory: from lines to lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.nmt.batches import by_length
from hybrid_mt.nmt.beam import Hypothesis, beam_search
from hybrid_mt.nmt.folder import SUBWORDS, WEIGHTS, Description, require_undamaged
from hybrid_mt.nmt.masking import Masked
from hybrid_mt.nmt.network import Network
from hybrid_mt.nmt.subwords import Ids, Subwords
from hybrid_mt.nmt.weights import Weights, read_weights, write_weights

_BATCH_SUBWORDS = 1000
_BATCH_HYPOTHESES = 200


class Candidate(NamedTuple):
    text: str
    log_probability: float
    score: float


@dataclass(frozen=True)
class Model:
    """Nothing changes its weights: adapting gives another model."""

    description: Description
    subwords: Subwords
    weights: Weights
    scales: Weights | None = None  # Of adaptation's steps.

    @classmethod
    def load(cls, folder: StrPath) -> Self:
        description = Description.read(folder)
        require_undamaged(folder)
        try:
            subwords = Subwords(Path(folder, SUBWORDS).read_bytes())
        except RuntimeError:
            raise InputError.at(Path(folder, SUBWORDS), None, "damaged or cut short") from None
        weights = read_weights(Path(folder, WEIGHTS), description.settings, len(subwords))
        return cls(description, subwords, weights)

    def save(self, folder: Path) -> None:
        (folder / SUBWORDS).write_bytes(self.subwords.model)
        write_weights(self.weights, folder / WEIGHTS)
        self.description.write(folder)

    def translate(self, lines: Sequence[str], beam: int) -> list[list[Candidate]]:
        """Each line's translations, best first. A line that had to be cut up has only one."""
        masked = list(map(Masked.of, lines))
        longest = self.description.settings.max_length
        cut = [list(self.subwords.cut(self.subwords.encode(line.text), longest)) for line in masked]
        found = iter(self._search([ids for pieces in cut for ids in pieces], beam))
        return [
            self._candidates(line, [next(found) for _ in pieces])
            for line, pieces in zip(masked, cut, strict=True)
        ]

    def _search(self, sources: Sequence[Ids], beam: int) -> list[list[Hypothesis]]:
        found = [[Hypothesis((), 0.0, 0.0)] for _ in sources]
        numbers = [number for number, ids in enumerate(sources) if ids]
        if numbers:
            network = Network(self.weights)
            lengths = np.array([[len(sources[number])] * 2 for number in numbers])
            for rows in by_length(lengths, _BATCH_SUBWORDS, max(1, _BATCH_HYPOTHESES // beam)):
                batch = [numbers[row] for row in rows]
                results = beam_search(network, [sources[number] for number in batch], beam)
                for number, own in zip(batch, results, strict=True):
                    found[number] = own
        return found

    def _candidates(self, line: Masked, pieces: list[list[Hypothesis]]) -> list[Candidate]:
        choices = [[own] for own in pieces[0]] if len(pieces) == 1 else [[p[0] for p in pieces]]
        distinct: dict[str, Candidate] = {}
        for parts in choices:
            text = line.restore(" ".join(self.subwords.decode(part.ids) for part in parts))
            log_probability = sum(part.log_probability for part in parts)
            score = sum(part.score for part in parts) / len(parts)
            distinct.setdefault(text, Candidate(text, log_probability, score))
        return list(distinct.values())

"""A neural system in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray

from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.nmt.batches import by_length
from hybrid_mt.nmt.beam import Hypothesis, beam_search
from hybrid_mt.nmt.folder import SUBWORDS, WEIGHTS, Description, require_undamaged
from hybrid_mt.nmt.masking import Masked
from hybrid_mt.nmt.network import Network, Sentences
from hybrid_mt.nmt.numbers import Number, NumberGuard
from hybrid_mt.nmt.subwords import Ids, Subwords
from hybrid_mt.nmt.weights import Weights, read_weights, write_weights

_BATCH_SUBWORDS = 1000
_BATCH_HYPOTHESES = 200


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

    def translate(self, lines: Sequence[str], beam: int) -> list[str]:
        """For judging the network in training. Users' text goes through the pipeline instead."""
        masked = list(map(Masked.of, lines))
        longest = self.description.settings.max_length
        cut = [list(self.subwords.cut(self.subwords.encode(line.text), longest)) for line in masked]
        found = iter(self.search([ids for pieces in cut for ids in pieces], beam))
        return [
            line.restore(" ".join(self.subwords.decode(next(found)[0].ids) for _ in pieces))
            for line, pieces in zip(masked, cut, strict=True)
        ]

    def search(
        self, sources: Sequence[Ids], beam: int, numbers: Sequence[Sequence[Number]] = ()
    ) -> list[list[Hypothesis]]:
        """With each sentence's `numbers`, those are the only digits that it may be given."""
        found = [[Hypothesis((), 0.0, 0.0)] for _ in sources]
        filled = [at for at, ids in enumerate(sources) if ids]
        if filled:
            network = Network(self.weights)
            lengths = np.array([[len(sources[at])] * 2 for at in filled])
            for rows in by_length(lengths, _BATCH_SUBWORDS, max(1, _BATCH_HYPOTHESES // beam)):
                batch = [filled[row] for row in rows]
                guards = [NumberGuard(numbers[at], self.subwords.digits) for at in batch if numbers]
                results = beam_search(network, [sources[at] for at in batch], beam, guards)
                for at, own in zip(batch, results, strict=True):
                    found[at] = own
        return found

    @torch.inference_mode()
    def log_probabilities(self, source: Ids, targets: Sequence[Ids]) -> list[list[float]]:
        """By target and subword, the end included."""
        network = Network(self.weights)
        sources = Sentences.of([source] * len(targets), network.device)
        target = Sentences.of(targets, network.device)
        scores = network.log_probabilities(network.forced(sources, target))
        own = scores.gather(1, target.ids[target.real].unsqueeze(1)).flatten()
        return [row.tolist() for row in own.split_with_sizes([len(ids) + 1 for ids in targets])]

    @torch.inference_mode()
    def attention(self, source: Ids, target: Ids) -> NDArray[np.float32]:
        """By target and source subword, without the end of either."""
        network = Network(self.weights)
        pair = (Sentences.of([ids], network.device) for ids in (source, target))
        return network.attention(*pair)[0, :-1, :-1].numpy(force=True)

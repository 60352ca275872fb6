"""Beam search over several sentences at once. A finished hypothesis takes its place with it."""

import math
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import torch
from torch import Tensor

from hybrid_mt.nmt.conditional_gru import Annotations, ConditionalGru
from hybrid_mt.nmt.masking import SYMBOLS
from hybrid_mt.nmt.network import Network, Sentences
from hybrid_mt.nmt.numbers import MISSING_COST, NumberGuard
from hybrid_mt.nmt.subwords import END, FIRST_SYMBOL, UNKNOWN, Ids

_SYMBOLS = slice(FIRST_SYMBOL, FIRST_SYMBOL + len(SYMBOLS))
_ENDLESS_COST = 2.0  # Per subword. A loop has a high mean probability.
_BLOCK, _LEAST_BLOCK = 64, 8


class Hypothesis(NamedTuple):
    ids: Ids
    log_probability: float
    score: float  # Per subword, the end included.
    numbers: tuple[tuple[int, int, int], ...] = ()  # Which of the source's, and its start and end.


class _Beam:
    """One sentence's hypotheses."""

    def __init__(self, source: Ids, width: int, guard: NumberGuard | None) -> None:
        self.guard = guard if guard and guard.numbers else None
        self.finished: list[Hypothesis] = []
        self.alive: list[tuple[int, ...] | None] = [()]
        self._width, self._longest = width, 2 * len(source) + 10

    def advance(self, scores: list[float], parents: list[int], words: list[int]) -> list[float]:
        """Takes the best continuations, best first. Returns the scores of those that go on."""
        before, room = self.alive, self._width - len(self.finished)
        self.alive = [None] * len(scores)
        for rank in range(min(room, len(scores))):
            score, ids = scores[rank], before[parents[rank]]
            if math.isnan(score):
                raise FloatingPointError
            if ids is None or score == -math.inf:
                continue
            if words[rank] != END and len(ids) < self._longest:
                self.alive[rank] = (*ids, words[rank])
            else:
                cost = 0 if words[rank] == END else _ENDLESS_COST
                numbers = self.guard.written(ids) if self.guard else ()
                self.finished.append(Hypothesis(ids, score, score / (len(ids) + 1) - cost, numbers))
        return [score if ids else -math.inf for score, ids in zip(scores, self.alive, strict=True)]


@torch.inference_mode()
def beam_search(
    network: Network, sources: Sequence[Ids], width: int, guards: Sequence[NumberGuard] = ()
) -> list[list[Hypothesis]]:
    """Each sentence's translations, best first. Raises FloatingPointError if scores are NaN.

    With a guard for each sentence, the only digits that are written are those of its numbers.
    """
    source = Sentences.of(sources, network.device)
    state, annotations, readouts = network.encode(source)
    cell = ConditionalGru(network.matrices)
    beams = active = [_Beam(ids, width, guard) for ids, guard in zip_longest(sources, guards)]
    digits = torch.tensor(
        guards[0].digits if guards else [], dtype=torch.long, device=network.device
    )
    symbols = torch.arange(_SYMBOLS.start, _SYMBOLS.stop, device=network.device)
    owed = (source.ids.unsqueeze(-1) == symbols).sum(1, keepdim=True)
    previous = torch.zeros_like(readouts[:, :1])
    scores, is_first = state.new_zeros(len(sources), 1), True
    while active:
        state, attention, _ = cell.step(network.gate_inputs(previous), state, annotations)
        totals = network.log_probabilities(network.readout(state, previous, attention @ readouts))
        _constrain(totals, owed, is_first)
        if guards:
            _keep_numbers(active, totals, digits, attention)
        choices = totals.add_(scores.unsqueeze(-1)).flatten(1)
        best, places = greatest(choices, min(width, choices.shape[1]))
        parents, words = places // totals.shape[-1], places % totals.shape[-1]
        chosen = zip(active, best.tolist(), parents.tolist(), words.tolist(), strict=True)
        scores, is_first = best.new_tensor([beam.advance(*own) for beam, *own in chosen]), False
        state, owed = (tensor.take_along_dim(parents.unsqueeze(-1), 1) for tensor in (state, owed))
        owed -= (words.unsqueeze(-1) == symbols).long()
        previous = network.embed_target(words)
        going = [row for row, beam in enumerate(active) if any(beam.alive)]
        if len(going) < len(active):
            active = [active[row] for row in going]
            annotations = Annotations(*(tensor[going] for tensor in annotations))
            state, readouts, owed, previous, scores = (
                tensor[going] for tensor in (state, readouts, owed, previous, scores)
            )
    if not all(beam.finished for beam in beams):
        raise FloatingPointError
    return [sorted(beam.finished, key=lambda found: -found.score) for beam in beams]


def greatest(rows: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """As `topk`, which is slow on long rows. The greatest lie in the blocks with the greatest."""
    size = math.gcd(rows.shape[1], _BLOCK)
    if size < _LEAST_BLOCK:
        return rows.topk(count)
    blocks = rows.view(len(rows), -1, size)
    chosen = blocks.amax(2).topk(min(count, blocks.shape[1])).indices
    values, places = (
        blocks.gather(1, chosen.unsqueeze(2).expand(-1, -1, size)).flatten(1).topk(count)
    )
    return values, chosen.gather(1, places // size) * size + places % size


def _constrain(scores: Tensor, owed: Tensor, is_first: bool) -> None:
    scores[..., UNKNOWN] = -math.inf
    scores[..., _SYMBOLS].masked_fill_(owed <= 0, -math.inf)
    scores[..., END] -= math.inf if is_first else MISSING_COST * owed.sum(-1)


def _keep_numbers(beams: list[_Beam], scores: Tensor, digits: Tensor, attention: Tensor) -> None:
    digit_scores = scores.index_select(-1, digits)
    scores.index_fill_(-1, digits, -math.inf)
    for row, beam in enumerate(beams):
        if beam.guard:
            beam.guard.constrain(beam.alive, scores[row], digit_scores[row], attention[row])

"""How far an adaptation step may move each parameter, as in Krause et al. (2018).

A parameter that most sentences pull on has a small scale, and a rare word's a large one. So a step
learns what is particular to its match, and disturbs little else.
"""

import logging
from collections.abc import Iterable
from pathlib import Path

import torch

from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.nmt.batches import in_batches
from hybrid_mt.nmt.folder import SCALES, SCHEDULE
from hybrid_mt.nmt.loss import loss_and_gradient
from hybrid_mt.nmt.model import Model
from hybrid_mt.nmt.text import Pair, sampled
from hybrid_mt.nmt.weights import Weights, read_weights, write_weights
from hybrid_mt.runtime.output import new_file
from hybrid_mt.runtime.work import file_digest

log = logging.getLogger(__name__)

_PAIRS, _FEW_PAIRS = 1000, 200
_BATCH_SUBWORDS = 400
_DAMPING = 0.3  # Times the mean size. It bounds the scale of a parameter that no pair touched.


def measure_scales(model: Model, memory: Iterable[Pair]) -> Weights | None:
    """From a sample of the pairs. None if training would have skipped all of that."""
    longest = model.description.settings.max_length
    encoded = (model.subwords.encode_pair(*pair) for pair in sampled(memory, _PAIRS))
    pairs = [pair for pair in encoded if all(0 < len(ids) <= longest for ids in pair)]
    if not pairs:
        log.warning("the memory's pairs are over %d subwords long: steps will be plain", longest)
        return None
    if len(pairs) < _FEW_PAIRS:
        log.warning("only %d pairs of the memory: calibrate again when it has grown", len(pairs))
    squares = {name: torch.zeros_like(tensor) for name, tensor in model.weights.items()}
    for batch in in_batches(pairs, _BATCH_SUBWORDS):
        _, gradient = loss_and_gradient(model.weights, batch)
        for name, part in gradient.items():
            squares[name].addcmul_(part, part)
    return _scales(squares)


def write_scales(scales: Weights, system: StrPath) -> str:
    """Returns the digest, by which the schedule knows them."""
    with new_file(Path(system, SCALES), overwrite=True) as staged:
        write_weights(scales, staged)
        return file_digest(staged)


def read_scales(model: Model, system: StrPath, digest: str) -> Weights:
    path = Path(system, SCALES)
    if not path.is_file() or file_digest(path) != digest:
        cause = f"missing, damaged or not the one that {SCHEDULE} was made with"
        raise InputError.at(path, None, f"{cause}; run `hybrid-mt nmt calibrate --overwrite`")
    return read_weights(path, model.description.settings, len(model.subwords))


def _scales(squares: Weights) -> Weights:
    """The scaled gradients have the same sum of squares, so that a rate means much the same."""
    sizes = {name: tensor.sqrt() for name, tensor in squares.items()}
    floor = _DAMPING * _total(sizes.values()) / sum(tensor.numel() for tensor in sizes.values())
    rates = {name: 1 / (tensor + floor) for name, tensor in sizes.items()}
    factor = _total(squares.values()) / _total(rates[name] * squares[name] for name in squares)
    return {name: (factor * tensor).sqrt() for name, tensor in rates.items()}


def _total(tensors: Iterable[torch.Tensor]) -> float:
    return sum(float(tensor.sum()) for tensor in tensors)

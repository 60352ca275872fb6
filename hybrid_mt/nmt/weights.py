"""The network's parameters. They are a plain dict, so that adapting needs no copy of the model."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from hybrid_mt.errors import InputError
from hybrid_mt.nmt.folder import SUBWORDS
from hybrid_mt.nmt.settings import NmtSettings

Weights = dict[str, Tensor]

# What a tied network has only once.
TIED = {"source_embedding": "output", "target_embedding": "output"}


def shapes(settings: NmtSettings, vocabulary: int) -> dict[str, tuple[int, ...]]:
    """A matrix is (inputs, outputs), and gates are in the order reset, update, candidate."""
    embedding, hidden = settings.embedding, settings.hidden
    gates, annotation = 3 * hidden, 2 * hidden
    own_embeddings = {} if settings.tied else dict.fromkeys(TIED, (vocabulary, embedding))
    return own_embeddings | {
        "encoder_input": (embedding, 2 * gates),  # Forwards, then backwards.
        "encoder_input_bias": (2 * gates,),
        "encoder_state": (2, hidden, gates),
        "start": (annotation, hidden),
        "start_bias": (hidden,),
        "first_input": (embedding, gates),
        "first_input_bias": (gates,),
        "first_state": (hidden, gates),
        "attention_query": (hidden, hidden),
        "attention_key": (annotation, hidden),
        "attention_key_bias": (hidden,),
        "attention_score": (hidden,),
        "second_input": (annotation, gates),
        "second_input_bias": (gates,),
        "second_state": (hidden, gates),
        "readout_state": (hidden, embedding),
        "readout_word": (embedding, embedding),
        "readout_context": (annotation, embedding),
        "readout_context_bias": (embedding,),
        "output": (vocabulary, embedding),
        "output_bias": (vocabulary,),
    }


def read_weights(path: Path, settings: NmtSettings, vocabulary: int) -> Weights:
    try:
        weights = load(path.read_bytes())
    except SafetensorError:
        raise InputError.at(path, None, "damaged or cut short") from None
    expected = shapes(settings, vocabulary)
    if {name: tuple(tensor.shape) for name, tensor in weights.items()} != expected:
        raise InputError.at(path, None, f"its sizes do not fit the settings and {SUBWORDS}")
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise InputError.at(path, None, "it holds numbers that are not finite")
    # A copy is aligned in memory as adapted weights are, whatever the file's layout.
    return {name: weights[name].float().clone() for name in expected}


def write_weights(weights: Weights, path: Path) -> None:
    path.write_bytes(save({name: tensor.cpu() for name, tensor in weights.items()}))


def initial_weights(settings: NmtSettings, target_counts: Tensor, seed: int) -> Weights:
    """The untrained network predicts each subword by its frequency."""
    generator = torch.Generator().manual_seed(seed)
    weights = {}
    for name, shape in shapes(settings, len(target_counts)).items():
        is_table = name in TIED or name == "output" or len(shape) == 1
        spread = 0 if name.endswith("_bias") else shape[-1 if is_table else -2] ** -0.5
        weights[name] = torch.randn(shape, generator=generator) * spread
    weights["output_bias"] = (target_counts + 1).float().log().log_softmax(0)
    return weights

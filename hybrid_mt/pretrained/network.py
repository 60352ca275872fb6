"""A checkpoint as a torch network.

We read its files ourselves and give transformers only tensors and plain settings, so nothing in
the folder can name code to run or another file to fetch.
"""

import dataclasses
import pickle
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from hybrid_mt.errors import InputError
from hybrid_mt.pretrained.checkpoint import CONFIG, Checkpoint, read_object, weight_files

_NEVER = -1e4  # As a logit.


def load_network(checkpoint: Checkpoint) -> Any:
    """In float32, on the CPU, with dropout off."""
    try:
        with _quiet():
            network = _load(checkpoint.folder, getattr(transformers, checkpoint.family.network))
    except InputError as error:
        raise InputError.at(checkpoint.name, None, error.marked) from None
    if network.config.model_type == "marian":
        # Marian itself has no padding token. Transformers adds it, and forbids it in its search.
        network.final_logits_bias[0, network.config.decoder_start_token_id] = _NEVER
    return network


def save_weights(network: Any, path: Path) -> None:
    """A matrix that several layers share is written once."""
    kept = network.state_dict().keys()
    tensors = [*network.named_parameters(), *network.named_buffers()]
    weights = {name: own.detach().cpu().contiguous() for name, own in tensors if name in kept}
    path.write_bytes(save(weights, {"format": "pt"}))


def _load(folder: Path, kind: Any) -> Any:
    weights: dict[str, torch.Tensor] = {}
    for path in weight_files(folder):
        weights |= _read_weights(path)
    # The settings that all models share include those that choose kernels and other code.
    shared = {own.name for own in dataclasses.fields(transformers.PreTrainedConfig)}
    known = {own.name for own in dataclasses.fields(kind.config_class)} - shared
    known |= {"decoder_start_token_id", "tie_word_embeddings"}
    settings = {name: own for name, own in read_object(folder / CONFIG).items() if name in known}
    try:
        network, report = kind.from_pretrained(
            None,
            config=kind.config_class(**settings),
            state_dict=weights,
            dtype=torch.float32,
            output_loading_info=True,
            ignore_mismatched_sizes=True,
        )
    except Exception as error:  # Each bad setting has its own kind.
        cause = " ".join(str(error).split()) or type(error).__name__
        raise InputError(f"no network can be built from its {CONFIG}: {cause}") from None
    # Transformers would fill these with random numbers.
    if unfit := sorted([*report["missing_keys"], *(own[0] for own in report["mismatched_keys"])]):
        raise InputError(f"its weights do not fit its {CONFIG}: {unfit[0]} is absent or misshapen")
    return network


def _read_weights(path: Path) -> dict[str, torch.Tensor]:
    if not path.is_file():
        raise InputError(f"{path.name} is missing")
    try:
        if path.suffix == ".safetensors":
            weights = load_file(path)
        else:
            weights = torch.load(path, map_location="cpu", weights_only=True)
        is_finite = all(own.isfinite().all() for own in weights.values())
    except pickle.UnpicklingError:
        raise InputError(f"{path.name} is damaged, or holds code besides weights") from None
    except (
        SafetensorError,
        RuntimeError,
        EOFError,
        OSError,
        ValueError,
        LookupError,
        AttributeError,
    ):
        raise InputError(f"{path.name} is damaged or cut short") from None
    if not is_finite:
        raise InputError(f"{path.name} is damaged: some weights are not finite")
    return weights


@contextmanager
def _quiet() -> Iterator[None]:
    logging: Any = transformers.utils.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(logging.CRITICAL)
    logging.disable_progress_bar()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()

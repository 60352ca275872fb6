"""From a checkpoint to a folder that CTranslate2 runs, with its weights in int8."""

import shutil
from pathlib import Path
from typing import Any

from hybrid_mt.errors import InputError
from hybrid_mt.pretrained.checkpoint import Checkpoint
from hybrid_mt.pretrained.folder import SUBWORDS, Description, checksums, write_description

_T5_POSITIONS = 512  # Its positions are relative, but it learned from no longer text.


def convert(checkpoint: Checkpoint, folder: Path) -> None:
    """Fills an empty folder."""
    import torch

    from hybrid_mt.pretrained.network import load_network

    network, subwords = load_network(checkpoint), checkpoint.subwords
    try:
        with torch.no_grad():
            specification = _specification(network)
            specification.register_source_vocabulary(list(subwords.source.tokens))
            specification.register_target_vocabulary(list(subwords.target.tokens))
            start = subwords.target.tokens[network.config.decoder_start_token_id]
            specification.config.decoder_start_token = start
            specification.validate()
    except (LookupError, TypeError, ValueError) as error:
        raise InputError.at(checkpoint.name, None, f"CTranslate2 cannot run it: {error}") from None
    specification.optimize(quantization="int8")
    specification.save(str(folder))

    source, target = checkpoint.family.splitters
    copies = (
        {SUBWORDS[0]: source} if source == target else {SUBWORDS[1]: source, SUBWORDS[2]: target}
    )
    for name, original in copies.items():
        shutil.copyfile(checkpoint.folder / original, folder / name)
    description = Description(
        source=checkpoint.source,
        target=checkpoint.target,
        family=checkpoint.family.title,
        name=checkpoint.name,
        frame=subwords.frame,
        positions=getattr(network.config, "max_position_embeddings", _T5_POSITIONS),
        fine_tuning=checkpoint.fine_tuning,
        crc32=checksums(folder),
    )
    write_description(description, folder)


def _specification(network: Any) -> Any:
    """CTranslate2's converter gets the loaded network, and never sees the folder."""
    from ctranslate2.converters import transformers as loaders

    if network.config.model_type == "t5":
        return loaders.T5Loader().get_model_spec(network)
    if network.config.model_type == "m2m_100":
        return loaders.M2M100Loader().get_model_spec(network)
    # Its loader for Marian assumes one vocabulary, whose last row is padding and still zero. That
    # fails for separate vocabularies and for models that transformers has trained further.
    network.config.normalize_before = network.config.normalize_embedding = False
    return loaders.BartLoader().get_model_spec(network)

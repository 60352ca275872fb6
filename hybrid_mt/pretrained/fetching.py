"""From a user's name for a model to a checkpoint that is known to serve their languages."""

import hashlib
import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.pretrained.checkpoint import (
    CONFIG,
    RECORD,
    TOKENIZER_CONFIG,
    WEIGHTS,
    Checkpoint,
    read_object,
    weight_files,
)
from hybrid_mt.pretrained.families import Family, Vocabulary, family_of
from hybrid_mt.pretrained.folder import END, FORMAT, MANIFEST, UNKNOWN
from hybrid_mt.pretrained.hub import Download, UnavailableError
from hybrid_mt.pretrained.subwords import Side, Subwords
from hybrid_mt.runtime.extras import require_extra
from hybrid_mt.runtime.manifest import format_of
from hybrid_mt.runtime.torch.startup import before_loading_torch
from hybrid_mt.runtime.work import file_digest

log = logging.getLogger(__name__)

_OPUS_MT = "Helsinki-NLP/opus-mt-{}-{}", "Helsinki-NLP/opus-mt-tc-big-{}-{}"
_LEAST_KNOWN = 0.5  # Some published models come with the other language's vocabulary.


def fetch(model: StrPath, source: str, target: str) -> Checkpoint:
    """`model` is a folder, a Hugging Face name, or "auto" for the pair's OPUS-MT model."""
    require_extra("pretrained", "a pretrained model", "ctranslate2", "transformers")
    before_loading_torch()
    name = os.fspath(model)
    if not name:
        raise InputError("the pretrained model's name is empty")
    if model == "auto":
        download = _opus_mt(base_language(source), base_language(target))
    elif Path(name).is_dir():
        return _checked(name, Path(name), source, target)
    elif not isinstance(model, str) or name.startswith((".", "/", "~")) or Path(name).exists():
        raise InputError.at(name, None, "not a folder; give a model's folder or Hugging Face name")
    else:
        with _blaming(name):
            download = Download(name)
    return _checked(download.name, download.folder, source, target, download)


def small_files(folder: Path, family: Family) -> list[Path]:
    """All but the weights."""
    return [folder / name for name in _small_names(family) if (folder / name).is_file()]


def _small_names(family: Family) -> tuple[str, ...]:
    return CONFIG, TOKENIZER_CONFIG, *family.needed_files, *family.optional_files


def _opus_mt(source: str, target: str) -> Download:
    names, cause = [own.format(source, target) for own in _OPUS_MT], ""
    for name in names:
        try:
            return Download(name)
        except UnavailableError as error:
            cause = cause or error.marked
    advice = "name a model for these languages, such as facebook/m2m100_418M, or give a folder"
    raise InputError(f"{' and '.join(names)}: {cause}; {advice}")


def _checked(
    name: str, folder: Path, source: str, target: str, download: Download | None = None
) -> Checkpoint:
    with _blaming(name):
        if format_of(folder / MANIFEST) == FORMAT:
            raise InputError("this model is converted already; give the one that it was made from")
        _require_files(folder, CONFIG)
        family = family_of(folder)
        if download:
            download.add(*_small_names(family))
        _require_files(folder, *family.needed_files)
        subwords = _read_subwords(folder, family, source, target)
        if download:
            _download_weights(download)
        weights = weight_files(folder)
        _require_files(folder, *(path.name for path in weights))
        digests = {path.name: file_digest(path) for path in small_files(folder, family) + weights}
        digest = hashlib.sha256(json.dumps([source, target, digests]).encode()).hexdigest()
        record = read_object(folder / RECORD)
        # A folder's own name says enough, and a system should hold no path of this machine.
        title = str(record.pop("name", name if download else folder.resolve().name))
    from hybrid_mt.pretrained.network import load_network

    checkpoint = Checkpoint(title, folder, family, source, target, digest, subwords, record or None)
    load_network(checkpoint)  # Damaged weights are refused now, and not after other training.
    return checkpoint


def _require_files(folder: Path, *names: str) -> None:
    for name in names:
        if not (folder / name).is_file():
            raise InputError(f"{name} is missing")


def _download_weights(download: Download) -> None:
    log.info("Fetching the weights of %s", download.name)
    for name in WEIGHTS:
        download.add(name, is_long=not name.endswith(".json"))
        if (download.folder / name).is_file():
            download.add(*(path.name for path in weight_files(download.folder)), is_long=True)
            return


def _read_subwords(folder: Path, family: Family, source: str, target: str) -> Subwords:
    *vocabularies, frame = family.read(folder, source, target)
    config = read_object(folder / CONFIG)
    sizes = [config["vocab_size"]] * 2
    if not config.get("share_encoder_decoder_embeddings", True):
        sizes[1] = config.get("decoder_vocab_size") or sizes[0]
    sides = []
    for name, vocabulary, size in zip(family.splitters, vocabularies, sizes, strict=True):
        sides.append(side := Side(folder / name, _in_rows(vocabulary, size)))
        if side.known_share < _LEAST_KNOWN or not {END, UNKNOWN} <= side.ids.keys():
            raise InputError(f"its vocabulary does not belong to its {name}")
    return Subwords(sides[0], sides[1], frame)


def _in_rows(vocabulary: Vocabulary, size: int) -> list[str]:
    """A network may have more rows than tokens."""
    tokens = {at: token for token, at in vocabulary.items()}
    return [tokens.get(at, f"<unused_{at}>") for at in range(size)]


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError.at(name, None, error.marked) from None
    except KeyError as error:
        raise InputError.at(name, None, f"its files lack the entry {error}") from None
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError.at(name, None, f"its files are damaged: {error}") from None

"""Making a neural system: from nothing, or from another."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hybrid_mt import __version__
from hybrid_mt.errors import InputError, Paths, StrPath, as_paths, require_seed
from hybrid_mt.nmt.folder import OWN_NAMES, SUBWORDS, WEIGHTS, Description, require_free
from hybrid_mt.nmt.settings import NmtSettings
from hybrid_mt.runtime.output import new_folder
from hybrid_mt.runtime.torch.startup import Device, running_torch
from hybrid_mt.runtime.torch.team import current_team
from hybrid_mt.runtime.work import WorkFolder

log = logging.getLogger(__name__)

_DEV_PAIRS = 1000
_CHECKPOINT_FORMAT = "hybrid-mt neural checkpoint 1"
_SHAPE = ("vocabulary", "embedding", "hidden", "tied")


def train(
    source: str,
    target: str,
    *,
    corpus: Paths,
    dev: Paths,
    out: StrPath,
    settings: NmtSettings | None = None,
    clean: bool = True,
    encoding: str = "utf-8",
    seed: int = 1,
    threads: int | None = None,
    device: Device = "auto",
    overwrite: bool = False,
) -> None:
    """Builds the system folder `out`. A stopped run resumes, even with other epochs or minutes."""
    if source == target:
        raise InputError(f"the source and target languages are both '{source}'")
    description = Description(source, target, settings or NmtSettings(), {})
    _make(description, None, corpus, dev, out, clean, encoding, seed, threads, device, overwrite)


def fine_tune(
    system: StrPath,
    *,
    corpus: Paths,
    dev: Paths,
    out: StrPath,
    settings: NmtSettings | None = None,
    clean: bool = True,
    encoding: str = "utf-8",
    seed: int = 1,
    threads: int | None = None,
    device: Device = "auto",
    overwrite: bool = False,
) -> None:
    """Writes a copy of `system` that is trained further. Its sizes override those of `settings`."""
    stored = Description.read(system)
    shape = {name: getattr(stored.settings, name) for name in _SHAPE}
    settings = replace(settings or stored.settings.for_fine_tuning(), **shape)
    description = replace(stored, settings=settings, made={"from": stored.made})
    _make(description, system, corpus, dev, out, clean, encoding, seed, threads, device, overwrite)


def _make(
    description: Description,
    start: StrPath | None,
    corpus: Paths,
    dev: Paths,
    out: StrPath,
    clean: bool,
    encoding: str,
    seed: int,
    threads: int | None,
    device: Device,
    overwrite: bool,
) -> None:
    require_seed(seed)
    if not as_paths(corpus) or not as_paths(dev):
        raise InputError("training needs a corpus and a dev corpus")
    with running_torch(device, threads) as where:
        import torch

        from hybrid_mt.cleaning.soundness import require_sound
        from hybrid_mt.nmt.loop import fit
        from hybrid_mt.nmt.model import Model
        from hybrid_mt.nmt.text import Corpora, encoded_text
        from hybrid_mt.nmt.weights import initial_weights
        from hybrid_mt.runtime.torch.checkpoint import Checkpoint

        settings, languages = description.settings, (description.source, description.target)
        training, validation = (Corpora(as_paths(p), *languages, encoding) for p in (corpus, dev))
        team, texts = current_team(), [*training.files(), *validation.files()]
        if team.leads:
            require_free(out, overwrite, [*texts, *filter(None, [start])])
        team.require_same(
            [*texts, *([Path(start, SUBWORDS), Path(start, WEIGHTS)] if start else [])],
            command="nmt fine-tune" if start else "nmt train",
            seed=seed,
            encoding=encoding,
            languages=languages,
            number_of_corpora=len(training.paths),
            **asdict(settings),
        )
        if clean and all(map(Path.is_file, texts)):  # The check would use up a pipe.
            for path in (*training.paths, *validation.paths):
                require_sound(path, *languages, encoding)
        dev_pairs = validation.sample(_DEV_PAIRS)
        earlier = Model.load(start) if start else None
        with _work_folder(out) as work:
            text = encoded_text(work, training, settings, earlier.subwords if earlier else None)
            # Each process learnt them, perhaps with another release of SentencePiece.
            team.require_same(subwords=hashlib.sha256(text.subwords.model).hexdigest()[:16])
            counts = torch.from_numpy(text.target_counts)
            weights = earlier.weights if earlier else initial_weights(settings, counts, seed)
            model = Model(description, text.subwords, {n: w.to(where) for n, w in weights.items()})
            unending = asdict(settings) | {"epochs": None, "minutes": None}
            key = [text.folder, dev_pairs, unending, description.made, seed]
            place = work.place("checkpoint", key)
            checkpoint = Checkpoint(place, _CHECKPOINT_FORMAT, place.name)
            try:
                model, record = fit(model, text, dev_pairs, checkpoint, seed)
            except FloatingPointError:
                raise InputError("training diverged; choose a lower learning rate") from None
            if not team.leads:
                return
            made: dict[str, Any] = {"release": __version__, "seed": seed, **record}
            made |= {"corpora": list(map(str, training.paths)), **description.made}
            with new_folder(out, overwrite, OWN_NAMES) as folder:
                replace(model, description=replace(description, made=made)).save(folder)
    log.info("Wrote %s", out)


@contextmanager
def _work_folder(out: StrPath) -> Iterator[WorkFolder]:
    """Only the leader's lasts. The others may be on machines that cannot see it."""
    if current_team().leads:
        with WorkFolder.for_output(out, None) as work:
            yield work
    else:
        with TemporaryDirectory(prefix="hybrid-mt-") as folder:
            yield WorkFolder(Path(folder))

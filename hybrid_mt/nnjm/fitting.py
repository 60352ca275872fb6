"""Running a trainer to its end, and storing the best network that it found."""

import logging
from contextlib import nullcontext
from pathlib import Path

from hybrid_mt.errors import StrPath
from hybrid_mt.nnjm.loop import Trainer
from hybrid_mt.nnjm.model import Model
from hybrid_mt.nnjm.normalising import centred, mended
from hybrid_mt.nnjm.report import DivergenceError, TrainingReport
from hybrid_mt.runtime.output import new_file
from hybrid_mt.runtime.torch.checkpoint import Checkpoint
from hybrid_mt.runtime.torch.team import current_team

log = logging.getLogger(__name__)

_FORMAT = "hybrid-mt joint-model checkpoint 1"


def fit_and_store(
    trainer: Trainer,
    out: StrPath,
    checkpoint: StrPath | None,
    overwrite: bool,
    must_be_normalised: bool = True,
) -> TrainingReport:
    leads, resumable = current_team().leads, None
    if leads and checkpoint is not None:
        resumable = Checkpoint(Path(checkpoint), _FORMAT, trainer.recipe())
    # Opened first, so that a place that cannot be written fails before the work.
    with new_file(out, overwrite) if leads else nullcontext() as staged:
        try:
            trainer.fit(resumable)
            divergence = None
        except FloatingPointError as error:
            cause = f"joint-model training diverged in epoch {len(trainer.epochs) + 1}: {error}"
            is_kept = trainer.best and trainer.best.self_normalised
            kept, rate = trainer.best_epoch if is_kept else 0, trainer.settings.learning_rate
            divergence = DivergenceError(cause, out, kept, rate)
            if not kept:
                raise divergence from None
        assert trainer.best
        model, result = Model([trainer.network]), trainer.best
        try:
            if must_be_normalised:
                result = mended(model, result, trainer.normalise)
            elif not result.self_normalised:
                result = centred(model, result)
        except FloatingPointError as error:
            cause = f"joint-model training diverged while normalising: {error}"
            raise DivergenceError(cause, out, 0, trainer.settings.learning_rate) from None
        if staged:
            trainer.network.save(staged)
    if divergence:
        raise divergence
    if not trainer.best_epoch:
        log.warning("no epoch lowered the dev perplexity, so the joint model stays as it started")
    data = trainer.data
    return TrainingReport(
        examples=len(data.train),
        dev_examples=len(data.dev),
        source_vocabulary=len(data.source),
        target_vocabulary=len(data.target),
        epochs=len(trainer.epochs),
        best_epoch=trainer.best_epoch,
        on_training_text=data.dev_is_seen,
        **result._asdict(),
    )

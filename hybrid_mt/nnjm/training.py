"""Training a joint model from aligned text. Torch is loaded only when training starts."""

import os
from dataclasses import dataclass
from pathlib import Path

from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.nnjm.examples import AlignedFiles
from hybrid_mt.nnjm.settings import Device, JointModelSettings
from hybrid_mt.output import new_file, require_new
from hybrid_mt.resources import thread_count

_DEFAULTS = JointModelSettings()


class DivergenceError(InputError):
    def __init__(self, cause: str, out: StrPath, best_epoch: int, learning_rate: float) -> None:
        kept = f"{out} holds epoch {best_epoch}" if best_epoch else "nothing was stored"
        super().__init__(f"{cause}; {kept}; try a learning rate below {learning_rate}")
        self.cause = cause


@dataclass(frozen=True)
class TrainingReport:
    """The dev figures are those of the best epoch, which is the one stored."""

    examples: int
    dev_examples: int
    source_vocabulary: int
    target_vocabulary: int
    epochs: int
    best_epoch: int
    perplexity: float
    known_word_perplexity: float
    log_z_mean: float
    log_z_deviation: float


def train_joint_model(
    corpus: AlignedFiles,
    dev: AlignedFiles | None,
    out: StrPath,
    *,
    settings: JointModelSettings = _DEFAULTS,
    in_domain: AlignedFiles | None = None,
    seed: int = 1,
    threads: int | None = None,
    device: Device = "auto",
    checkpoint: StrPath | None = None,
    encoding: str = "utf-8",
    overwrite: bool = False,
) -> TrainingReport:
    """Trains a model and stores it in `out`. With no `dev`, some pairs are held out.

    If the corpus mixes domains, the words of `in_domain` come first in the vocabularies.
    With `checkpoint`, the state is saved there after each epoch, and a run resumes from it. If
    training diverges, the best finished epoch is stored and an InputError is raised.
    """
    require_new(out, overwrite, [*corpus, *(dev or ()), *(in_domain or ())])
    if checkpoint is not None and Path(checkpoint).resolve() == Path(out).resolve():
        raise InputError.at(out, None, "the model and the checkpoint need different names")
    threads = thread_count(threads)

    # Read when torch loads. Threads that spin while they wait make training many times slower
    # whenever another program holds a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    from hybrid_mt.nnjm.checkpoint import Checkpoint
    from hybrid_mt.nnjm.dataset import TrainingData
    from hybrid_mt.nnjm.hardware import allocation_failures, choose_device, torch_threads
    from hybrid_mt.nnjm.loop import Trainer

    chosen_device = choose_device(device)
    data = TrainingData.read(corpus, dev, in_domain, settings, seed, encoding)
    resumable = None
    if checkpoint is not None:
        recipe = f"{settings} {seed} {data.train.digest()} {data.dev.digest()}"
        resumable = Checkpoint(Path(checkpoint), recipe)

    # Opened first, so that a place that cannot be written fails before the work.
    with new_file(out, overwrite) as staged, torch_threads(threads), allocation_failures():
        trainer = Trainer.from_scratch(data, settings, seed, chosen_device)
        divergence = None
        try:
            trainer.fit(resumable)
        except FloatingPointError as error:
            cause = f"joint-model training diverged in epoch {len(trainer.epochs) + 1}: {error}"
            divergence = DivergenceError(cause, out, trainer.best_epoch, settings.learning_rate)
            if not trainer.epochs:
                raise divergence from None
        trainer.network.save(staged)
    if divergence:
        raise divergence
    return TrainingReport(
        examples=len(data.train),
        dev_examples=len(data.dev),
        source_vocabulary=len(data.source),
        target_vocabulary=len(data.target),
        epochs=len(trainer.epochs),
        best_epoch=trainer.best_epoch,
        **trainer.epochs[trainer.best_epoch - 1]._asdict(),
    )

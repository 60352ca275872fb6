"""Training a joint model from aligned text. Torch is loaded only when training starts."""

from dataclasses import asdict

from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.nnjm.examples import AlignedFiles
from hybrid_mt.nnjm.outputs import require_outputs
from hybrid_mt.nnjm.report import TrainingReport
from hybrid_mt.nnjm.settings import JointModelSettings
from hybrid_mt.runtime.torch.startup import Device, running_torch
from hybrid_mt.runtime.torch.team import current_team

_DEFAULTS = JointModelSettings()


def train_joint_model(
    corpus: AlignedFiles,
    dev: AlignedFiles | None,
    out: StrPath,
    *,
    settings: JointModelSettings = _DEFAULTS,
    in_domain: AlignedFiles | None = None,
    domain_vocabulary: tuple[StrPath, StrPath] | None = None,
    must_be_normalised: bool = True,
    seed: int = 1,
    threads: int | None = None,
    device: Device = "auto",
    checkpoint: StrPath | None = None,
    encoding: str = "utf-8",
    overwrite: bool = False,
) -> TrainingReport:
    """Trains a model and stores it in `out`. With no `dev`, some pairs are held out.

    If the corpus mixes domains, the words of `in_domain` come first in the vocabularies.
    `domain_vocabulary` is in-domain source and target text that alone decides them, with one class
    for its rare words and one for words that it lacks, as adaptation wants.

    A model that is not self-normalised is mended, or else refused. Without `must_be_normalised`,
    which suits one that is only to be combined, its scores are shifted at most.

    With `checkpoint`, the state is saved there after each epoch, and a run resumes from it. If
    training diverges, the best finished epoch is stored and an InputError is raised.
    """
    inputs = [*corpus, *(dev or ()), *(in_domain or ()), *(domain_vocabulary or ())]
    require_outputs(out, checkpoint, overwrite, inputs)
    if in_domain and domain_vocabulary:
        raise InputError("in_domain and domain_vocabulary both choose the vocabulary; give one")
    with running_torch(device, threads) as chosen_device:
        from hybrid_mt.nnjm.fitting import fit_and_store
        from hybrid_mt.nnjm.loop import Trainer
        from hybrid_mt.nnjm.reading import Text, choose_vocabularies, training_data

        current_team().require_same(
            inputs, command="nnjm train", seed=seed, encoding=encoding, **asdict(settings)
        )
        text = Text.read(corpus, encoding)
        words = choose_vocabularies(text, in_domain, domain_vocabulary, settings, encoding)
        context = settings.source_radius, settings.history_length
        dev_text = Text.read(dev, encoding) if dev else None
        data = training_data([text], dev_text, words, context, seed)
        trainer = Trainer.from_scratch(data, settings, seed, chosen_device)
        return fit_and_store(trainer, out, checkpoint, overwrite, must_be_normalised)

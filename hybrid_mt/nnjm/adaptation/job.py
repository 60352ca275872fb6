"""What an adaptation method is given, and the ways in which it can finish."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from hybrid_mt.errors import StrPath
from hybrid_mt.nnjm.dataset import ExampleSet, TrainingData
from hybrid_mt.nnjm.fitting import fit_and_store
from hybrid_mt.nnjm.loop import Trainer
from hybrid_mt.nnjm.model import Model
from hybrid_mt.nnjm.network import Network
from hybrid_mt.nnjm.normalising import mended
from hybrid_mt.nnjm.perplexity import Evaluation
from hybrid_mt.nnjm.reading import Context, Text, training_data
from hybrid_mt.nnjm.report import TrainingReport
from hybrid_mt.nnjm.settings import AdaptationSettings, JointModelSettings
from hybrid_mt.runtime.output import new_file
from hybrid_mt.runtime.torch.team import current_team

log = logging.getLogger(__name__)

_LEAST_KNOWN_SHARE = 0.4


@dataclass(frozen=True, kw_only=True)
class Job:
    models: Sequence[Model]
    texts: Sequence[Text]  # The in-domain one first.
    dev: Text | None
    weights: Sequence[float] | None
    settings: JointModelSettings
    adaptation: AdaptationSettings
    seed: int
    out: StrPath
    checkpoint: StrPath | None
    overwrite: bool

    def check_languages(self) -> None:
        first = self.models[0].first
        for text in filter(None, [*self.texts[:1], self.dev]):
            examples = text.examples((first.source, first.target), _context(first))
            share = examples.predict_known(first.target).double().mean().item()
            if share < _LEAST_KNOWN_SHARE:
                log.warning(
                    "%s: the first model knows only %.0f%% of this corpus's target words; "
                    "are the languages, tokens and casing those that it was trained on?",
                    text.name,
                    100 * share,
                )

    def data_for(self, network: Network, is_seen: bool = False) -> TrainingData:
        words = network.source, network.target
        context = _context(network)
        return training_data(self.texts, self.dev, words, context, self.seed, is_seen=is_seen)

    def dev_for(self, network: Network) -> ExampleSet:
        assert self.dev
        return self.dev.examples((network.source, network.target), _context(network))

    def train(self, trainer: Trainer) -> TrainingReport:
        return fit_and_store(trainer, self.out, self.checkpoint, self.overwrite)

    def continue_training(self, network: Network) -> TrainingReport:
        settings = self.adaptation.applied_to(self.settings)
        trainer = Trainer(network, self.data_for(network, is_seen=True), settings, self.seed)
        if self.dev:
            trainer.judge_start()
        else:
            log.info("With no dev set, every epoch is run and the last is stored")
        return self.train(trainer)

    def store(
        self, model: Model, weights: Sequence[float], dev: ExampleSet, result: Evaluation
    ) -> TrainingReport:
        result = mended(model, result)
        if current_team().leads:
            with new_file(self.out, self.overwrite) as staged:
                model.save(staged)
        return TrainingReport(
            examples=0,
            dev_examples=len(dev),
            source_vocabulary=len(model.first.source),
            target_vocabulary=len(model.first.target),
            epochs=0,
            best_epoch=0,
            weights=tuple(weights),
            **result._asdict(),
        )


def _context(network: Network) -> Context:
    return network.shape.source_radius, network.shape.history_length

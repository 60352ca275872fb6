"""The training loop: epochs of NCE, judged by dev perplexity."""

import logging
import math
from typing import Self

import numpy as np
import torch

from hybrid_mt import _native
from hybrid_mt.nnjm.checkpoint import Checkpoint
from hybrid_mt.nnjm.dataset import TrainingData
from hybrid_mt.nnjm.hardware import has_bfloat16
from hybrid_mt.nnjm.nce import NoiseSampler, nce_losses
from hybrid_mt.nnjm.network import JointNetwork
from hybrid_mt.nnjm.optimiser import Optimiser
from hybrid_mt.nnjm.perplexity import Evaluation, evaluate
from hybrid_mt.nnjm.regularisation import Dropout, blank_oldest
from hybrid_mt.nnjm.settings import JointModelSettings
from hybrid_mt.nnjm.vocabulary import NULL
from hybrid_mt.progress import progress

log = logging.getLogger(__name__)

_WARM_UP_SHARE = 0.02
_BLANKED_SHARE = 0.05


class Trainer:
    def __init__(
        self, network: JointNetwork, data: TrainingData, settings: JointModelSettings, seed: int
    ) -> None:
        self.network, self._data, self._settings, self._seed = network, data, settings, seed
        self._device = network.embeddings.device
        noise = data.unigrams
        if settings.noise == "uniform":
            noise = torch.full_like(noise, 1 / len(noise))
        self._noise = NoiseSampler(noise.to(self._device), settings.noise_samples)
        self._optimiser = Optimiser(network, settings.max_gradient_norm)
        self._best = {name: value.clone() for name, value in network.state_dict().items()}
        self.epochs: list[Evaluation] = []

    @classmethod
    def from_scratch(
        cls, data: TrainingData, settings: JointModelSettings, seed: int, device: torch.device
    ) -> Self:
        shape = _native.JointShape(
            settings.source_radius, settings.history_length, settings.embedding, settings.hidden
        )
        network = JointNetwork(shape, data.source, data.target)
        network.initialise(data.unigrams, torch.Generator().manual_seed(seed))
        return cls(network.to(device), data, settings, seed)

    @property
    def best_epoch(self) -> int:
        """Counted from 1; 0 until one is finished."""
        epochs = range(len(self.epochs))
        return 1 + min(epochs, key=lambda i: self.epochs[i].perplexity, default=-1)

    def fit(self, checkpoint: Checkpoint | None) -> None:
        """Leaves the best epoch in the network, even when it raises FloatingPointError."""
        if checkpoint:
            self.epochs = checkpoint.restore(self._state())
            if self.epochs:
                log.info("Joint model: resuming after epoch %d", len(self.epochs))
        try:
            while not self._finished():
                self._train_epoch()
                self._judge_epoch()
                if checkpoint:
                    checkpoint.save(self._state(), self.epochs)
        finally:
            self.network.load_state_dict(self._best)

    def _finished(self) -> bool:
        done = len(self.epochs)
        stalled = done > 0 and done - self.best_epoch >= self._settings.patience
        return stalled or done >= self._settings.epochs

    def _train_epoch(self) -> None:
        network, settings, epoch = self.network, self._settings, len(self.epochs)
        train = self._data.train
        # A stream per epoch, so that a resumed run draws what an unbroken one would.
        random = np.random.default_rng([self._seed, epoch + 1])
        bfloat16 = has_bfloat16(self._device)
        like = torch.empty(0, dtype=torch.bfloat16 if bfloat16 else None, device=self._device)
        largest = min(settings.batch, len(train)) * max(network.hidden_weights.shape)
        dropout = Dropout(settings.dropout, largest, like, random)
        null = network.target.symbol_id(NULL)
        steps = math.ceil(len(train) / settings.batch)
        with progress(f"Joint model, epoch {epoch + 1} of {settings.epochs}") as report:
            for step, batch in enumerate(train.batches(settings.batch, random)):
                blank_oldest(batch[:, network.shape.window_size : -1], _BLANKED_SHARE, null, random)
                ngrams = batch.to(self._device)
                noise = self._noise.draw(random.random())
                with torch.autocast(self._device.type, torch.bfloat16, enabled=bfloat16):
                    hidden = network.hidden(ngrams[:, :-1], dropout)
                    losses = nce_losses(
                        network, hidden, ngrams[:, -1], noise, self._noise.log_expected_counts
                    )
                done = (epoch + (step + 0.5) / steps) / settings.epochs
                rate = settings.learning_rate * min(done / _WARM_UP_SHARE, 1 - done)
                self._optimiser.step(losses.mean(), rate)
                report((step + 1) / steps)

    def _judge_epoch(self) -> None:
        result = evaluate(self.network, self._data.dev)
        if not math.isfinite(result.perplexity):
            raise FloatingPointError(f"the dev perplexity became {result.perplexity}")
        self.epochs.append(result)
        log.info(
            "Joint model, epoch %d: dev perplexity %.2f (%.2f on known words), ln Z %.2f ± %.2f",
            len(self.epochs),
            *result,
        )
        if self.best_epoch == len(self.epochs):
            for name, value in self.network.state_dict().items():
                self._best[name].copy_(value)

    def _state(self) -> dict[str, torch.Tensor]:
        parts = {
            "network": self.network.state_dict(),
            "best": self._best,
            "optimiser": self._optimiser.state(),
        }
        return {f"{part}.{name}": v for part, state in parts.items() for name, v in state.items()}

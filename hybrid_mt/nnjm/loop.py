"""The training loop: epochs of NCE, judged by dev perplexity."""

import hashlib
import logging
import math
from functools import partial
from typing import Self

import numpy as np
import torch

from hybrid_mt import _native
from hybrid_mt.nnjm.dataset import TrainingData
from hybrid_mt.nnjm.model import Model
from hybrid_mt.nnjm.nce import NoiseSampler, nce_losses
from hybrid_mt.nnjm.network import JointNetwork, Network
from hybrid_mt.nnjm.normalising import normalising_losses
from hybrid_mt.nnjm.optimiser import Optimiser
from hybrid_mt.nnjm.perplexity import Evaluation, evaluate
from hybrid_mt.nnjm.regularisation import Dropout, blank_oldest, disguise
from hybrid_mt.nnjm.settings import JointModelSettings
from hybrid_mt.nnjm.vocabulary import NULL, RARE, has_two_classes
from hybrid_mt.runtime.progress import progress
from hybrid_mt.runtime.torch.checkpoint import Checkpoint
from hybrid_mt.runtime.torch.hardware import has_bfloat16
from hybrid_mt.runtime.torch.team import current_team

log = logging.getLogger(__name__)

_WARM_UP_SHARE = 0.02
_BLANKED_SHARE = 0.05
# The full softmax is dear, so normalising takes few steps. They are short, to keep what was learnt.
_NORMALISING_STEPS, _NORMALISING_BATCH, _NORMALISING_RATE_SHARE = 200, 250, 0.5


class Trainer:
    def __init__(
        self, network: Network, data: TrainingData, settings: JointModelSettings, seed: int
    ) -> None:
        self.network, self.data, self.settings, self._seed = network, data, settings, seed
        self._device, self._team = network.device, current_team()
        noise = data.unigrams
        if settings.noise == "uniform":
            noise = torch.full_like(noise, 1 / len(noise))
        self._noise = NoiseSampler(noise.to(self._device), settings.noise_samples)
        self._optimiser = Optimiser(network, settings.max_gradient_norm)
        self._best = {name: value.clone() for name, value in network.state_dict().items()}
        self._planned = settings.epochs_over(len(data.train))
        self.epochs: list[Evaluation] = []
        self.start: Evaluation | None = None  # Of a trained network, which an epoch must beat.

    @classmethod
    def from_scratch(
        cls,
        data: TrainingData,
        settings: JointModelSettings,
        seed: int,
        device: torch.device,
        shape: _native.JointShape | None = None,
    ) -> Self:
        shape = shape or _native.JointShape(
            settings.source_radius, settings.history_length, settings.embedding, settings.hidden
        )
        network = JointNetwork(shape, data.source, data.target)
        network.initialise(data.unigrams, torch.Generator().manual_seed(seed))
        return cls(network.to(device), data, settings, seed)

    @property
    def best_epoch(self) -> int:
        """Counted from 1; 0 is the start."""
        if self.data.dev_is_seen:
            return len(self.epochs)
        # The domain's text has no <unk_o>, so learning the domain would look like getting worse.
        measure = "known_word_perplexity" if has_two_classes(self.network.target) else "perplexity"
        results = [self.start, *self.epochs]
        return int(np.argmin([getattr(result, measure, math.inf) for result in results]))

    @property
    def best(self) -> Evaluation | None:
        return [self.start, *self.epochs][self.best_epoch]

    def judge_start(self) -> None:
        result = self._evaluate()
        log.info("Joint model, at the start: dev %s", result)
        if result.self_normalised:
            self.start = result

    def recipe(self) -> str:
        """Identifies this run. Call it before fitting."""
        start = hashlib.sha256()
        for parameter in self.network.parameters():
            start.update(parameter.detach().cpu().numpy().data)
            start.update(bytes([parameter.requires_grad]))
        sets = self.data.train.digest(), self.data.dev.digest()
        return f"{self.settings} {self._seed} {start.hexdigest()} {sets}"

    def fit(self, checkpoint: Checkpoint | None) -> None:
        """Leaves the best epoch in the network, even when it raises FloatingPointError.

        Only the team's leader takes a checkpoint.
        """
        state = self._state()
        rows = self._team.ask_leader(lambda: checkpoint.restore(state) if checkpoint else [])
        self._team.copy_from_leader(state.values())
        if rows:
            self.epochs = [Evaluation(*row) for row in rows]
            log.info("Joint model: resuming after epoch %d", len(self.epochs))
        try:
            while not self._finished():
                self._train_epoch()
                self._judge_epoch()
                if checkpoint:
                    checkpoint.save(self._state(), self.epochs)
        finally:
            self.network.load_state_dict(self._best)

    def normalise(self) -> Evaluation:
        """Trains a little more, with ln Z in the loss."""
        train, random = self.data.train, np.random.default_rng([self._seed, 0])
        peak = self.settings.learning_rate * _NORMALISING_RATE_SHARE
        with progress("Normalising the joint model") as report:
            for step in range(_NORMALISING_STEPS):
                rows = random.choice(train.indices, _NORMALISING_BATCH)
                batch = torch.from_numpy(train.examples.ngrams(rows))
                self._hide_words(batch, random)
                own = batch[self._team.share(len(batch))].to(self._device)
                loss = normalising_losses(self.network, own).sum() / len(batch)
                self._optimiser.step(loss, peak * (1 - step / _NORMALISING_STEPS))
                report((step + 1) / _NORMALISING_STEPS)
        return self._evaluate()

    def _finished(self) -> bool:
        done = len(self.epochs)
        stalled = done > 0 and done - self.best_epoch >= self.settings.patience
        return stalled or done >= self._planned

    def _train_epoch(self) -> None:
        network, settings, epoch = self.network, self.settings, len(self.epochs)
        train = self.data.train
        # A stream per epoch, so that a resumed run draws what an unbroken one would.
        random = np.random.default_rng([self._seed, epoch + 1])
        bfloat16 = has_bfloat16(self._device)
        like = torch.empty(0, dtype=torch.bfloat16 if bfloat16 else None, device=self._device)
        widest = max(part.output_weights.shape[1] for part in network.parts())
        largest = min(settings.batch, len(train)) * widest
        dropout = Dropout(settings.dropout, largest, like, random)
        steps = math.ceil(len(train) / settings.batch)
        with progress(f"Joint model, epoch {epoch + 1} of {self._planned}") as report:
            for step, (batch, weights) in enumerate(train.shuffled(settings.batch, random)):
                self._hide_words(batch, random)
                # Every process draws the same batch and noise, so their number changes no step.
                own = self._team.share(len(batch))
                ngrams = batch[own].to(self._device)
                noise = self._noise.draw(random.random())
                with torch.autocast(self._device.type, torch.bfloat16, enabled=bfloat16):
                    hidden = network.hidden(ngrams[:, :-1], partial(dropout, first_row=own.start))
                    losses = nce_losses(
                        network, hidden, ngrams[:, -1], noise, self._noise.log_expected_counts
                    )
                done = (epoch + (step + 0.5) / steps) / self._planned
                rate = settings.learning_rate * min(done / _WARM_UP_SHARE, 1 - done)
                loss = (losses * weights[own].to(self._device)).sum() / len(batch)
                self._optimiser.step(loss, rate)
                report((step + 1) / steps)

    def _hide_words(self, ngrams: torch.Tensor, random: np.random.Generator) -> None:
        network = self.network
        window_size = network.shape.window_size
        window, history = ngrams[:, :window_size], ngrams[:, window_size:-1]
        blank_oldest(history, _BLANKED_SHARE, network.target.symbol_id(NULL), random)
        for words, vocabulary in (window, network.source), (history, network.target):
            if has_two_classes(vocabulary):
                disguise(words, vocabulary.symbol_id(RARE), random)

    def _evaluate(self) -> Evaluation:
        return self._team.ask_leader(lambda: evaluate(Model([self.network]), self.data.dev))

    def _judge_epoch(self) -> None:
        result = self._evaluate()
        if not math.isfinite(result.perplexity):
            raise FloatingPointError(f"the dev perplexity became {result.perplexity}")
        self.epochs.append(result)
        text = "training" if self.data.dev_is_seen else "dev"
        log.info("Joint model, epoch %d: %s %s", len(self.epochs), text, result)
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

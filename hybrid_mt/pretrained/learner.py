"""A network's loss and its updates. Only the layers learn: the embeddings stay as they are."""

import math
import time
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from hybrid_mt.pretrained.checkpoint import Checkpoint
from hybrid_mt.pretrained.examples import Example
from hybrid_mt.runtime.torch.hardware import has_bfloat16

_IGNORED = -100  # Torch's mark for a label that does not count.
_BETAS = 0.9, 0.98
_LEAST_BATCHES = 4  # For a validation to mean anything.


class Learner:
    def __init__(self, network: Any, checkpoint: Checkpoint, examples: Sequence[Example]) -> None:
        self._network, self._device = network, network.device
        self._forced = len(checkpoint.subwords.frame.target_start)
        for module in network.modules():
            if isinstance(module, torch.nn.Embedding) or module is network.lm_head:
                module.requires_grad_(False)
        self.weights: dict[str, Tensor] = {
            name: own for name, own in network.named_parameters() if own.requires_grad
        }
        self._rate = checkpoint.family.rate
        self._optimiser = torch.optim.Adam(self.weights.values(), betas=_BETAS, fused=True)
        for own in self.weights.values():  # Made now, so that a checkpoint can fill them.
            moments = {name: torch.zeros_like(own) for name in ("exp_avg", "exp_avg_sq")}
            self._optimiser.state[own] = moments | {"step": own.new_zeros(())}

        output = network.lm_head.weight
        self._output = (
            output,
            getattr(network, "final_logits_bias", output.new_zeros(1, len(output)))[0],
        )
        # Updates weigh only the subwords of the corpus against each other. That is quicker, and
        # it does not teach the network to shun all the others.
        used = sorted({token for own in examples for token in own.target})
        self._used = torch.tensor(used, device=self._device)
        self._used_output = self._output[0][self._used], self._output[1][self._used]

    def state(self) -> dict[str, Tensor]:
        state = {f"weight.{name}": own.detach() for name, own in self.weights.items()}
        for name, weight in self.weights.items():
            state |= {f"{kind}.{name}": own for kind, own in self._optimiser.state[weight].items()}
        return state

    def update(self, batch: Sequence[Example], share_of_rate: float, dropout: bool) -> None:
        self._network.train(dropout)
        logits, labels = self._predict(batch, self._used_output)
        loss = functional.cross_entropy(logits, torch.searchsorted(self._used, labels))
        loss.backward()  # type: ignore[no-untyped-call]
        if torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0).isfinite():
            self._optimiser.param_groups[0]["lr"] = self._rate * share_of_rate
            self._optimiser.step()
        self._optimiser.zero_grad()

    @torch.no_grad()
    def loss(
        self, batches: Sequence[Sequence[Example]], seconds: float = math.inf
    ) -> tuple[float, int]:
        """The mean for a subword, and how many of the batches there was time for."""
        self._network.eval()
        total, count, used, end = 0.0, 0, 0, time.monotonic() + seconds
        for batch in batches:
            if used >= _LEAST_BATCHES and time.monotonic() > end:
                break
            logits, labels = self._predict(batch, self._output)
            total += functional.cross_entropy(logits, labels, reduction="sum").item()
            count, used = count + len(labels), used + 1
        return total / count, used

    def _predict(
        self, batch: Sequence[Example], output: tuple[Tensor, Tensor]
    ) -> tuple[Tensor, Tensor]:
        """The logits and the label of each subword that the search would have to choose."""
        network, config = self._network, self._network.config
        source = self._padded([own.source for own in batch], config.pad_token_id)
        is_read = self._padded([[1] * len(own.source) for own in batch], 0)
        earlier = [[config.decoder_start_token_id, *own.target[:-1]] for own in batch]
        labels = self._padded([own.target for own in batch], _IGNORED)
        labels[:, : self._forced] = _IGNORED
        with torch.autocast(self._device.type, torch.bfloat16, has_bfloat16(self._device)):
            encoded = network.get_encoder()(input_ids=source, attention_mask=is_read)
            states = network.get_decoder()(
                input_ids=self._padded(earlier, config.pad_token_id),
                encoder_hidden_states=encoded.last_hidden_state,
                encoder_attention_mask=is_read,
                use_cache=False,
            ).last_hidden_state[labels != _IGNORED]
            if getattr(config, "scale_decoder_outputs", False):
                states = states * config.d_model**-0.5
            return functional.linear(states, *output).float(), labels[labels != _IGNORED]

    def _padded(self, rows: list[list[int]], padding: int) -> Tensor:
        return pad_sequence(list(map(torch.tensor, rows)), True, padding).to(self._device)

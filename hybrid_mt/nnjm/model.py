"""A whole stored joint model in torch: a linear mixture of networks, most often of one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

import torch
from torch import Tensor

from hybrid_mt import _native
from hybrid_mt.errors import StrPath
from hybrid_mt.nnjm.network import FusedNetwork, JointNetwork, Network


@dataclass(frozen=True)
class Model:
    components: Sequence[Network]
    weights: Sequence[float] = (1.0,)

    @classmethod
    def load(cls, path: StrPath, device: torch.device | None = None) -> Self:
        stored = _native.JointModel(path)
        sizes = stored.component_sizes
        networks = (JointNetwork.of(stored, index).to(device) for index in range(sum(sizes)))
        groups = [list(islice(networks, size)) for size in sizes]
        components = [FusedNetwork(parts) if parts[1:] else parts[0] for parts in groups]
        return cls(components, stored.weights)

    def save(self, path: StrPath) -> None:
        stored = [[part.stored() for part in network.parts()] for network in self.components]
        _native.write_joint_model(stored, self.weights, path)

    @property
    def first(self) -> Network:
        """It has the vocabularies and the context of them all."""
        return self.components[0]

    def mix(self, logarithms: Sequence[Tensor]) -> Tensor:
        """The logarithm of the weighted sum, given each component's logarithms."""
        stacked = torch.stack(list(logarithms), dim=1)
        return (stacked + stacked.new_tensor(self.weights).log()).logsumexp(dim=1)

    def __call__(self, ngrams: Tensor) -> Tensor:
        """The raw score of each n-gram."""
        return self.mix([network(ngrams) for network in self.components])

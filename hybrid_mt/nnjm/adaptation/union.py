"""Giving networks with different vocabularies a common one."""

from collections.abc import Sequence

import torch
from torch import Tensor

from hybrid_mt import _native
from hybrid_mt.nnjm.network import FusedNetwork, JointNetwork, Network
from hybrid_mt.nnjm.vocabulary import RARE, UNSEEN, has_two_classes


def on_one_vocabulary(networks: Sequence[Network]) -> list[Network]:
    """Copies that know every word that any of the networks does."""
    source = _union([network.source for network in networks])
    target = _union([network.target for network in networks])
    return [_widened(network, source, target) for network in networks]


def _union(vocabularies: Sequence[_native.JointVocabulary]) -> _native.JointVocabulary:
    classes = [UNSEEN, RARE] if any(map(has_two_classes, vocabularies)) else [RARE]
    listed = (word for vocabulary in vocabularies for word in vocabulary.words()[1:])
    words = dict.fromkeys([*classes, *listed])
    rare = dict.fromkeys(word for vocabulary in vocabularies for word in vocabulary.rare_words())
    return _native.JointVocabulary(list(words), [word for word in rare if word not in words])


@torch.no_grad()
def _widened(
    network: Network, source: _native.JointVocabulary, target: _native.JointVocabulary
) -> Network:
    """A new word takes the rows of its unknown class, and an equal share of its probability."""
    targets = _ids(target, network.target).to(network.device)
    sources = _ids(source, network.source).to(network.device) + len(network.target)
    rows = {
        "embeddings": torch.cat([targets, sources]),
        "output_weights": targets,
        "output_biases": targets,
    }
    parts = []
    for part in network.parts():
        parts.append(JointNetwork(part.shape, source, target).to(network.device))
        values = part.state_dict()
        parts[-1].load_state_dict(values | {name: values[name][ids] for name, ids in rows.items()})
    parts[0].output_biases.data -= targets.bincount()[targets].log()[:, None]
    return FusedNetwork(parts) if parts[1:] else parts[0]


def _ids(words: _native.JointVocabulary, vocabulary: _native.JointVocabulary) -> Tensor:
    return torch.tensor([0, *map(vocabulary.symbol_id, words.words()[1:])])

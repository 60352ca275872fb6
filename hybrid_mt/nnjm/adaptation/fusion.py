"""Neural fusion models (Durrani et al. 2016): trained networks joined under one softmax."""

from collections.abc import Sequence

from hybrid_mt.nnjm.adaptation.job import Job
from hybrid_mt.nnjm.adaptation.union import on_one_vocabulary
from hybrid_mt.nnjm.model import Model
from hybrid_mt.nnjm.network import FusedNetwork
from hybrid_mt.nnjm.report import TrainingReport


def fuse(job: Job, output_layer_only: bool) -> TrainingReport:
    count = len(job.models)
    scale = 1 / count if job.adaptation.fusion_start == "mean" else 1
    network = weighted_sum(job.models, [scale] * count)
    if output_layer_only:
        for part in network.parts():
            for name, parameter in part.named_parameters():
                parameter.requires_grad &= name.startswith("output_")
    return job.continue_training(network)


def weighted_sum(models: Sequence[Model], weights: Sequence[float]) -> FusedNetwork:
    """The network whose raw score is the weighted sum of the models'."""
    networks = on_one_vocabulary([model.first for model in models])
    for network, weight in zip(networks, weights, strict=True):
        for part in network.parts():
            part.output_weights.data *= weight
            part.output_biases.data *= weight
    return FusedNetwork([part for network in networks for part in network.parts()])

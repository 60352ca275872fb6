"""Combining finished models without training them (Durrani et al. 2015)."""

import torch

from hybrid_mt.mixture import fit_mixture
from hybrid_mt.nnjm.adaptation.fusion import weighted_sum
from hybrid_mt.nnjm.adaptation.job import Job
from hybrid_mt.nnjm.adaptation.union import on_one_vocabulary
from hybrid_mt.nnjm.model import Model
from hybrid_mt.nnjm.perplexity import evaluate, network_scores, summarise
from hybrid_mt.nnjm.report import TrainingReport


def linear(job: Job) -> TrainingReport:
    networks = on_one_vocabulary([model.first for model in job.models])
    dev = job.dev_for(networks[0])
    scores = [network_scores(network, dev) for network in networks]
    by_model = torch.stack([each.normalised for each in scores], dim=1)
    # Unknown words would only reward the model whose text had the most of them.
    known = dev.predict_known(networks[0].target)
    weights = job.weights or fit_mixture(by_model[known if known.any() else ...].numpy()).weights
    model = Model(networks, weights)
    return job.store(model, weights, dev, summarise(model, scores, dev))


def log_linear(job: Job) -> TrainingReport:
    """One model with fixed weights. In a system each model is a feature, tuned for BLEU."""
    weights = job.weights or [1 / len(job.models)] * len(job.models)
    model = Model([weighted_sum(job.models, weights)])
    dev = job.dev_for(model.first)
    return job.store(model, weights, dev, evaluate(model, dev))

"""NDAM (Joty et al. 2015): training on all the text, weighted by the domain's own model."""

import logging
from dataclasses import replace

import torch
from torch import Tensor

from hybrid_mt.errors import Message, argument
from hybrid_mt.nnjm.adaptation.job import Job
from hybrid_mt.nnjm.dataset import ExampleSet
from hybrid_mt.nnjm.loop import Trainer
from hybrid_mt.nnjm.model import Model
from hybrid_mt.nnjm.perplexity import evaluate
from hybrid_mt.nnjm.report import TrainingReport
from hybrid_mt.nnjm.vocabulary import has_two_classes
from hybrid_mt.runtime.progress import progress

log = logging.getLogger(__name__)

_BATCH = 2048


def ndam(job: Job) -> TrainingReport:
    """Version 1 with one model and version 2 with two. The new network is shaped like the first."""
    inside = job.models[0].first
    data = job.data_for(inside)
    if not has_two_classes(inside.target):
        fault = "the in-domain model has one class of unknown words, so it will favour foreign text"
        log.warning(Message(f"{fault}; train it with {argument('domain_vocabulary')}"))
    sets = [data, *(job.data_for(model.first) for model in job.models[1:])]
    pairs = list(zip(job.models, sets, strict=True))
    fits = [_fit_to_the_domain(model, own.train) for model, own in pairs if pairs[1:]]
    if fits and fits[1] < fits[0]:
        log.warning("the second model fits the domain better; the in-domain one must come first")
    probabilities = [_probabilities(model, own.train) for model, own in pairs]
    weights = example_weights(job.adaptation.ndam_lambda, *probabilities)
    data = replace(data, train=replace(data.train, weights=weights))
    return job.train(
        Trainer.from_scratch(data, job.settings, job.seed, inside.device, inside.shape)
    )


def example_weights(ndam_lambda: float, inside: Tensor, outside: Tensor | float = 0) -> Tensor:
    return (ndam_lambda + (1 - ndam_lambda) * (inside - outside)).clamp(min=0)


def _fit_to_the_domain(model: Model, examples: ExampleSet) -> float:
    """On its examples, which come first. On a dev set, a small domain's own model may lose."""
    first = replace(examples, indices=examples.indices[:_BATCH])
    return evaluate(model, first).known_word_perplexity


@torch.no_grad()
def _probabilities(model: Model, examples: ExampleSet) -> Tensor:
    """From raw scores, as a softmax over the whole corpus would cost more than training does."""
    scores = torch.empty(len(examples))
    with progress("Weighting the examples") as report:
        for number, ngrams in enumerate(examples.batches(_BATCH)):
            scores[number * _BATCH : (number + 1) * _BATCH] = model(ngrams.to(model.first.device))
            report(number * _BATCH / len(examples))
    return scores.clamp(max=0).exp()

"""The adaptation methods. Importing this package loads torch."""

from collections.abc import Callable
from functools import partial

from hybrid_mt.nnjm.adaptation.fusion import fuse
from hybrid_mt.nnjm.adaptation.interpolation import linear, log_linear
from hybrid_mt.nnjm.adaptation.job import Job
from hybrid_mt.nnjm.adaptation.ndam import ndam
from hybrid_mt.nnjm.report import TrainingReport

METHODS: dict[str, Callable[[Job], TrainingReport]] = {
    "fine-tune": lambda job: job.continue_training(job.models[0].first),
    "linear": linear,
    "log-linear": log_linear,
    "ndam-v1": ndam,
    "ndam-v2": ndam,
    "nfm-1": partial(fuse, output_layer_only=False),
    "nfm-2": partial(fuse, output_layer_only=True),
}

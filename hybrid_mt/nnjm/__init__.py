"""The neural network joint model. Importing this package loads neither torch nor numpy."""

from hybrid_mt.nnjm.adapting import adapt_joint_model
from hybrid_mt.nnjm.examples import AlignedFiles, write_examples
from hybrid_mt.nnjm.nplm import compile_nplm, export_nplm
from hybrid_mt.nnjm.report import TrainingReport
from hybrid_mt.nnjm.scorer import CorpusScores, JointScorer
from hybrid_mt.nnjm.settings import AdaptationSettings, JointModelSettings
from hybrid_mt.nnjm.training import train_joint_model

__all__ = [
    "AdaptationSettings",
    "AlignedFiles",
    "CorpusScores",
    "JointModelSettings",
    "JointScorer",
    "TrainingReport",
    "adapt_joint_model",
    "compile_nplm",
    "export_nplm",
    "train_joint_model",
    "write_examples",
]

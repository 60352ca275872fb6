"""The neural network joint model. Importing this package loads neither torch nor numpy."""

from hybrid_mt.nnjm.examples import AlignedFiles, write_examples
from hybrid_mt.nnjm.nplm import compile_nplm
from hybrid_mt.nnjm.scorer import CorpusScores, JointScorer
from hybrid_mt.nnjm.settings import JointModelSettings
from hybrid_mt.nnjm.training import TrainingReport, train_joint_model

__all__ = [
    "AlignedFiles",
    "CorpusScores",
    "JointModelSettings",
    "JointScorer",
    "TrainingReport",
    "compile_nplm",
    "train_joint_model",
    "write_examples",
]

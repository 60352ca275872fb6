"""Importing this module registers the C++ scorer under `torch.ops.hybrid_mt`."""

import os
import weakref
from pathlib import Path

import torch
from torch import Tensor

from hybrid_mt import _native
from hybrid_mt.errors import InputError, StrPath

__all__ = ["TorchJointScorer"]

torch.ops.load_library(Path(_native.__file__).with_name("_torch_ops.so"))  # type: ignore[no-untyped-call]


def _score_shape(model: int, ngrams: Tensor, normalise: bool = False) -> Tensor:
    return ngrams.new_empty(ngrams.shape[0], dtype=torch.float32)


torch.library.register_fake("hybrid_mt::score_ngrams", _score_shape)


class TorchJointScorer:
    """Keeps a model open for `torch.ops.hybrid_mt.score_ngrams`, which takes its `handle`."""

    def __init__(self, path: StrPath) -> None:
        try:
            self.handle: int = torch.ops.hybrid_mt.open_joint_model(os.fspath(path))
        except RuntimeError as error:
            raise InputError(str(error)) from None
        weakref.finalize(self, torch.ops.hybrid_mt.close_joint_model, self.handle)

    def __call__(self, ngrams: Tensor, *, normalise: bool = False) -> Tensor:
        """Scores rows of int64 ids, as `JointScorer.score_ngrams` does. There is no gradient."""
        scores: Tensor = torch.ops.hybrid_mt.score_ngrams(self.handle, ngrams, normalise)
        return scores

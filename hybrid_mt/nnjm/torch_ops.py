"""Importing this module registers the C++ scorer under `torch.ops.hybrid_mt`."""

import os
import weakref
from pathlib import Path
from typing import Self

import torch
from torch import Tensor

from hybrid_mt import _native
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.runtime.work import file_digest

__all__ = ["TorchJointScorer"]

torch.ops.load_library(Path(_native.__file__).with_name("_torch_ops.so"))  # type: ignore[no-untyped-call]


def _score_shape(model: int, ngrams: Tensor, normalise: bool = False) -> Tensor:
    return ngrams.new_empty(ngrams.shape[0], dtype=torch.float32)


torch.library.register_fake("hybrid_mt::score_ngrams", _score_shape)


class TorchJointScorer:
    """Keeps a model open for `torch.ops.hybrid_mt.score_ngrams`, which takes its `handle`.

    A handle means nothing in another process, so a pickle holds the file's path and digest.
    """

    def __init__(self, path: StrPath) -> None:
        try:
            self.handle: int = torch.ops.hybrid_mt.open_joint_model(os.fspath(path))
        except RuntimeError as error:
            raise InputError(str(error)) from None
        weakref.finalize(self, torch.ops.hybrid_mt.close_joint_model, self.handle)
        self._path = Path(path).resolve()
        self._digest = file_digest(self._path)

    def __copy__(self) -> Self:
        """Nothing in it changes, and a copy must keep the model open."""
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __getstate__(self) -> tuple[str, str]:
        return str(self._path), self._digest

    def __setstate__(self, state: tuple[str, str]) -> None:
        path, digest = state
        TorchJointScorer.__init__(self, path)
        if self._digest != digest:
            raise InputError.at(path, None, "is not the model that was there when it was pickled")

    def __call__(self, ngrams: Tensor, *, normalise: bool = False) -> Tensor:
        """Scores rows of int64 ids, as `JointScorer.score_ngrams` does. There is no gradient."""
        scores: Tensor = torch.ops.hybrid_mt.score_ngrams(self.handle, ngrams, normalise)
        return scores

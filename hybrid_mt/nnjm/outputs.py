"""The check of a trainer's outputs, before any work."""

from collections.abc import Sequence
from pathlib import Path

from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.runtime.output import require_new
from hybrid_mt.runtime.torch.team import current_team


def require_outputs(
    out: StrPath, checkpoint: StrPath | None, overwrite: bool, inputs: Sequence[StrPath]
) -> None:
    if not current_team().leads:
        return
    require_new(out, overwrite, inputs)
    if checkpoint is None:
        return
    if Path(checkpoint).resolve() == Path(out).resolve():
        raise InputError.at(out, None, "the model and the checkpoint need different names")
    if Path(checkpoint).resolve() in {Path(path).resolve() for path in inputs}:
        raise InputError.at(checkpoint, None, "is an input; the checkpoint needs a name of its own")

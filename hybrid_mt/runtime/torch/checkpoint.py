"""Training state on disk, as safetensors: loading one runs no code."""

import json
from collections.abc import Sequence
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from hybrid_mt.errors import InputError
from hybrid_mt.runtime.output import new_file


class Checkpoint:
    """`recipe` identifies the data and the settings: a run resumes only from its own file."""

    def __init__(self, path: Path, form: str, recipe: str) -> None:
        self._path = path
        self._identity = {"format": form, "recipe": recipe}

    def save(self, state: dict[str, Tensor], epochs: Sequence[Sequence[float]]) -> None:
        with new_file(self._path, overwrite=True) as staged:
            staged.write_bytes(save(state, self._identity | {"epochs": json.dumps(epochs)}))

    def restore(self, state: dict[str, Tensor]) -> list[list[float]]:
        """Fills the tensors, and returns the rows of results so far, if there is a file."""
        if not self._path.exists():
            return []
        try:
            with safe_open(self._path, framework="pt") as file:
                metadata = file.metadata() or {}
                if any(metadata.get(key) != value for key, value in self._identity.items()):
                    raise self._error("is from a run with other data or settings")
                for name, tensor in state.items():
                    tensor.copy_(file.get_tensor(name).view_as(tensor))
                return [list(map(float, row)) for row in json.loads(metadata["epochs"])]
        except (SafetensorError, OSError, KeyError, RuntimeError, TypeError, ValueError) as error:
            raise self._error(f"is damaged or is not a checkpoint ({error})") from None

    def _error(self, cause: str) -> InputError:
        return InputError.at(
            self._path, None, f"{cause}; choose another name, or delete it if it is not needed"
        )

"""Downloading chosen files of a model into Hugging Face's cache, which also serves offline."""

import logging
import sys
from contextlib import nullcontext
from pathlib import Path

from hybrid_mt.errors import InputError
from hybrid_mt.pretrained.checkpoint import CONFIG, TOKENIZER_CONFIG

log = logging.getLogger(__name__)


class UnavailableError(InputError):
    pass


class Download:
    """It starts with the files that tell a model's family."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.folder = self._snapshot([CONFIG, TOKENIZER_CONFIG], None, is_long=False)

    def add(self, *names: str, is_long: bool = False) -> None:
        """Takes those that the model has, all from the same revision."""
        if absent := [name for name in names if not (self.folder / name).is_file()]:
            self._snapshot(absent, self.folder.name, is_long)

    def _snapshot(self, names: list[str], revision: str | None, is_long: bool) -> Path:
        from huggingface_hub import errors, snapshot_download
        from huggingface_hub.utils.tqdm import disable_progress_bars

        shows = is_long and log.isEnabledFor(logging.INFO) and sys.stderr.isatty()
        try:
            with nullcontext() if shows else disable_progress_bars():
                return Path(snapshot_download(self.name, revision=revision, allow_patterns=names))
        except errors.HFValidationError:
            cause = "it is neither a folder nor a Hugging Face name"
        except errors.GatedRepoError:
            cause = "its owner must grant access, and HF_TOKEN must hold your token"
        except errors.RepositoryNotFoundError:
            cause = "Hugging Face has no public model of that name"
        except (OSError, errors.HTTPError) as error:  # type: ignore[attr-defined]
            cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise UnavailableError(f"cannot be fetched: {cause.rstrip('.')}")

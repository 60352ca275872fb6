"""Which backend runs a system."""

from collections.abc import Mapping
from pathlib import Path

from hybrid_mt.backends.moses_ini import MosesIniBackend
from hybrid_mt.backends.neural import Neural
from hybrid_mt.backends.phrase_based import PhraseBased
from hybrid_mt.backends.pretrained import Pretrained
from hybrid_mt.backends.protocol import Backend
from hybrid_mt.decoding import folder as phrase_based_folder
from hybrid_mt.errors import InputError, StrPath, argument
from hybrid_mt.moses.choice import is_moses_ini
from hybrid_mt.nmt import folder as neural_folder
from hybrid_mt.pretrained import folder as pretrained_folder
from hybrid_mt.runtime.manifest import format_of

# By the format that a folder's system.json names.
BACKENDS: dict[str, type[Backend]] = {
    phrase_based_folder.FORMAT: PhraseBased,
    neural_folder.FORMAT: Neural,
    pretrained_folder.FORMAT: Pretrained,
}


def backend_of(system: StrPath) -> type[Backend]:
    if is_moses_ini(system):
        return MosesIniBackend
    # A manifest that cannot be read is best explained by the usual reader.
    return BACKENDS.get(format_of(Path(system, phrase_based_folder.MANIFEST)) or "", PhraseBased)


def require_own_options(backend: type[Backend], options: Mapping[str, object]) -> None:
    for name in options:
        if name not in backend.options:
            owners = [own.title for own in BACKENDS.values() if name in own.options]
            cause = f"is not for {backend.title}; it is only for {' or '.join(owners)}"
            raise InputError(f"{argument(name)} {cause}")

"""Translating on the workers of a Dask cluster, each of which opens the system itself."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from hybrid_mt.decoding.folder import MANIFEST, read_system
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.moses.choice import is_moses_ini
from hybrid_mt.moses.ini_file import IniFile
from hybrid_mt.nmt import folder as neural_folder
from hybrid_mt.runtime.streaming import Arrivals, neural_groups
from hybrid_mt.translation.answer import Answer
from hybrid_mt.translation.phrase_based import PhraseBased

if TYPE_CHECKING:
    from hybrid_mt.runtime.cluster.workers import Workers
    from hybrid_mt.translation.neural import Neural

_SENTENCES_PER_TASK = 32  # Enough to dwarf the cost of a task.


class Remote:
    def __init__(
        self,
        workers: "Workers",
        system: StrPath,
        pop_limit: int | None,
        tokenised: bool,
        beam: int | None,
    ) -> None:
        self._workers = workers
        self._is_neural = neural_folder.is_neural(system)
        path, files = Path(system).absolute(), _files(system)
        if self._is_neural:
            workers.load(partial(_open_neural, path, beam), files)
        else:
            named = [file.absolute() for file in files]
            workers.load(partial(_open_phrase_based, path, named, pop_limit, tokenised), files)
        self.raw_languages, self.pop_limit = workers.call(_describe, None)

    def answer(self, line: str, count: int | None) -> Answer:
        return self._workers.call(partial(_each, count), [line])[0]

    def answers(self, lines: Iterable[str], count: int | None) -> Iterator[Answer]:
        if self._is_neural and isinstance(lines, Sequence):
            groups = self._workers.map(partial(_together, count), neural_groups(lines))
            yield from chain.from_iterable(groups)
            return
        with closing(Arrivals(lines, _SENTENCES_PER_TASK)) as arrivals:
            groups = self._workers.map(partial(_each, count), arrivals, arrivals.has_next)
            yield from chain.from_iterable(groups)

    def close(self) -> None:
        """The workers drop the system when the connection ends."""


def _files(system: StrPath) -> list[Path]:
    """All that a worker reads. A folder may hold other things too, such as the output."""
    if is_moses_ini(system):
        return [Path(system), *IniFile(Path(system)).files()]
    if neural_folder.is_neural(system):
        names = neural_folder.MANIFEST, neural_folder.SUBWORDS, neural_folder.WEIGHTS
        return [Path(system, name) for name in names]
    stored = read_system(system)
    texts = [*stored.source_text.iterdir(), *stored.target_text.iterdir()]
    models = [feature.path for feature in stored.decoder.features if feature.path]
    return [Path(system, MANIFEST), stored.decoder.table, *models, *sorted(texts)]


# The rest runs on the workers, where each task has one thread.


def _open_phrase_based(
    system: Path, files: list[Path], pop_limit: int | None, tokenised: bool
) -> PhraseBased:
    if is_moses_ini(system) and _files(system) != files:
        cause = "its paths lead to other files there; make them absolute, or relative to its folder"
        raise InputError.at(system, None, cause)
    return PhraseBased(system, 1, pop_limit, tokenised, "embedded", None)


def _open_neural(system: Path, beam: int | None) -> "Neural":
    from hybrid_mt.translation.neural import Neural  # Loads torch.

    return Neural(system, 1, beam)


def _describe(system: "PhraseBased | Neural", _: None) -> tuple[tuple[str, str] | None, int | None]:
    return system.raw_languages, system.pop_limit


def _each(count: int | None, system: "PhraseBased | Neural", lines: list[str]) -> list[Answer]:
    return [system.answer(line, count) for line in lines]


def _together(count: int | None, system: "Neural", lines: Sequence[str]) -> list[Answer]:
    return list(system.answers(lines, count))

"""Real Moses as the engine, for a system or for any moses.ini."""

import os
import shutil
import tempfile
import threading
import weakref
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from hybrid_mt import _native
from hybrid_mt.decoding.config import MOSES_POP_LIMIT, DecoderConfig, check_pop_limit
from hybrid_mt.decoding.translation import Translation, n_best_in_pieces
from hybrid_mt.errors import InputError, StrPath, argument
from hybrid_mt.moses.ini_file import IniFile, Weights, is_tunable
from hybrid_mt.moses.process import DISPLAY_SETTINGS, MosesProcess
from hybrid_mt.moses.table_filter import filtered_tables
from hybrid_mt.runtime.forking import after_fork_in_child, no_fork
from hybrid_mt.runtime.progress import Report

DECODER_VARIABLE = "HYBRID_MT_DECODER"
# Moses answers in order, so its threads would idle behind a long sentence with no more queued.
SENTENCES_PER_THREAD = 8


def find_decoder(decoder: StrPath | None) -> Path:
    name = decoder or os.environ.get(DECODER_VARIABLE)
    if not name:
        raise InputError(
            f"the Moses engine needs {argument('decoder')} or {DECODER_VARIABLE}: the program that "
            "`hybrid-mt moses build` made, or a stock Moses if there is no joint model of ours"
        )
    found = shutil.which(Path(name).absolute()) or shutil.which(name)
    if not found:
        raise InputError.at(name, None, "no such program, or it may not be run")
    return Path(found).absolute()


@dataclass(frozen=True)
class MosesSetup:
    models: DecoderConfig | IniFile
    decoder: Path
    threads: int
    pop_limit: int | None = None
    sentences: Sequence[str] | None = None  # All that will be translated, if that is known.

    def __post_init__(self) -> None:
        if self.pop_limit is not None:
            check_pop_limit(self.pop_limit)
        if isinstance(self.models, IniFile):
            for name, allowed in {"inputtype": "0", "input-file": ""}.items():
                if self.models.setting(name, allowed) != allowed:
                    header = self.models.sections[name].header
                    raise header.error(f"[{name}] is not supported: the input is lines of text")


class MosesEngine:
    """Threads may share it. Nothing is written or started until it is first used."""

    def __init__(self, setup: MosesSetup) -> None:
        self._setup = setup
        self._cleanup = ExitStack()
        self._starting = threading.Lock()
        self._processes: list[MosesProcess] = []
        models = setup.models
        self._keeps_markup = isinstance(models, DecoderConfig) and models.limits.keep_markup_order
        after_fork_in_child(self._start_afresh)

    @property
    def pop_limit(self) -> int:
        models, limit = self._setup.models, self._setup.pop_limit
        if limit is None and isinstance(models, IniFile):
            given = models.setting("cube-pruning-pop-limit", "")
            return int(given) if given.isdecimal() else 1000  # Moses's own default.
        return limit or MOSES_POP_LIMIT

    def only_for(self, sentences: Sequence[str]) -> "MosesEngine":
        """A new engine, which starts far sooner."""
        return MosesEngine(replace(self._setup, sentences=sentences))

    def translate(self, tokens: str) -> str:
        return self.n_best(tokens, 1)[0].text

    def n_best(self, tokens: str, count: int) -> list[Translation]:
        if isinstance(self._setup.models, IniFile):  # Its lines may hold Moses's XML.
            return self._decode(tokens, count)
        return n_best_in_pieces(self._decode, tokens, count)

    @no_fork
    def close(self) -> None:
        self._cleanup.close()

    # For tuning. One more value, of weight 1, holds the part of the score that is not tuned.

    @property
    def weights(self) -> list[float]:
        return [*(weight for weights in self._tuned.values() for weight in weights), 1]

    @property
    def tunable(self) -> list[bool]:
        return [True] * (len(self.weights) - 1) + [False]

    def by_feature(self, weights: Sequence[float]) -> dict[str, tuple[float, ...]]:
        rest = iter(weights)
        return {name: tuple(islice(rest, len(own))) for name, own in self._tuned.items()}

    def collect(
        self,
        pool: _native.CandidatePool,
        weights: Sequence[float],
        sources: Sequence[str],
        count: int,
        threads: int,
        report: Report,
    ) -> float:
        best = []
        with (
            ThreadPoolExecutor(threads * SENTENCES_PER_THREAD) as senders,
            closing(self._start(count, self.by_feature(weights))) as moses,
        ):
            for number, entries in enumerate(senders.map(partial(self._ask, moses), sources)):
                for entry in entries:
                    pool.add(number, entry.text, self._values(entry, weights))
                best.append(entries[0].text)
                report(len(best) / len(sources))
        return pool.bleu(best)

    def _values(self, entry: Translation, weights: Sequence[float]) -> list[float]:
        values = [value for name in self._tuned for value in entry.features.get(name, ())]
        if len(values) != len(weights) - 1:
            cause = f"Moses's n-best list does not hold the scores of {', '.join(self._tuned)}"
            raise InputError.at(self._ini.path, None, cause)
        tuned = sum(value * weight for value, weight in zip(values, weights, strict=False))
        return [*values, round(entry.score - tuned, 2)]  # Moses prints six digits.

    @cached_property
    def _tuned(self) -> Weights:
        return {
            feature.name: self._ini.weights[feature.name][1]
            for feature in self._ini.features
            if feature.name in self._ini.weights
            and is_tunable(feature)
            and "tuneable-components" not in feature.options
        }

    def _start_afresh(self) -> None:
        """The running Moses and its files stay the parent's. A child makes its own if it must."""
        self._cleanup, self._processes = ExitStack(), []
        for name in ("_folder", "_ini", "_paths"):
            vars(self).pop(name, None)

    @no_fork
    def _decode(self, tokens: str, count: int) -> list[Translation]:
        with self._starting:
            # The length of Moses's lists is fixed at its start.
            if not self._processes or self._processes[-1].count < count:
                self._processes.append(self._cleanup.enter_context(closing(self._start(count, {}))))
            moses = self._processes[-1]
        return self._ask(moses, tokens)[:count]

    def _ask(self, moses: MosesProcess, tokens: str) -> list[Translation]:
        if not self._keeps_markup:
            return moses.n_best(tokens)
        words = tokens.split()
        for position in reversed(_native.markup_walls(words)):
            words.insert(position, "<wall />")
        return moses.n_best(" ".join(words))

    def _start(self, count: int, weights: Weights) -> MosesProcess:
        setup, ini = self._setup, self._ini
        edited = self._folder / "running.ini"
        edited.write_text(ini.edited(weights, self._paths, DISPLAY_SETTINGS), encoding="utf-8")
        command = [str(setup.decoder), "-f", str(edited), "-threads", str(setup.threads)]
        if setup.pop_limit is not None:
            command += ["-cube-pruning-pop-limit", str(setup.pop_limit)]
            if ini.setting("search-algorithm", "0") == "0":
                command += ["-search-algorithm", "1"]
        if self._keeps_markup:
            command += ["-xml-input", "exclusive"]
        return MosesProcess(command, ini.path.parent, count)

    @cached_property
    def _folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(prefix="hybrid-mt-"))
        self._cleanup.callback(weakref.finalize(self, _remove_own, folder, os.getpid()))
        return folder

    @cached_property
    def _ini(self) -> IniFile:
        from hybrid_mt.moses.files import INI_NAME, MosesFiles  # Loads every model's exporter.

        setup = self._setup
        if isinstance(setup.models, IniFile):
            return setup.models
        MosesFiles(setup.models, self._folder, Path(), setup.threads).write(setup.sentences)
        return IniFile(self._folder / INI_NAME)

    @cached_property
    def _paths(self) -> dict[str, dict[str, Path]]:
        """Moses runs in the moses.ini's folder, whose name it may be unable to read."""
        ini, sentences = self._ini, self._setup.sentences
        home = ini.path.parent.absolute()
        paths = {
            feature.name: {
                key: path.relative_to(home) if path.is_relative_to(home) else path
                for key, path in ini.files_of(feature).items()
            }
            for feature in ini.features
        }
        if sentences is not None and ini is self._setup.models:
            for name, path in filtered_tables(ini, sentences, self._folder).items():
                paths[name]["path"] = path
        return paths


def _remove_own(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # A forked child runs its parent's finalizers too.
        shutil.rmtree(folder, ignore_errors=True)

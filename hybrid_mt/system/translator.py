"""Translating with a system folder or a moses.ini."""

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from hybrid_mt.decoding.config import MOSES_INI_POP_LIMIT
from hybrid_mt.decoding.engine import Engine, Translation
from hybrid_mt.decoding.moses_ini import MosesIni
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.resources import thread_count
from hybrid_mt.system.folder import read_system
from hybrid_mt.system.streaming import ordered_map
from hybrid_mt.text import TextProcessor


class Translator:
    """A loaded system. Threads may share it.

    A system folder takes and gives raw text, or takes tokenised text if `tokenised`. A moses.ini
    takes and gives tokenised text, as Moses does. A larger `pop_limit` searches more widely.
    """

    def __init__(
        self,
        system: StrPath,
        *,
        threads: int | None = None,
        pop_limit: int | None = None,
        tokenised: bool = False,
    ) -> None:
        self._threads = thread_count(threads)
        self._tokenised = tokenised
        self._source: TextProcessor | None = None
        self._target: TextProcessor | None = None
        if is_moses_ini(system):
            self._engine = moses_engine(MosesIni(Path(system)), pop_limit)
        else:
            stored = read_system(system)
            self._engine = Engine(stored.decoder, pop_limit)
            self._source = TextProcessor.load(stored.source_text)
            self._target = TextProcessor.load(stored.target_text)

    @property
    def pop_limit(self) -> int:
        return self._engine.pop_limit

    def translate(self, line: str) -> str:
        return self._decode(self._engine.translate(self._encode(line)))

    def n_best(self, line: str, count: int) -> list[Translation]:
        """Up to `count` distinct translations, best first."""
        distinct: dict[str, Translation] = {}
        for translation in self._engine.n_best(self._encode(line), count):
            text = self._decode(translation.text)
            distinct.setdefault(text, replace(translation, text=text))
        return list(distinct.values())

    def translate_lines(self, lines: Iterable[str]) -> Iterator[str]:
        """One translation per line, in order, on all threads, each as soon as it is ready."""
        return ordered_map(self.translate, _checked(lines), self._threads)

    def n_best_lines(self, lines: Iterable[str], count: int) -> Iterator[list[Translation]]:
        return ordered_map(partial(self.n_best, count=count), _checked(lines), self._threads)

    def close(self) -> None:
        """Ends the helper processes of `--tokenizer mosestokenizer`."""
        for processor in (self._source, self._target):
            if processor:
                processor.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _encode(self, line: str) -> str:
        return self._source.encode(line, tokenised=self._tokenised) if self._source else line

    def _decode(self, tokens: str) -> str:
        return self._target.decode(tokens) if self._target else tokens


def is_moses_ini(system: StrPath) -> bool:
    if not Path(system).exists():
        raise InputError.at(system, None, "no such system folder or moses.ini")
    return not Path(system).is_dir()


def files_of(system: StrPath) -> list[StrPath]:
    """What translating with the system reads, and so no output may replace."""
    return [system, *(MosesIni(Path(system)).files() if is_moses_ini(system) else ())]


def moses_engine(ini: MosesIni, pop_limit: int | None = None) -> Engine:
    pop_limit = MOSES_INI_POP_LIMIT if pop_limit is None else pop_limit
    # The compiled files stay mapped after their folder is gone.
    with tempfile.TemporaryDirectory(prefix="hybrid-mt-") as folder:
        return Engine(ini.compile(Path(folder)), pop_limit)


def _checked(lines: Iterable[str]) -> Iterable[str]:
    if isinstance(lines, str):
        raise TypeError("expected several lines, not one string")
    return lines

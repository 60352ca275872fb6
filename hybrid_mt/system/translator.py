"""Translating with a system folder or a moses.ini."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

from hybrid_mt.decoding.config import EngineName
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.ini_file import IniFile
from hybrid_mt.decoding.moses_engine import SENTENCES_PER_THREAD, MosesEngine
from hybrid_mt.decoding.translation import Translation
from hybrid_mt.errors import StrPath
from hybrid_mt.resources import thread_count
from hybrid_mt.system.engines import is_moses_ini, open_engine
from hybrid_mt.system.folder import read_system
from hybrid_mt.system.streaming import ordered_map
from hybrid_mt.text import TextProcessor

Answer = TypeVar("Answer")
AnyEngine = Engine | MosesEngine


class Translator:
    """A loaded system. Threads may share it.

    A system folder takes and gives raw text, or takes tokenised text if `tokenised`. A moses.ini
    takes and gives tokenised text, as Moses does. A larger `pop_limit` searches more widely.
    The engine "moses" runs the program `decoder`.
    """

    def __init__(
        self,
        system: StrPath,
        *,
        threads: int | None = None,
        pop_limit: int | None = None,
        tokenised: bool = False,
        engine: EngineName = "embedded",
        decoder: StrPath | None = None,
    ) -> None:
        self._threads = thread_count(threads)
        self._tokenised = tokenised
        self._source: TextProcessor | None = None
        self._target: TextProcessor | None = None
        stored = None if is_moses_ini(system) else read_system(system)
        models = stored.decoder if stored else IniFile(Path(system))
        self._engine = open_engine(models, engine, decoder, self._threads, pop_limit)
        if stored:
            self._source = TextProcessor.load(stored.source_text)
            self._target = TextProcessor.load(stored.target_text)

    @property
    def pop_limit(self) -> int:
        return self._engine.pop_limit

    def translate(self, line: str) -> str:
        return self._translate(self._engine, self._encode(line))

    def n_best(self, line: str, count: int) -> list[Translation]:
        """Up to `count` distinct translations, best first."""
        return self._n_best(count, self._engine, self._encode(line))

    def translate_lines(self, lines: Iterable[str]) -> Iterator[str]:
        """One translation per line, in order, on all threads, each as soon as it is ready.

        For a list, the Moses engine starts a Moses of its own, with tables cut down to the list.
        """
        return self._each(self._translate, lines)

    def n_best_lines(self, lines: Iterable[str], count: int) -> Iterator[list[Translation]]:
        return self._each(partial(self._n_best, count), lines)

    def close(self) -> None:
        """Ends Moses, and the helper processes of `--tokenizer mosestokenizer`."""
        for part in (self._engine, self._source, self._target):
            if part:
                part.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _each(
        self, answer: Callable[[AnyEngine, str], Answer], lines: Iterable[str]
    ) -> Iterator[Answer]:
        if isinstance(lines, str):
            raise TypeError("expected several lines, not one string")
        engine, workers = self._engine, self._threads
        if isinstance(engine, MosesEngine):
            workers *= SENTENCES_PER_THREAD
            if isinstance(lines, Sequence):
                return _in_one_run(answer, engine, list(map(self._encode, lines)), workers)
        return ordered_map(lambda line: answer(engine, self._encode(line)), lines, workers)

    def _translate(self, engine: AnyEngine, tokens: str) -> str:
        return self._decode(engine.translate(tokens))

    def _n_best(self, count: int, engine: AnyEngine, tokens: str) -> list[Translation]:
        distinct: dict[str, Translation] = {}
        for translation in engine.n_best(tokens, count):
            text = self._decode(translation.text)
            distinct.setdefault(text, replace(translation, text=text))
        return list(distinct.values())

    def _encode(self, line: str) -> str:
        return self._source.encode(line, tokenised=self._tokenised) if self._source else line

    def _decode(self, tokens: str) -> str:
        return self._target.decode(tokens) if self._target else tokens


def _in_one_run(
    answer: Callable[[AnyEngine, str], Answer],
    engine: MosesEngine,
    sentences: list[str],
    workers: int,
) -> Iterator[Answer]:
    with closing(engine.only_for(sentences)) as narrowed:
        yield from ordered_map(partial(answer, narrowed), sentences, workers)

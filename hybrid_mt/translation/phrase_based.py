"""Translating with a folder that `train` made, or with a moses.ini."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hybrid_mt.decoding.config import EngineName
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.folder import read_system
from hybrid_mt.decoding.matches import with_corrections
from hybrid_mt.decoding.translation import Translation
from hybrid_mt.decoding.with_memory import (
    DEFAULT_MATCHES,
    NEEDS_EMBEDDED,
    following_memory,
    taking_corrections,
)
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.moses.choice import is_moses_ini, open_engine
from hybrid_mt.moses.engine import SENTENCES_PER_THREAD, MosesEngine
from hybrid_mt.moses.ini_file import IniFile
from hybrid_mt.runtime.streaming import ordered_map
from hybrid_mt.text import TextProcessor
from hybrid_mt.text.original import Original
from hybrid_mt.translation.answer import Answer
from hybrid_mt.translation.recall import Recall

if TYPE_CHECKING:
    from hybrid_mt.memory.memory import Memory

AnyEngine = Engine | MosesEngine
Render = Callable[[str], str]


class PhraseBased:
    def __init__(
        self,
        system: StrPath,
        threads: int,
        pop_limit: int | None,
        tokenised: bool,
        engine: EngineName,
        decoder: StrPath | None,
    ) -> None:
        self._threads, self._tokenised = threads, tokenised
        self._source: TextProcessor | None = None
        self._target: TextProcessor | None = None
        self._stored = stored = None if is_moses_ini(system) else read_system(system)
        models = stored.decoder if stored else IniFile(Path(system))
        self._engine = open_engine(models, engine, decoder, threads, pop_limit)
        self._following: tuple[Recall, Engine] | None = None
        if stored:
            self._source = TextProcessor.load(stored.source_text)
            self._target = TextProcessor.load(stored.target_text)

    @property
    def pop_limit(self) -> int:
        return self._engine.pop_limit

    @property
    def raw_languages(self) -> tuple[str, str] | None:
        """None if it takes tokenised text."""
        stored = self._stored
        return (stored.source, stored.target) if stored and not self._tokenised else None

    def follow(self, memory: "Memory", count: int | None, exact_matches: bool) -> None:
        if not self._stored or not isinstance(self._engine, Engine):
            raise InputError(NEEDS_EMBEDDED)
        memory.require_languages(self._stored.source, self._stored.target)
        recall = Recall(memory, count or DEFAULT_MATCHES, exact_matches)
        engine = following_memory(self._engine, self._stored.memory_weights)
        self._following = recall, taking_corrections(engine)

    def answer(self, line: str, count: int | None) -> Answer:
        """With no `count`, the one translation has no scores."""
        if not self._following:
            return self._plain(count, self._engine, line)
        recall, engine = self._following
        if not (matches := recall.matches(line)):
            return self._plain(count, self._engine, line)
        if stored := recall.stored_answer(line, matches):
            return stored
        assert self._source and self._target
        readings, render = self._encode(line)
        own = with_corrections(matches, self._source, self._target, engine)
        lists = [engine.n_best(tokens, count or 1, own) for tokens in readings]
        return Answer(line, _best_distinct(lists, render), "adapted", matches)

    def answers(self, lines: Iterable[str], count: int | None) -> Iterator[Answer]:
        workers = self._threads
        if isinstance(self._engine, MosesEngine):
            workers *= SENTENCES_PER_THREAD
            if isinstance(lines, Sequence):
                return self._in_one_run(self._engine, list(lines), count, workers)
        return ordered_map(partial(self.answer, count=count), lines, workers)

    def close(self) -> None:
        for part in (self._engine, self._source, self._target):
            if part:
                part.close()

    def _in_one_run(
        self, engine: MosesEngine, lines: list[str], count: int | None, workers: int
    ) -> Iterator[Answer]:
        sentences = [tokens for line in lines for tokens in self._encode(line)[0]]
        with closing(engine.only_for(sentences)) as narrowed:
            yield from ordered_map(partial(self._plain, count, narrowed), lines, workers)

    def _plain(self, count: int | None, engine: AnyEngine, line: str) -> Answer:
        readings, render = self._encode(line)
        if count is None and len(readings) == 1:
            return Answer(line, [Translation(render(engine.translate(readings[0])), 0.0, {})])
        lists = [engine.n_best(tokens, count or 1) for tokens in readings]
        return Answer(line, _best_distinct(lists, render))

    def _encode(self, line: str) -> tuple[list[str], Render]:
        """The line's readings as tokens, and what turns a translation's tokens into text."""
        if not self._source or not self._target:
            return [line], str
        if self._tokenised:
            return [self._source.encode(line, tokenised=True)], self._target.decode
        original = Original(line, self._source, self._target)
        return original.readings, original.rendered


def _best_distinct(lists: list[list[Translation]], render: Render) -> list[Translation]:
    distinct: dict[str, Translation] = {}
    for translation in max(lists, key=lambda found: found[0].score):
        text = render(translation.text)
        distinct.setdefault(text, replace(translation, text=text))
    return list(distinct.values())

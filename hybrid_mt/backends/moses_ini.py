"""Translating with a moses.ini, which takes and gives tokens exactly as Moses does."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from hybrid_mt.backends.protocol import Call, Candidate, Lookup, Request, Result
from hybrid_mt.backends.searching import SearchingBackend
from hybrid_mt.decoding.config import EngineName
from hybrid_mt.decoding.with_memory import NEEDS_EMBEDDED
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.moses.choice import open_engine
from hybrid_mt.moses.ini_file import IniFile
from hybrid_mt.text.segment import Segment


class MosesIniBackend(SearchingBackend):
    title = "a moses.ini"

    def __init__(
        self,
        system: Path,
        threads: int,
        pop_limit: int | None = None,
        tokenised: bool = True,
        engine: EngineName = "embedded",
        decoder: StrPath | None = None,
    ) -> None:
        self._run_on(open_engine(IniFile(system), engine, decoder, threads, pop_limit))

    @classmethod
    def files(cls, system: Path) -> list[Path]:
        return [system, *IniFile(system).files()]

    def lookup(self, call: Call) -> Lookup:
        raise InputError(NEEDS_EMBEDDED)

    def translate(self, requests: Sequence[Request], call: Call) -> list[Result]:
        return [Result(self._candidates(own.sentence.text, call.count)) for own in requests]

    def _candidates(self, tokens: str, count: int | None) -> list[Candidate]:
        if count is None:
            return [Candidate(Segment.of([self._engine.translate(tokens)]))]
        found = self._engine.n_best(tokens, count)
        return [Candidate(Segment.of([own.text]), own.score, own.features) for own in found]

    def _readings(self, sentence: Segment) -> Iterable[str]:
        return [sentence.text]

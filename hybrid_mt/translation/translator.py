"""Translating with a system folder of either kind, or a moses.ini."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Self, get_args

from hybrid_mt.decoding.config import EngineName, check_pop_limit
from hybrid_mt.decoding.translation import Translation
from hybrid_mt.errors import InputError, StrPath, require_choice, require_within
from hybrid_mt.memory.match import MAX_MATCHES
from hybrid_mt.nmt.folder import is_neural
from hybrid_mt.nmt.settings import Strategy, check_beam
from hybrid_mt.runtime.resources import thread_count
from hybrid_mt.translation.answer import Answer, Explanation
from hybrid_mt.translation.paragraphs import Paragraphs
from hybrid_mt.translation.phrase_based import PhraseBased

if TYPE_CHECKING:
    from hybrid_mt.memory.memory import Memory
    from hybrid_mt.translation.neural import Neural
    from hybrid_mt.translation.remote import Remote


class Translator:
    """A loaded system. Threads may share it.

    A system folder takes and gives raw text, or takes tokenised text if `tokenised`. A moses.ini
    takes and gives tokenised text, as Moses does. A larger `pop_limit`, or `beam` for a neural
    system, searches more widely. The engine "moses" runs the program `decoder`.

    With a `memory`, each line is translated in the light of its best `matches`, a neural system
    adapting by its `strategy`. A line that is in the memory gets the stored translation, unless
    `exact_matches` is False.

    With the address of a Dask `scheduler`, its workers translate, and give the same results.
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
        beam: int | None = None,
        memory: "StrPath | Memory | None" = None,
        matches: int | None = None,
        strategy: Strategy | None = None,
        exact_matches: bool = True,
        scheduler: str | None = None,
    ) -> None:
        workers = thread_count(threads)
        if scheduler is not None:
            local_only = {"memory": memory, "engine moses": engine == "moses", "decoder": decoder}
            _refuse("does not work with --scheduler", **local_only)
            _refuse("has no effect with --scheduler; use `dask worker --nthreads`", threads=threads)
            # Checked here, or the fault would be laid at a worker's door.
            require_choice("engine", engine, get_args(EngineName))
            if pop_limit is not None:
                check_pop_limit(pop_limit)
            if beam is not None:
                check_beam(beam)
        if memory is None:
            unused = {
                "matches": matches,
                "strategy": strategy,
                "no_exact_matches": not exact_matches,
            }
            _refuse("needs --memory", **unused)
        elif matches is not None:
            require_within("the number of matches", matches, 1, MAX_MATCHES)
        self._system: PhraseBased | Neural | Remote
        with ExitStack() as opened:
            if isinstance(memory, str | os.PathLike):
                from hybrid_mt.memory.memory import Memory

                memory = opened.enter_context(Memory(memory))
            if is_network := is_neural(system):
                given = {"pop_limit": pop_limit, "tokenised": tokenised, "decoder": decoder}
                _refuse("is not for a neural system", **given, engine=engine != "embedded")
            else:
                _refuse("is only for a neural system", beam=beam, strategy=strategy)
            if scheduler is not None:
                from hybrid_mt.runtime.cluster import connect
                from hybrid_mt.translation import remote

                cluster = opened.enter_context(connect(scheduler))
                self._system = remote.Remote(cluster, system, pop_limit, tokenised, beam)
            elif is_network:
                from hybrid_mt.translation import neural  # Loads torch.

                self._system = neural.Neural(system, workers, beam)
                if memory is not None:
                    self._system.follow(memory, matches, exact_matches, strategy)
            else:
                self._system = PhraseBased(system, workers, pop_limit, tokenised, engine, decoder)
                opened.callback(self._system.close)
                if memory is not None:
                    self._system.follow(memory, matches, exact_matches)
            self._opened = opened.pop_all()
        self._exact_memory = memory if exact_matches else None
        languages = self._system.raw_languages
        self._paragraphs = Paragraphs(languages[0], memory) if languages else None

    @property
    def pop_limit(self) -> int:
        if self._system.pop_limit is None:
            raise AttributeError("a neural system has no pop limit")
        return self._system.pop_limit

    def translate(self, line: str) -> str:
        return self._answer(line, None).text

    def n_best(self, line: str, count: int) -> list[Translation]:
        """Up to `count` distinct translations, best first."""
        return self._answer(line, count).translations

    def explain(self, line: str) -> Explanation:
        return self._answer(line, None).explained()

    def translate_lines(self, lines: Iterable[str]) -> Iterator[str]:
        """One translation per line, in order, on all threads, each as soon as it is ready.

        A list is quicker than an iterator. A neural system with no memory takes it in batches, and
        the Moses engine starts a Moses of its own, with tables cut down to the list.
        """
        return (answer.text for answer in self._answers(lines, None))

    def n_best_lines(self, lines: Iterable[str], count: int) -> Iterator[list[Translation]]:
        return (answer.translations for answer in self._answers(lines, count))

    def explain_lines(self, lines: Iterable[str]) -> Iterator[Explanation]:
        return (answer.explained() for answer in self._answers(lines, None))

    def fill(
        self, catalogue: StrPath, out: StrPath, *, encoding: str = "utf-8", overwrite: bool = False
    ) -> int:
        """Copies a PO or XLIFF file with its untranslated entries filled in, and counts them."""
        from hybrid_mt.documents.filling import fill_catalogue
        from hybrid_mt.documents.message import Filler

        if not (languages := self._system.raw_languages):
            raise InputError.at(catalogue, None, "filling it needs a system folder, and raw text")
        filler = Filler(languages, self.translate_lines, self._is_stored)
        return fill_catalogue(catalogue, out, filler, encoding, overwrite)

    def close(self) -> None:
        """Ends Moses and any tokenisers, leaves a cluster, and closes a memory given by path."""
        self._opened.close()
        self._system.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _is_stored(self, text: str) -> bool:
        memory = self._exact_memory
        return memory is not None and any(match.exact for match in memory.search(text))

    def _answer(self, line: str, count: int | None) -> Answer:
        translate = partial(self._system.answer, count=count)
        if not self._paragraphs:
            return translate(line)
        return self._paragraphs.answer(line, translate, count)

    def _answers(self, lines: Iterable[str], count: int | None) -> Iterator[Answer]:
        if isinstance(lines, str):
            raise TypeError("expected several lines, not one string")
        translate = partial(self._system.answers, count=count)
        if not self._paragraphs:
            return translate(lines)
        return self._paragraphs.answers(lines, translate, count)


def _refuse(reason: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None and value is not False:
            raise InputError(f"--{name.replace('_', '-')} {reason}")

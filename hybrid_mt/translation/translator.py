"""Translating with a system folder of any kind, or a moses.ini."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from hybrid_mt import _native
from hybrid_mt.backends.protocol import Call
from hybrid_mt.backends.table import backend_of, require_own_options
from hybrid_mt.corpus.lines import display_name, one_line
from hybrid_mt.decoding.config import EngineName
from hybrid_mt.decoding.drafts.draft import NEEDS_SYSTEM
from hybrid_mt.decoding.translation import Translation
from hybrid_mt.errors import InputError, StrPath, argument, require_within
from hybrid_mt.memory.match import MAX_MATCHES
from hybrid_mt.nmt.settings import Strategy
from hybrid_mt.runtime.resources import thread_count
from hybrid_mt.text.segment import Segment
from hybrid_mt.translation.answer import Answer, Explanation
from hybrid_mt.translation.pipeline import Pipeline

if TYPE_CHECKING:
    from hybrid_mt.glossary.glossary import Glossary, GlossaryLike
    from hybrid_mt.memory.memory import Memory
    from hybrid_mt.translation.remote import Remote


class CallOptions(TypedDict, total=False):
    """For one call, each takes the place of the translator's own."""

    memory: "Memory | None"
    matches: int | None
    strategy: Strategy | None
    exact_matches: bool
    glossary: "GlossaryLike | None"
    confidence: bool  # False saves its time, and leaves it None.


_TEXT_ONLY = CallOptions(confidence=False)


class Translator:
    """A loaded system. Threads may share it.

    A system folder takes and gives raw text, or takes tokenised text if `tokenised`. A moses.ini
    takes and gives tokenised text, as Moses does. A larger `pop_limit`, or `beam` for a neural
    system, searches more widely. The engine "moses" runs the program `decoder`.

    With a `memory`, each line is translated in the light of its best `matches`, a neural system
    adapting by its `strategy`. A line that is in the memory gets the stored translation, unless
    `exact_matches` is False. Any call may give these four anew, the memory as an open `Memory`.

    A `glossary` is one or more files, a `Glossary`, or a dict of terms. A call may give its own.

    A system with a pretrained model follows that model's drafts, unless `drafts` is False. A call
    may give another engine's instead: a `draft` of its line, or `drafts` with one for each line.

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
        glossary: "GlossaryLike | None" = None,
        drafts: bool = True,
        scheduler: str | None = None,
    ) -> None:
        workers = thread_count(threads)
        self._backend = backend_of(system)
        options = _given(pop_limit=pop_limit, tokenised=tokenised, decoder=decoder, beam=beam)
        options |= _given(engine=engine != "embedded" and engine)
        require_own_options(self._backend, options)
        if not isinstance(drafts, bool):
            raise TypeError("`drafts` turns the system's own on or off; give others with a call")
        if not drafts and "drafts" in self._backend.options:
            options["drafts"] = False
        self._pipeline: Pipeline | Remote
        with ExitStack() as opened:
            if isinstance(memory, str | os.PathLike):
                from hybrid_mt.memory.memory import Memory

                memory = opened.enter_context(Memory(memory))
            self._defaults = Call(None, memory, matches, exact_matches, strategy)
            self._check(self._defaults)
            if scheduler is None:
                self._pipeline = Pipeline(self._backend(Path(system), workers, **options), workers)
            else:
                from hybrid_mt.runtime.cluster import connect
                from hybrid_mt.translation import remote

                advice = "use `dask worker --nthreads`"
                _refuse(f"has no effect with {argument('scheduler')}; {advice}", threads=threads)
                self._backend.check_remote(options)
                cluster = opened.enter_context(connect(scheduler))
                self._pipeline = remote.Remote(cluster, Path(system), options)
            opened.callback(self._pipeline.close)
            self._defaults = replace(self._defaults, glossary=self._glossary(glossary))
            self._pipeline.check(self._defaults)
            self._opened = opened.pop_all()

    @property
    def languages(self) -> tuple[str, str] | None:
        """The source's and the target's. A moses.ini names none."""
        return self._pipeline.description.languages

    @property
    def pop_limit(self) -> int:
        if (limit := self._pipeline.description.settings.get("pop_limit")) is None:
            raise AttributeError(f"{self._backend.title} has no pop limit")
        return limit

    @property
    def prefers_lists(self) -> bool:
        """Whether `translate_lines` is quicker on a list than on an iterator."""
        return self._pipeline.description.prefers_lists and self._defaults.memory is None

    def translate(self, line: str, *, draft: str = "", **options: Unpack[CallOptions]) -> str:
        return self._answer(line, draft, None, options | _TEXT_ONLY).best.segment.text

    def n_best(
        self, line: str, count: int, *, draft: str = "", **options: Unpack[CallOptions]
    ) -> list[Translation]:
        """Up to `count` distinct translations, best first."""
        return self._answer(line, draft, count, options).translations()

    def explain(self, line: str, *, draft: str = "", **options: Unpack[CallOptions]) -> Explanation:
        """The translation with its warnings, and what the memory had to do with it."""
        return self._answer(line, draft, None, options).explained()

    def translate_lines(
        self,
        lines: Iterable[str],
        *,
        drafts: Iterable[str] | None = None,
        **options: Unpack[CallOptions],
    ) -> Iterator[str]:
        """One translation per line, in order, on all threads, each as soon as it is ready.

        A list is quicker than an iterator. A neural system with no memory takes it in batches, and
        the Moses engine starts a Moses of its own, with tables cut down to the list.
        """
        answers = self._answers(lines, drafts, None, options | _TEXT_ONLY)
        return (answer.best.segment.text for answer in answers)

    def n_best_lines(
        self,
        lines: Iterable[str],
        count: int,
        *,
        drafts: Iterable[str] | None = None,
        **options: Unpack[CallOptions],
    ) -> Iterator[list[Translation]]:
        return (answer.translations() for answer in self._answers(lines, drafts, count, options))

    def explain_lines(
        self,
        lines: Iterable[str],
        *,
        drafts: Iterable[str] | None = None,
        **options: Unpack[CallOptions],
    ) -> Iterator[Explanation]:
        return (answer.explained() for answer in self._answers(lines, drafts, None, options))

    def fill(
        self,
        catalogue: StrPath,
        out: StrPath,
        *,
        format: str | None = None,
        encoding: str = "utf-8",
        overwrite: bool = False,
        **options: Unpack[CallOptions],
    ) -> int:
        """Copies a document or a folder with its text translated, and counts the texts.

        In a PO or XLIFF file it fills in the untranslated entries. The suffix says what kind a file
        is, unless `format` does. In a folder, `format` picks the one kind to translate.
        """
        from hybrid_mt.translation.filling import Filling

        description = self._pipeline.description
        if not description.languages or description.is_tokenised:
            cause = "a document needs a system folder, and raw text"
            raise InputError.at(display_name(catalogue), None, cause)
        call = self._call(None, options)

        def answers(segments: Sequence[Segment], with_confidence: bool) -> Iterator[Answer]:
            return self._pipeline.answers(segments, replace(call, confidence=with_confidence))

        recalls = call.memory is not None and call.exact_matches
        filling = Filling(answers, description.languages, recalls, encoding)
        return filling.run(catalogue, out, format, overwrite)

    def close(self) -> None:
        """Ends Moses and any tokenisers, leaves a cluster, and closes a memory given by path."""
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _answer(self, line: str, draft: str, count: int | None, options: CallOptions) -> Answer:
        return self._pipeline.together(self._call(count, options), [self._segment(line, draft)])[0]

    def _answers(
        self,
        lines: Iterable[str],
        drafts: Iterable[str] | None,
        count: int | None,
        options: CallOptions,
    ) -> Iterator[Answer]:
        if isinstance(lines, str) or isinstance(drafts, str):
            raise TypeError("expected several lines, not one string")
        call = self._call(count, options)
        if drafts is not None:
            lines, drafts = list(lines), list(drafts)
            if len(lines) != len(drafts):
                counts = f"{len(lines):,} lines and {len(drafts):,} drafts"
                raise InputError(f"there are {counts}; give one draft for each line")
        segments = map(self._segment, lines, drafts or repeat(""))
        return self._pipeline.answers(
            [*segments] if isinstance(lines, Sequence) else segments, call
        )

    def _segment(self, line: str, draft: str) -> Segment:
        description = self._pipeline.description
        if not isinstance(draft, str):
            raise TypeError(f'a draft is a string, or "" for none, and not {draft!r}')
        if draft and not description.takes_drafts:
            raise InputError(NEEDS_SYSTEM)
        if description.languages and description.is_tokenised:
            line = " ".join(map(_native.unescape_token, line.split()))
        text = one_line(line) if description.languages and line.strip() else line.strip()
        return Segment((text,) if text else (), draft=draft and one_line(draft).strip())

    def _call(self, count: int | None, options: CallOptions) -> Call:
        defaults = self._defaults
        if count is None and not options:
            return defaults
        if isinstance(options.get("memory"), str | os.PathLike):
            raise TypeError("a call's memory must be an open Memory, not a path")
        if options.get("memory", defaults.memory) is None:
            # The translator's other options were about its own memory.
            defaults = Call(glossary=defaults.glossary)
        given: dict[str, Any] = {**options}
        if "glossary" in options:
            given["glossary"] = self._glossary(options["glossary"])
        call = replace(defaults, count=count, **given)
        self._check(call)
        self._pipeline.check(call)
        return call

    def _glossary(self, given: "GlossaryLike | None") -> "Glossary | None":
        if given is None or given in ([], ()):
            return None
        from hybrid_mt.glossary.glossary import as_glossary

        if not (languages := self._pipeline.description.languages):
            raise InputError(f"{argument('glossary')} is not for {self._backend.title}")
        return as_glossary(given, *languages)

    def _check(self, call: Call) -> None:
        if call.memory is None:
            unused = _given(matches=call.matches, strategy=call.strategy)
            _refuse(f"needs {argument('memory')}", **unused)
            if not call.exact_matches:
                raise InputError(f"leaving out exact matches needs {argument('memory')}")
        require_own_options(self._backend, _given(strategy=call.strategy))
        if call.matches is not None:
            require_within("the number of matches", call.matches, 1, MAX_MATCHES)


def _given(**options: object) -> dict[str, object]:
    return {name: own for name, own in options.items() if own is not None and own is not False}


def _refuse(reason: str, **options: object) -> None:
    for name in _given(**options):
        raise InputError(f"{argument(name)} {reason}")

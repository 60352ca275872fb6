"""The one way from a segment to its translations, whatever the kind of system."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

from hybrid_mt.backends.guarantees import keeps_codes
from hybrid_mt.backends.protocol import Backend, Call, Candidate, Request, Result
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.runtime.forking import no_fork
from hybrid_mt.runtime.streaming import AHEAD, Arrivals, groups_of, ordered_map
from hybrid_mt.text.codes.finder import Languages
from hybrid_mt.text.russian_counts import agreeing_with_counts
from hybrid_mt.text.segment import Segment
from hybrid_mt.text.typography import Typography
from hybrid_mt.translation.answer import Answer, answered
from hybrid_mt.translation.checks import CHECKS, Translated, keeps_polarity
from hybrid_mt.translation.planning import Piece, Planner, Task, has_words
from hybrid_mt.translation.recall import Recall
from hybrid_mt.translation.restoring import in_target_conventions, joined, with_layout

_IN_PIECES = "translated in pieces: the system could not keep the codes in one sentence"


class Description(NamedTuple):
    """What callers need to know of a loaded system, wherever it runs."""

    languages: tuple[str, str] | None
    is_tokenised: bool
    prefers_lists: bool
    batch_size: int
    needs_batches: bool
    takes_drafts: bool
    settings: Mapping[str, int]


@dataclass(frozen=True)
class Pipeline:
    backend: Backend
    threads: int

    @cached_property
    def description(self) -> Description:
        return Description(*(getattr(self.backend, name) for name in Description._fields))

    def check(self, call: Call) -> None:
        self.backend.check(call)
        if call.memory is not None:
            self.backend.lookup(call)
            assert self.backend.languages
            call.memory.require_languages(*self.backend.languages)

    def answers(self, segments: Iterable[Segment], call: Call) -> Iterator[Answer]:
        """In order, on all threads, each as soon as it is ready."""
        if self.backend.needs_batches:
            with closing(Arrivals(segments, self.backend.batch_size)) as arrivals:
                # A group is cut only when a thread is nearly free, so that lines can gather.
                yield from self._in_threads(arrivals.for_slow_work(self.threads), call, ahead=1)
            return
        if not isinstance(segments, Sequence):
            yield from self._as_they_come(segments, call)
            return
        plans = (self._plan(segment, call) for segment in segments)
        sentences = (task.request.sentence for task in _tasks(plans))
        size = self.backend.batch_size if call.memory is None else 1
        with self.backend.only_for(sentences) as backend:
            yield from Pipeline(backend, self.threads)._in_threads(groups_of(segments, size), call)

    @no_fork
    def together(self, call: Call, segments: Sequence[Segment]) -> list[Answer]:
        """On this thread, with one call to the backend."""
        plans = self.plans(call, segments)
        results = iter(self.backend.translate([task.request for task in _tasks(plans)], call))
        answers = []
        for segment, plan in zip(segments, plans, strict=True):
            done = [self._done(p, next(results), call) if isinstance(p, Task) else p for p in plan]
            result = self._finished(segment, joined(done, call.count or 1))
            if call.glossary is not None and any(isinstance(own, Result) for own in plan):
                from hybrid_mt.translation.terms import with_term_warnings

                result = with_term_warnings(result, segment, call.glossary)
            answers.append(
                answered(segment, result, call.confidence and bool(self.backend.languages))
            )
        return answers

    @no_fork
    def plans(self, call: Call, segments: Sequence[Segment]) -> list[list[Piece]]:
        """Each segment's pieces, with all the evidence for its sentences."""
        plans = [self._plan(segment, call) for segment in segments]
        wanting = [
            (plan, at, piece)
            for plan in plans
            for at, piece in enumerate(plan)
            if isinstance(piece, Task) and not piece.request.drafts
        ]
        found = self.backend.drafts_for([task.request.sentence for *_, task in wanting])
        for (plan, at, task), drafts in zip(wanting, found, strict=True):
            if drafts:
                plan[at] = task._replace(request=task.request._replace(drafts=drafts))
        return plans

    def close(self) -> None:
        self.backend.close()

    @cached_property
    def _languages(self) -> Languages:
        source, target = map(base_language, self.backend.languages or ("", ""))
        return source, target

    @cached_property
    def _typography(self) -> Typography:
        return self.backend.typography or Typography.of(self._languages[1])

    def _as_they_come(self, segments: Iterable[Segment], call: Call) -> Iterator[Answer]:
        """Lines that are waiting already go to a thread together, which saves handing over each."""
        if self.threads == 1 or self.backend.prefers_lists or call.memory is not None:
            yield from self._in_threads(([segment] for segment in segments), call)
            return
        with closing(Arrivals(segments, self.backend.batch_size)) as arrivals:
            yield from self._in_threads(arrivals, call)

    def _in_threads(
        self, groups: Iterable[Sequence[Segment]], call: Call, ahead: int = AHEAD
    ) -> Iterator[Answer]:
        threads = self.threads * self.backend.requests_per_thread
        return chain.from_iterable(
            ordered_map(partial(self.together, call), groups, threads, ahead)
        )

    def _plan(self, segment: Segment, call: Call) -> list[Piece]:
        if not self.backend.languages:
            return [Task(segment, Request(segment))]
        recall = None
        if call.memory is not None:
            recall = Recall(call.memory, self.backend.lookup(call), call.exact_matches)
        pieces = Planner(self.backend, self._languages, self._typography, recall).pieces(segment)
        if call.glossary is not None:
            from hybrid_mt.translation.terms import with_terms

            pieces = [with_terms(piece, call.glossary) for piece in pieces]
        if segment.draft:
            from hybrid_mt.translation.drafts import with_given_draft

            pieces = with_given_draft(pieces, segment, self._languages)
        if call.count and all(isinstance(piece, Segment) for piece in pieces):
            # Programs that read n-best lists expect every feature on every line.
            pieces.append(Task(Segment(()), Request(Segment(()))))
        return pieces

    def _done(self, task: Task, result: Result, call: Call) -> Result:
        """Keeps the candidates that may be shown, checks them, and lays them out."""
        if not self.backend.languages:
            return result
        request, keeper = task.request, task.keeper
        if keeper:
            request, result = keeper.obeyed(self.backend, request, result, call)
        source, languages = request.sentence, self._languages
        kept = [own for own in result.candidates if keeps_codes(source, own.segment)]

        def translated(own: Candidate) -> Translated:
            return Translated(source, own.segment, languages, own.keeps_polarity, own.warnings)

        if len(kept) > 1 and not self.backend.keeps_polarity:
            kept.sort(key=lambda own: not keeps_polarity(translated(own)))
        candidates = []
        for own in kept[: call.count or 1] or [self._in_pieces(request, call)]:
            found = [warning for check in CHECKS for warning in check(translated(own))]
            segment = agreeing_with_counts(own.segment, languages[1], source)
            if keeper:
                found += keeper.faults(segment).warnings()
                segment = keeper.capitalised(segment)
            segment = self._typography.applied(segment)
            segment = with_layout(segment, task.sentence, languages[1], self.backend.keeps_case)
            candidates.append(replace(own, segment=segment, warnings=(*own.warnings, *found)))
        return replace(result, candidates=candidates)

    def _in_pieces(self, request: Request, call: Call) -> Candidate:
        """The codes stay where they are, and the prose between them is translated apart."""
        pieces: list[Result | Segment] = []
        for part in request.sentence.parts:
            if not isinstance(part, str) or not has_words(prose := Segment.of([part.strip()])):
                pieces.append(Segment((part,)))
                continue
            (result,) = self.backend.translate([Request(prose, request.matches)], call)
            kept = [own for own in result.candidates if keeps_codes(prose, own.segment)]
            copied = Candidate(prose, warnings=(f"not translated: {prose.text}",))
            before, _, after = part.partition(prose.text)
            pieces += Segment.of([before]), Result(kept[:1] or [copied]), Segment.of([after])
        best = joined(pieces or [Segment(())], 1).candidates[0]
        return replace(best, warnings=(_IN_PIECES, *best.warnings))

    def _finished(self, source: Segment, result: Result) -> Result:
        if not self.backend.languages:
            return result
        if len(result.candidates) == 1 and not result.candidates[0].segment.codes:
            return result
        distinct: dict[str, Candidate] = {}
        for candidate in result.candidates:
            written = in_target_conventions(candidate, source, *self.backend.languages)
            distinct.setdefault(written.segment.text, written)
        return replace(result, candidates=list(distinct.values()))


def _tasks(plans: Iterable[list[Piece]]) -> Iterator[Task]:
    return (piece for plan in plans for piece in plan if isinstance(piece, Task))

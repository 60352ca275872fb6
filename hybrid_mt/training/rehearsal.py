"""Translating a dev set as `translate` would, for tuning on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.backends.phrase_based import PhraseBased
from hybrid_mt.backends.phrase_search import Search
from hybrid_mt.backends.protocol import Call, Request, Result
from hybrid_mt.decoding.drafts.draft import Origin
from hybrid_mt.decoding.folder import System
from hybrid_mt.decoding.source_tokens import Tokenising
from hybrid_mt.pretrained.model import Model, Output
from hybrid_mt.runtime.progress import progress
from hybrid_mt.runtime.streaming import groups_of, ordered_map
from hybrid_mt.text.paired_tags import without_paired_tags
from hybrid_mt.text.segment import Segment
from hybrid_mt.translation.pipeline import Pipeline
from hybrid_mt.translation.planning import Piece, Task

Example = tuple[Segment, str]  # A line, maybe with its draft, and its reference.

_MOST_LINES = 2000
_LINES_TOGETHER = 128


class DevSentence(NamedTuple):
    search: Search
    names: Mapping[int, str]  # The real tokens of each source word that only stands for a code.

    def tokens(self, found: _native.Translation) -> str:
        """As a reference would have them."""
        if not self.names:
            return found.text
        words = zip(found.text.split(), found.origins, strict=True)
        return " ".join(self.names.get(origin, word) for word, origin in words)


Line = Sequence[DevSentence | str]  # With the tokens that stand between its sentences.


@dataclass
class Rehearsal:
    examples: Sequence[Example]
    how: Tokenising
    threads: int
    origin: Origin | None = None  # Of the drafts, if there are to be any.
    model: Model | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self._sources = {self.how.searched_source(own.text) for own, _ in self.examples}
        self.examples = self.examples[:: 1 + (len(self.examples) - 1) // _MOST_LINES]
        self.segments = [segment for segment, _ in self.examples]

    def references(self) -> list[str]:
        return [self._tokens(reference) for _, reference in self.examples]

    def backend(self, system: System) -> PhraseBased:
        if self.origin == "pretrained" and system.pretrained and not self.model:
            self.model = _Remembering(system.pretrained, self.threads)
        return _WithoutDevMatches(system, self)

    def lines(self, backend: PhraseBased, call: Call) -> list[Line]:
        lines: list[Line] = []
        plan = partial(Pipeline(backend, self.threads).plans, call)
        with progress("Drafting the dev set") as report:
            for plans in ordered_map(plan, groups_of(self.segments, _LINES_TOGETHER), self.threads):
                lines += ([self._searched(own, backend) for own in pieces] for pieces in plans)
                report(len(lines) / len(self.segments))
        return lines

    def without_dev(self, request: Request) -> Request:
        """The memory may hold the dev set, whose own pairs would make every match look perfect."""
        others = (
            own
            for own in request.matches
            if own.similarity < 1 and self.how.searched_source(own.source) not in self._sources
        )
        return request._replace(matches=tuple(others))

    def _searched(self, piece: Piece, backend: PhraseBased) -> DevSentence | str:
        if not isinstance(piece, Task):
            assert isinstance(piece, Segment)  # Exact matches are off.
            return self._tokens(piece.text)
        search = backend.search_for(self.without_dev(piece.request), Call())
        source = search.original.source
        names = {
            begin: self._tokens("".join(code.text for code in codes))
            for begin, end, codes in source.anchors
            if end - begin == len(codes) == 1 and not codes[0].look
        }
        return DevSentence(search, names) if source.is_sound else ""

    def _tokens(self, target: str) -> str:
        tokens, classes = (
            without_paired_tags(self.how.target.encode(target)),
            self.how.number_classes,
        )
        return classes.applied(tokens) if classes else tokens


class _WithoutDevMatches(PhraseBased):
    def __init__(self, system: System, rehearsal: Rehearsal) -> None:
        super().__init__(system, 1, drafts=rehearsal.model or False)
        self._rehearsal = rehearsal

    def translate(self, requests: Sequence[Request], call: Call) -> list[Result]:
        return super().translate(list(map(self._rehearsal.without_dev, requests)), call)


class _Remembering(Model):
    """Drafting takes far longer than searching, and every stage of tuning needs the same drafts."""

    def __init__(self, folder: Path, threads: int) -> None:
        super().__init__(folder, threads)
        self._known: dict[str, list[Output]] = {}

    def translate(self, sentences: Sequence[str], count: int = 1) -> list[list[Output]]:
        new = [own for own in sentences if own not in self._known]
        self._known.update(zip(new, super().translate(new, count), strict=True))
        return [self._known[own] for own in sentences]

"""A document's file as a list of segments, and the file again with their translations."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.documents.review import Origin, Review, weakest
from hybrid_mt.server.editor import limits
from hybrid_mt.server.editor.cutting import Cut, in_sentences, whole
from hybrid_mt.server.editor.tags import Parts, Tags
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.terms import Languages
from hybrid_mt.server.texts import require_short
from hybrid_mt.server.uploads import Document
from hybrid_mt.text.codes.finding import FOR_RUNNING_TEXT, with_codes
from hybrid_mt.text.segment import Part, Role, Segment

_SIGN = re.compile("[%${<@~]")
_COPIED = (Role.MOVABLE, Role.IN_TURN)

Translated = tuple[Parts, Review]


class Source(NamedTuple):
    segment: Segment
    tags: Tags
    key: str  # Repeats share it, and stored work is found by it. So it must stay the same.
    edges: tuple[str, str]  # The white space around it, if it is a whole entry.

    @property
    def earlier(self) -> Parts | None:
        """The file's own translation, if it has one that awaits review."""
        if (earlier := self.segment.earlier) is None:
            return None
        return self.tags.parts_of((whole(earlier).sentences or [earlier])[0])

    def parts_of(self, translation: Segment) -> Parts:
        """A stored entry comes back with its edges, which the file must not get twice."""
        if any(self.edges) and (inner := whole(translation).sentences):
            translation = inner[0]
        return self.tags.parts_of(translation)

    def for_file(self, parts: Parts) -> Sequence[Part]:
        """Until it is edited, the file's translation keeps tags that the source lacks."""
        if (earlier := self.segment.earlier) and earlier.codes and parts == self.earlier:
            return whole(earlier).sentences[0].parts
        return self.tags.for_file(parts)

    def placeholders(self, languages: Languages) -> list[str]:
        if not _SIGN.search(self.segment.text):  # Most have none, and a document has thousands.
            return []
        first, second = map(base_language, languages)
        codes = with_codes(self.segment, (first, second), FOR_RUNNING_TEXT).codes
        return [own.text for own in codes if own.role in _COPIED and not own.is_native]


def source_of(cut: Cut, at: int) -> Source:
    segment = cut.sentences[at]
    tags, entry = Tags(segment), segment.entry
    key: dict[str, object] = {"text": tags.source}
    if tags.closings:
        key["pairs"] = sorted(tags.closings.items())
    if entry and entry.format == "po":  # An XLIFF unit's id says nothing about its sense.
        key |= {"context": entry.context, "plural": entry.plural and entry.plural[:3]}
    if segment.earlier:  # A confirmed repeat must not replace another translation in the file.
        key["earlier"] = segment.earlier.text
    edges = (cut.gaps[0].text, cut.gaps[1].text) if entry else ("", "")
    return Source(segment, tags, json.dumps(key, ensure_ascii=False), edges)


class _EveryPlace(Filler):
    """Two places with the same source may have been given different translations."""

    def translated(self, segments: Sequence[Segment]) -> list[Draft]:
        marked = [replace(own, is_running_text=self.is_running_text) for own in segments]
        return list(self.translate(marked))


class _Collected(Exception):
    """Spares the writing of a file that is only being read."""


class Layout:
    def __init__(
        self, document: Document, languages: Languages, stays_whole: Callable[[Source], bool]
    ) -> None:
        self.document, self.languages = document, languages
        # An entry of a catalogue is stored and reviewed as one.
        self.has_entries = document.kind.has_labels and document.kind.name != "text"
        self.sources: list[Source] = []
        self._cuts: list[Cut] = []
        for passage in self._passages():
            cut = whole(passage)
            if cut.sentences and not self.has_entries:
                finer = in_sentences(passage, languages)
                cut = cut if finer != cut and stays_whole(source_of(cut, 0)) else finer
            self._cuts.append(cut)
            self.sources += (source_of(cut, at) for at in range(len(cut.sentences)))
            if len(self.sources) > limits.MOST_SEGMENTS:
                raise Refusal(400, f"a document may have at most {limits.MOST_SEGMENTS:,} segments")
        self.repeats = defaultdict[str, list[int]](list)
        for place, source in enumerate(self.sources):
            require_short(source.segment)
            self.repeats[source.key].append(place)

    def written(self, translations: Sequence[Translated]) -> bytes:
        waiting = zip(self.sources, translations, strict=True)
        drafts = []
        for cut in self._cuts:
            own = [next(waiting) for _ in cut.sentences]
            segment = cut.joined([source.for_file(parts) for source, (parts, _) in own])
            reviews = [review for _, (_, review) in own] or [Review(Origin.COPY, 1.0)]
            drafts.append(Draft(segment, weakest(reviews)))
        return self._filled(lambda _: drafts)

    def _passages(self) -> list[Segment]:
        passages: list[Segment] = []

        def collect(segments: Sequence[Segment]) -> list[Draft]:
            passages.extend(segments)
            raise _Collected

        with suppress(_Collected):
            self._filled(collect)
        return passages

    def _filled(self, translate: Callable[[Sequence[Segment]], list[Draft]]) -> bytes:
        return self.document.filled(_EveryPlace(self.languages, translate, reopens=True))

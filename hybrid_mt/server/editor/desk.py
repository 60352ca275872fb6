"""The work on documents: opening, drafting, typing, confirming and writing. All of it may wait."""

import threading
from collections.abc import Sequence
from functools import lru_cache

from hybrid_mt.server.editor import limits
from hybrid_mt.server.editor.checking import require_finished, require_writable
from hybrid_mt.server.editor.drafts import draft_of, has_own_text, knowledge_of, translation_of
from hybrid_mt.server.editor.layout import Layout, Source
from hybrid_mt.server.editor.store import Store, Work
from hybrid_mt.server.editor.tags import Parts, joined, prose_of
from hybrid_mt.server.editor.teaching import teach
from hybrid_mt.server.engine import Engine
from hybrid_mt.server.engines import Engines
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.uploads import Document

_OPEN_DOCUMENTS = 8  # Any other is read from its file again.


class Desk:
    def __init__(self, store: Store, engines: Engines) -> None:
        self.store, self._engines = store, engines
        self._editing = threading.Lock()
        self._just_added: dict[str, Layout] = {}
        self.layout = lru_cache(_OPEN_DOCUMENTS)(self._read)

    def add(self, document: Document, engine: Engine) -> str:
        def is_stored(paragraph: Source) -> bool:
            text, memory = prose_of(paragraph.tags.source), engine.memory
            return memory is not None and any(own.exact for own in memory.search(text))

        layout = Layout(document, engine.languages, is_stored)
        if not layout.sources:
            is_bilingual = document.kind.is_bilingual
            lacking = "entries to translate or review" if is_bilingual else "text to translate"
            raise Refusal(400, f"{document.name} has no {lacking}")
        id = self.store.add(document, engine.languages, [own.key for own in layout.sources])
        self._just_added[id] = layout
        self.layout(id)
        return id

    def delete(self, id: str) -> None:
        self.store.delete(id)
        self.layout.cache_clear()

    def engine(self, id: str) -> Engine:
        return self._engines.require(*self.layout(id).languages)

    def source(self, id: str, place: int) -> Source:
        if not 0 <= place < len(sources := self.layout(id).sources):
            raise Refusal(404, "the document has no such segment")
        return sources[place]

    def redraft(self, id: str, places: Sequence[int]) -> list[Work]:
        """Drafts those that nobody has written, if the engine has learnt since their last draft."""
        sources = {place: self.source(id, place) for place in places}
        engine = self.engine(id)
        knowledge = knowledge_of(engine)
        stale = [
            own.place
            for own in self.store.work(id, places)
            if not has_own_text(own) and (own.draft or {}).get("knowledge") != knowledge
        ]
        if distinct := list(dict.fromkeys(sources[place].segment for place in stale)):
            future = engine.submit(distinct, confidence=True, is_document=True)
            answers = dict(zip(distinct, future.result(), strict=True))
            drafts = {
                place: draft_of(sources[place], answers[sources[place].segment], knowledge)
                for place in stale
            }
            self.store.save_drafts(id, drafts)
        return self.store.work(id, places)

    def edit(self, id: str, place: int, text: Parts | None, confirms: bool) -> list[Work]:
        """Gives the segments that changed. With no text, the segment has its draft again."""
        source, layout = self.source(id, place), self.layout(id)
        if text is not None:
            require_writable(layout, source, text := joined(text))
        if confirms:
            require_finished(layout, place, text or [])
        with self._editing:
            (work,) = self.store.work(id, [place])
            if confirms:
                changed = self._confirmed(id, work, text or [])
            else:
                changed = [work._replace(state="draft" if text is None else "edited", text=text)]
            self.store.save(id, changed)
        return changed

    def written(self, id: str) -> bytes:
        """Only segments with no draft are translated now, so the file holds what the page shows."""
        layout, step = self.layout(id), limits.MOST_DRAFTS_AT_ONCE
        while True:  # A segment may be emptied meanwhile.
            works = self.store.work(id)
            missing = [own.place for own in works if own.draft is None and not has_own_text(own)]
            if not missing:
                return layout.written(list(map(translation_of, layout.sources, works)))
            for at in range(0, len(missing), step):
                self.redraft(id, missing[at : at + step])

    def _confirmed(self, id: str, work: Work, text: Parts) -> list[Work]:
        source = self.source(id, work.place)
        places = [own for own in self.layout(id).repeats[source.key] if own != work.place]
        repeats = self.store.work(id, places)
        changed = [
            own._replace(state="repeat", text=text)
            for own in repeats
            if own.state in ("draft", "repeat") and not self.source(id, own.place).tags.fault(text)
        ]
        earlier = work.taught
        heirs = [own for own in repeats if own.state == "confirmed" and own.text == earlier != text]
        if heirs:  # Another segment still stands by the earlier translation.
            changed.append(heirs[0]._replace(taught=earlier))
            earlier = None
        is_new = teach(self.engine(id), source, text, earlier)
        taught = text if is_new else None
        return [work._replace(state="confirmed", text=text, taught=taught), *changed]

    def _read(self, id: str) -> Layout:
        if layout := self._just_added.pop(id, None):
            return layout
        keys = self.store.keys(id)
        known = set(keys)
        layout = Layout(*self.store.file(id), stays_whole=lambda own: own.key in known)
        if keys != (found := [own.key for own in layout.sources]):
            self.store.rearrange(id, found)
        return layout

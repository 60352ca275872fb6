"""Translating with a folder that `train` made."""

import logging
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hybrid_mt import _native
from hybrid_mt.backends.phrase_search import Search
from hybrid_mt.backends.protocol import Call, Candidate, Lookup, Request, Result
from hybrid_mt.backends.searching import SearchingBackend
from hybrid_mt.confidence.model import RIVALS
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.decoding.config import EngineName
from hybrid_mt.decoding.drafts.draft import Draft, Origin
from hybrid_mt.decoding.drafts.weights import DEFAULT_WEIGHTS, NAME, following_drafts
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.folder import MANIFEST, System, read_system
from hybrid_mt.decoding.guessing import guesser_for
from hybrid_mt.decoding.matches import for_decoder
from hybrid_mt.decoding.original import Original
from hybrid_mt.decoding.source_tokens import Guessing, SourceTokens, Tokenising
from hybrid_mt.decoding.translation import MAX_SENTENCE_WORDS
from hybrid_mt.decoding.with_memory import (
    DEFAULT_MATCHES,
    NEEDS_EMBEDDED,
    following_memory,
)
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.memory.match import Match
from hybrid_mt.moses.choice import open_engine
from hybrid_mt.pretrained import folder as pretrained_folder
from hybrid_mt.text import TextProcessor
from hybrid_mt.text.morphology.guessing import Guess, Guesser
from hybrid_mt.text.negation import is_negative_word
from hybrid_mt.text.scripts import has_unspaced
from hybrid_mt.text.segment import Segment

if TYPE_CHECKING:
    from hybrid_mt.backends.drafting import Drafting, DraftingModel
    from hybrid_mt.backends.judging import SearchJudge
    from hybrid_mt.decoding.terms.searching import SearchTerms

log = logging.getLogger(__name__)

_DRAFTED_TOGETHER = 256


class PhraseBased(SearchingBackend):
    title = "a phrase-based system"
    options = SearchingBackend.options | {"drafts"}

    def __init__(
        self,
        system: Path | System,
        threads: int,
        pop_limit: int | None = None,
        tokenised: bool = False,
        engine: EngineName = "embedded",
        decoder: StrPath | None = None,
        drafts: "bool | DraftingModel" = True,
    ) -> None:
        """`drafts` may be a model that is open already, in place of the system's own."""
        self._stored = stored = system if isinstance(system, System) else read_system(system)
        with ThreadPoolExecutor(1) as pool:  # The engine's time goes to checksums, outside the GIL.
            texts = pool.map(TextProcessor.load, (stored.source_text, stored.target_text))
            self._run_on(open_engine(stored.decoder, engine, decoder, threads, pop_limit))
            source, target = texts
        self.languages, self.is_tokenised = (stored.source, stored.target), tokenised
        self.keeps_case, self.keeps_polarity = not target.settings.lowercase, engine != "moses"
        self._how = Tokenising(source, target, stored.number_classes, tokenised, engine == "moses")
        self.typography = target.typography
        self.takes_drafts, self._model = engine != "moses", None
        self._engines: dict[tuple[Origin, bool], Engine] = {}
        if stored.pretrained and drafts and self.takes_drafts:
            self._model = _opened(stored.pretrained, threads) if drafts is True else drafts
            self.batch_size, self.needs_batches = _DRAFTED_TOGETHER, True
        elif stored.pretrained and drafts:
            log.warning("Moses cannot follow drafts, so it translates without the pretrained model")

    @classmethod
    def files(cls, system: Path) -> list[Path]:
        stored = read_system(system)
        texts = [*stored.source_text.iterdir(), *stored.target_text.iterdir()]
        models = [feature.path for feature in stored.decoder.features if feature.path]
        if stored.pretrained and stored.pretrained.exists():  # It is not needed without drafts.
            models += pretrained_folder.files(stored.pretrained)
        return [system / MANIFEST, stored.decoder.table, *models, *sorted(texts)]

    def lookup(self, call: Call) -> Lookup:
        if not isinstance(self._engine, Engine):
            raise InputError(NEEDS_EMBEDDED)
        return Lookup(call.matches or DEFAULT_MATCHES)

    def fits(self, sentence: Segment) -> bool:
        text = sentence.masked()
        is_short = len(text) < 4 * MAX_SENTENCE_WORDS and text.count(" ") < MAX_SENTENCE_WORDS // 2
        is_short = is_short and (len(text) < MAX_SENTENCE_WORDS or not has_unspaced(text))
        if is_short and len(sentence.parts) < MAX_SENTENCE_WORDS // 10:
            return True  # A rough count will do: the search accepts up to 1,000 tokens.
        if len(sentence.parts) > 2 * MAX_SENTENCE_WORDS:
            return False
        return len(SourceTokens(sentence, self._how).words) <= MAX_SENTENCE_WORDS

    def translate(self, requests: Sequence[Request], call: Call) -> list[Result]:
        return [self._result(request, call) for request in requests]

    def drafts_for(self, sentences: Sequence[Segment]) -> list[tuple[Draft, ...]]:
        return self._drafting.drafts(sentences) if self._model else super().drafts_for(sentences)

    def search_for(self, request: Request, call: Call) -> Search:
        sentence, matches, demands, drafts = request
        original = Original(sentence, self._how, self._guessing(request))
        if not isinstance(self._engine, Engine):
            return Search(original)
        recalled = for_decoder(matches, sentence.prose, self._how)
        terms = None
        if demands or call.memory is not None:
            terms = self._terms.of(sentence, original.source, demands, call.memory, matches)
        drafted = self._drafting.for_decoder(request, original.readings) if drafts else None
        return Search(original, recalled, terms, drafted)

    def engine_for(self, origin: Origin | None, with_matches: bool) -> Engine:
        """With the weights for a sentence that has drafts of this origin, or none."""
        assert isinstance(self._engine, Engine)
        engine = self._following if with_matches else self._engine
        if origin is None:
            return engine
        if (key := (origin, with_matches)) not in self._engines:
            self._engines[key] = following_drafts(engine, self._stored.draft_weights.get(origin))
        return self._engines[key]

    def close(self) -> None:
        for part in filter(None, (self._engine, self._how.source, self._how.target, self._model)):
            part.close()

    def _redrafted(
        self, text: str, tokens: str, matches: Sequence[Match]
    ) -> tuple[Engine, _native.Drafts | None]:
        (drafts,) = self.drafts_for([sentence := Segment.of([text])])
        request = Request(sentence, tuple(matches), drafts=drafts)
        found = self._drafting.for_decoder(request, [tokens]) if drafts else None
        return self.engine_for("pretrained" if found else None, bool(matches)), found

    @cached_property
    def _drafting(self) -> "Drafting":
        from hybrid_mt.backends.drafting import Drafting

        assert isinstance(self._engine, Engine)
        return Drafting(self._engine, self._how, self._model)

    @cached_property
    def _following(self) -> Engine:
        assert isinstance(self._engine, Engine)
        return following_memory(self._engine, self._stored.memory_weights)

    @cached_property
    def _terms(self) -> "SearchTerms":
        from hybrid_mt.decoding.terms.searching import SearchTerms

        assert isinstance(self._engine, Engine)
        redrafter = self._redrafted if self._model else None
        return SearchTerms(self._engine, self._following, self._how, redrafter)

    def _readings(self, sentence: Segment) -> Iterable[str]:
        return Original(sentence, self._how, self._guessing(Request(sentence))).readings

    def _guessing(self, request: Request) -> Guessing | None:
        """A draft, or a match that has the word, knows better than a guess."""
        if request.drafts or (guesser := self._guesser) is None:
            return None
        if not request.matches:
            return guesser.guess

        @cache
        def matched() -> set[str]:
            sources = (self._how.source.encode(own.source) for own in request.matches)
            return set(" ".join(sources).lower().split())

        def guess(word: str, previous: str) -> Guess | None:
            found = guesser.guess(word, previous)
            return None if found and word.lower() in matched() else found

        return guess

    @cached_property
    def _guesser(self) -> Guesser | None:
        engine, path = self._engine, self._stored.decoder.table
        table = engine.table if isinstance(engine, Engine) else _native.PhraseTable(path)
        return guesser_for(self._how.source, table)

    def _result(self, request: Request, call: Call) -> Result:
        search, engine, matches = self.search_for(request, call), self._engine, request.matches
        original, origin = search.original, request.drafts[0].origin if search.drafts else None
        if isinstance(engine, Engine):
            engine = self.engine_for(origin, bool(matches))
        found, language = [], base_language(self._stored.source)
        count = max(call.count or 1, RIVALS) if call.confidence else call.count
        listed = search.listed(engine, count)
        shown = listed[: call.count or 1] if isinstance(engine, Engine) else listed
        for entry, origins, unknown in shown:
            segment, quotes = original.rendered(entry.text, origins)
            words = original.words_at(unknown)
            warnings = tuple(f"unknown word: {word}" for word in words)
            warnings += tuple(
                f"guessed word: {word} was read as {form}"
                for at, form in original.source.guesses
                for word in original.words_at([at])
            )
            is_sure = self.keeps_polarity and not any(is_negative_word(w, language) for w in words)
            features = entry.features
            if (
                self._model and features and not origin
            ):  # Every line of an n-best list has them all.
                features = features | {NAME: (0.0,) * len(DEFAULT_WEIGHTS)}
            found.append(Candidate(segment, entry.score, features, warnings, quotes, is_sure))
        if call.confidence:
            found = self._judge.judged(found, request, original.readings[-1], listed, origin)
        draft = request.drafts[0].text if request.drafts else None
        return Result(found, "adapted" if matches else "generic", matches, draft=draft)

    @cached_property
    def _judge(self) -> "SearchJudge":
        from hybrid_mt.backends.judging import SearchJudge

        return SearchJudge(self._stored, self._engine)


def _opened(folder: Path, threads: int) -> "DraftingModel":
    from hybrid_mt.pretrained.model import Model

    if not folder.exists():
        cause = "the system's pretrained model is missing; it still translates without drafts"
        raise InputError.at(folder, None, cause)
    return Model(folder, threads)

"""Translating with a folder that `train` made."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hybrid_mt.backends.protocol import Call, Candidate, Lookup, Request, Result
from hybrid_mt.backends.searching import SearchingBackend
from hybrid_mt.confidence.model import RIVALS
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.decoding.config import EngineName
from hybrid_mt.decoding.engine import Decoded, Engine, Matches
from hybrid_mt.decoding.folder import MANIFEST, System, read_system
from hybrid_mt.decoding.matches import for_decoder
from hybrid_mt.decoding.original import Original
from hybrid_mt.decoding.source_tokens import SourceTokens, Tokenising
from hybrid_mt.decoding.translation import MAX_SENTENCE_WORDS
from hybrid_mt.decoding.with_memory import (
    DEFAULT_MATCHES,
    NEEDS_EMBEDDED,
    following_memory,
)
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.moses.choice import open_engine
from hybrid_mt.moses.engine import MosesEngine
from hybrid_mt.text import TextProcessor
from hybrid_mt.text.negation import is_negative_word
from hybrid_mt.text.segment import Segment

if TYPE_CHECKING:
    from hybrid_mt.backends.judging import SearchJudge
    from hybrid_mt.decoding.terms.searching import SearchTerms, SentenceTerms

_MOSES_CANDIDATES = 30  # Moses knows none of our constraints, so the pipeline picks from its list.


class PhraseBased(SearchingBackend):
    title = "a phrase-based system"

    def __init__(
        self,
        system: Path | System,
        threads: int,
        pop_limit: int | None = None,
        tokenised: bool = False,
        engine: EngineName = "embedded",
        decoder: StrPath | None = None,
    ) -> None:
        self._stored = stored = system if isinstance(system, System) else read_system(system)
        with ThreadPoolExecutor(1) as pool:  # The engine's time goes to checksums, outside the GIL.
            texts = pool.map(TextProcessor.load, (stored.source_text, stored.target_text))
            self._run_on(open_engine(stored.decoder, engine, decoder, threads, pop_limit))
            source, target = texts
        self.languages, self.is_tokenised = (stored.source, stored.target), tokenised
        self.keeps_case, self.keeps_polarity = not target.settings.lowercase, engine != "moses"
        self._how = Tokenising(source, target, stored.number_classes, tokenised, engine == "moses")

    @classmethod
    def files(cls, system: Path) -> list[Path]:
        stored = read_system(system)
        texts = [*stored.source_text.iterdir(), *stored.target_text.iterdir()]
        models = [feature.path for feature in stored.decoder.features if feature.path]
        return [system / MANIFEST, stored.decoder.table, *models, *sorted(texts)]

    def lookup(self, call: Call) -> Lookup:
        if not isinstance(self._engine, Engine):
            raise InputError(NEEDS_EMBEDDED)
        return Lookup(call.matches or DEFAULT_MATCHES)

    def fits(self, sentence: Segment) -> bool:
        text = sentence.masked()
        is_short = len(text) < 4 * MAX_SENTENCE_WORDS and text.count(" ") < MAX_SENTENCE_WORDS // 2
        if is_short and len(sentence.parts) < MAX_SENTENCE_WORDS // 10:
            return True  # A rough count will do: the search accepts up to 1,000 tokens.
        if len(sentence.parts) > 2 * MAX_SENTENCE_WORDS:
            return False
        return len(SourceTokens(sentence, self._how).words) <= MAX_SENTENCE_WORDS

    def translate(self, requests: Sequence[Request], call: Call) -> list[Result]:
        return [self._result(request, call) for request in requests]

    def close(self) -> None:
        for part in self._engine, self._how.source, self._how.target:
            part.close()

    @cached_property
    def _following(self) -> Engine:
        assert isinstance(self._engine, Engine)
        return following_memory(self._engine, self._stored.memory_weights)

    @cached_property
    def _terms(self) -> "SearchTerms":
        from hybrid_mt.decoding.terms.searching import SearchTerms

        assert isinstance(self._engine, Engine)
        return SearchTerms(self._engine, self._following, self._how)

    def _readings(self, sentence: Segment) -> Iterable[str]:
        return Original(sentence, self._how).readings

    def _result(self, request: Request, call: Call) -> Result:
        sentence, matches, demands = request
        original, engine = Original(sentence, self._how), self._engine
        recalled: Matches = ()
        if matches:
            engine = self._following
            recalled = for_decoder(matches, sentence.prose, self._how)
        terms = None
        if isinstance(engine, Engine) and (demands or call.memory is not None):
            terms = self._terms.of(sentence, original.source, demands, call.memory, matches)
        found, language = [], base_language(self._stored.source)
        count = max(call.count or 1, RIVALS) if call.confidence else call.count
        listed = _search(engine, original, recalled, terms, count)
        shown = listed[: call.count or 1] if isinstance(engine, Engine) else listed
        for entry, origins, unknown in shown:
            segment, quotes = original.rendered(entry.text, origins)
            words = original.words_at(unknown)
            warnings = tuple(f"unknown word: {word}" for word in words)
            is_sure = self.keeps_polarity and not any(is_negative_word(w, language) for w in words)
            found.append(Candidate(segment, entry.score, entry.features, warnings, quotes, is_sure))
        if call.confidence:
            found = self._judge.judged(found, request, original.readings[-1], listed)
        return Result(found, "adapted" if matches else "generic", matches)

    @cached_property
    def _judge(self) -> "SearchJudge":
        from hybrid_mt.backends.judging import SearchJudge

        return SearchJudge(self._stored, self._engine)


def _search(
    engine: Engine | MosesEngine,
    original: Original,
    matches: Matches,
    terms: "SentenceTerms | None",
    count: int | None,
) -> list[Decoded]:
    """The list of the reading that scores best."""
    readings = original.readings
    if not original.source.is_sound:
        return []
    if isinstance(engine, MosesEngine):
        found = (engine.n_best(tokens, max(count or 1, _MOSES_CANDIDATES)) for tokens in readings)
        lists = [[Decoded(e, original.guessed_origins(e.text)) for e in own] for own in found]
    else:
        if count is None and len(readings) > 1:
            count = 1  # Readings are compared by their scores.
        constraints = terms.constraints(original.source) if terms else original.source.constraints()
        lists = [engine.constrained(tokens, count, matches, constraints) for tokens in readings]
    best = max(lists, key=lambda own: own[0].entry.score)
    return list(map(terms.finished, best)) if terms else best

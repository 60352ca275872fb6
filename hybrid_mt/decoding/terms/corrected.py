"""The terms that a memory's corrections ask for in a sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.source_tokens import Tokenising
from hybrid_mt.decoding.terms.lessons import Lesson, Teacher
from hybrid_mt.decoding.terms.rewriting import TermRewriter
from hybrid_mt.glossary.finding import TermIndex, Use
from hybrid_mt.glossary.inflection import are_forms_of_one_word, relatives_of
from hybrid_mt.glossary.obeying import holds_target
from hybrid_mt.glossary.term import Term
from hybrid_mt.glossary.words import WORD, folded
from hybrid_mt.memory.match import Correction, Match
from hybrid_mt.text.segment import Segment

if TYPE_CHECKING:
    from hybrid_mt.memory.memory import Memory

_SHORTEST_WORD_BYTES = 3
_WITNESSES = 4  # The newest corrections with a word, which may bear out a doubtful lesson.
_FEW_CHANGES = 2


class _Corrections:
    """Those of one state of a memory, by the words of their sources."""

    def __init__(
        self, state: str, listed: list[Correction], earlier: "_Corrections | None"
    ) -> None:
        self.state, self._listed = state, listed
        self.terms: dict[str, tuple[Term, ...]] = {}
        self._by_word = defaultdict[str, list[int]](list)
        known = 0
        if earlier and listed[: len(earlier._listed)] == earlier._listed:
            self._by_word, known = earlier._by_word, len(earlier._listed)
        for number in range(known, len(listed)):
            for word in set(WORD.findall(folded(listed[number].source))):
                self._by_word[word].append(number)

    def __bool__(self) -> bool:
        return bool(self._listed)

    def newest_with(self, words: Sequence[str]) -> list[Correction]:
        numbers = {n for word in words for n in self._by_word.get(word, ())[-_WITNESSES:]}
        own = sorted((n for n in numbers if n < len(self._listed)), reverse=True)
        return [self._listed[number] for number in own[:_WITNESSES]]


class CorrectedTerms:
    """For each word, the newest correction that has it decides. Threads may share this."""

    def __init__(self, engine: Engine, how: Tokenising, rewriter: TermRewriter) -> None:
        self._how, self._rewriter = how, rewriter
        self._languages = base_language(how.source.language), base_language(how.target.language)
        self._lessons = lru_cache(50_000)(Teacher(engine, how, rewriter).lessons)
        self._known: WeakKeyDictionary[Memory, _Corrections] = WeakKeyDictionary()
        self._reading = Lock()

    def uses(self, sentence: Segment, memory: "Memory", matches: Sequence[Match]) -> list[Use]:
        if not (corrections := self._corrections(memory)):
            return []
        terms: list[Term] = []
        for word in dict.fromkeys(WORD.findall(folded(sentence.prose))):
            if len(word.encode()) >= _SHORTEST_WORD_BYTES:
                if word not in corrections.terms:
                    corrections.terms[word] = tuple(self._taught(word, corrections))
                terms += corrections.terms[word] or self._restored(word, matches)
        uses = TermIndex(dict.fromkeys(terms), self._languages).uses(sentence) if terms else []
        return [use._replace(is_learnt=True) for use in uses]

    def _corrections(self, memory: "Memory") -> _Corrections:
        with self._reading:
            known, state = self._known.get(memory), memory.state
            if known is None or known.state != state:
                known = self._known[memory] = _Corrections(state, memory.corrections(), known)
            return known

    def _taught(self, word: str, corrections: _Corrections) -> Iterator[Term]:
        found = corrections.newest_with(relatives_of(word, self._languages[0]))
        if not found or self._has_likeliest(word, found[0].target):
            return
        for lesson in self._lessons(found[0].source, found[0].target):
            is_about_word = any(
                are_forms_of_one_word(word, own, self._languages[0]) for own in lesson.source
            )
            if is_about_word and self._is_meant(lesson, found[1:]):
                yield lesson.term

    def _is_meant(self, lesson: Lesson, others: Sequence[Correction]) -> bool:
        """People reword much that they would not want changed in every sentence."""
        return True

    def _restored(self, word: str, matches: Sequence[Match]) -> list[Term]:
        """A correction may bring back the system's own word, where the memory's pairs have another."""
        having = [own for own in matches if word in WORD.findall(folded(own.source))]
        corrected = next((own for own in having if own.correction), None)
        if not corrected or not self._has_likeliest(word, corrected.target):
            return []
        others = [own for own in having if not own.correction]
        if not others or any(self._has_likeliest(word, own.target) for own in others[:2]):
            return []
        return [self._likeliest(word)] if len(self._likeliest(word).target) > 3 else []

    def _likeliest(self, word: str) -> Term:
        chances = self._rewriter.usual.chances(self._how.source.apply_casing(word))
        words = chances.most_common(1)[0][0] if chances else ()
        return Term(word, self._how.target.detokenise(" ".join(words)))

    def _has_likeliest(self, word: str, translation: str) -> bool:
        term = self._likeliest(word)
        return bool(term.target) and holds_target(translation, term, self._languages[1])

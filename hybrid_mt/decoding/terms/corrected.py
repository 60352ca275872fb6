"""The terms that a memory's corrections ask for in a sentence."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, ref

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.source_tokens import Tokenising
from hybrid_mt.decoding.terms.lessons import Lesson, Redrafter, Teacher
from hybrid_mt.decoding.terms.rewriting import TermRewriter
from hybrid_mt.decoding.terms.witnesses import CorrectionIndex, Witnesses
from hybrid_mt.decoding.with_memory import DEFAULT_MATCHES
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
_CACHED = 50_000
_FEW_OTHERS = 2
_LEAST_SIMILARITY = 0.3
_RARE = 0.15


class CorrectedTerms:
    """For each word, the newest correction that has it decides. Threads may share this."""

    def __init__(
        self,
        engine: Engine,
        following: Engine,
        how: Tokenising,
        rewriter: TermRewriter,
        redrafter: Redrafter | None,
    ) -> None:
        self._how, self._rewriter, self._redrafter = how, rewriter, redrafter
        self._languages = base_language(how.source.language), base_language(how.target.language)
        self._teacher = Teacher(engine, following, how, rewriter)
        self._lessons = lru_cache(_CACHED)(self._lessons_of)
        self._indexes: WeakKeyDictionary[Memory, CorrectionIndex] = WeakKeyDictionary()
        self._likeliest = lru_cache(_CACHED)(self._likeliest_term)
        self._terms = lru_cache(_CACHED)(lambda *given: tuple(self._taught(*given)))

    def uses(self, sentence: Segment, memory: "Memory", matches: Sequence[Match]) -> list[Use]:
        found = dict.fromkeys(WORD.findall(folded(sentence.prose)))
        words = [word for word in found if len(word.encode()) >= _SHORTEST_WORD_BYTES]
        forms = (relatives_of(word, self._languages[0]) for word in words)
        witnesses = self._indexes.setdefault(memory, CorrectionIndex()).witnesses(memory, forms)
        # One that has a context speaks of that context alone.
        matches = [own for own in matches if not (own.correction and own.context is not None)]
        if not any(own.correction for own in matches):
            matches = []
        matched = [(own, set(WORD.findall(folded(own.source)))) for own in matches]
        terms: list[Term] = []
        for word, own in zip(words, witnesses, strict=False):
            if own.corrections:
                having = [match for match, its_words in matched if word in its_words]
                terms += self._terms(word, own, ref(memory)) or self._restored(word, having)
        uses = TermIndex(dict.fromkeys(terms), self._languages).uses(sentence) if terms else []
        return [use._replace(is_learnt=True) for use in uses]

    def _taught(self, word: str, witnesses: Witnesses, memory: "ref[Memory]") -> Iterator[Term]:
        source, target = self._languages
        (newest, *earlier), is_recent, is_old = witnesses
        likeliest, nouns = self._likeliest(word).target, self._rewriter.nouns
        # Most words are settled here, without translating the correction. With drafts, though, the
        # table's own word may be the very one that the user had to put back.
        if likeliest and nouns.is_grammatical(likeliest):
            return
        if not (self._redrafter and is_recent) and self._has_likeliest(word, newest.target):
            return
        is_noun = nouns.seems_noun(likeliest)
        if not (is_recent or is_noun) and any(
            self._has_likeliest(word, own.target) for own in earlier
        ):
            return
        for lesson in self._lessons(newest, None if is_old else memory):
            if any(are_forms_of_one_word(word, own, source) for own in lesson.source):
                agreeing = [holds_target(own.target, lesson.term, target) for own in earlier]
                if _is_meant(lesson, agreeing, is_recent):
                    yield lesson.term

    def _lessons_of(self, correction: Correction, memory: "ref[Memory] | None") -> list[Lesson]:
        opened = memory() if memory else None
        found = [] if opened is None else opened.search(correction.source, DEFAULT_MATCHES + 1)
        matches = [own for own in found if not own.correction]
        redrafter = None if opened is None else self._redrafter
        return self._teacher.lessons(correction.source, correction.target, matches, redrafter)

    def _restored(self, word: str, having: Sequence[Match]) -> list[Term]:
        """A correction may bring back the system's own word, where other matches have another."""
        corrected = next((own for own in having if own.correction), None)
        if not corrected or corrected.similarity < _LEAST_SIMILARITY:
            return []
        if not self._has_likeliest(word, corrected.target):
            return []
        others = [own for own in having if not own.correction]
        if not others or any(self._has_likeliest(word, own.target) for own in others[:2]):
            return []
        term, nouns = self._likeliest(word), self._rewriter.nouns
        is_noun = nouns.seems_noun(term.target) and not nouns.is_grammatical(term.target)
        return [term] * is_noun

    def _likeliest_term(self, word: str) -> Term:
        chances = self._rewriter.usual.chances(self._how.source.apply_casing(word))
        words = chances.most_common(1)[0][0] if chances else ()
        return Term(word, self._how.target.detokenise(" ".join(words)))

    def _has_likeliest(self, word: str, translation: str) -> bool:
        term = self._likeliest(word)
        return bool(term.target) and holds_target(translation, term, self._languages[1])


def _is_meant(lesson: Lesson, agreeing: list[bool], is_recent: bool) -> bool:
    """People reword much that they would not want changed in every sentence."""
    if lesson.is_noun and (not lesson.others or 2 * sum(agreeing) > len(agreeing)):
        return True
    is_light = lesson.others <= _FEW_OTHERS
    if not is_recent:  # A doubtful term lapses if earlier corrections go against it.
        return all(agreeing) and (not lesson.others or (is_light and lesson.is_noun))
    if lesson.is_noun:
        return is_light or lesson.chance < _RARE
    return not lesson.others or (is_light and lesson.chance > 0)

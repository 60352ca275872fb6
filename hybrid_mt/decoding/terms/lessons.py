"""The terms that one correction teaches: the words that it has in place of the system's own."""

from typing import NamedTuple

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.source_tokens import Tokenising, as_searched
from hybrid_mt.decoding.terms.changes import Comparer, Draft, is_lettered
from hybrid_mt.decoding.terms.rewriting import TermRewriter
from hybrid_mt.glossary.inflection import bases_of
from hybrid_mt.glossary.term import Term

Words = tuple[str, ...]

_POP_LIMIT = 100  # The draft only has to show which words the system would choose.
_MOST_TOKENS = 80
_MOST_WORDS = 3  # Of a term. More is a rewording.


class Lesson(NamedTuple):
    term: Term
    source: Words  # As they stand in the correction.
    others: int  # How many other content words the correction dropped or added.
    is_noun: bool  # So is the word that it replaces.
    chance: float  # That the table gives it as a translation of this source.


class Teacher:
    def __init__(self, engine: Engine, how: Tokenising, rewriter: TermRewriter) -> None:
        self._engine, self._how = engine.with_pop_limit(_POP_LIMIT), how
        self._nouns, self._usual, self._agreeing = rewriter.nouns, rewriter.usual, rewriter.agreeing
        self._source, self._target = (
            base_language(own.language) for own in (how.source, how.target)
        )
        self._comparer = Comparer(self._nouns, self._usual, self._target)

    def lessons(self, source_text: str, target_text: str) -> list[Lesson]:
        how = self._how
        pair = how.source.encode(source_text), how.target.encode(target_text)
        source, target = (own.split() for own in as_searched(pair, how.number_classes))
        if not source or max(len(source), len(target)) > _MOST_TOKENS:
            return []
        ((entry, origins, _),) = self._engine.constrained(" ".join(source), None, (), None)
        draft = Draft(source, entry.text.split(), origins)
        changes, count = self._comparer.changes(draft, target)
        found = []
        for change in changes:
            words, old, new = (
                tuple(side[own.start : own.stop])
                for side, own in zip((source, draft.words, target), change, strict=True)
            )
            if max(map(len, (words, old, new))) > _MOST_WORDS or not all(
                map(is_lettered, words + new)
            ):
                continue
            if term := self._in_base_forms(words, old, new):
                if term.target == " ".join(new):
                    term = term._replace(
                        gender=self._agreeing.gender_shown(target[: change.new.start])
                    )
                is_known = all(map(self._nouns.knows, new))
                is_noun = self._nouns.seems_noun(old[0])
                is_noun &= not is_known or self._nouns.may_be_noun(term.target.split()[0])
                chance = self._usual.chances(" ".join(words))[new]
                found.append(
                    Lesson(term, words, max(count - len(old) - len(new), 0), is_noun, chance)
                )
        return found

    def _in_base_forms(self, source: Words, old: Words, new: Words) -> Term | None:
        """The new word is taken to be in the slot of the one that it replaces."""
        text, knows = " ".join(source), self._nouns.knows
        known = [
            own for own in bases_of(source, self._source) if self._usual.chances(" ".join(own[0]))
        ]
        base = " ".join(known[0][0]) if known else text
        groups = frozenset(form.group for own, form in known if own == known[0][0]) or frozenset(
            ["one"]
        )
        usual = self._usual.of([text], base, groups)
        slots = next((own.slots for own in usual if own.words == old), groups)
        if "many" not in groups:  # French "gens" is no plural of a term for "person".
            slots = slots - {"many"}
        bases = [own for own, form in bases_of(new, self._target) if form.slot in slots]
        bases = [own for own in bases if all(map(knows, own)) or not all(map(knows, new))]
        if "many" in slots:
            bases = [own for own in bases if not knows(own[0]) or self._nouns.may_be_noun(own[0])]
        bases.sort(key=lambda own: (not all(map(knows, own)), -len("".join(own))))
        detokenised = self._how.target.detokenise
        if not bases and not any(
            own.startswith(("one", "many", "infinitive")) for own in slots or ["one"]
        ):
            return None  # One form of a verb would be wrong in most sentences.
        if not bases or not slots.isdisjoint(("one", "infinitive")):
            return Term(text, detokenised(" ".join(new)))
        return Term(base, detokenised(" ".join(bases[0])))

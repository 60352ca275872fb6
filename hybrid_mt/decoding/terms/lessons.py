"""The terms that one correction teaches: the words that it has in place of the system's own."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.matches import for_decoder
from hybrid_mt.decoding.source_tokens import Tokenising
from hybrid_mt.decoding.terms.changes import Change, Comparer, OwnTranslation, is_lettered
from hybrid_mt.decoding.terms.rewriting import TermRewriter
from hybrid_mt.glossary.form import Words
from hybrid_mt.glossary.inflection import bases_of
from hybrid_mt.glossary.term import Term
from hybrid_mt.memory.match import Match

_POP_LIMIT = 100  # The draft only has to show which words the system would choose.
_MOST_TOKENS = 80
_MOST_WORDS = 3  # Of a term. More is a rewording.


# From a text, its tokens and its matches, to its drafts and the engine that follows them.
Redrafter = Callable[[str, str, Sequence[Match]], tuple[Engine, _native.Drafts | None]]


class Lesson(NamedTuple):
    term: Term
    source: Words  # As they stand in the correction.
    others: int  # How many other content words the correction dropped or added.
    is_noun: bool  # So is the word that it replaces.
    chance: float  # That the table gives it as a translation of this source.


class Teacher:
    def __init__(
        self, engine: Engine, following: Engine, how: Tokenising, rewriter: TermRewriter
    ) -> None:
        self._quick, self._following, self._how = engine.with_pop_limit(_POP_LIMIT), following, how
        self._nouns, self._usual, self._agreeing = rewriter.nouns, rewriter.usual, rewriter.agreeing
        self._source, self._target = (
            base_language(own.language) for own in (how.source, how.target)
        )
        self._comparer = Comparer(self._nouns, self._usual, self._target)

    def lessons(
        self,
        source_text: str,
        target_text: str,
        matches: Sequence[Match] = (),
        redrafter: Redrafter | None = None,
    ) -> list[Lesson]:
        """With its matches and drafts, the system comes closer to what the user corrected."""
        how = self._how
        source, target = map(str.split, how.searched_pair(source_text, target_text))
        if not source or max(len(source), len(target)) > _MOST_TOKENS:
            return []
        engine, recalled = (
            self._following if matches else self._quick,
            for_decoder(matches, source_text, how),
        )
        tokens, drafts = " ".join(source), None
        if redrafter:
            engine, drafts = redrafter(source_text, tokens, matches)
        ((entry, origins, _),) = engine.constrained(tokens, None, recalled, None, drafts)
        own = OwnTranslation(source, entry.text.split(), origins)
        changes, count = self._comparer.changes(own, target)
        found = (self._lesson(change, own, target, count) for change in changes)
        return list(filter(None, found))

    def _lesson(
        self, change: Change, draft: OwnTranslation, target: list[str], count: int
    ) -> Lesson | None:
        sides = zip((draft.source, draft.words, target), change, strict=True)
        source, old, new = (tuple(side[own.start : own.stop]) for side, own in sides)
        is_short = max(map(len, (source, old, new))) <= _MOST_WORDS
        if not is_short or not all(map(is_lettered, source + new)):
            return None
        is_name = new[0][0].isupper() and old[0][0].islower() and change.new.start > 0
        if is_name and not self._nouns.has_capitals:
            return None
        usual = self._usual.chances(" ".join(source))
        likeliest = max(usual, key=usual.__getitem__, default=old)
        is_noun = all(self._nouns.seems_noun(own[0]) for own in (old, likeliest))
        # French "touche" is a noun after its article, and a verb elsewhere.
        has_article = self._nouns.function_words.intersection(target[: change.new.start][-1:])
        verb = None if is_noun and has_article else self._verb_of(new)
        base, groups = self._source_base(source)
        if verb and self._verb_of(old):
            term = Term(base, " ".join(verb), part_of_speech="verb")
        elif noun := self._base_of(new, self._slots(source, base, groups, old)):
            term = Term(base, self._how.target.detokenise(" ".join(noun)))
        else:
            gender = self._agreeing.gender_shown(target[: change.new.start])
            term = Term(" ".join(source), self._how.target.detokenise(" ".join(new)), gender=gender)
        is_noun &= not verb and self._nouns.may_be_noun(term.target.split()[0])
        return Lesson(term, source, max(count - len(old) - len(new), 0), is_noun, usual[new])

    def _source_base(self, source: Words) -> tuple[str, frozenset[str]]:
        """Its dictionary form, and how it is inflected here."""
        readings = bases_of(source, self._source)
        known = [own for own in readings if self._usual.chances(" ".join(own[0]))]
        if not known:
            return " ".join(source), frozenset(["one"])
        base = known[0][0]
        return " ".join(base), frozenset(form.group for own, form in known if own == base)

    def _verb_of(self, words: Words) -> Words | None:
        """The infinitive, if they are known as a verb and not as a noun."""
        if self._nouns.is_noun(words[0]) or (self._nouns.has_capitals and words[0].istitle()):
            return None
        words = words[0].lower(), *words[1:]
        bases = [
            words,
            *(own for own, form in bases_of(words, self._target) if form.kind == "verb"),
        ]
        return next(filter(self._usual.is_verb, bases), None)

    def _slots(
        self, source: Words, base: str, groups: frozenset[str], old: Words
    ) -> frozenset[str]:
        usual = self._usual.of([" ".join(source)], base, groups)
        slots = next((own.slots for own in usual if own.words == old), groups)
        # French "gens" is no plural of a term for "person".
        return slots if "many" in groups else slots - {"many"}

    def _base_of(self, new: Words, slots: frozenset[str]) -> Words | None:
        """The new word is taken to be in the slot of the one that it replaces."""
        knows = self._nouns.knows
        if "one" in slots or "infinitive" in slots:
            return None
        bases = [own for own, form in bases_of(new, self._target) if form.slot in slots]
        if all(map(knows, new)):
            bases = [
                own
                for own in bases
                if knows(own[0])
                and (self._nouns.is_rare(new[0]) or not self._nouns.is_rare(own[0]))
            ]
        return max(bases, key=lambda own: (all(map(knows, own)), len("".join(own))), default=None)

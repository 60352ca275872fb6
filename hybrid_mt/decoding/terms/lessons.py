"""The terms that one correction teaches: the words that it has in place of the system's own."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.source_tokens import Tokenising, as_searched
from hybrid_mt.decoding.terms.rewriting import TermRewriter
from hybrid_mt.glossary.inflection import are_forms_of_one_word, bases_of
from hybrid_mt.glossary.term import Term
from hybrid_mt.glossary.words import WORD

_POP_LIMIT = 100  # The draft only has to show which words the system would choose.
_MOST_TOKENS = 80
_MOST_WORDS = 3  # Of a term. More is a rewording.
_SHORTEST_TERM_BYTES = 4  # An article that changed with its noun must not be forced on others.


class Lesson(NamedTuple):
    term: Term
    source: tuple[str, ...]  # As they stand in the correction, as does the next.
    target: tuple[str, ...]
    changes: int  # How many places the correction changed, this one included.


class Teacher:
    def __init__(self, engine: Engine, how: Tokenising, rewriter: TermRewriter) -> None:
        self._engine, self._how, self._rewriter = engine.with_pop_limit(_POP_LIMIT), how, rewriter
        self._source, self._target = (
            base_language(own.language) for own in (how.source, how.target)
        )

    def lessons(self, source_text: str, target_text: str) -> list[Lesson]:
        how = self._how
        pair = how.source.encode(source_text), how.target.encode(target_text)
        source, target = (own.split() for own in as_searched(pair, how.number_classes))
        if not source or max(len(source), len(target)) > _MOST_TOKENS:
            return []
        ((entry, origins, _),) = self._engine.constrained(" ".join(source), None, (), None)
        draft = entry.text.split()
        dropped, added = self._changed(draft, target), self._changed(target, draft)
        found = []
        for old, new in self._paired(source, draft, target, origins, dropped, added):
            if not (places := [origins[at] for at in old if origins[at] >= 0]):
                continue
            words = tuple(source[min(places) : max(places) + 1])
            wanted = tuple(target[new.start : new.stop])
            if max(len(words), len(wanted)) <= _MOST_WORDS and all(
                map(is_lettered, words + wanted)
            ):
                term = self._in_base_forms(words, wanted, tuple(draft[old.start : old.stop]))
                found.append(Lesson(term, words, wanted, max(len(dropped), len(added))))
        return found

    def _is_content(self, word: str) -> bool:
        is_long = len(word.encode()) >= _SHORTEST_TERM_BYTES
        return (
            is_long
            and is_lettered(word)
            and word.lower() not in self._rewriter.nouns.function_words
        )

    def _changed(self, words: list[str], others: list[str]) -> list[range]:
        """The runs of content words that the other side lacks, in any form."""
        spare = [own.lower() for own in others]
        missing = []
        for at, word in enumerate(map(str.lower, words)):
            if word in spare:
                spare.remove(word)
            elif self._is_content(word):
                missing.append(at)
        missing = [
            at
            for at in missing
            if not any(
                are_forms_of_one_word(words[at], own, self._target)
                for own in others
                if own.lower() in spare
            )
        ]
        runs: list[range] = []
        for at in missing:
            joins = (
                runs
                and at - runs[-1].stop <= 1
                and all(
                    not self._is_content(own) and own.isalpha() for own in words[runs[-1].stop : at]
                )
            )
            runs[len(runs) - bool(joins) :] = [range(runs[-1].start if joins else at, at + 1)]
        return runs

    def _paired(
        self,
        source: list[str],
        draft: list[str],
        target: list[str],
        origins: Sequence[int],
        dropped: list[range],
        added: list[range],
    ) -> Iterator[tuple[range, range]]:
        if len(dropped) == len(added) == 1 and len(dropped[0]) == 1:
            yield dropped[0], added[0]
            return
        if not dropped or not added:
            return
        links = _native.align_pair(self._engine.table, source, target)
        edits = SequenceMatcher(None, draft, target, autojunk=False).get_opcodes()
        for old in dropped:
            for new in added:
                own = {(s, t) for s, t in links if t in new and s in origins[old.start : old.stop]}
                words = [
                    (old.start + origins[old.start : old.stop].index(s), t) for s, t in sorted(own)
                ]
                is_one_to_one = (
                    len(words) == len({s for s, _ in words}) == len({t for _, t in words})
                )
                if (
                    len(old) == len(new) == len(words) > 1
                    and is_one_to_one
                    and self._are_known(source, target, own)
                ):
                    yield from ((range(s, s + 1), range(t, t + 1)) for s, t in words)
                elif own or _is_replaced(old, new, edits, dropped, added):
                    yield old, new

    def _are_known(self, source: list[str], target: list[str], links: set[tuple[int, int]]) -> bool:
        """Whether the table explains all of these links but one, so that they are not guesses."""
        chances = self._rewriter.usual.chances
        return sum((target[t],) not in chances(source[s]) for s, t in links) <= 1

    def _in_base_forms(
        self, source: tuple[str, ...], target: tuple[str, ...], old: tuple[str, ...]
    ) -> Term:
        """The new word is taken to be in the slot of the one that it replaces."""
        usual, knows = self._rewriter.usual, self._rewriter.nouns.knows
        text, groups = " ".join(source), frozenset(["one"])
        known = [own for own in bases_of(source, self._source) if usual.chances(" ".join(own[0]))]
        base = " ".join(known[0][0]) if known else text
        groups = frozenset(form.group for own, form in known if own == known[0][0]) or groups
        slots = next(
            (own.slots for own in usual.of([text], base, groups) if own.words == old), groups
        )
        bases = [
            own for own, form in bases_of(target, self._target) if form.slot in slots - {"one"}
        ]
        bases.sort(key=lambda own: (not all(map(knows, own)), -len("".join(own))))
        if not bases or not slots.isdisjoint(("one", "infinitive")):
            return Term(text, " ".join(target))
        return Term(base, " ".join(bases[0]))


def is_lettered(word: str) -> bool:
    return (
        all(len(own) > 1 or own.isalpha() for own in WORD.findall(word))
        and not any(map(str.isdigit, word))
        and word != "-"
    )


def _is_replaced(
    old: range,
    new: range,
    edits: Sequence[tuple[str, int, int, int, int]],
    dropped: list[range],
    added: list[range],
) -> bool:
    """Whether the two are all that one edit changes."""
    return any(
        [own for own in dropped if first <= own.start < last] == [old]
        and [own for own in added if start <= own.start < end] == [new]
        for _, first, last, start, end in edits
    )

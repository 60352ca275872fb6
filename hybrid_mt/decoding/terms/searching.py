"""One sentence's terms, from a glossary and from corrections, as the search takes them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from hybrid_mt import _native
from hybrid_mt.decoding.engine import Decoded, Engine
from hybrid_mt.decoding.source_tokens import Anchor, SourceTokens, Tokenising, Zone
from hybrid_mt.decoding.terms.agreeing import Agreeing
from hybrid_mt.decoding.terms.corrected import CorrectedTerms
from hybrid_mt.decoding.terms.counted import Count, Counting
from hybrid_mt.decoding.terms.lessons import Redrafter
from hybrid_mt.decoding.terms.nouns import Agreement, Nouns
from hybrid_mt.decoding.terms.placing import placed_uses
from hybrid_mt.decoding.terms.rewriting import JOINER, SearchedTerm, TermRewriter
from hybrid_mt.glossary.finding import Use
from hybrid_mt.glossary.obeying import Demands
from hybrid_mt.glossary.writing import suits_search
from hybrid_mt.memory.match import Match
from hybrid_mt.text.segment import Segment

if TYPE_CHECKING:
    from hybrid_mt.memory.memory import Memory


class SentenceTerms(NamedTuple):
    terms: list[tuple[int, int, SearchedTerm]]
    banned: list[str]
    edges: set[int]  # Of the source's codes.
    counts: dict[int, Count | None]  # By the first token of each term.
    nouns: Nouns
    agreeing: Agreeing
    counting: Counting

    def constraints(self, tokens: SourceTokens) -> _native.Constraints:
        terms = [(begin, end, term.native) for begin, end, term in self.terms]
        return tokens.constraints(terms, self.banned)

    def finished(self, found: Decoded) -> Decoded:
        if not self.terms:
            return found
        tokens = [token.split(JOINER) for token in found.entry.text.split()]
        words = [word for own in tokens for word in own]
        origins = [origin for own, origin in zip(tokens, found.origins, strict=True) for _ in own]
        for begin, end, term in self.terms:
            for at in (at for at, origin in enumerate(origins) if begin <= origin < end):
                rest = tuple(word.lower() for word in words[at:])
                if forms := [own for own in term.forms if rest[: len(own)] == own]:
                    form = max(forms, key=len)
                    noun, start = term.forms[form], at
                    if count := self.counts[begin]:
                        stray = self.counting.stray_article(words, origins, at, count, noun)
                        start -= len(words[stray])
                        del words[stray], origins[stray]
                    self._fit(words, origins, range(start, start + len(form)), end, noun)
                    break
        return found._replace(entry=replace(found.entry, text=" ".join(words)), origins=origins)

    def _fit(
        self, words: list[str], origins: list[int], own: range, end: int, noun: Agreement
    ) -> None:
        """`end` is the place of the source word after the term."""
        start, stop = own.start, own.stop
        is_next = origins[stop : stop + 1] == [end] and end not in self.edges
        if (
            is_next
            and self.agreeing.joins(words[stop - 1], words[stop])
            and self.nouns.is_noun(words[stop])
        ):
            noun = self.nouns.agreement((words[stop],))
            words[stop - 1 : stop + 1] = [f"{words[stop - 1]}-{words[stop]}"]
            del origins[stop - 1]
        self.agreeing.fit(words, origins, start, stop, noun)


class SearchTerms:
    def __init__(
        self, engine: Engine, following: Engine, how: Tokenising, redrafter: Redrafter | None
    ) -> None:
        """`following` is the same engine, as it follows a memory."""
        self._redrafter = redrafter
        self._engines, self._how = (engine, following), how
        self._rewriter = TermRewriter(engine, how)

    def of(
        self,
        sentence: Segment,
        tokens: SourceTokens,
        demands: Demands | None,
        memory: "Memory | None",
        matches: Sequence[Match],
    ) -> SentenceTerms:
        """The glossary overrules a correction."""
        uses, forbidden = demands or Demands()
        banned = [own for term in forbidden for own in self._rewriter.spellings(term)]
        if memory is not None:
            learnt = (
                use
                for use in self._corrected.uses(sentence, memory, matches)
                if suits_search(use)
                and not any(_overlap(use, other) for other in uses)
                and not any(term.target in banned for term in use.terms)
            )
            uses = tuple(sorted([*uses, *learnt], key=lambda use: use.start))
        placed = placed_uses(uses, tokens, self._how)
        terms = [(begin, end, self._rewriter.term(use)) for begin, end, use in placed]
        spans: list[Anchor | Zone] = [*tokens.anchors, *tokens.zones]
        edges = {edge for own in spans for edge in (own.begin, own.end)}
        own = self._rewriter
        counts = {begin: own.counting.count_before(tokens, begin) for begin, _, _ in terms}
        return SentenceTerms(terms, banned, edges, counts, own.nouns, own.agreeing, own.counting)

    @cached_property
    def _corrected(self) -> CorrectedTerms:
        return CorrectedTerms(*self._engines, self._how, self._rewriter, self._redrafter)


def _overlap(use: Use, other: Use) -> bool:
    return use.start < other.end and other.start < use.end

"""Finding terms in a text, whatever their inflection."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from hybrid_mt.glossary.form import Form
from hybrid_mt.glossary.inflection import forms_of, inflection_of, possible_bases
from hybrid_mt.glossary.term import Term
from hybrid_mt.glossary.words import HYPHENS, WORD, folded, key_of, readable, reading_of
from hybrid_mt.text.capitals import is_all_capitals
from hybrid_mt.text.morphology.clitics import CLITICS
from hybrid_mt.text.morphology.stems import stemmer_of
from hybrid_mt.text.scripts import has_unspaced
from hybrid_mt.text.segment import PAIRED, Segment
from hybrid_mt.text.segmenting import word_edges

# Other words must be marked as adjectives, or French "port" would be found in "porte".
_LIKE_ADJECTIVE = re.compile(r"(?:é|if|eux|el|al|ivo|ado|ido|ato|oso|ico)$")
_CACHED_WORDS = 50_000
_SHORTEST_RARE = 3
_LONGEST_PARTICLE = 2  # "mail" is no term in "e-mail", nor "log" in "log-in".


class Use(NamedTuple):
    """One place where a text has a term."""

    start: int  # In the text's `readable` form, as is the next.
    end: int
    text: str
    terms: tuple[Term, ...]  # All the rows that apply.
    groups: frozenset[str]  # How it is inflected there, such as "many". "one" if it is not.
    is_learnt: bool = False  # It comes from a correction, and not from a glossary.

    @property
    def allowed(self) -> list[Term]:
        return [term for term in self.terms if term.status != "forbidden"]

    @property
    def wanted(self) -> list[Term]:
        return [term for term in self.allowed if term.status != "admitted"] or self.allowed


class TermIndex:
    def __init__(self, terms: Iterable[Term], languages: tuple[str, str]) -> None:
        self._source, self._target = languages
        self._stem = None if inflection_of(self._source) else stemmer_of(self._source)
        self._clitics = CLITICS.get(self._source)
        self._terms: dict[str, list[Term]] = {}
        self._beginnings: set[str] = set()
        for term in terms:
            key = term.source.lower()
            if not (key.isascii() and key.replace(" ", "").isalpha()) or "  " in key:
                key = key_of(key)
            if self._stem:
                key = " ".join(map(self._stem, key.split()))
            self._terms.setdefault(key, []).append(term)
            while (key := key.rpartition(" ")[0]) and key not in self._beginnings:
                self._beginnings.add(key)
        self._words = set(" ".join(self._terms).split())
        self._readings = lru_cache(_CACHED_WORDS)(self._readings_of)

    def __bool__(self) -> bool:
        return bool(self._terms)

    def uses(self, segment: Segment) -> list[Use]:
        """In order. Of terms that overlap, the longest wins. The segment's codes are known."""
        text = readable(segment)
        words = list(WORD.finditer(text))
        readings = [self._readings(word[0]) for word in words]
        found = []
        edges = word_edges(text) if any(readings) and has_unspaced(text) else None
        for first in (at for at, own in enumerate(readings) if own):
            for last, terms in self._from(first, readings):
                start, end = words[first].start(), words[last].end()
                if edges is not None and _cuts_words(text, edges, start, end):
                    continue
                if _is_whole(text, start, end) and not _cuts_codes(segment, start, end):
                    own = [word[0] for word in words[first : last + 1]]
                    if fitting := self._fitting(terms, own, text, "-" in text[start:end]):
                        found.append((last - first, Use(start, end, text[start:end], *fitting)))
        # A row that only forbids something takes no place from one that asks for something.
        uses = [use for _, use in found if not use.allowed]
        taken: set[int] = set()
        for _, use in sorted(found, key=lambda own: (-own[0], -len(own[1].text))):
            if use.allowed and taken.isdisjoint(place := range(use.start, use.end)):
                taken.update(place)
                uses.append(use)
        return sorted(uses, key=lambda use: use.start)

    def _readings_of(self, word: str) -> list[str]:
        """The words of terms that it could be a form of."""
        word = folded(word)
        own = [self._stem(word)] if self._stem else [word, *possible_bases(word, self._source)]
        if self._clitics:
            own += map(self._stem or str, self._clitics.likely_stems(word))
        return [base for base in dict.fromkeys(own) if base in self._words]

    def _from(
        self, first: int, readings: Sequence[Sequence[str]]
    ) -> Iterator[tuple[int, list[Term]]]:
        """The rows that may start at a word, by the word that they end at."""
        keys = readings[first]
        for last in range(first, len(readings)):
            if last > first:
                keys = [f"{key} {word}" for key in keys for word in readings[last]]
            if terms := [term for key in keys for term in self._terms.get(key, ())]:
                yield last, terms
            if not (keys := [key for key in keys if key in self._beginnings]):
                return

    def _fitting(
        self, terms: list[Term], words: list[str], text: str, has_hyphen: bool
    ) -> tuple[tuple[Term, ...], frozenset[str]] | None:
        """The rows that come closest to the words, in inflection, then case, then hyphens."""
        ranked: dict[tuple[bool, ...], list[tuple[Term, set[str]]]] = {}
        for term in terms:
            own = WORD.findall(term.source)
            same_case = all(map(_has_same_case, own, words))
            if not same_case and self._needs_its_case(term, own, words, text):
                continue
            if groups := self._groups(term, own, words):
                is_plain = [*map(folded, own)] == [*map(folded, words)]
                rank = is_plain, same_case, has_hyphen == ("-" in term.source)
                ranked.setdefault(rank, []).append((term, groups))
        if not ranked:
            return None
        asking = [rank for rank in ranked if any(t.status != "forbidden" for t, _ in ranked[rank])]
        best = ranked[max(asking or ranked)]
        others = (t for own in ranked.values() for t, _ in own if t.status == "forbidden")
        rows = dict.fromkeys([*(term for term, _ in best), *others])
        return tuple(rows), frozenset(group for _, groups in best for group in groups)

    def _needs_its_case(self, term: Term, own: list[str], words: list[str], text: str) -> bool:
        """Names and abbreviations do: "Word" is not "word", nor "IT" "it"."""
        if term.source.islower() or is_all_capitals(text):
            return False
        if term.status == "keep" or any(word[1:] != word[1:].lower() for word in own):
            pairs = zip(own, words, strict=False)
            return not all(base.islower() or _has_same_case(base, word) for base, word in pairs)
        return self._source == "de" and own[-1][0].isupper() and words[-1].islower()

    def _groups(self, term: Term, own: list[str], words: list[str]) -> set[str]:
        wanted = [*map(folded, words)]
        if [*map(folded, own)] == wanted:
            return {"one"}
        if self._stem:
            return set() if term.status == "keep" else {"other"}
        return {
            form.group
            for form in forms_of(tuple(own), self._source, term.part_of_speech)
            if [*map(folded, form.words)] == wanted and self._may_be(term, form)
        }

    def _may_be(self, term: Term, form: Form) -> bool:
        """A term such as "link" is not found in "linked" if its translation is a noun."""
        if form.kind == "noun" or term.part_of_speech == form.kind:
            return True
        if term.status == "keep":
            return False
        if form.kind == "adjective":
            is_likely = self._source in ("de", "ru") or len(form.words) > 1
            return is_likely or bool(_LIKE_ADJECTIVE.search(term.source))
        forms = forms_of(tuple(WORD.findall(term.target)), self._target)
        return any(own.kind == "verb" for own in forms)


def _has_same_case(base: str, word: str) -> bool:
    return base[:2].isupper() == word[:2].isupper() and base[0].isupper() == word[0].isupper()


def _is_whole(text: str, start: int, end: int) -> bool:
    before = WORD.findall(text[max(start - 4, 0) : start])[-1:] if start else []
    after = WORD.findall(text[end : end + 4])[:1]
    joined = before * (text[start - 1 : start] in HYPHENS) + after * (
        text[end : end + 1] in HYPHENS
    )
    return not any(word.isalpha() and len(word) <= _LONGEST_PARTICLE for word in joined)


def _cuts_words(text: str, edges: set[int], start: int, end: int) -> bool:
    """京都 is not in 東京都. But the dictionary may join a rare word's edge to a neighbour."""
    inside = [at for at in (start, end) if 0 < at < len(text) and at not in edges]
    cuts = sum(all(map(has_unspaced, text[at - 1 : at + 1])) for at in inside)
    is_rare = end - start >= _SHORTEST_RARE and not edges.isdisjoint(range(start + 1, end))
    return cuts > (is_rare or end - start > _SHORTEST_RARE)


def _cuts_codes(segment: Segment, start: int, end: int) -> bool:
    """A term holds a code whole or not at all, and both halves of a pair or neither."""
    lengths = (len(own if isinstance(own, str) else reading_of(own)) for own in segment.parts)
    halves: set[int | None] = set()
    for part, (first, last) in zip(
        segment.parts, pairwise(accumulate(lengths, initial=0)), strict=True
    ):
        if not isinstance(part, str) and first < end and start < last:
            if first < start or end < last:
                return True
            halves ^= {part.pair} if part.role in PAIRED else set()
    return bool(halves)

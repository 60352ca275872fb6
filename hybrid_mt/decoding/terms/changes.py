"""Which words of a system's draft a correction replaced, and by which."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from hybrid_mt.decoding.terms.nouns import Nouns
from hybrid_mt.decoding.terms.usual import UsualTranslations
from hybrid_mt.glossary.inflection import are_forms_of_one_word
from hybrid_mt.glossary.words import WORD

_SHORTEST_TERM_BYTES = 3
_JOINERS = ("", "of", "de", "d&apos;", "d ’", "di", "van")
_ENDING = 2  # Letters.
_NEAR_SHARE = 0.25  # Of a sentence's length.
_NEAR = 2  # A phrase's links are often off by a word or two.


class Change(NamedTuple):
    source: range
    old: range  # In the draft.
    new: range  # In the correction.


class OwnTranslation(NamedTuple):
    source: list[str]
    words: list[str]
    origins: Sequence[int]


class Comparer:
    def __init__(self, nouns: Nouns, usual: UsualTranslations, language: str) -> None:
        self._nouns, self._usual, self._language = nouns, usual, language

    def changes(self, draft: OwnTranslation, corrected: list[str]) -> tuple[list[Change], int]:
        """Those that are clear, and how many content words went and came in all."""
        dropped, added = (
            self._missing(draft.words, corrected),
            self._missing(corrected, draft.words),
        )
        count = len(dropped) + len(added)
        origins = {at: self._origin(draft, at) for at in dropped}
        kept = {
            draft.origins[at]
            for at, own in enumerate(draft.words)
            if at not in origins and self._is_content(own)
        }
        free = [at for at in range(len(draft.source)) if at not in kept or at in origins.values()]
        outlines = self._outline(draft.words, dropped), self._outline(corrected, added)
        found = []
        # First the words that the table knows as other translations, so that the rest stand alone.
        for new in list(added):
            chances = {at: self._chance(draft.source[at], corrected[new]) for at in free}
            if new in added and any(chances.values()):
                source = max(chances, key=chances.__getitem__)
                own = [at for at in dropped if origins[at] == source]
                run = next(run for run in self._runs(corrected, added) if new in run)
                words = run if len(run) <= len(own) else _span([new])
                added = [at for at in added if at not in words]
                free.remove(source)
                dropped = [at for at in dropped if at not in own]
                if own:
                    found.append(Change(_span([source]), _span(own), words))
        runs = self._runs(draft.words, dropped), self._runs(corrected, added)
        pairs = list(_paired(runs, outlines))
        for old, words in [*pairs, *self._by_place(draft.words, corrected, runs, pairs)]:
            sources = {origins[at] for at in old if origins.get(at, -1) >= 0}
            if sources and len(sources) == len(span := _span(sorted(sources))):
                found.append(Change(span, old, words))
        return [self._widened(own, draft, corrected) for own in found], count

    def _widened(self, change: Change, draft: OwnTranslation, corrected: list[str]) -> Change:
        """To all of a compound's source, and to all of a source word's translation."""
        source, old, new = change

        def chance(words: range, translation: range) -> float:
            if min(words.start, translation.start) < 0:
                return 0
            usual = self._usual.chances(" ".join(draft.source[words.start : words.stop]))
            return usual[tuple(draft.words[translation.start : translation.stop])]

        taken = {origin for at, origin in enumerate(draft.origins) if at not in old}
        others = [word for at, word in enumerate(draft.words) if at not in old]
        near = (at for at in (source.start - 1, source.stop) if 0 <= at < len(draft.source))
        taken |= {at for at in near if any(self._chance(draft.source[at], own) for own in others)}
        for before, after in (1, 0), (0, 1):
            wider = range(source.start - before, source.stop + after)
            added = wider[0 if before else -1]
            if (
                0 <= added < len(draft.source)
                and added not in taken
                and is_lettered(draft.source[added])
            ):
                is_small = len(draft.source[added].encode()) <= _SHORTEST_TERM_BYTES
                source = (
                    wider
                    if not is_small and chance(wider, old) > 2 * chance(source, old)
                    else source
                )
            olds, news = (range(own.start - before, own.stop + after) for own in (old, new))
            edge = 0 if before else -1
            if 0 <= olds[edge] < len(draft.words) and 0 <= news[edge] < len(corrected):
                is_kept = draft.words[olds[edge]].lower() == corrected[news[edge]].lower()
                if (
                    is_kept
                    and draft.origins[olds[edge]] in source
                    and chance(source, olds) > chance(source, old)
                ):
                    old, new = olds, news
        return Change(source, old, new)

    def _by_place(
        self,
        draft: list[str],
        corrected: list[str],
        runs: tuple[list[range], list[range]],
        paired: list[tuple[range, range]],
    ) -> Iterator[tuple[range, range]]:
        """A rare word is more likely a term than a rewording. It replaces the nearest lost noun."""
        olds, news = (
            [own for own in runs[at] if all(own != pair[at] for pair in paired)] for at in (0, 1)
        )
        olds = [own for own in olds if any(self._nouns.seems_noun(draft[at]) for at in own)]
        for new in (at for run in news for at in run if self._nouns.is_rare(corrected[at])):
            distances = [abs(own.start / len(draft) - new / len(corrected)) for own in olds]
            if distances and min(distances) <= _NEAR_SHARE:
                yield olds.pop(distances.index(min(distances))), _span([new])

    def _is_content(self, word: str) -> bool:
        is_long = len(word.encode()) >= _SHORTEST_TERM_BYTES
        return is_long and is_lettered(word) and not self._nouns.is_grammatical(word)

    def _missing(self, words: list[str], others: list[str]) -> list[int]:
        """The content words that the other side lacks, in any form."""
        spare, missing = [own.lower() for own in others], []
        for at, word in enumerate(words):
            if word.lower() in spare:
                spare.remove(word.lower())
            elif self._is_content(word):
                missing.append(at)
        return [
            at
            for at in missing
            if not any(are_forms_of_one_word(words[at], own, self._language) for own in spare)
        ]

    def _runs(self, words: list[str], places: list[int]) -> list[range]:
        """A word for "of" may join two, as in "barre d'outils"."""
        runs: list[range] = []
        for at in places:
            if runs and " ".join(words[runs[-1].stop : at]) in _JOINERS:
                runs[-1] = range(runs[-1].start, at + 1)
            else:
                runs.append(range(at, at + 1))
        return runs

    def _origin(self, draft: OwnTranslation, at: int) -> int:
        if (linked := draft.origins[at]) < 0:
            return linked
        near = range(max(linked - _NEAR, 0), min(linked + _NEAR + 1, len(draft.source)))
        chances = {own: self._chance(draft.source[own], draft.words[at]) for own in near}
        return max(chances, key=chances.__getitem__) if any(chances.values()) else linked

    def _chance(self, source: str, word: str) -> float:
        """Of the word in any form, roughly."""
        start = word[: max(len(word) - _ENDING, 4)].lower()
        return sum(
            chance
            for own, chance in self._usual.chances(source).items()
            if len(own) == 1
            and own[0].lower().startswith(start)
            and len(own[0]) <= len(word) + _ENDING
        )

    def _outline(self, words: list[str], changed: list[int]) -> dict[int, object]:
        """A changed word equals no other. The rest count by their start, which inflection keeps."""
        return {
            at: object() if at in changed else word[:3].lower()
            for at, word in enumerate(words)
            if self._is_content(word) or not (word[0].isalpha() or word == "’")
        }


def is_lettered(word: str) -> bool:
    pieces = WORD.findall(word.removesuffix("&apos;"))
    return (
        bool(pieces) and all(own[0].isalpha() for own in pieces) and not any(map(str.isdigit, word))
    )


def _paired(
    runs: tuple[list[range], list[range]], outlines: tuple[dict[int, object], dict[int, object]]
) -> Iterator[tuple[range, range]]:
    """Those that are all there is, or that lie in turn between the same two unchanged words."""
    if len(runs[0]) == len(runs[1]) == 1:
        yield runs[0][0], runs[1][0]
        return
    places = [list(own) for own in outlines]
    matcher = SequenceMatcher(None, [*outlines[0].values()], [*outlines[1].values()], False)
    for _, first, last, start, end in matcher.get_opcodes():
        old = [own for own in runs[0] if own.start in places[0][first:last]]
        new = [own for own in runs[1] if own.start in places[1][start:end]]
        if len(old) == len(new) <= 2:
            yield from zip(old, new, strict=True)


def _span(places: list[int]) -> range:
    return range(min(places), max(places) + 1)

"""Faults of a corpus as a whole, which the user must mend and no cleaning could."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.cleaning.languages import is_foreign, named
from hybrid_mt.cleaning.pairs import Pairs
from hybrid_mt.cleaning.shifts import COMPARED_LENGTHS, shifts
from hybrid_mt.cleaning.stretches import best_stretch
from hybrid_mt.cleaning.survey import Sample, Survey
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.corpus.formats import corpus_files, read_corpus
from hybrid_mt.corpus.languages import base_language, language_name
from hybrid_mt.errors import InputError, StrPath, argument
from hybrid_mt.pools.words import word_counts
from hybrid_mt.runtime.streaming import batches_of
from hybrid_mt.text.identifying import taken_for

_CHECKED_PAIRS, _CHECKED_WORDS = 2000, 100_000
_BATCH = 4096
_FEWEST_WITNESSES = 10
_FEWEST_IN_COPY = 8  # Words on both sides. Shorter labels are often the same in two languages.
# The least share of a corpus that each fault must cover. A catalogue may have untranslated parts.
_SHIFTED, _SWAPPED, _FOREIGN, _COPIED = 0.1, 0.1, 0.25, 0.5
_FEWEST_FOR_CORRELATION, _LEAST_SPREAD, _LEAST_CORRELATION = 200, 0.3, 0.2

_Entry = TypeVar("_Entry")


class BrokenError(InputError):
    def offering_no_clean(self) -> InputError:
        """For the commands that have that option."""
        option = argument("clean", False)
        return InputError(f"{self.marked}, or pass {option} to take the text as it is")


class Breakage(NamedTuple):
    start: int  # The row where it starts, roughly.
    cause: str

    def error(self, corpus: StrPath, number: int, unit: str) -> BrokenError:
        """`number` is that of the line or the pair at `start`."""
        place = f"from about {unit} {number:,} on" if self.start else "from the start"
        return BrokenError.at(corpus, None, f"{place}, {self.cause}; mend that")


def require_sound(corpus: StrPath, source: str, target: str, encoding: str) -> None:
    """Reads the corpus once, and refuses it if much of it is broken in one way."""
    pairs = read_corpus(corpus, source, target, encoding=encoding, with_empty=True)
    deque(watched(pairs, lambda pair: pair, corpus, source, target), maxlen=0)


def watched(
    entries: Iterator[_Entry],
    lines_of: Callable[[_Entry], tuple[str, str]],
    corpus: StrPath,
    source: str,
    target: str,
) -> Iterator[_Entry]:
    """Passes on a corpus that is read only once, and refuses it at its end if it is broken."""
    survey, is_filled = Survey(1, _CHECKED_WORDS), bytearray()
    for some in batches_of(entries, _BATCH):
        pairs = list(map(lines_of, some))
        marks = [bool(first.strip() and second.strip()) for first, second in pairs]
        is_filled += bytes(marks)
        survey.add(Pairs.of(*zip(*pairs, strict=True)).text.where(np.array(marks)))
        yield from some
    if len(survey) and (found := breakage(survey.lengths, survey.sample, (source, target))):
        unit = "line" if len(corpus_files(corpus, source, target)) == 2 else "pair"
        row = np.flatnonzero(np.frombuffer(is_filled, np.bool_))[found.start]
        raise found.error(corpus, row + 1, unit).offering_no_clean()


def breakage(
    lengths: NDArray[np.uint16], sample: Sample, languages: Sequence[str], least_share: float = 0
) -> Breakage | None:
    """The first fault that covers its own least share of the corpus, and `least_share` too."""
    rows = np.arange(0, len(sample.rows), len(sample.rows) // _CHECKED_PAIRS + 1)
    batch, rows = sample.batch.take(rows), sample.rows[rows]
    names = [named(side) for side in batch.sides]
    for witnesses, faulty, share, cause in _suspicions(batch, names, languages):
        votes = np.where(faulty[witnesses], 1.0, -1.0)
        start, end, total = best_stretch(votes)
        is_large = end - start >= max(share, least_share) * len(votes)
        if is_large and total >= max(_FEWEST_WITNESSES, (end - start) / 2):
            return Breakage(int(rows[witnesses][start]) if start else 0, cause)
    if found := shifts(lengths, max(_SHIFTED, least_share)):
        return Breakage(found[0].start, found[0].cause)
    is_prose = all(np.mean(own != "") > 0.5 for own in names) if len(batch) else False
    if is_prose and _are_unrelated(lengths):
        return Breakage(0, "the lines of the two sides do not translate each other")
    return None


def _suspicions(
    batch: Batch, names: Sequence[NDArray[np.str_]], languages: Sequence[str]
) -> Iterator[tuple[NDArray[np.bool_], NDArray[np.bool_], float, str]]:
    """For each fault: the pairs that could show it, those that do, its share, and its cause."""
    titles = list(map(language_name, languages))
    foreign = [is_foreign(own, code) for own, code in zip(names, languages, strict=True)]
    is_copy = np.equal(*Pairs(batch).side_keys)
    if base_language(languages[0]) != base_language(languages[1]):
        is_long = word_counts(batch) >= _FEWEST_IN_COPY
        yield is_long, is_copy, _COPIED, "both sides have the same text"
        crossed = [np.isin(names[at], [*taken_for(languages[1 - at])]) for at in (0, 1)]
        is_swapped = crossed[0] & crossed[1] & (foreign[0] | foreign[1])
        cause = f"the sides are swapped: the {languages[0]} side is {titles[1]}"
        yield (names[0] != "") & (names[1] != ""), is_swapped, _SWAPPED, cause
    for own, is_other, code, title in zip(names, foreign, languages, titles, strict=True):
        for name, _ in Counter(own[is_other].tolist()).most_common(1):
            cause = f"the {code} side is {language_name(name)}, not {title}"
            # An untranslated entry is in the other side's language, and is no sign of this fault.
            yield own != "", (own == name) & ~is_copy, _FOREIGN, cause


def _are_unrelated(lengths: NDArray[np.uint16]) -> bool:
    logs = np.log(lengths[:: len(lengths) // COMPARED_LENGTHS + 1].T + 2.0)
    if len(lengths) < _FEWEST_FOR_CORRELATION or logs.std(axis=1).min() < _LEAST_SPREAD:
        return False
    return bool(np.corrcoef(logs)[0, 1] < _LEAST_CORRELATION)

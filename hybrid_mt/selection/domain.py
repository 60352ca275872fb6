"""The user's sample of the domain, and the dev text that judges a cut-off."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.corpus.batches import Batch, files_of, open_corpus, read_batches
from hybrid_mt.corpus.plain import side_candidates
from hybrid_mt.corpus.records.settings import FOUND_COLUMNS, ColumnChoice, ColumnsError
from hybrid_mt.errors import InputError, StrPath, argument
from hybrid_mt.pools.usable import TooFewLinesError, names, reasons, usable
from hybrid_mt.pools.words import in_words, splitter
from hybrid_mt.selection.plan import has_all_sides, sides_present

log = logging.getLogger(__name__)

_FEWEST_LINES = 20
_FEWEST_GOOD_LINES = 200
_HELD_OUT_SHARE = 0.05
_FEWEST_HELD_OUT = 4
_MOST_HELD_OUT = 1000


@dataclass(frozen=True)
class Domain:
    sample: Batch
    judged_column: int  # Where `sample.sides` has the dev text's language.
    dev: _native.Lines
    dev_description: str
    rows: NDArray[np.int64] | None = None  # Those of the sample that stay, if some are held out.


@dataclass(frozen=True)
class DomainReader:
    """Reads only the given sides, so that the others need not exist."""

    languages: Sequence[str]
    sides: Sequence[int]  # Of the sample.
    judged: int  # One of those, for the dev text.
    encoding: str
    columns: ColumnChoice = FOUND_COLUMNS  # The pool's.

    def files(self, samples: Sequence[StrPath], devs: Sequence[StrPath]) -> list[Path]:
        """Checks that those sides exist, and lists the files of every side."""
        files = []
        for corpora, sides in ((samples, self.sides), (devs, [self.judged])):
            for corpus in corpora:
                self._require_sides(corpus, sides)
                files += files_of(corpus, self._languages(corpus, sides))
                files += [path for code in self.languages for path in side_candidates(corpus, code)]
        return files

    def read(self, samples: Sequence[StrPath], devs: Sequence[StrPath]) -> Domain:
        """With no dev text, some of the sample is held out, whatever `keep` is."""
        sample = self._usable_lines(samples, self.sides)
        column = self.sides.index(self.judged)
        keys = splitter().fingerprints([sample.sides[column]], 0)
        distinct = np.unique(keys)
        if len(distinct) < _FEWEST_LINES:
            raise TooFewLinesError(
                samples,
                f"the in-domain sample is too small to learn from: it has {len(distinct)} distinct"
                f" usable lines, and needs at least {_FEWEST_LINES} (a thousand or more work best)",
            )
        if len(distinct) < _FEWEST_GOOD_LINES:
            log.warning("the sample has only %d distinct lines; expect rough scores", len(distinct))
        language = self.languages[self.judged]
        if devs:
            dev = self._usable_lines(devs, [self.judged])
            if not dev:
                raise TooFewLinesError(devs, "the dev text has no usable lines")
            return Domain(sample, column, dev.sides[0], f"{len(dev):,} {language} dev lines")
        size = np.clip(int(_HELD_OUT_SHARE * len(distinct)), _FEWEST_HELD_OUT, _MOST_HELD_OUT)
        held = keys < distinct[size]  # Every copy of a line goes with it.
        description = f"{np.count_nonzero(held):,} {language} lines held out of the sample"
        held_out = sample.where(held).sides[column]
        return Domain(sample.where(~held), column, held_out, description, np.flatnonzero(~held))

    def _require_sides(self, corpus: StrPath, sides: Sequence[int]) -> None:
        present = sides_present(corpus, self.languages)
        if len(present) == 1 and present != tuple(sides):
            found, needed = (
                " and ".join(self.languages[side] for side in some) for some in (present, sides)
            )
            side = ("source", "target")[present[0]]
            advice = f"to select by {found} alone, pass {argument('side', side)}"
            raise InputError.at(corpus, None, f"has only {found}, but {needed} is needed; {advice}")

    def _usable_lines(self, corpora: Sequence[StrPath], sides: Sequence[int]) -> Batch:
        skipped: Counter[str] = Counter()
        batches = (batch for corpus in corpora for batch in self._batches(corpus, sides))
        lines = Batch.join((batch.where(usable(batch, skipped)) for batch in batches), len(sides))
        if skipped:
            log.info(
                "%s: skipped %s (%s)", names(corpora), f"{skipped.total():,}", reasons(skipped)
            )
        return in_words(lines)

    def _batches(self, corpus: StrPath, sides: Sequence[int]) -> Iterator[Batch]:
        languages, columns = self._languages(corpus, sides), self.columns.where_they_fit()
        if len(sides) < len(languages):
            try:
                open_corpus(corpus, languages, self.encoding, columns)
            except ColumnsError as error:  # The records may have just the side that is needed.
                languages = [self.languages[side] for side in sides]
                columns = replace(columns, names=(), needs_language=len(self.sides) > 1)
                try:
                    open_corpus(corpus, languages, self.encoding, columns)
                except ColumnsError:
                    raise error from None
        if len(columns.names) > len(languages):
            columns = replace(columns, names=())
        for batch in read_batches(corpus, languages, self.encoding, columns):
            yield batch.only(sides) if len(batch.sides) > len(sides) else batch

    def _languages(self, corpus: StrPath, sides: Sequence[int]) -> Sequence[str]:
        is_whole = has_all_sides(corpus, self.languages)
        return self.languages if is_whole else [self.languages[side] for side in sides]

"""Keeping a dev or test set out of a pool."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.cleaning.pairs import Pairs
from hybrid_mt.corpus.batches import Batch, files_of, open_corpus, read_batches
from hybrid_mt.corpus.formats import holds_both_sides, record_paths
from hybrid_mt.corpus.plain import side_candidates
from hybrid_mt.corpus.records.settings import ColumnChoice, ColumnsError
from hybrid_mt.errors import StrPath


class Exclusion:
    """One side is enough: a test sentence leaks with any translation, and on either side."""

    def __init__(self, texts: Iterable[_native.Lines]) -> None:
        joined = Batch.join((Batch((lines,)) for lines in texts), 1)
        self._overlap = _native.Overlap(Pairs(joined).words[0])

    @classmethod
    def read(
        cls,
        corpora: Sequence[StrPath],
        languages: Sequence[str],
        encoding: str,
        columns: ColumnChoice,
    ) -> Self | None:
        """Takes whichever sides each corpus has. None if there are no corpora."""
        fitting = columns.where_they_fit()
        texts = (own for corpus in corpora for own in _texts(corpus, languages, encoding, fitting))
        return cls(texts) if corpora else None

    def covers(self, pairs: Pairs) -> NDArray[np.bool_]:
        return np.asarray(np.any([self._overlap.copies_in(side) for side in pairs.words], axis=0))


def files_behind(corpora: Sequence[StrPath], languages: Sequence[str]) -> list[Path]:
    """Also of those that have only one side. A missing one is an error."""
    return [
        path
        for own in corpora
        for some in _readings(own, languages)
        for path in files_of(own, some)
    ]


def _readings(corpus: StrPath, languages: Sequence[str]) -> list[Sequence[str]]:
    """Plain files are read one by one, since they need not be parallel."""
    if holds_both_sides(corpus) or record_paths(corpus, languages, with_tables=True):
        return [languages]
    present = [[language] for language in languages if side_candidates(corpus, language)]
    return [*present] or [languages[:1]]


def _texts(
    corpus: StrPath, languages: Sequence[str], encoding: str, columns: ColumnChoice
) -> Iterator[_native.Lines]:
    for some in _readings(corpus, languages):
        found, chosen = _columns_in(corpus, some, encoding, columns)
        for batch in read_batches(corpus, found, encoding, chosen):
            yield from batch.sides


def _columns_in(
    corpus: StrPath, languages: Sequence[str], encoding: str, columns: ColumnChoice
) -> tuple[Sequence[str], ColumnChoice]:
    """Records may have just one of the languages."""
    unnamed, errors = replace(columns, names=()), []
    whole = languages, columns if len(columns.names) <= len(languages) else unnamed
    for some, chosen in (whole, *(([language], unnamed) for language in languages)):
        try:
            open_corpus(corpus, some, encoding, chosen)
        except ColumnsError as error:
            errors.append(error)
        else:
            return some, chosen
    raise errors[0]

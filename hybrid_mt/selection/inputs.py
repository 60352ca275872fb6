"""What one run reads. It is all found and checked before any work starts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hybrid_mt.cleaning.exclusion import Exclusion, files_behind
from hybrid_mt.errors import InputError, StrPath, argument
from hybrid_mt.pools.pool import Pool
from hybrid_mt.selection.domain import Domain, DomainReader
from hybrid_mt.selection.plan import Plan


@dataclass(frozen=True)
class Inputs:
    pool: Pool
    plan: Plan
    reader: DomainReader
    samples: Sequence[StrPath]
    devs: Sequence[StrPath]
    tests: Sequence[StrPath]
    saved_scores: StrPath | None

    def files(self) -> list[StrPath]:
        """No output may replace these. A missing one is an error."""
        return [
            *self.pool.inputs,
            *self.reader.files(self.samples, self.devs),
            *files_behind([*self.devs, *self.tests], self.pool.languages),
            *(path for pair in self.plan.models for path in pair),
            *([] if self.saved_scores is None else [self.saved_scores]),
        ]

    def domain(self) -> Domain | None:
        return self.reader.read(self.samples, self.devs) if self.samples else None

    def exclusion(self) -> Exclusion | None:
        corpora, reader = [*self.devs, *self.tests], self.reader
        return Exclusion.read(corpora, reader.languages, reader.encoding, reader.columns)


def tokenised_marks(
    corpora: Sequence[StrPath], tokenised: Sequence[StrPath], others: Sequence[StrPath]
) -> list[bool]:
    """Whether each pool corpus is tokenised already."""
    given = {Path(corpus).resolve() for corpus in (*corpora, *others)}
    for corpus in tokenised:
        if Path(corpus).resolve() not in given:
            cause = f"{argument('tokenised')} must name one of the given corpora"
            raise InputError.at(corpus, None, cause)
    marked = {Path(corpus).resolve() for corpus in tokenised}
    return [Path(corpus).resolve() in marked for corpus in corpora]

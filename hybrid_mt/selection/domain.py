"""The user's sample of the domain, and the dev text that judges a cut-off."""

import logging
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hybrid_mt import _native
from hybrid_mt.corpus.batches import Batch, files_of, read_batches
from hybrid_mt.corpus.formats import holds_both_sides
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.selection.usable import usable

log = logging.getLogger(__name__)

_FEWEST_LINES = 20
_FEWEST_GOOD_LINES = 200
_HELD_OUT_SHARE = 0.05
_FEWEST_HELD_OUT = 4
_MOST_HELD_OUT = 1000


class SmallSampleError(InputError):
    def __init__(self, names: str, distinct: int) -> None:
        self.cause = (
            f"the in-domain sample is too small to learn from: it has {distinct} distinct usable"
            f" lines, and needs at least {_FEWEST_LINES} (a thousand or more work best)"
        )
        super().__init__(f"{names}: {self.cause}")


@dataclass(frozen=True)
class Domain:
    sample: Batch  # The scored sides.
    dev: _native.Lines  # The first of them.


@dataclass(frozen=True)
class DomainReader:
    """Reads only the scored sides, so that the others need not exist."""

    languages: Sequence[str]
    sides: Sequence[int]
    encoding: str

    def files(self, corpus: StrPath, *, dev: bool = False) -> list[Path]:
        return files_of(corpus, self._languages(corpus, self.sides[:1] if dev else self.sides))

    def read(self, samples: Sequence[StrPath], devs: Sequence[StrPath]) -> Domain:
        """With no dev text, some of the sample is held out, whatever `--keep` is."""
        sample = self._usable_lines(samples, self.sides)
        keys = _native.fingerprints(sample.sides[:1], 0)
        distinct = np.unique(keys)
        if len(distinct) < _FEWEST_LINES:
            raise SmallSampleError(_names(samples), len(distinct))
        if len(distinct) < _FEWEST_GOOD_LINES:
            log.warning("the sample has only %d distinct lines; expect rough scores", len(distinct))
        if devs:
            dev = self._usable_lines(devs, self.sides[:1])
            if not dev:
                raise InputError.at(_names(devs), None, "the dev text has no usable lines")
            return Domain(sample, dev.sides[0])
        size = np.clip(int(_HELD_OUT_SHARE * len(distinct)), _FEWEST_HELD_OUT, _MOST_HELD_OUT)
        held = keys < distinct[size]  # Every copy of a line goes with it.
        return Domain(sample.where(~held), sample.where(held).sides[0])

    def _usable_lines(self, corpora: Sequence[StrPath], sides: Sequence[int]) -> Batch:
        skipped: Counter[str] = Counter()
        batches = (
            batch.only(sides) if len(batch.sides) > len(sides) else batch
            for corpus in corpora
            for batch in read_batches(corpus, self._languages(corpus, sides), self.encoding)
        )
        lines = Batch.join((batch.where(usable(batch, skipped)) for batch in batches), len(sides))
        for reason, count in skipped.items():
            log.info("%s: skipped %s (%s)", _names(corpora), f"{count:,}", reason)
        return lines

    def _languages(self, corpus: StrPath, sides: Sequence[int]) -> Sequence[str]:
        return self.languages if holds_both_sides(corpus) else [self.languages[i] for i in sides]


def _names(corpora: Sequence[StrPath]) -> str:
    return ", ".join(map(os.fspath, corpora))

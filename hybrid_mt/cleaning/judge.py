"""Judging pairs one by one, by what a corpus has taught."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.cleaning.languages import Languages
from hybrid_mt.cleaning.matching import Matching, some_of
from hybrid_mt.cleaning.pairs import Pairs
from hybrid_mt.cleaning.reasons import Reason, Reasons, blame
from hybrid_mt.cleaning.signals import Evidence, Floats
from hybrid_mt.cleaning.spoiling import FAULTS
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.corpus.languages import base_language

_IDENTIFIED_PAIRS = 3000
_COPIED_SHARE = 0.85
_FEWEST_COPIED_CHARACTERS = 4  # The letters of "%s: %d" may happen to be words.
# A copy is left alone unless its words are usually translated, as names and commands are not.
_ODD_COPYING, _ODD_COPYING_PER_WORD = 1.5, 1.4
_FAULT_REASONS = np.array([own.reason for own in FAULTS], np.uint8)


class Verdicts(NamedTuple):
    reasons: Reasons
    doubts: Floats  # The log-odds that a pair is bad. A rule that it breaks makes them infinite.

    @classmethod
    def of_good(cls, count: int) -> Self:
        return cls.by_rules(np.zeros(count, np.uint8))

    @classmethod
    def by_rules(cls, reasons: Reasons) -> Self:
        return cls(reasons, np.where(reasons == Reason.NONE, -np.inf, np.inf).astype(np.float32))


class Judge:
    """Learns from a sample of the corpus, in its order, and from any pairs that are trusted.

    Threads may share one. Its verdict on a pair does not depend on the rest of the batch.
    """

    def __init__(
        self,
        sample: Batch,
        trusted: Batch | None,
        languages: Sequence[str],
        seed: int,
        threads: int,
        *,
        is_strict: bool = False,
    ) -> None:
        """With `is_strict`, pairs must match about as closely as the trusted ones do."""
        self._expects_copies = base_language(languages[0]) == base_language(languages[1])
        pairs = Pairs(Batch.join([trusted, sample] if trusted else [sample], 2))
        random = np.random.default_rng(seed)
        identified = pairs.take(some_of(np.arange(len(pairs)), _IDENTIFIED_PAIRS, random))
        self._languages = Languages(identified, languages)
        reasons = _garbled(pairs)
        self._languages.judge(pairs, reasons)
        if not self._expects_copies:
            blame(reasons, pairs.side_keys[0] == pairs.side_keys[1], Reason.COPIED)
        sound = np.flatnonzero(reasons == Reason.NONE)
        rows = sound[np.sort(np.unique(pairs.keys[sound], return_index=True)[1])]
        trusted_count = int(np.searchsorted(rows, len(trusted or ())))
        self._matching = Matching(pairs.take(rows), trusted_count, is_strict, seed, threads)

    @property
    def finds_mismatches(self) -> bool:
        """False if it had too few pairs to learn from."""
        return self._matching.mismatch is not None

    def verdicts(self, pairs: Pairs, least_odds: float = 1.0) -> Verdicts:
        """A pair is misaligned or truncated if the odds against it reach `least_odds`."""
        reasons = _garbled(pairs)
        evidence = self._matching.evidence(pairs)
        if not self._expects_copies:
            has_text = pairs.words[0].characters() >= _FEWEST_COPIED_CHARACTERS
            blame(reasons, has_text & _is_copied(evidence), Reason.COPIED)
        self._languages.judge(pairs, reasons)
        doubts = Verdicts.by_rules(reasons).doubts
        if (odds := self._matching.odds(pairs, evidence)) is not None:
            total = reduce(np.add, odds)  # In one order, however many pairs there are.
            rows = np.flatnonzero((total >= least_odds) & (reasons == Reason.NONE))
            reasons[rows] = _FAULT_REASONS[odds[:, rows].argmax(axis=0)]
            doubts = np.maximum(doubts, np.log(total), dtype=np.float32)
        return Verdicts(reasons, doubts)


class LineJudge:
    """For text in one language, which can only be garbled or in another language."""

    def __init__(self, sample: Batch, language: str, seed: int) -> None:
        rows = some_of(np.arange(len(sample)), _IDENTIFIED_PAIRS, np.random.default_rng(seed))
        self._languages = Languages(_with_empty_side(sample.take(rows)), [language] * 2)

    def verdicts(self, lines: Pairs) -> Verdicts:
        pairs = _with_empty_side(lines.text)
        reasons = _garbled(pairs)
        self._languages.judge(pairs, reasons)
        return Verdicts.by_rules(reasons)


def _with_empty_side(lines: Batch) -> Pairs:
    return Pairs(Batch((*lines.sides, _native.Lines("\n" * len(lines)))))


def _garbled(pairs: Pairs) -> Reasons:
    source, target = map(_native.are_garbled, pairs.text.sides)
    return np.asarray((source | target) * np.uint8(Reason.GARBLED))


def _is_copied(evidence: Evidence) -> NDArray[np.bool_]:
    own = evidence.by_name
    words = own["words"] - own["numbers_found"] - own["numbers_lost"]
    is_odd = own["odd_copying"] > _ODD_COPYING + _ODD_COPYING_PER_WORD * words
    return np.asarray((own["copies"] >= _COPIED_SHARE * words).all(axis=0) & is_odd.any(axis=0))

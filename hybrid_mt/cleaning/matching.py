"""Learning from a corpus what its words translate as, and what a mismatch looks like in it."""

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from hybrid_mt import _native
from hybrid_mt.cleaning.mismatch import Doubles, Mismatch
from hybrid_mt.cleaning.pairs import Pairs
from hybrid_mt.cleaning.signals import Evidence, Floats, length_ratios, signals
from hybrid_mt.cleaning.spoiling import FAULTS, spoilt
from hybrid_mt.pools.words import in_words

FEWEST_PAIRS = 300

_TRUSTED_EXAMPLES, _POOL_EXAMPLES = 1500, 4000
_EXCHANGED_EXAMPLES, _SPOILT_EXAMPLES = 3000, 1200
_MUCH_MISALIGNED = (0.05, 0.2)  # The shares that call for a second round, and for a third.
_EXTRA_REMOVAL = 1.1


class Matching:
    """Of distinct pairs in their corpus's order, of which the first `trusted` are good."""

    def __init__(
        self, pairs: Pairs, trusted: int, is_strict: bool, seed: int, threads: int
    ) -> None:
        self._is_strict, self._seed, self._threads = is_strict and trusted > 0, seed, threads
        self._learn(pairs, trusted, 0)
        pool = pairs.take(np.arange(trusted, len(pairs)))
        # Where many bad pairs have passed for good ones, all is learnt again without them.
        for much in _MUCH_MISALIGNED:
            if not self.mismatch or len(pool) < FEWEST_PAIRS:
                return
            some = pool.take(np.arange(0, len(pool), len(pool) // _POOL_EXAMPLES + 1))
            if (share := self.mismatch.misaligned_share(self._signals_of(some))) < much:
                return
            strangeness = self.mismatch.strangeness(self._signals_of(pool))
            is_good = strangeness <= np.quantile(strangeness, (1 - share) ** _EXTRA_REMOVAL)
            if trusted + np.count_nonzero(is_good) >= FEWEST_PAIRS:
                self._learn(pairs.where(np.append([True] * trusted, is_good) > 0), trusted, share)

    def evidence(self, pairs: Pairs) -> Evidence:
        places = np.searchsorted(self._seen[:-1], pairs.keys)
        return Evidence.of(self._lexicon, pairs, self._seen[places] == pairs.keys)

    def odds(self, pairs: Pairs, evidence: Evidence) -> Doubles | None:
        """Against each pair, with a row for each fault. None if it had too few pairs to tell."""
        if self.mismatch is None:
            return None
        return self.mismatch.odds(signals(pairs, evidence, self._usual_ratio))

    def _learn(self, pairs: Pairs, trusted: int, removed: float) -> None:
        self._seen = np.append(np.sort(pairs.keys), np.uint64(0))
        self._lexicon = _native.CleaningLexicon(pairs.words[0], pairs.words[1], self._threads)
        self.mismatch: Mismatch | None = None
        if len(pairs) < FEWEST_PAIRS:
            return
        self._usual_ratio = float(np.median(length_ratios(pairs)))
        random, rows = np.random.default_rng(self._seed), np.arange(len(pairs))
        good = some_of(rows[:trusted], _TRUSTED_EXAMPLES, random)
        # A pool with nothing new in it is judged by the trusted pairs alone.
        others = some_of(rows[trusted % len(pairs) :], _POOL_EXAMPLES, random)
        examples = Pairs(in_words(pairs.text.take(np.concatenate([good, others]))))
        counts = [_EXCHANGED_EXAMPLES, *[_SPOILT_EXAMPLES] * (len(FAULTS) - 1)]
        bad = [
            self._signals_of(spoilt(examples, fault, count, self._seed + at), as_seen=True)
            for at, (fault, count) in enumerate(zip(FAULTS, counts, strict=True))
        ]
        if bad[0].shape[1] >= FEWEST_PAIRS // 2:
            real = np.hsplit(self._signals_of(examples), [len(good)])
            with threadpool_limits(1):  # More would round the sums differently on each machine.
                self.mismatch = Mismatch(real[0], real[1], bad, removed, self._is_strict)

    def _signals_of(self, pairs: Pairs, as_seen: bool = False) -> Floats:
        """The lines of a spoilt pair were learnt from, though the pair itself was not."""
        seen = np.ones(len(pairs), np.bool_)
        evidence = Evidence.of(self._lexicon, pairs, seen) if as_seen else self.evidence(pairs)
        return signals(pairs, evidence, self._usual_ratio)


def some_of(rows: NDArray[np.int64], count: int, random: np.random.Generator) -> NDArray[np.int64]:
    return np.sort(random.permutation(rows)[:count])

"""Whether each side of a pair is in its language.

CLD2 is slow, and wrong on many software strings. So it only teaches us the words of each side,
and is then asked about the lines that have few of them.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.cleaning.pairs import Pairs
from hybrid_mt.cleaning.reasons import Reason, Reasons, blame
from hybrid_mt.text.identifying import identified, is_known, taken_for, usual_code

_FEWEST_WORDS = 4
_USUAL_KNOWN_SHARE = 0.6
_SURE_LEANING = 6.0
_USUAL_LEANING = 0.9  # For each word.
_MOSTLY = 0.7


class Languages:
    def __init__(self, sample: Pairs, codes: Sequence[str]) -> None:
        self._codes = [usual_code(code) for code in codes]
        sides = zip(sample.text.sides, codes, strict=True)
        is_odd = np.any([is_foreign(named(lines), code) for lines, code in sides], axis=0)
        differ = sample.side_keys[0] != sample.side_keys[1]
        self._words = _native.SideWords(*sample.where(differ & ~is_odd).words)

    def judge(self, pairs: Pairs, reasons: Reasons) -> None:
        words, known, leaning = self._words.belonging(*pairs.words).reshape(-1, 2, 3).T
        if self._codes[0] != self._codes[1]:
            is_swapped = (leaning.max(axis=0) < 0) & (leaning.sum(axis=0) < -_SURE_LEANING)
            blame(reasons, is_swapped, Reason.SWAPPED)
            is_other_side = leaning < -np.maximum(_SURE_LEANING, words / 2)
            blame(reasons, is_other_side[0] | is_other_side[1], Reason.WRONG_LANGUAGE)
        is_strange = (words >= _FEWEST_WORDS) & (known < _USUAL_KNOWN_SHARE * words)
        is_strange &= leaning < _USUAL_LEANING * words
        for side, lines in enumerate(pairs.text.sides):
            rows = np.flatnonzero(is_strange[side] & (reasons == Reason.NONE))
            names = named(lines.take(rows))
            # A line that CLD2 takes for the other side's language is most often full of names.
            is_third = is_foreign(names, self._codes[side]) & (names != self._codes[1 - side])
            reasons[rows[is_third]] = Reason.WRONG_LANGUAGE


def named(lines: _native.Lines) -> NDArray[np.str_]:
    """Each line's language, or "" where CLD2 is not sure."""
    found = map(identified, lines.strings())
    return np.array([own.language if own and own.share >= _MOSTLY else "" for own in found], str)


def is_foreign(names: NDArray[np.str_], code: str) -> NDArray[np.bool_]:
    """No line is, for a language that CLD2 does not know."""
    return np.asarray(~np.isin(names, ["", *taken_for(code)]) & is_known(code))

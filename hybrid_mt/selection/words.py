"""What selection takes for a word, from Python's Unicode tables."""

import unicodedata
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.corpus.batches import Batch

# Scripts written without spaces: Thai and Lao, Myanmar, Khmer, kana, ideographs.
_UNSPACED = (
    range(0x0E00, 0x0F00),
    range(0x1000, 0x10A0),
    range(0x1780, 0x1800),
    range(0x3040, 0x3100),
    range(0x3400, 0xA000),
    range(0x20000, 0x323B0),
)
# All else that has a case, a decomposition or punctuation.
_ALPHABETIC = (range(0x3400), range(0xA000, 0xD800), range(0xF900, 0x1FC00))
_LOOK_ALIKES = {
    **dict.fromkeys("‘’‚‛", "'"),
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    "ـ": "",  # Tatweel only stretches a word.
    "ı": "i",  # Lower-casing by Turkish rules or by others must not matter.
}


@cache
def splitter() -> _native.Splitter:
    folds, solo = dict(_LOOK_ALIKES), [*map(chr, chain(*_UNSPACED))]
    for character in map(chr, chain(*_ALPHABETIC)):
        category = unicodedata.category(character)
        if category == "Cn":
            continue
        if category[0] in "PS":
            solo.append(character)
        folded = unicodedata.normalize("NFKD", character).casefold()
        if folded != character or category in ("Cf", "Mn", "Mc"):
            folds.setdefault(character, "".join(map(_plain, folded)))
    return _native.Splitter(folds, "".join(solo))


def word_counts(batch: Batch) -> NDArray[np.int64]:
    """Each pair's words, on all its sides."""
    return np.asarray(sum(splitter().word_counts(side) for side in batch.sides))


def first_words(batch: Batch, count: int) -> Batch:
    """The first pairs, up to the one that reaches `count` words."""
    words = word_counts(batch)
    return batch.where(np.cumsum(words) - words < count)


def shuffled(batch: Batch, seed: int) -> Batch:
    return batch.take(np.random.default_rng(seed).permutation(len(batch)))


def _plain(character: str) -> str:
    if unicodedata.combining(character) or unicodedata.category(character) == "Cf":
        return ""
    return _LOOK_ALIKES.get(character, character)

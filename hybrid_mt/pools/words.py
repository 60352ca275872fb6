"""What selection takes for a word, from Python's Unicode tables."""

import unicodedata
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.text.segmenting import segmented
from hybrid_mt.text.widths import in_usual_width

# All that has a case, a decomposition or punctuation.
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
    folds, solo = dict(_LOOK_ALIKES), []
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


def in_words(batch: Batch) -> Batch:
    """With spaces between the words of scripts that have none. Every model reads text so."""
    return Batch(tuple(map(_segmented, batch.sides)))


def _segmented(lines: _native.Lines) -> _native.Lines:
    if not lines.may_be_east_asian():
        return lines
    # Nearly every batch of a crawl has a few such lines, so only those pass through Python.
    rows, order = lines.east_asian_rows(), np.arange(len(lines))
    texts = (segmented(in_usual_width(own)) for own in lines.take(rows).strings())
    both = lines.slice(0, len(lines))
    # A line may end in a CR of its own, and Lines drops one.
    both.extend(_native.Lines("".join(f"{text} \n" for text in texts)))
    order[rows] = np.arange(len(lines), len(both))
    return both.take(order)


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

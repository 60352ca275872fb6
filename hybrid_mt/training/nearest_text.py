"""The out-of-domain pairs that are most like the domain, for a network that reads only some."""

from itertools import compress
from pathlib import Path

from hybrid_mt.nnjm import AlignedFiles
from hybrid_mt.training.aligned import AlignedText
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.selecting import scored


def nearest_text(context: RunContext, text: AlignedText, words: int) -> AlignedFiles:
    """The best pairs that have so many target words in all, in their own order."""
    import numpy as np

    from hybrid_mt.pools.usable import TooFewLinesError

    whole = text.part("out-domain")
    if text.words["out-domain"] <= words:
        return whole
    try:
        scores = scored(context, text.text, "combined")
    except TooFewLinesError:  # Too little to tell what the domain is like.
        return whole

    def make(folder: Path) -> None:
        lengths = np.fromiter(text.text.lengths("out-domain"), np.int64)
        ranked = np.loadtxt(scores, np.float32, ndmin=1).argsort(kind="stable")
        kept = np.zeros(len(lengths), np.bool_)
        kept[ranked[: max(1, np.count_nonzero(lengths[ranked].cumsum() <= words))]] = True
        for name, path in zip(AlignedFiles._fields, whole, strict=True):
            with Path(path).open("rb") as lines, (folder / name).open("wb") as out:
                out.writelines(compress(lines, kept))

    title, key = "Choosing the joint model's out-of-domain text", [text.links, scores, words]
    folder = context.work.stage("nearest", title, key, make)
    return AlignedFiles(*(folder / name for name in AlignedFiles._fields))

"""From the user's corpora to pairs of subword ids, kept in the work folder."""

import logging
import random
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hybrid_mt.corpus.formats import corpus_files, read_corpus, skipped_summary
from hybrid_mt.corpus.token_limits import MAX_LENGTH_RATIO
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.nmt.batches import Numbers
from hybrid_mt.nmt.folder import SUBWORDS
from hybrid_mt.nmt.masking import Masked
from hybrid_mt.nmt.settings import NmtSettings
from hybrid_mt.nmt.subwords import END, IdPair, Subwords
from hybrid_mt.runtime.progress import progress
from hybrid_mt.runtime.work import WorkFolder, file_digest

log = logging.getLogger(__name__)

Pair = tuple[str, str]

_SAMPLE_PAIRS = 200_000  # That the subwords are learnt from.
_SAMPLE_CHARACTERS = 1000  # Of each line. SentencePiece skips lines of over 4,192 bytes.


@dataclass(frozen=True)
class Corpora:
    paths: Sequence[StrPath]
    source: str
    target: str
    encoding: str

    def files(self) -> list[Path]:
        return [
            file for path in self.paths for file in corpus_files(path, self.source, self.target)
        ]

    def pairs_of(self, path: StrPath, skipped: Counter[str] | None = None) -> Iterator[Pair]:
        return read_corpus(
            path,
            self.source,
            self.target,
            encoding=self.encoding,
            skipped=skipped,
            with_placeholders=True,
        )

    def sample(self, size: int) -> list[Pair]:
        """All the pairs, or always the same `size` of them. Never none."""
        sample = sampled((pair for path in self.paths for pair in self.pairs_of(path)), size)
        if not sample:
            raise InputError.at(", ".join(map(str, self.paths)), None, "no usable sentence pairs")
        return sample


def sampled(pairs: Iterable[Pair], size: int) -> list[Pair]:
    sample: list[Pair] = []
    chance = random.Random(0)
    for seen, pair in enumerate(pairs):
        if seen < size:
            sample.append(pair)
        elif (place := chance.randrange(seen + 1)) < size:
            sample[place] = pair
    return sample


class EncodedText:
    """The ids stay on disk, mapped."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.subwords = Subwords((folder / SUBWORDS).read_bytes())
        self.lengths: Numbers = np.load(folder / "lengths.npy")
        self.target_counts: Numbers = np.load(folder / "target-counts.npy")
        self._ids = np.asarray(np.memmap(folder / "ids", np.int32, "r"))
        self._bounds = np.concatenate([[0], self.lengths.cumsum()])

    def pairs(self, rows: Iterable[int]) -> list[IdPair]:
        bounds = (self._bounds[2 * row : 2 * row + 3] for row in rows)
        return [(self._ids[a:b].tolist(), self._ids[b:c].tolist()) for a, b, c in bounds]


def encoded_text(
    work: WorkFolder, corpora: Corpora, settings: NmtSettings, known: Subwords | None
) -> EncodedText:
    """Learns subwords, unless some are `known`."""

    def make(folder: Path) -> None:
        subwords = known or Subwords.learn(_masked_sample(corpora), settings.vocabulary)
        (folder / SUBWORDS).write_bytes(subwords.model)
        lengths, counts = array("q"), Counter[int]()
        with (folder / "ids").open("wb") as file:
            for path in corpora.paths:
                for source, target in _usable(corpora, path, subwords, settings.max_length):
                    array("i", [*source, *target]).tofile(file)
                    lengths.extend([len(source), len(target)])
                    counts.update([*target, END])
        np.save(folder / "lengths.npy", np.reshape(lengths, (-1, 2)))
        np.save(folder / "target-counts.npy", [counts[piece] for piece in range(len(subwords))])

    reading = corpora.source, corpora.target, corpora.encoding, settings.max_length
    vocabulary = known.model.hex() if known else settings.vocabulary
    key = [list(map(file_digest, corpora.files())), reading, vocabulary]
    return EncodedText(work.stage("text", "Splitting the text into subwords", key, make))


def _masked_sample(corpora: Corpora) -> list[str]:
    lines = []
    for source, target in corpora.sample(_SAMPLE_PAIRS):
        masked = Masked.of(source[:_SAMPLE_CHARACTERS])
        lines += [masked.text, masked.mask_translation(target[:_SAMPLE_CHARACTERS])]
    return lines


def _usable(corpora: Corpora, path: StrPath, subwords: Subwords, longest: int) -> Iterator[IdPair]:
    skipped, kept = Counter[str](), 0
    with progress(str(path), known_length=False) as report:
        for pair in corpora.pairs_of(path, skipped):
            ids = subwords.encode_pair(*pair)
            shorter, longer = sorted(map(len, ids))
            if longer > longest:
                skipped[f"over {longest} subwords"] += 1
            elif longer >= MAX_LENGTH_RATIO * (shorter + 1) or not shorter:
                skipped[f"length ratio over {MAX_LENGTH_RATIO}"] += 1
            else:
                kept += 1
                report(kept)
                yield ids
    summary = skipped_summary(skipped)
    if not kept:
        raise InputError.at(path, None, f"no usable sentence pairs{summary}")
    log.info("%s: %s pairs%s", path, f"{kept:,}", summary)

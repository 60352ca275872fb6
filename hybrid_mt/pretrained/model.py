"""Translating with a converted model. This needs neither torch nor the network."""

import json
import math
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from hybrid_mt.errors import InputError, StrPath, require_within
from hybrid_mt.pretrained.alphabets import letters_of
from hybrid_mt.pretrained.folder import (
    END,
    SUBWORDS,
    VOCABULARIES,
    of_each_side,
    read_description,
    require_undamaged,
)
from hybrid_mt.pretrained.holes import restored
from hybrid_mt.pretrained.subwords import Side, Subwords
from hybrid_mt.runtime.extras import require_extra
from hybrid_mt.runtime.forking import before_fork, no_fork
from hybrid_mt.runtime.streaming import groups_of
from hybrid_mt.text.segment import HOLE

DEFAULT_BEAM, MAX_BEAM = 4, 100

_BATCH_TOKENS = 4096  # Of the source, times the beam. More takes memory and gains no speed.
_LONGEST, _SPARE = 512, 20  # A translation may have twice its source's subwords, and some more.
# A batch is padded to a multiple of this. Its length changes how sums are rounded, and through the
# 8-bit weights even the words. So a sentence always gets the same, whatever its neighbours.
_PADDED_BY = 8
_LONG, _LONG_PADDED_BY = 48, 32  # Long sentences are few, and a batch of one is slow.


@dataclass(frozen=True)
class Output:
    text: str  # With U+FFFD for a character that the model cannot write and the source lacks.
    log_probability: float  # The sum over its subwords.
    length: int  # In subwords, with the one that ends it.
    is_cut: bool = False  # It reached the limit on length, which is nearly always by a loop.


def check_beam(beam: int) -> None:
    require_within("the beam", beam, 1, MAX_BEAM)


class Model:
    """Up to `threads` threads may call it at once, and each call runs on one core."""

    def __init__(self, folder: StrPath, threads: int, beam: int = DEFAULT_BEAM) -> None:
        check_beam(beam)
        self.description = read_description(folder)
        require_extra("pretrained", "a pretrained model", "ctranslate2")
        self._folder, self._threads, self._beam = Path(folder).absolute(), threads, beam
        self._longest = min(_LONGEST, self.description.positions)
        self._loading = threading.Lock()
        self._engine: Any = None
        with no_fork:
            self._loaded()
            self._subwords = self._read_subwords()
        before_fork(self.close)  # A child would wait for ever for the engine's threads.

    @cached_property
    def unwritable_letters(self) -> str:
        """Those of the target language, in both cases."""
        return "".join(filter(self._subwords.target.lacks, letters_of(self.description.target)))

    def fits(self, sentence: str) -> bool:
        return 2 * len(self._subwords.source.split(sentence)) + _SPARE <= self._longest

    def translate(self, sentences: Sequence[str], count: int = 1) -> list[list[Output]]:
        """Up to `count` for each, best first. A blank one, or one that does not fit, gets none."""
        by_length = defaultdict[int, dict[str, list[str]]](dict)
        for sentence in filter(self.fits, sentences):
            if pieces := self._subwords.source.split(sentence):
                source = self._subwords.framed_source(pieces)
                step = _PADDED_BY if len(source) <= _LONG else _LONG_PADDED_BY
                by_length[math.ceil(len(source) / step) * step][sentence] = source
        found: dict[str, list[Output]] = {}
        for length, sources in by_length.items():
            waiting = list(sources)
            size = max(_BATCH_TOKENS // (length * max(self._beam, count)), 1)
            size = math.ceil(len(waiting) / math.ceil(len(waiting) / size))
            for batch in groups_of(waiting, size):
                results = self._search([sources[own] for own in batch], count, length)
                found |= {own: self._outputs(own, r) for own, r in zip(batch, results, strict=True)}
        return [list(found.get(sentence, ())) for sentence in sentences]

    def close(self) -> None:
        """Frees the weights and the threads. A later call loads them again."""
        self._engine = None

    @no_fork
    def _search(self, sources: list[list[str]], count: int, length: int) -> Any:
        """One more sentence, with next to nothing to translate, pads the others to `length`."""
        start, subwords = list(self.description.frame.target_start), self._subwords
        filler = [*subwords.framed_source(subwords.source.split(".")), *[END] * length][:length]
        return self._loaded().translate_batch(
            [*sources, filler],
            target_prefix=[start] * (len(sources) + 1) if start else None,
            beam_size=max(self._beam, count),
            num_hypotheses=count,
            max_input_length=0,
            max_decoding_length=min(2 * length + _SPARE, self._longest),
            return_scores=True,
            return_end_token=True,
        )[:-1]

    def _outputs(self, sentence: str, result: Any) -> list[Output]:
        side, forced = self._subwords.target, len(self.description.frame.target_start)
        outputs = []
        for tokens, mean in zip(result.hypotheses, result.scores, strict=True):
            if HOLE in (text := side.join(tokens)):
                text = restored(text, side.as_read(sentence), side.lacks)
            outputs.append(
                Output(text, mean * len(tokens), len(tokens) - forced, tokens[-1] != END)
            )
        return outputs

    def _loaded(self) -> Any:
        with self._loading:
            if (engine := self._engine) is None:
                import ctranslate2

                require_undamaged(self._folder, self.description)
                try:
                    engine = self._engine = ctranslate2.Translator(
                        str(self._folder),
                        compute_type="int8",
                        inter_threads=self._threads,
                        intra_threads=1,
                    )
                except (RuntimeError, ValueError) as error:
                    cause = f"CTranslate2 {ctranslate2.__version__} cannot load it: {error}"
                    raise InputError.at(self._folder, None, cause) from None
            return engine

    def _read_subwords(self) -> Subwords:
        splitters = of_each_side(self._folder, SUBWORDS)
        source, target = zip(splitters, of_each_side(self._folder, VOCABULARIES), strict=True)
        sides = {own: Side(own[0], json.loads(own[1].read_bytes())) for own in {source, target}}
        return Subwords(sides[source], sides[target], self.description.frame)

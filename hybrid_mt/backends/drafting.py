"""A phrase-based system's drafts: its model's own, and how any are given to the search."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from hybrid_mt import _native
from hybrid_mt.backends.protocol import Request
from hybrid_mt.decoding.drafts.draft import Draft
from hybrid_mt.decoding.drafts.evidence import DraftReader
from hybrid_mt.decoding.drafts.mending import without_added_currency
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.source_tokens import Tokenising, as_read
from hybrid_mt.text.capitals import is_all_capitals
from hybrid_mt.text.segment import Segment

if TYPE_CHECKING:
    from hybrid_mt.pretrained.model import Output

_DRAFTS = 4  # The whole beam, which costs no more than its best.


class DraftingModel(Protocol):
    @property
    def unwritable_letters(self) -> str: ...

    def translate(self, sentences: Sequence[str], count: int) -> "list[list[Output]]": ...

    def close(self) -> None: ...


class Drafting:
    """Threads may share one."""

    def __init__(self, engine: Engine, how: Tokenising, model: DraftingModel | None) -> None:
        self._reader, self._how, self._model = DraftReader(engine, how), how, model

    def drafts(self, sentences: Sequence[Segment]) -> list[tuple[Draft, ...]]:
        """Best first. A sentence that is too long for the model gets none."""
        assert self._model
        texts, letters = list(map(self._as_read, sentences)), self._model.unwritable_letters
        return [
            tuple(
                Draft(self._reader.mender.filled(own.text, text, letters), share, "pretrained")
                for own, share in zip(beam, _shares(beam), strict=True)
            )
            for text, beam in zip(texts, self._model.translate(texts, _DRAFTS), strict=True)
        ]

    def for_decoder(self, request: Request, readings: Sequence[str]) -> _native.Drafts | None:
        sentence, matches, _, given = request
        drafts = [own._replace(text=without_added_currency(own.text, sentence)) for own in given]
        return self._reader.for_decoder(drafts, self._as_read(sentence), readings, matches)

    def _as_read(self, sentence: Segment) -> str:
        text = as_read(sentence, sentence)
        if self._how.is_tokenised:
            text = self._how.source.detokenise(" ".join(map(_native.escape_token, text.split())))
        # Models have seen few sentences in capitals. The pipeline puts those back.
        return text.capitalize() if is_all_capitals(sentence.prose) else text


def _shares(beam: "Sequence[Output]") -> list[float]:
    """Each is judged as if it were as long as the best, or the shortest would get the most."""
    scores = [own.log_probability / max(own.length, 1) * beam[0].length for own in beam]
    odds = [math.exp(score - max(scores)) for score in scores]
    return [own / sum(odds) for own in odds]

"""One dev sentence, translated after each of several ways to adapt."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial

from hybrid_mt.memory.match import Match
from hybrid_mt.nmt.adaptation import Direction, after_each_epoch, encoded
from hybrid_mt.nmt.model import Model
from hybrid_mt.nmt.schedule import Lesson
from hybrid_mt.text.scoring import bleu_tokeniser, metric


class Trial:
    def __init__(self, model: Model, source: str, reference: str, beam: int) -> None:
        self._model, self._source, self._beam = model, source, beam
        self.reference = reference
        tokeniser = bleu_tokeniser([reference], model.description.target)
        self._bleu = metric("bleu", tokeniser, effective_order=True)
        self.generic = self._translate(model)

    def gain(self, translation: str) -> float:
        """In sentence BLEU, over the generic translation."""
        adapted, generic = (
            self._bleu.sentence_score(text, [self.reference]).score
            for text in (translation, self.generic)
        )
        return float(adapted - generic)

    def by_rate(self, matches: Sequence[Match], rates: Sequence[float]) -> list[str]:
        """After one step at each rate."""
        if not matches:
            return [self.generic] * len(rates)
        try:
            direction = Direction(self._model, encoded(self._model, matches))
        except FloatingPointError:
            return [self.generic] * len(rates)
        return [self._after(partial(direction.step, r)) if r else self.generic for r in rates]

    def by_epochs(
        self, matches: Sequence[Match], rate: float, epochs: Collection[int]
    ) -> dict[int, str]:
        found = dict.fromkeys(epochs, self.generic)
        if not (matches and rate):
            return found
        models = after_each_epoch(self._model, [Lesson(matches, rate, max(epochs))])
        with suppress(FloatingPointError):
            for epoch, model in enumerate(models, 1):
                if epoch in epochs:
                    found[epoch] = self._translate(model)
        return found

    def _after(self, step: Callable[[], Model]) -> str:
        try:
            return self._translate(step())
        except FloatingPointError:
            return self.generic

    def _translate(self, model: Model) -> str:
        return model.translate([self._source], self._beam)[0]

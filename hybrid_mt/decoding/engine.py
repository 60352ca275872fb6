"""The embedded decoder."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from operator import add

from hybrid_mt import _native
from hybrid_mt.decoding.config import (
    DEFAULT_POP_LIMIT,
    MAX_POP_LIMIT,
    DecoderConfig,
    FeatureSpec,
)
from hybrid_mt.decoding.features import KINDS
from hybrid_mt.errors import InputError, require_within

MAX_SENTENCE_WORDS = 200
MAX_N_BEST = 10_000

_BREAKS = ({".", "!", "?", "؟", "。"}, {";", ":", ",", "؛", "،"})


@dataclass(frozen=True)
class Translation:
    """One entry of an n-best list."""

    text: str
    score: float
    features: dict[str, tuple[float, ...]]  # The tunable ones, named and ordered as in Moses.


class Engine:
    """A configuration's models, mapped once. Threads may share it."""

    def __init__(self, config: DecoderConfig, pop_limit: int | None = None) -> None:
        pop_limit = DEFAULT_POP_LIMIT if pop_limit is None else pop_limit
        require_within("the pop limit", pop_limit, 1, MAX_POP_LIMIT)
        self.config = config
        self.pop_limit = pop_limit
        self._table = _native.PhraseTable(str(config.table))
        self._features = [self._load(spec) for spec in config.features]
        self._settings = _native.SearchSettings(pop_limit, **asdict(config.limits))
        self._decoder = self.decoder(config.weights)
        stateful_first = sorted(
            zip(config.features, self._features, strict=True), key=lambda pair: not pair[1].stateful
        )
        self._listed = [spec.name for spec, _ in stateful_first if spec.tunable]

    def decoder(self, weights: Sequence[float]) -> _native.Decoder:
        return _native.Decoder(self._table, self._features, weights, self._settings)

    def translate(self, tokens: str) -> str:
        return " ".join(self._decoder.decode(piece, 1)[0].text for piece in _pieces(tokens))

    def n_best(self, tokens: str, count: int) -> list[Translation]:
        require_within("the size of an n-best list", count, 1, MAX_N_BEST)
        best: list[tuple[str, float, list[float]]] = [("", 0.0, [0.0] * len(self.config.weights))]
        for piece in _pieces(tokens):
            found = self._decoder.decode(piece, count)
            # The i-th best start and the j-th best ending rank no better than i * j together.
            joined = [
                _joined(start, ending)
                for rank, start in enumerate(best, 1)
                for ending in found[: count // rank]
            ]
            best = joined if len(best) == 1 else sorted(joined, key=lambda row: -row[1])[:count]
        return [Translation(text, score, self._named(values)) for text, score, values in best]

    def _named(self, values: Sequence[float]) -> dict[str, tuple[float, ...]]:
        named = self.config.by_feature(values)
        return {name: named[name] for name in self._listed}

    def _load(self, spec: FeatureSpec) -> _native.Feature:
        feature = KINDS[spec.kind].load(self._table, spec)
        if feature.value_count != len(spec.weights):
            cause = f"{spec.name} has {feature.value_count} scores and {len(spec.weights)} weights"
            raise InputError.at(self.config.origin, None, cause)
        return feature


def _joined(
    start: tuple[str, float, list[float]], ending: _native.Translation
) -> tuple[str, float, list[float]]:
    text, score, values = start
    text = f"{text} {ending.text}" if text else ending.text
    return text, score + ending.score, list(map(add, values, ending.values))


def _pieces(tokens: str) -> Iterator[str]:
    """The line whole or, if it is too long, cut after the strongest late punctuation."""
    words = tokens.split()
    start = 0
    while len(words) - start > MAX_SENTENCE_WORDS:
        ends = range(start + MAX_SENTENCE_WORDS, start + MAX_SENTENCE_WORDS // 4, -1)
        end = next((end for marks in _BREAKS for end in ends if words[end - 1] in marks), ends[0])
        yield " ".join(words[start:end])
        start = end
    yield " ".join(words[start:])

"""The embedded decoder."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import asdict, replace
from functools import partial
from typing import NamedTuple, Self

from hybrid_mt import _native
from hybrid_mt.decoding.config import (
    DEFAULT_POP_LIMIT,
    DecoderConfig,
    FeatureSpec,
    check_pop_limit,
)
from hybrid_mt.decoding.features import KINDS, model_of
from hybrid_mt.decoding.fidelity import fidelity
from hybrid_mt.decoding.translation import Translation, n_best_in_pieces, pieces
from hybrid_mt.errors import InputError
from hybrid_mt.runtime.progress import Report

Matches = Sequence[_native.MemoryMatch]


class Decoded(NamedTuple):
    entry: Translation
    origins: Sequence[int]  # For each of its tokens: the source token that it came from, or -1.
    unknown: Sequence[int] = ()  # The source tokens that were copied for want of a translation.


class Engine:
    """A configuration's models, mapped once. Threads may share it."""

    def __init__(self, config: DecoderConfig, pop_limit: int | None = None) -> None:
        pop_limit = DEFAULT_POP_LIMIT if pop_limit is None else pop_limit
        check_pop_limit(pop_limit)
        self.config = config
        self.pop_limit = pop_limit
        with ThreadPoolExecutor() as pool:  # Each file is read whole, for its checksum.
            opening = pool.map(model_of, config.features)
            self.table = _native.PhraseTable(str(config.table))
            models = list(opening)
        self._features = list(map(self._load, config.features, models))
        self.language_models = [own for own in models if isinstance(own, _native.NgramModel)]
        self._settings = _native.SearchSettings(pop_limit, **asdict(config.limits))
        self._fidelity = config.languages and fidelity(self.table, config.languages)
        self._assemble()

    def with_feature(
        self, spec: FeatureSpec, weights: Mapping[str, tuple[float, ...]] | None = None
    ) -> Self:
        """Another engine, on the same mapped models. Any feature may get other `weights`."""
        other = copy(self)
        config = replace(self.config, features=(*self.config.features, spec))
        other.config = config.with_named_weights(weights or {})
        other._features = [*self._features, KINDS[spec.kind].load(self.table, model_of(spec))]
        for own in zip(other.config.features, other._features, strict=True):
            other._check(*own)
        other._assemble()
        return other

    def with_pop_limit(self, pop_limit: int) -> Self:
        other = copy(self)
        other.pop_limit = pop_limit
        other._settings = _native.SearchSettings(pop_limit, **asdict(self.config.limits))
        other._assemble()
        return other

    def decoder(self, weights: Sequence[float]) -> _native.Decoder:
        return _native.Decoder(self.table, self._features, weights, self._settings, self._fidelity)

    def translate(self, tokens: str) -> str:
        found = (self._decoder.decode(piece, 1, (), scored=False) for piece in pieces(tokens))
        return " ".join(best.text for (best,) in found)

    def constrained(
        self,
        tokens: str,
        count: int | None,
        matches: Matches,
        constraints: _native.Constraints | None,
        drafts: _native.Drafts | None = None,
    ) -> list[Decoded]:
        """With no `count`, the one translation has no scores."""
        scored = count is not None
        found = self._decoder.decode(tokens, count or 1, matches, constraints, scored, drafts)
        return [Decoded(self._listed_as(own), own.origins, own.unknown) for own in found]

    def n_best(self, tokens: str, count: int, matches: Matches = ()) -> list[Translation]:
        return n_best_in_pieces(partial(self._decode, matches), tokens, count)

    def close(self) -> None:
        """The mappings go with the object."""

    def by_feature(self, weights: Sequence[float]) -> dict[str, tuple[float, ...]]:
        return self.config.by_feature(weights)

    def collect(
        self,
        pool: _native.CandidatePool,
        weights: Sequence[float],
        sources: Sequence[str],
        count: int,
        threads: int,
        report: Report,
    ) -> float:
        return pool.extend(self.decoder(weights), sources, count, threads, report)

    def _assemble(self) -> None:
        config = self.config
        self.weights, self.tunable = config.weights, config.tunable
        self._decoder = self.decoder(config.weights)
        stateful_first = sorted(
            zip(config.features, self._features, strict=True), key=lambda pair: not pair[1].stateful
        )
        self._listed = [spec.name for spec, _ in stateful_first if spec.tunable]

    def _decode(self, matches: Matches, tokens: str, count: int) -> list[Translation]:
        return list(map(self._listed_as, self._decoder.decode(tokens, count, matches)))

    def _listed_as(self, found: _native.Translation) -> Translation:
        if not (values := found.values):
            return Translation(found.text, 0.0, {})
        named = self.by_feature(values)
        return Translation(found.text, found.score, {name: named[name] for name in self._listed})

    def _load(self, spec: FeatureSpec, model: object) -> _native.Feature:
        feature = KINDS[spec.kind].load(self.table, model)
        self._check(spec, feature)
        return feature

    def _check(self, spec: FeatureSpec, feature: _native.Feature) -> None:
        if feature.value_count != len(spec.weights):
            cause = f"{spec.name} has {feature.value_count} scores and {len(spec.weights)} weights"
            raise InputError.at(self.config.origin, None, cause)

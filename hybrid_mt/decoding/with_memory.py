"""The embedded decoder, following a translation memory's matches."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from hybrid_mt import _native
from hybrid_mt.decoding.config import DecoderConfig, FeatureSpec
from hybrid_mt.decoding.engine import Engine, Matches
from hybrid_mt.errors import argument
from hybrid_mt.runtime.progress import Report, progress

# In the order of cpp_ext/features/memory.cc, and in units of `weight_unit`. Tuned on the dev set of
# experiments/studies/multi.toml.
DEFAULT_MEMORY_WEIGHTS = (
    *(0.16, 0.33, 0.23, -0.13, -0.61, -0.14, -0.36, -0.61),
    *(0.63, 0.66, 0.65, 0.61, 0.24, 0.16, 0.13, 0.13),
)
DEFAULT_MATCHES = 15
TUNING_MATCHES = 5  # Quicker, and the weights carry over to more.
NEEDS_EMBEDDED = f"{argument('memory')} needs a system folder and the embedded engine"

_STARTING_SCALES = (0.5, 1, 2)
_MODEL_KINDS = ("table", "language-model", "joint-model")


def weight_unit(config: DecoderConfig) -> float:
    """Tuning scales all weights freely, so the memory's are kept relative to the models'."""
    models = [spec for spec in config.features if spec.kind in _MODEL_KINDS]
    return sum(abs(weight) for spec in models for weight in spec.weights) or 1


def following_memory(engine: Engine, relative_weights: Sequence[float] | None) -> Engine:
    unit = weight_unit(engine.config)
    weights = tuple(unit * weight for weight in relative_weights or DEFAULT_MEMORY_WEIGHTS)
    return engine.with_feature(FeatureSpec("memory", "Memory0", weights))


class MemoryTuning:
    """Tunes the memory's weights alone, so that with no match the system stays what it was."""

    def __init__(self, engine: Engine, matches: Sequence[Matches]) -> None:
        self._engine, self._matches = engine, matches
        self.weights = engine.weights
        self.tunable = [
            spec.kind == "memory" for spec in engine.config.features for _ in spec.weights
        ]

    def choose_start(self, sources: Sequence[str], references: Sequence[str], threads: int) -> None:
        """MIRA stays put where the models are much surer of themselves than the matches are."""

        def bleu(weights: list[float]) -> float:
            pool = _native.CandidatePool(references)
            with progress("Choosing where to start") as report:
                return self.collect(pool, weights, sources, 1, threads, report)

        weights = list(zip(self.weights, self.tunable, strict=True))
        starts = ([w * scale if own else w for w, own in weights] for scale in _STARTING_SCALES)
        self.weights = max(starts, key=bleu)

    def relative(self, weights: Sequence[float]) -> tuple[float, ...]:
        unit = weight_unit(self._engine.config)
        return tuple(weight / unit for weight in self._engine.by_feature(weights)["Memory0"])

    def collect(
        self,
        pool: _native.CandidatePool,
        weights: Sequence[float],
        sources: Sequence[str],
        count: int,
        threads: int,
        report: Report,
    ) -> float:
        decoder, best = self._engine.decoder(weights), []
        with ThreadPoolExecutor(threads) as workers:
            lists = workers.map(decoder.decode, sources, [count] * len(sources), self._matches)
            for number, entries in enumerate(lists):
                for entry in entries:
                    pool.add(number, entry.text, entry.values)
                best.append(entries[0].text)
                report(len(best) / len(sources))
        return pool.bleu(best)

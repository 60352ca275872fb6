"""How well the confidence finds the worst translations, and the fitting of its default weights.

Each --set is a system and a corpus. With --fit, they should be dev sets of varied systems, all
phrase-based or all neural, and the result belongs in hybrid_mt/confidence/defaults.py.
"""

import argparse
import json
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import fmean

from sacrebleu.metrics.chrf import CHRF

from hybrid_mt import Memory, Translator
from hybrid_mt.backends.protocol import Call
from hybrid_mt.backends.table import backend_of
from hybrid_mt.confidence.fitting import GOOD_CHRF, fitted
from hybrid_mt.confidence.model import Signals
from hybrid_mt.corpus.formats import read_corpus
from hybrid_mt.training.confidence_tuning import examples
from hybrid_mt.training.dev_text import examples_of
from hybrid_mt.translation.pipeline import Pipeline

LOOSE = 3.0  # These weights start from nothing, so little should hold them.


def lowest_fifth(values: Sequence[float]) -> set[int]:
    return set(sorted(range(len(values)), key=values.__getitem__)[: len(values) // 5])


def measured(system: Path, corpus: Path, memory: Memory | None) -> dict[str, object]:
    with closing(backend_of(system)(system, 1)) as backend:
        assert backend.languages
        sources, references = zip(*read_corpus(corpus, *backend.languages), strict=True)
    with Translator(system, memory=memory, exact_matches=memory is None) as translator:
        found = [own[0] for own in translator.n_best_lines(sources, 1)]
    pairs = zip(found, references, strict=True)
    chrf = [CHRF().sentence_score(own.text, [reference]).score for own, reference in pairs]
    confidence = [own.confidence or 0 for own in found]
    by_word = [own.score / len(line.split()) for own, line in zip(found, sources, strict=True)]
    bands: dict[float, list[bool]] = {}
    for own, score in sorted(zip(confidence, chrf, strict=True)):
        bands.setdefault(min(int(own * 5), 4) / 5, []).append(score >= GOOD_CHRF)
    worst = lowest_fifth(chrf)
    return {
        "worst fifth found by confidence": len(worst & lowest_fifth(confidence)) / len(worst),
        "worst fifth found by model score": len(worst & lowest_fifth(by_word)) / len(worst),
        "lines and share that is good": {low: (len(own), fmean(own)) for low, own in bands.items()},
    }


def default_weights(sets: Sequence[Sequence[Path]], memory: Memory | None) -> dict[str, float]:
    signals: list[Signals] = []
    chrf: list[float] = []
    for system, corpus in sets:
        with closing(Pipeline(backend_of(system)(system, 1), 1)) as pipeline:
            assert pipeline.backend.languages
            pairs = list(read_corpus(corpus, *pipeline.backend.languages))
            own = examples(pipeline, examples_of(pairs), Call(memory=memory, exact_matches=False))
        signals += own[0]
        chrf += own[1]
    return fitted(signals, chrf, {}, LOOSE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", type=Path, nargs=2, action="append", required=True, dest="sets")
    parser.add_argument("--memory", type=Path, help="used with no exact matches")
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    with ExitStack() as opened:
        memory = arguments.memory and opened.enter_context(Memory(arguments.memory))
        if arguments.fit:
            print(json.dumps(default_weights(arguments.sets, memory), indent=4))
            return
        for system, corpus in arguments.sets:
            print(json.dumps(measured(system, corpus, memory)), flush=True)


if __name__ == "__main__":
    main()

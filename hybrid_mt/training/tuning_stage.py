"""The last stage of `train`: the feature weights."""

import json
from dataclasses import asdict
from pathlib import Path

from hybrid_mt.corpus.lines import read_lines
from hybrid_mt.decoding.config import DecoderConfig
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.guessing import with_guesses
from hybrid_mt.decoding.mira import TunedWeights, tune_weights
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.preparation import SIDES, Prepared
from hybrid_mt.training.reading import Pair


def dev_pairs(text: Prepared) -> list[Pair]:
    sources, targets = (read_lines(text.file("dev", side)) for side in SIDES)
    return list(zip(sources, targets, strict=True))


def tuned_weights(
    context: RunContext, text: Prepared, config: DecoderConfig, iterations: int
) -> TunedWeights:
    work, seed, threads = context.work, context.seed, context.threads

    def make(folder: Path) -> None:
        sources, references = zip(*dev_pairs(text), strict=True)
        searched = with_guesses(sources, text.processor("source"), config.table)
        tuned = tune_weights(
            Engine(config),
            searched,
            references,
            iterations=iterations,
            seed=seed,
            threads=threads,
            until_settled=True,
        )
        (folder / "weights.json").write_text(json.dumps(asdict(tuned)))

    folder = work.stage("weights", "Tuning", [text.folder, asdict(config), iterations, seed], make)
    return TunedWeights(**json.loads((folder / "weights.json").read_text()))

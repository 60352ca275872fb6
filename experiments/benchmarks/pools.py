"""Selecting and cleaning beside OpusFilter, on one core. The sample is medical text."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Any

from benchmarks.bench import Bench, Figures
from benchmarks.processes import HYBRID_MT, Cost, measure

LANGUAGES = ("de", "en")
SAMPLE_PAIRS, SELECTION_PAIRS, CLEANING_PAIRS = 2000, 1_000_000, 200_000
PEER_FILTERS = [
    {"LengthFilter": {"unit": "word", "min_length": 1, "max_length": 100}},
    {"LengthRatioFilter": {"unit": "word", "threshold": 3}},
    {"CharacterScoreFilter": {"scripts": ["Latin", "Latin"], "thresholds": [1, 1]}},
    {"TerminalPunctuationFilter": {"threshold": -2}},
    {"NonZeroNumeralsFilter": {"threshold": 0.5}},
    {"LangidFilter": {"languages": LANGUAGES, "thresholds": [0, 0]}},
]


def selection(bench: Bench) -> Figures:
    """We are timed on the whole command, and OpusFilter only on scoring with its ready models."""
    size = bench.pairs or SELECTION_PAIRS
    sample, pool = _sample_and_pool(bench, size)
    command = [*HYBRID_MT, "select-data", "-s", "de", "-t", "en", f"--in-domain={sample}"]
    command += [f"--pool={pool}", "--keep=10%", f"--out={bench.folder / 'selected'}", "--overwrite"]
    runs: dict[str, Callable[[], Cost]] = {
        f"ours, {method}": partial(measure, [*command, "--method", method])
        for method in ("combined", "mml", "classifier")
    }
    if bench.opusfilter:
        filters = [{"CrossEntropyDifferenceFilter": _peers_models(bench, sample, pool, size)}]
        scoring = {"inputs": _sides(pool), "output": "scores.jsonl", "filters": filters}
        runs["opusfilter"] = partial(_opusfilter, bench, score=scoring)
    return {"pairs": size} | bench.in_turn(runs)


def cleaning(bench: Bench) -> Figures:
    """Each side's start and its learning are included."""
    size = bench.pairs or CLEANING_PAIRS
    sample, pool = _sample_and_pool(bench, size)
    command = [*HYBRID_MT, "corpus", "clean", pool, "-s", "de", "-t", "en", "--trusted", sample]
    runs = {"ours": partial(measure, [*command, "--out", bench.folder / "clean", "--overwrite"])}
    if bench.opusfilter:
        distinct, kept = _sides(bench.folder / "distinct"), _sides(bench.folder / "kept")
        runs["opusfilter"] = partial(
            _opusfilter,
            bench,
            remove_duplicates={"inputs": _sides(pool), "outputs": distinct},
            filter={"inputs": distinct, "outputs": kept, "filters": PEER_FILTERS},
        )
    return {"pairs": size} | bench.in_turn(runs)


def _sample_and_pool(bench: Bench, size: int) -> tuple[Path, Path]:
    others = [own for own in bench.training_corpora(but="emea") if "-tok" not in own.parent.name]
    medical = [bench.corpus("de-en/emea/train")]
    sample = _joined(medical, min(size, SAMPLE_PAIRS), bench.folder / "sample")
    return sample, _joined(others, size, bench.folder / "pool")


def _joined(corpora: list[Path], size: int, prefix: Path) -> Path:
    """The corpora are repeated as needed, with a number on each line so that the copies differ."""

    def lines(language: str) -> Iterator[bytes]:
        for copy in count():
            for corpus in corpora:
                with Path(f"{corpus}.{language}").open("rb") as file:
                    yield from (b"%s %d\n" % (line[:-1], copy) if copy else line for line in file)

    for language in LANGUAGES:
        with Path(f"{prefix}.{language}").open("wb") as out:
            out.writelines(islice(lines(language), size))
    return prefix


def _peers_models(bench: Bench, sample: Path, pool: Path, size: int) -> dict[str, list[Any]]:
    """Character 6-gram models of the sample, and of as many lines of the pool."""
    models: dict[str, list[Any]] = {"id_lm_params": [], "nd_lm_params": []}
    for own, whole in zip(_sides(sample), _sides(pool), strict=True):
        general = Path(f"{whole}.general")
        with Path(whole).open("rb") as file:
            general.write_bytes(b"".join(islice(file, 0, None, max(1, size // SAMPLE_PAIRS))))
        for role, text in zip(models, (own, str(general)), strict=True):
            model = f"{text}.arpa"
            _opusfilter(
                bench, train_ngram={"data": text, "model": model, "parameters": {"norder": 6}}
            )
            models[role].append({"filename": model})
    return models


def _opusfilter(bench: Bench, **steps: dict[str, Any]) -> Cost:
    listed = [{"type": kind, "parameters": parameters} for kind, parameters in steps.items()]
    config = bench.folder / "opusfilter.yaml"  # JSON is YAML too.
    common = {"output_directory": str(bench.folder)}
    config.write_text(json.dumps({"common": common, "steps": listed}))
    return measure([bench.opusfilter, "--overwrite", config])


def _sides(prefix: Path) -> list[str]:
    return [f"{prefix}.{language}" for language in LANGUAGES]

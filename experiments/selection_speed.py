"""The cost of `select-data`: speed on one core beside OpusFilter, memory, and start-up.

The sample is 2,000 German-English medical pairs. A pool is the other raw training sets, repeated
with a number added to each line so that the copies differ. We are timed on the whole command, and
OpusFilter only on scoring, with character 6-gram models that it has trained beforehand.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from statistics import median

from processes import HYBRID_MT, Cost, measure
from xopen import xopen

LANGUAGES = ("de", "en")
SAMPLE_PAIRS = 2000
REPEATS = 3
STUDIES = ("speed", "cleaning", "memory", "start-up")
PEER_FILTERS = [
    {"LengthFilter": {"unit": "word", "min_length": 1, "max_length": 100}},
    {"LengthRatioFilter": {"unit": "word", "threshold": 3}},
    {"CharacterScoreFilter": {"scripts": ["Latin", "Latin"], "thresholds": [1, 1]}},
    {"TerminalPunctuationFilter": {"threshold": -2}},
    {"NonZeroNumeralsFilter": {"threshold": 0.5}},
    {"LangidFilter": {"languages": LANGUAGES, "thresholds": [0, 0]}},
]


def write_corpus(domains: list[Path], size: int, prefix: Path) -> Path:
    def lines(language: str) -> Iterator[bytes]:
        for copy in count():
            for domain in domains:
                with xopen(domain / f"train.{language}.gz", "rb") as file:
                    yield from (b"%s %d\n" % (line[:-1], copy) if copy else line for line in file)

    for language in LANGUAGES:
        with Path(f"{prefix}.{language}").open("wb") as out:
            out.writelines(islice(lines(language), size))
    return prefix


def select(sample: Path, pool: Path, *options: object, one_core: bool = False) -> Cost:
    command = [*HYBRID_MT, "select-data", "-s", "de", "-t", "en", "--in-domain", sample]
    command += ["--pool", pool, "--out", pool.with_name("selected"), "--overwrite", *options]
    return measure(command, one_core=one_core)[0]


def opusfilter_seconds(program: Path, sample: Path, pool: Path, size: int) -> float:
    def run(*steps: tuple[str, dict[str, object]]) -> float:
        listed = [{"type": kind, "parameters": parameters} for kind, parameters in steps]
        config = pool.with_name("opusfilter.yaml")  # JSON is YAML too.
        common = {"output_directory": str(pool.parent)}
        config.write_text(json.dumps({"common": common, "steps": listed}))
        # It reports every unknown character, and should not have to wait for a terminal.
        return measure([program, config], one_core=True, quiet=True)[0].seconds

    models: dict[str, list[dict[str, str]]] = {"id_lm_params": [], "nd_lm_params": []}
    step = size // SAMPLE_PAIRS
    for language in LANGUAGES:
        general = pool.with_name(f"general.{language}")
        with Path(f"{pool}.{language}").open("rb") as file:
            general.write_bytes(b"".join(islice(file, 0, None, step)))
        for role, text in zip(models, (f"{sample}.{language}", str(general)), strict=True):
            model = f"{text}.arpa"
            run(("train_ngram", {"data": text, "model": model, "parameters": {"norder": 6}}))
            models[role].append({"filename": model})
    inputs = [f"{pool}.{language}" for language in LANGUAGES]
    filters = [{"CrossEntropyDifferenceFilter": models}]
    return run(("score", {"inputs": inputs, "output": "scores.jsonl", "filters": filters}))


def speed(sample: Path, pool: Path, size: int, opusfilter: Path | None) -> None:
    peer = opusfilter_seconds(opusfilter, sample, pool, size) if opusfilter else None
    if peer:
        show(program="opusfilter", pairs_per_second=round(size / peer))
    for method in ("mml", "combined", "classifier"):
        options = "--method", method, "--keep", size // 10
        seconds = median(select(sample, pool, *options, one_core=True)[0] for _ in range(REPEATS))
        ratio = round(peer / seconds, 1) if peer else None
        show(method=method, pairs_per_second=round(size / seconds), times_opusfilter=ratio)


def cleaning_speed(sample: Path, pool: Path, size: int, opusfilter: Path | None) -> None:
    """In processor time, with each side's start and its learning included."""
    inputs, distinct, kept = (
        [f"{pool}{step}.{language}" for language in LANGUAGES] for step in ("", "-1", "-2")
    )
    command = [*HYBRID_MT, "corpus", "clean", pool, "-s", "de", "-t", "en", "--trusted", sample]
    command += ["--out", pool.with_name("clean"), "--overwrite"]
    ours = size / measure(command, one_core=True, quiet=True)[0].cpu_seconds
    show(pairs=size, pairs_per_second=round(ours))
    if opusfilter:
        filtering = {"inputs": distinct, "outputs": kept, "filters": PEER_FILTERS}
        steps = [
            {"type": "remove_duplicates", "parameters": {"inputs": inputs, "outputs": distinct}},
            {"type": "filter", "parameters": filtering},
        ]
        config = pool.with_name("opusfilter.yaml")
        config.write_text(json.dumps({"common": {"output_directory": "."}, "steps": steps}))
        cost, _ = measure([opusfilter, "--overwrite", config], one_core=True, quiet=True)
        peer = size / cost.cpu_seconds
        show(program="opusfilter", pairs_per_second=round(peer), ratio=round(ours / peer, 1))


def show(**figures: object) -> None:
    print(json.dumps(figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds de-en")
    parser.add_argument("--opusfilter", type=Path, help="the program, installed with varikn")
    parser.add_argument("--studies", nargs="+", choices=STUDIES, default=STUDIES)
    arguments = parser.parse_args()
    domains = sorted(path.parent for path in arguments.data.glob("de-en/*/train.de.gz"))
    others = [domain for domain in domains if domain.name != "emea" and "-tok" not in domain.name]

    with tempfile.TemporaryDirectory() as folder:
        sample = write_corpus([arguments.data / "de-en/emea"], SAMPLE_PAIRS, Path(folder, "sample"))
        pool = Path(folder, "pool")
        if "start-up" in arguments.studies:
            write_corpus(others, 1000, pool)
            for method in ("combined", "mml", "classifier"):
                seconds = median(
                    select(sample, pool, "--method", method)[0] for _ in range(REPEATS)
                )
                show(method=method, pairs=1000, seconds=round(seconds, 2))
        if "speed" in arguments.studies:
            speed(sample, write_corpus(others, 10**6, pool), 10**6, arguments.opusfilter)
        for size in (40_000, 200_000) if "cleaning" in arguments.studies else ():
            cleaning_speed(sample, write_corpus(others, size, pool), size, arguments.opusfilter)
        if "memory" in arguments.studies:
            for size in (5 * 10**6, 15 * 10**6):
                write_corpus(others, size, pool)
                for method in ("combined", "mml"):
                    seconds, peak, _ = select(sample, pool, "--method", method)
                    show(method=method, pairs=size, seconds=round(seconds), megabytes=round(peak))


if __name__ == "__main__":
    main()

"""German-English TED: is the automatic selection as good to train on as the whole pool?

Trains on the in-domain text with nothing else, with the whole pool, with the automatic selection,
and with as many random pairs. Each system is tuned with three seeds, and the BLEU is printed as
JSON. Finished systems in FOLDER are not made again.
"""

import argparse
import json
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from processes import HYBRID_MT, measure
from ted_quality import SEEDS, bleu
from ted_task import TedTask
from xopen import xopen


def study(name: str, extra: Sequence[object], data: Path, folder: Path) -> int:
    """Prints one system's result, and returns its number of out-of-domain pairs."""
    corpus, dev = data / "ted-tok-lc/train", data / "ted/dev"
    train = [*HYBRID_MT, "train", "-s", "de", "-t", "en", "--in-domain", corpus, "--dev", dev]
    train += ["--tokenised", corpus, "--lowercase", "--nnjm", "none", *extra]
    train += ["--tables", "concatenation", "--lm", "concatenation"]
    systems = [folder / f"{name}-{seed}" for seed in SEEDS]
    for seed, system in zip(SEEDS, systems, strict=True):
        if not system.exists():
            measure([*train, "--work-dir", folder / "work", "--seed", seed, "--out", system])
    pairs = json.loads((systems[0] / "system.json").read_text())["made"]["pairs"]["out-domain"]
    result: dict[str, object] = {"system": name, "out_of_domain_pairs": pairs}
    for split in ("dev", "test"):
        scores = [bleu(system, data, split) for system in systems]
        result[split] = {"tuned": scores, "mean": round(mean(scores), 2)}
    print(json.dumps(result), flush=True)
    return int(pairs)


def write_random(pool: Sequence[Path], size: int, folder: Path) -> list[Path]:
    """A corpus for each of the pool's, so that a tokenised one can still be marked."""
    folder.mkdir(exist_ok=True)
    sampled = [folder / corpus.parent.name for corpus in pool]
    for language in ("de", "en"):
        texts = []
        for corpus in pool:
            with xopen(f"{corpus}.{language}.gz", "rb") as file:
                texts.append(list(file))
        rows = [(part, row) for part, text in enumerate(texts) for row in range(len(text))]
        chosen = sorted(random.Random(1).sample(rows, size))
        for index, prefix in enumerate(sampled):
            lines = (texts[part][row] for part, row in chosen if part == index)
            Path(f"{prefix}.{language}").write_bytes(b"".join(lines))
    return sampled


def out_domain(corpora: Sequence[Path], originals: Sequence[Path]) -> list[object]:
    options: list[object] = []
    for corpus, original in zip(corpora, originals, strict=True):
        options += ["--out-domain", corpus]
        options += ["--tokenised", corpus] if "-tok" in original.parent.name else []
    return options


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds de-en")
    parser.add_argument("folder", type=Path, help="where the systems go")
    arguments = parser.parse_args()
    data, folder = arguments.data / "de-en", arguments.folder
    pool = TedTask(data).pool

    study("alone", [], data, folder)
    study("all", out_domain(pool, pool), data, folder)
    size = study("auto", [*out_domain(pool, pool), "--select", "combined"], data, folder)
    study("random", out_domain(write_random(pool, size, folder / "random"), pool), data, folder)


if __name__ == "__main__":
    main()

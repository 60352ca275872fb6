"""German-English TED, in-domain data only: what the joint model and tuning are worth.

Trains a system with and without the joint model, tunes each with three seeds, and prints the BLEU
of each and the cost of training as JSON. Finished systems in FOLDER are not made again.
"""

import argparse
import json
from pathlib import Path
from statistics import mean

from processes import HYBRID_MT, measure

import hybrid_mt

SEEDS = (1, 2, 3)


def bleu(system: Path, data: Path, split: str) -> float:
    output = system.with_name(f"{system.name}.{split}.en")
    if not output.exists():
        measure([*HYBRID_MT, "translate", system, "-i", data / f"ted/{split}.de.gz", "-o", output])
    reference = data / f"ted/{split}.en.gz"
    (score,) = hybrid_mt.evaluate(output, references=reference, metrics="bleu", lowercase=True)
    return round(score.score, 2)


def study(name: str, nnjm: str, data: Path, folder: Path) -> dict[str, object]:
    corpus, dev = data / "ted-tok-lc/train", data / "ted/dev"
    train = [*HYBRID_MT, "train", "-s", "de", "-t", "en", "--in-domain", corpus, "--dev", dev]
    # A work folder of its own, so that the first run pays for every stage.
    train += [
        "--tokenised",
        corpus,
        "--lowercase",
        "--nnjm",
        nnjm,
        "--work-dir",
        folder / f"{name}-work",
    ]
    untuned, cost_file = folder / f"{name}-untuned", folder / f"{name}-cost.json"
    tuned = [folder / f"{name}-{seed}" for seed in SEEDS]

    if not tuned[0].exists():
        cost, _ = measure([*train, "--seed", SEEDS[0], "--out", tuned[0]])
        cost_file.write_text(
            json.dumps({key: round(value) for key, value in cost._asdict().items()})
        )
    if not untuned.exists():
        measure([*train, "--seed", SEEDS[0], "--tuning-iterations", 0, "--out", untuned])
    for seed, system in zip(SEEDS, tuned, strict=True):
        if not system.exists():
            measure([*HYBRID_MT, "tune", untuned, "--dev", dev, "--seed", seed, "--out", system])

    result: dict[str, object] = {"train": json.loads(cost_file.read_text())}
    for split in ("dev", "test"):
        scores = [bleu(system, data, split) for system in tuned]
        result[split] = {
            "default_weights": bleu(untuned, data, split),
            "tuned": scores,
            "mean": round(mean(scores), 2),
        }
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds de-en/ted and de-en/ted-tok-lc")
    parser.add_argument("folder", type=Path, help="where the systems go")
    arguments = parser.parse_args()
    methods = {"plain": "none", "joint": "in-domain"}
    data = arguments.data / "de-en"
    results = {name: study(name, nnjm, data, arguments.folder) for name, nnjm in methods.items()}
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()

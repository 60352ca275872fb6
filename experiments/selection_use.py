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
from xopen import xopen

import hybrid_mt


def study(name: str, extra: Sequence[object], data: Path, folder: Path) -> dict[str, object]:
    corpus, dev = data / "ted-tok-lc/train", data / "ted/dev"
    train = [*HYBRID_MT, "train", "-s", "de", "-t", "en", "--in-domain", corpus, "--dev", dev]
    train += ["--tokenised", corpus, "--lowercase", "--nnjm", "none", *extra]
    systems = [folder / f"{name}-{seed}" for seed in SEEDS]
    for seed, system in zip(SEEDS, systems, strict=True):
        if not system.exists():
            measure([*train, "--work-dir", folder / "work", "--seed", seed, "--out", system])
    result: dict[str, object] = {"system": name}
    for split in ("dev", "test"):
        scores = [bleu(system, data, split) for system in systems]
        result[split] = {"tuned": scores, "mean": round(mean(scores), 2)}
    return result


def write_random(pool: Sequence[Path], size: int, prefix: Path) -> None:
    for language in ("de", "en"):
        lines: list[bytes] = []
        for corpus in pool:
            with xopen(f"{corpus}.{language}.gz", "rb") as file:
                lines += file
        rows = sorted(random.Random(1).sample(range(len(lines)), size))
        Path(f"{prefix}.{language}").write_bytes(b"".join(lines[row] for row in rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds de-en")
    parser.add_argument("folder", type=Path, help="where the systems go")
    arguments = parser.parse_args()
    data, folder = arguments.data / "de-en", arguments.folder
    domains = sorted(path.parent for path in data.glob("*/train.de.gz"))
    pool = [domain / "train" for domain in domains if not domain.name.startswith("ted")]

    selection = hybrid_mt.select_data(
        "de",
        "en",
        in_domain=data / "ted-tok-lc/train",
        dev=data / "ted/dev",
        pool=pool,
        out=folder / "auto",
        overwrite=True,
    )
    write_random(pool, selection.kept, folder / "random")
    print(json.dumps({"pool": selection.read, "selected": selection.kept}), flush=True)
    systems = {"all": pool, "auto": [folder / "auto"], "random": [folder / "random"], "alone": []}
    for name, corpora in systems.items():
        options = [word for corpus in corpora for word in ("--out-domain", corpus)]
        if name == "all":
            options += ["--tokenised", data / "wmt-mix-tok/train"]
        print(json.dumps(study(name, options, data, folder)), flush=True)


if __name__ == "__main__":
    main()

"""How many hidden in-domain pairs each selection method finds, on German-English.

For each of six domains, the sample is its first 2,000 training pairs. The pool is the first 5,000
training pairs of every other raw domain, and the domain's N test (or dev) pairs. The figure is the
percentage of those N that are among the N best-scored. They come last, so ties count against them.
"""

import argparse
import json
import tempfile
from itertools import islice
from pathlib import Path
from statistics import mean

import numpy as np
from xopen import xopen

import hybrid_mt
from hybrid_mt.selection.settings import MethodName

DOMAINS = ("ted", "emea", "jrc", "php", "koran", "europarl")
SAMPLE_PAIRS = 2000
PAIRS_PER_DOMAIN = 5000


def write_corpus(parts: list[tuple[Path, int | None]], prefix: Path) -> int:
    """Joins the first lines of each corpus, and returns how many the last one gave."""
    for language in ("de", "en"):
        with Path(f"{prefix}.{language}").open("wb") as out:
            for corpus, limit in parts:
                with xopen(f"{corpus}.{language}.gz", "rb") as file:
                    lines = list(islice(file, limit))
                out.writelines(lines)
    return len(lines)


def found(data: Path, domain: str, split: str, method: MethodName, seed: int) -> float:
    others = [
        corpus.with_name("train")
        for corpus in sorted(data.glob("*/train.de.gz"))
        if corpus.parent.name != domain and "-tok" not in corpus.parent.name
    ]
    with tempfile.TemporaryDirectory() as folder:
        sample, pool, scores = (Path(folder, name) for name in ("sample", "pool", "scores"))
        write_corpus([(data / domain / "train", SAMPLE_PAIRS)], sample)
        hay: list[tuple[Path, int | None]] = [(corpus, PAIRS_PER_DOMAIN) for corpus in others]
        needles = write_corpus([*hay, (data / domain / split, None)], pool)
        hybrid_mt.select_data(
            "de",
            "en",
            in_domain=sample,
            pool=pool,
            method=method,
            keep=needles,
            scores=scores,
            seed=seed,
        )
        order = np.argsort(np.loadtxt(scores), kind="stable")
    return 100 * float(np.mean(order[:needles] >= len(order) - needles))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds de-en")
    parser.add_argument("--needles", choices=("dev", "test"), default="test")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--methods", nargs="+", default=["combined", "classifier", "mml", "moore-lewis", "nnjm"]
    )
    arguments = parser.parse_args()
    for method in arguments.methods:
        shares = {
            domain: found(
                arguments.data / "de-en", domain, arguments.needles, method, arguments.seed
            )
            for domain in DOMAINS
        }
        shares["mean"] = mean(shares.values())
        rounded = {name: round(share, 1) for name, share in shares.items()}
        print(json.dumps({"method": method, **rounded}), flush=True)


if __name__ == "__main__":
    main()

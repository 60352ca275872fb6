"""Speed of `tables combine` beside Moses's tmcombine.py, interpolating the same tables."""

import argparse
import json
import math
import resource
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from processes import HYBRID_MT, measure
from xopen import xopen


def timed(command: Sequence[object]) -> dict[str, float]:
    def cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = cpu_seconds()
    cost, _ = measure(command, one_core=True)
    return {
        "seconds": round(cost.seconds, 2),
        "cpu_seconds": round(cpu_seconds() - before, 2),
        "peak_megabytes": round(cost.peak_megabytes),
    }


def same_pairs(ours: Path, theirs: Path) -> int:
    """Exits unless the tables have the same pairs, in order, with scores within 1e-4."""
    count = 0
    with xopen(ours, "rb", threads=0) as left, xopen(theirs, "rb", threads=0) as right:
        for count, lines in enumerate(zip(left, right, strict=True), 1):
            one, other = (line.split(b" ||| ", 3)[:3] for line in lines)
            scores = zip(map(float, one[2].split()), map(float, other[2].split()), strict=True)
            if one != other and not (
                one[:2] == other[:2] and all(math.isclose(*two, rel_tol=1e-4) for two in scores)
            ):
                sys.exit(f"error: the tables differ on line {count}")
    return count


def study(peer: Sequence[object], models: Sequence[Path], folder: Path) -> dict[str, object]:
    # tmcombine.py looks for each table in a subfolder called model.
    roots = [folder / str(number) for number in range(len(models))]
    for root, model in zip(roots, models, strict=True):
        root.mkdir()
        (root / "model").symlink_to(model.resolve())
    weights = ",".join(["3", *["1"] * (len(models) - 1)])
    ours, theirs = folder / "ours", folder / "theirs"
    our_options = ["--method", "interpolation", "--weights", weights, "--out", ours]
    our_cost = timed([*HYBRID_MT, "tables", "combine", *roots, *our_options])
    their_options = ["-m", "interpolate", "-w", weights, "-o", theirs]
    their_cost = timed([*peer, "combine_given_weights", *roots, *their_options])
    return {
        "pairs": same_pairs(ours, theirs),
        "hybrid-mt": our_cost,
        "tmcombine": their_cost,
        "speed_ratio": round(their_cost["seconds"] / our_cost["seconds"], 1),
        "cpu_ratio": round(their_cost["cpu_seconds"] / our_cost["cpu_seconds"], 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tmcombine", type=Path, help="Moses's contrib/tmcombine/tmcombine.py")
    parser.add_argument("models", type=Path, nargs="+", help="folders from `tables build`")
    parser.add_argument("--python", default=sys.executable, help="what runs tmcombine.py")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = study([arguments.python, arguments.tmcombine], arguments.models, Path(folder))
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()

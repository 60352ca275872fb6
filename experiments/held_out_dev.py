"""Dev BLEU without tuning's optimism: each half of a study's dev set is tuned on the other.

A method that adds features fits the dev set better, whether or not it translates better. This
compares such methods without looking at the test set.
"""

import argparse
import random
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from ablation.phrase_based import train_untuned
from ablation.plan import PhraseBased, Plan
from ablation.results import Results
from ablation.runner import Runner, translated
from ablation.running import for_own_text
from ablation.task import Task

import hybrid_mt


def cross_validated(runner: Runner, system: Path, seed: int) -> float:
    dev = runner.task.sentences("dev")
    order = random.Random(seed).sample(range(len(dev)), len(dev))
    halves = order[::2], order[1::2]
    half, tuned = system.with_name("half"), system.with_name("tuned")
    lines: dict[int, str] = {}
    for seen, unseen in halves, halves[::-1]:
        runner.task.write_pairs(half, ((dev[row].source, dev[row].reference) for row in seen))
        hybrid_mt.tune(
            system,
            dev=half,
            out=tuned,
            iterations=8,
            seed=seed,
            threads=runner.threads,
            overwrite=True,
        )
        found = translated(tuned, {"threads": runner.threads}, [dev[row].source for row in unseen])
        lines |= zip(unseen, found.lines, strict=True)
    return runner.dev_bleu([lines[row] for row in range(len(dev))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("study", type=Path, help="its TOML file")
    add("--systems", nargs="+", required=True, metavar="NAME", help="phrase-based ones")
    add("--data", type=Path, default=Path(), help="where the file's corpora lie")
    add("--work", type=Path, default=Path("build/studies"), help="as for the study")
    add("--seeds", nargs="+", type=int, default=[1, 2, 3], help="each splits the dev set anew")
    add("--threads", type=int, default=1)
    given = parser.parse_args()
    plan = Plan.read(given.study)
    given.work.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=given.work) as scratch:
        task, system = Task(plan, given.data, given.work), Path(scratch, "system")
        runner = for_own_text(Runner(task, Results(Path(scratch)), given.threads, "auto"))
        for name in given.systems:
            if not isinstance(own := plan.system(name), PhraseBased):
                raise hybrid_mt.InputError(f"{name} is not phrase-based")
            train_untuned(runner, own, system)
            scores = [cross_validated(runner, system, seed) for seed in given.seeds]
            print(f"{name}\t{mean(scores):.2f}\t{scores}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (hybrid_mt.InputError, OSError) as error:
        raise SystemExit(f"error: {error}") from None

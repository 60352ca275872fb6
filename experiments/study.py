"""Runs the systems of a study that have no results yet, and writes its JSON and HTML report."""

import argparse
import os
import sys
from pathlib import Path

from ablation.plan import Plan
from ablation.report import write_report
from ablation.results import Results
from ablation.runner import Runner
from ablation.running import run_missing
from ablation.task import Task

from hybrid_mt import InputError


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("study", type=Path, help="its TOML file")
    add("--data", type=Path, default=Path(), help="where the file's corpora lie")
    add("--work", type=Path, default=Path("build/studies"), help="for the models; can be deleted")
    add("--results", type=Path, help="by default results/NAME, beside this script")
    add("--systems", nargs="*", metavar="NAME", help="only these; with none, only the report")
    add("--seeds", nargs="+", type=int, metavar="N", help="of tuning, in place of the file's")
    add("--jobs", type=int, default=1, help="systems at a time")
    add("--threads", type=int, help="for each; by default they share the cores")
    add("--device", choices=("auto", "cpu", "cuda"), default="auto")
    given = parser.parse_args()
    if given.jobs < 1 or (given.threads is not None and given.threads < 1):
        parser.error("--jobs and --threads must be at least 1")
    return given


def run(given: argparse.Namespace) -> None:
    plan = Plan.read(given.study)
    results = Results(given.results or Path(__file__).with_name("results") / given.study.stem)
    names = list(plan.systems) if given.systems is None else given.systems
    if names:
        threads = given.threads or max(1, (os.cpu_count() or 1) // given.jobs)
        runner = Runner(Task(plan, given.data, given.work), results, threads, given.device)
        run_missing(runner, names, given.seeds or plan.seeds, given.jobs)
    print(write_report(plan, results))


if __name__ == "__main__":
    try:
        run(arguments())
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("stopped; the same command resumes")

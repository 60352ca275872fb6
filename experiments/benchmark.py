"""Our speed beside each peer's, on the TED task: the same input, in the same run.

A study whose peer or system is not given is skipped. Each finished study replaces its entry in the
JSON file, which names the machine and says how busy it was with other work.
"""

import argparse
import json
import os
import platform
import re
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks import building, decoding, lookups, moses2, releases, scaling, tokenising, training
from benchmarks.bench import Bench, Figures, NotGivenError

STUDIES: dict[str, Callable[[Bench], Figures]] = {
    "decoding": decoding.beside_moses,
    "moses2": moses2.beside_moses2,
    "earlier-release": releases.beside_an_earlier_one,
    "sentence-length": decoding.by_length,
    "precision": decoding.by_precision,
    "lookups": lookups.joint_model,
    "lm-queries": lookups.language_model,
    "nnjm-training": training.beside_nplm,
    "tables": building.tables,
    "lm-estimation": building.language_model,
    "alignment": building.alignment,
    "tokenising": tokenising.beside_sacremoses,
    "threads": scaling.two_threads,
    "processes": training.two_processes,
    "ten-times": scaling.ten_times_the_data,
}


def machine() -> Figures:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {
        "processor": models[0] if models else platform.machine(),
        "cores": os.cpu_count(),
        "gigabytes": round(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30),
    }


def others_cpu_seconds() -> float:
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    own = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    ours = sum(usage.ru_utime + usage.ru_stime for usage in own)
    return (user + nice + system) / os.sysconf("SC_CLK_TCK") - ours


def run(name: str, bench: Bench) -> Figures:
    start, before = time.monotonic(), others_cpu_seconds()
    figures = STUDIES[name](bench)
    busy = (others_cpu_seconds() - before) / (time.monotonic() - start)
    return figures | {"machine": machine(), "cores_busy_with_other_work": round(max(busy, 0), 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds de-en")
    parser.add_argument("folder", type=Path, help="for inputs and outputs; it needs 30 GB")
    parser.add_argument("--out", type=Path, help="default: benchmark.json in the folder")
    parser.add_argument("--system", type=Path, help="the TED system, with one joint model")
    parser.add_argument("--moses-root", type=Path, help="built, with NPLM and Moses2")
    parser.add_argument("--earlier", type=Path, help="another checkout, built in place")
    parser.add_argument("--earlier-system", type=Path, help="the TED system that it trained")
    parser.add_argument("--nplm", type=Path, help="holds trainNeuralNetwork, testNeuralNetwork")
    parser.add_argument("--fast-align", type=Path, help="holds it and atools")
    parser.add_argument("--studies", nargs="+", choices=STUDIES, default=list(STUDIES))
    parser.add_argument("--repeats", type=int, default=3)
    given: dict[str, Any] = vars(parser.parse_args())
    studies, repeats, out = given.pop("studies"), given.pop("repeats"), given.pop("out")
    paths = {name: path.resolve() for name, path in given.items() if path}
    bench = Bench(paths.pop("data"), paths.pop("folder"), paths, repeats)
    bench.folder.mkdir(parents=True, exist_ok=True)
    out = out or bench.folder / "benchmark.json"
    for name in studies:
        # A command's peak memory includes its parent's, so no study may leave the parent large.
        with ProcessPoolExecutor(1) as process:
            try:
                figures = process.submit(run, name, bench).result()
            except NotGivenError as option:
                print(f"{name}: skipped without {option}", flush=True)
                continue
        print(f"{name}: {json.dumps(figures)}", flush=True)
        earlier = json.loads(out.read_text()) if out.exists() else {}
        out.write_text(json.dumps(earlier | {name: figures}, indent=1) + "\n")


if __name__ == "__main__":
    main()

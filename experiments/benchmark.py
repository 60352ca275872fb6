"""Our speed and memory beside each peer's: the same input, in the same run. Linux only.

A benchmark that lacks its peer measures us alone, or is skipped. Each finished one replaces its
entry in FOLDER/benchmark.json, which names the machine and says how busy it was with other work.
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

from benchmarks import devices, moses, pools, serving, systems
from benchmarks.bench import Bench, Figures, NotGivenError

from hybrid_mt import InputError

BENCHMARKS: dict[str, Callable[[Bench], Figures]] = {
    "training": systems.training,
    "decoding": systems.decoding,
    "moses": moses.decoding,
    "selection": pools.selection,
    "cleaning": pools.cleaning,
    "serving": serving.serving,
    "devices": devices.training,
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
    figures = BENCHMARKS[name](bench)
    busy = (others_cpu_seconds() - before) / (time.monotonic() - start)
    return figures | {
        "most_pairs": bench.pairs,
        "machine": machine(),
        "cores_busy_with_other_work": round(max(busy, 0), 1),
    }


def absolute(name: str) -> Path:
    return Path(name).absolute()


def checkout(name: str) -> Path:
    """Python would pass over a wrong folder, and we would be measured against ourselves."""
    if not Path(name, "hybrid_mt", "__main__.py").is_file():
        raise argparse.ArgumentTypeError(f"{name} is no checkout of hybrid-mt")
    return absolute(name)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=absolute, metavar="DATA", help="holds PAIR/DOMAIN/SPLIT.LANGUAGE.gz")
    add("folder", type=absolute, metavar="FOLDER", help="its systems are trained once, and kept")
    add("--only", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS))
    add("--pairs", type=positive, help="cut every corpus and pool to so many, for a quick trial")
    add("--repeats", type=positive, default=3)
    add("--moses-root", type=absolute, help="a built Moses, with Moses2")
    add("--earlier", type=checkout, help="a checkout of another release, built in place")
    add("--opusfilter", type=absolute, help="the program, installed with varikn")
    add("--devices", nargs="+", choices=("cpu", "cuda"))
    given = vars(parser.parse_args())
    names, out = given.pop("only"), given["folder"] / "benchmark.json"
    given["folder"] /= f"first-{given['pairs']}" if given["pairs"] else "whole"
    bench = Bench(**given)
    for name in names:
        # A command's peak memory includes its parent's, so no benchmark may leave the parent large.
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
    try:
        main()
    except (InputError, OSError) as error:
        raise SystemExit(f"error: {error}") from None

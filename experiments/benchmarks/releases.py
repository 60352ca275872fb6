"""The default system beside that of an earlier release, each run by its own code."""

import sys
from contextlib import ExitStack, closing

from processes import HYBRID_MT, Conversation
from sacrebleu import corpus_bleu

from benchmarks.bench import Bench, Figures
from benchmarks.decoding import block_ratios, in_blocks


def beside_an_earlier_one(bench: Bench) -> Figures:
    """Raw text in and out, in CPU seconds. Loading is left out."""
    # Without -P, a package in the current folder would come first.
    earlier = "env", f"PYTHONPATH={bench.given('earlier')}", sys.executable, "-P", "-m", "hybrid_mt"
    sides = {
        "earlier": (earlier, bench.given("earlier_system")),
        "ours": (HYBRID_MT, bench.given("system")),
    }
    source, reference = (bench.task.lines("test", language) for language in ("de", "en"))
    with ExitStack() as stack:
        runs = {}
        for name, (program, system) in sides.items():
            command = [*program, "translate", system, "--threads", 1]
            runs[name] = stack.enter_context(closing(Conversation(command)))
        in_blocks(runs.values(), source)
        figures = block_ratios(runs["earlier"].cpu_seconds, runs["ours"].cpu_seconds)
        for name, run in runs.items():
            files = (path for path in sides[name][1].rglob("*") if path.is_file())
            figures[name] = {
                "cpu_seconds": round(sum(run.cpu_seconds), 2),
                "peak_megabytes": round(run.peak_megabytes()),
                "folder_megabytes": round(sum(path.stat().st_size for path in files) / 2**20),
                "bleu": round(corpus_bleu(run.answers, [reference], lowercase=True).score, 2),
            }
    return figures

"""Our own time, with two threads and with ten times the data."""

from collections.abc import Callable
from functools import partial

from processes import Cost
from selection_speed import write_corpus

from benchmarks.bench import Bench, Figures, compared, ours
from benchmarks.building import build_tables, train_lm
from benchmarks.corpora import copies, ted

POOL_PAIRS = 10**6
BUDGET = "--memory-mb", 4000


def two_threads(bench: Bench) -> Figures:
    """Whole commands, with their start."""
    system, folder, task = bench.given("system"), bench.folder, bench.task
    text = folder / "text.de"
    text.write_text("".join(f"{x}\n" for part in ("dev", "test") for x in task.lines(part, "de")))
    raw = [corpus.parent for corpus in task.pool if "-tok" not in corpus.parent.name]
    pool = write_corpus(raw, POOL_PAIRS, folder / "pool")
    corpora = "-s", "de", "-t", "en", "--in-domain", task.data / "ted/train", "--pool", pool
    commands: dict[str, Callable[..., Cost]] = {
        "decoding": partial(ours, "translate", system, "-i", text, "-o", folder / "text.en"),
        "selection": partial(ours, "select-data", *corpora, "--out", folder / "selected"),
        "tables": partial(build_tables, ted(bench)),
    }
    figures = {}
    for name, command in commands.items():
        runs = {"one": partial(command, threads=1), "two": partial(command, threads=2)}
        figures[name] = compared(bench.in_turn(runs), "one", "two")
    return figures


def ten_times_the_data(bench: Bench) -> Figures:
    folders = {"once": copies(bench, 1), "ten_times": copies(bench, 10)}
    tables = {name: partial(build_tables, folder, *BUDGET) for name, folder in folders.items()}
    lm = {name: partial(train_lm, folder, "lm.bin", *BUDGET) for name, folder in folders.items()}
    figures = {}
    for work, runs, output in ("tables", tables, "tables/phrase-table.gz"), ("lm", lm, "lm.bin"):
        figures[work] = compared(bench.in_turn(runs), "ten_times", "once")
        for name, folder in folders.items():
            figures[work][name]["output_megabytes"] = (folder / output).stat().st_size >> 20
    return figures

"""The TED task: each adaptation method against concatenation, changing one component at a time.

Each finished system's settings, scores and per-sentence test counts go to results/ted, and what is
there is not run again. Prints the comparison as a table.
"""

import argparse
import json
import logging
import shutil
from pathlib import Path
from statistics import mean
from typing import Any

from metric_counts import bleu_gain_interval, read_counts, score, write_counts
from sacrebleu import corpus_bleu
from ted_task import RESULTS, TedTask

import hybrid_mt
from hybrid_mt.nnjm import JointModelSettings

SEEDS = (1, 2, 3)

# Four epochs of the in-domain text, and two of the other text or of both.
_NETWORK = JointModelSettings(max_examples=14_000_000)
_PLAIN = {"nnjm": "none", "tables": "concatenation", "lm": "concatenation"}
_CHANGES = {
    "tables": "in-domain repeat indicators interpolation modified-interpolation "
    "instance-weighting fill-up back-off",
    "lm": "in-domain interpolation",
    "nnjm": "concatenation in-domain ndam-v1 ndam-v2 linear log-linear fine-tune nfm-1 nfm-2",
}
SYSTEMS = {"plain": _PLAIN} | {
    f"{part}-{method}": _PLAIN | {part: method}
    for part, methods in _CHANGES.items()
    for method in methods.split()
}


def run(name: str, seeds: list[int], task: TedTask, folder: Path, threads: int | None) -> None:
    record = _record(name)
    seeds = [seed for seed in seeds if str(seed) not in record["dev_bleu"]]
    if not seeds:
        return
    options, untuned, tuned = task.training_options(), folder / name, folder / f"{name}-tuned"
    hybrid_mt.train(
        "de",
        "en",
        **options,
        **SYSTEMS[name],  # type: ignore[arg-type]
        nnjm_settings=_NETWORK,
        tuning_iterations=0,
        work_dir=folder / "work",
        out=untuned,
        threads=threads,
        overwrite=True,
    )
    record["made"] = json.loads((untuned / "system.json").read_text())["made"]
    del record["made"]["corpora"]  # Paths, which differ between machines.
    models = list(untuned.glob("NNJM*.bin"))
    if len(models) == 1 and "test_perplexity" not in record:
        record["test_perplexity"] = round(task.test_perplexity(models[0], folder), 3)
    for seed in seeds:
        hybrid_mt.tune(
            untuned, dev=options["dev"], out=tuned, seed=seed, threads=threads, overwrite=True
        )
        with hybrid_mt.Translator(tuned, threads=threads) as translator:
            dev, test = (
                list(translator.translate_lines(task.lines(split, "de")))
                for split in ("dev", "test")
            )
        write_counts(test, task.lines("test", "en"), _counts_file(name, seed))
        dev_bleu = corpus_bleu(dev, [task.lines("dev", "en")], lowercase=True)
        record["dev_bleu"][str(seed)] = round(dev_bleu.score, 2)
        (RESULTS / f"{name}.json").write_text(json.dumps(record, indent=2) + "\n")
    for system in untuned, tuned:
        shutil.rmtree(system)


def print_table() -> None:
    records = {name: record for name in SYSTEMS if (record := _record(name))["dev_bleu"]}
    counts = {
        name: [read_counts(_counts_file(name, seed)) for seed in record["dev_bleu"]]
        for name, record in records.items()
    }
    bleu = {name: [score("bleu", run["bleu"]) for run in runs] for name, runs in counts.items()}
    print("| System | Test perplexity | Dev BLEU | Test BLEU | By seed | Gain (95% interval) |")
    print("|---|--:|--:|--:|---|--:|")
    for name, record in records.items():
        is_joint = name.startswith("nnjm") and name != "nnjm-concatenation"
        baseline, gain = "nnjm-concatenation" if is_joint else "plain", ""
        if baseline in records and baseline != name:
            low, high = bleu_gain_interval(counts[name], counts[baseline])
            gain = f"{mean(bleu[name]) - mean(bleu[baseline]):+.2f} ({low:+.2f} to {high:+.2f})"
        cells = [
            name,
            f"{record['test_perplexity']:.2f}" if "test_perplexity" in record else "",
            f"{mean(record['dev_bleu'].values()):.2f}",
            f"{mean(bleu[name]):.2f}",
            ", ".join(f"{value:.2f}" for value in bleu[name]),
            gain,
        ]
        print(f"| {' | '.join(cells)} |")


def _record(name: str) -> dict[str, Any]:
    path = RESULTS / f"{name}.json"
    return dict(json.loads(path.read_text())) if path.exists() else {"dev_bleu": {}}


def _counts_file(name: str, seed: int) -> Path:
    return RESULTS / f"{name}.{seed}.counts.json.gz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds de-en")
    parser.add_argument("folder", type=Path, help="where the stages go")
    parser.add_argument("--systems", nargs="*", choices=SYSTEMS, default=SYSTEMS, metavar="NAME")
    parser.add_argument("--seeds", nargs="+", type=int, default=SEEDS, help="of tuning")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    RESULTS.mkdir(parents=True, exist_ok=True)
    task = TedTask(arguments.data / "de-en")
    for name in arguments.systems:
        run(name, arguments.seeds, task, arguments.folder, arguments.threads)
    print_table()


if __name__ == "__main__":
    main()

"""Training and decoding on the TED task, beside an earlier release that runs its own code."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from sacrebleu import corpus_bleu

from benchmarks.bench import Bench, Figures
from benchmarks.processes import HYBRID_MT, Cost, converse, measure

TEST = "de-en/ted/test"


def training(bench: Bench) -> Figures:
    """The default system, from raw text to tuned weights, on one core."""
    programs = _programs(bench).items()
    return bench.in_turn({name: partial(_train, bench, name, own) for name, own in programs})


def decoding(bench: Bench) -> Figures:
    """The test set once, raw text in and out, on one core."""
    programs = _programs(bench)
    folders = {name: trained(bench, name, program) for name, program in programs.items()}
    commands = {
        name: [*program, "translate", folders[name], "--threads", 1]
        for name, program in programs.items()
    }
    figures, references = {}, [bench.lines(TEST, "en")]
    for name, (costs, answers) in converse(commands, bench.lines(TEST, "de")).items():
        files = (path for path in folders[name].rglob("*") if path.is_file())
        figures[name] = costs | {
            "folder_megabytes": round(sum(path.stat().st_size for path in files) / 2**20),
            "bleu": round(corpus_bleu(answers, references, lowercase=True).score, 2),
        }
    return figures


def trained(
    bench: Bench,
    name: str = "ours",
    program: Sequence[str] = HYBRID_MT,
    options: Sequence[str] = (),
) -> Path:
    if not (bench.folder / name).exists():
        _train(bench, name, program, options)
    return bench.folder / name


def _programs(bench: Bench) -> dict[str, Sequence[str]]:
    if not bench.earlier:
        return {"ours": HYBRID_MT}
    # Without -P, a package in the current folder would come first.
    earlier = "env", f"PYTHONPATH={bench.earlier}", sys.executable, "-P", "-m", "hybrid_mt"
    return {"ours": HYBRID_MT, "earlier": earlier}


def _train(bench: Bench, name: str, program: Sequence[str], options: Sequence[str] = ()) -> Cost:
    talks, others = bench.corpus("de-en/ted-tok-lc/train"), bench.training_corpora(but="ted")
    command = [*program, "train", "-s", "de", "-t", "en", "--lowercase", *options]
    command += [f"--in-domain={talks}", f"--dev={bench.corpus('de-en/ted/dev')}"]
    command += [f"--out-domain={corpus}" for corpus in others]
    command += [f"--tokenised={own}" for own in (talks, *others) if "-tok" in own.parent.name]
    return measure([*command, "--threads=1", f"--out={bench.folder / name}", "--overwrite"])

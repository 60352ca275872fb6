"""Speed of `translate` on one core, beside a search ten times as wide."""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import median

from processes import HYBRID_MT, measure, seconds_to_first_line
from xopen import xopen

import hybrid_mt

WIDER = 10
REPEATS = 3


def bleu(output: str, reference: Path, folder: Path) -> float:
    (folder / "output").write_text(output, encoding="utf-8")
    (score,) = hybrid_mt.evaluate(
        folder / "output", references=reference, metrics="bleu", lowercase=True
    )
    return round(score.score, 2)


def study(system: Path, text: str, reference: Path, folder: Path) -> dict[str, float]:
    command = [*HYBRID_MT, "translate", system, "--threads", 1]
    first = median(seconds_to_first_line(command, text.split("\n")[0]) for _ in range(REPEATS))
    runs = sorted(measure(command, text.encode(), one_core=True) for _ in range(REPEATS))
    cost, output = runs[REPEATS // 2]
    wide = [*command, "--pop-limit", WIDER * hybrid_mt.Translator(system).pop_limit]
    wide_cost, wide_output = measure(wide, text.encode(), one_core=True)
    words = len(text.split())
    return {
        "first_line_seconds": round(first, 2),
        "words_per_second": round(words / cost.seconds),
        "peak_megabytes": round(cost.peak_megabytes),
        "bleu": bleu(output, reference, folder),
        "wide_words_per_second": round(words / wide_cost.seconds),
        "wide_bleu": bleu(wide_output, reference, folder),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", type=Path)
    parser.add_argument("source", type=Path, help="raw text; its words are counted at spaces")
    parser.add_argument("reference", type=Path)
    arguments = parser.parse_args()
    with xopen(arguments.source, "rt") as file:
        text = file.read()
    with tempfile.TemporaryDirectory() as folder:
        results = study(arguments.system, text, arguments.reference, Path(folder))
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()

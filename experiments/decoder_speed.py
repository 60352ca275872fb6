"""Speed of `translate` on one core, beside a search ten times as wide and, if given, Moses.

Moses runs the same phrase table, reordering table, language model and weights, with cube pruning
and a pop limit of 1,000. It has no joint model, so give it a system without one.
"""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import median

from processes import HYBRID_MT, measure, seconds_to_first_line
from xopen import xopen

import hybrid_mt
from hybrid_mt.lm import export_lm
from hybrid_mt.tables import export_table
from hybrid_mt.text import TextProcessor

WIDER = 10
REPEATS = 3
MOSES_FEATURES = """\
[input-factors]
0
[mapping]
0 T 0
[distortion-limit]
6
[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
PhraseDictionaryMemory name=TranslationModel0 num-features=4 path={folder}/phrases {factors}
LexicalReordering num-features=6 type=wbe-msd-bidirectional-fe-allff path={folder}/order {factors}
Distortion
KENLM name=LM0 factor=0 path={folder}/lm.arpa order=5
[weight]
"""


def bleu(output: str, reference: Path, folder: Path) -> float:
    (folder / "output").write_text(output, encoding="utf-8")
    (score,) = hybrid_mt.evaluate(
        folder / "output", references=reference, metrics="bleu", lowercase=True
    )
    return round(score.score, 2)


def ours(system: Path, text: str, reference: Path, folder: Path) -> dict[str, float]:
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


def moses(
    program: Path, system: Path, text: str, reference: Path, folder: Path
) -> dict[str, float]:
    export_table(system / "table.bin", folder / "phrases", folder / "order")
    export_lm(system / "LM0.bin", folder / "lm.arpa")
    ini = MOSES_FEATURES.format(folder=folder, factors="input-factor=0 output-factor=0")
    for feature in json.loads((system / "system.json").read_text())["features"]:
        ini += f"{feature['name']}= {' '.join(map(str, feature['weights']))}\n"
    (folder / "moses.ini").write_text(ini)
    source, target = (TextProcessor.load(system / f"{side}-text") for side in ("source", "target"))
    tokens = "".join(source.encode(line) + "\n" for line in text.splitlines())

    command = [program, "-f", folder / "moses.ini", "-v", 0, "-search-algorithm", 1]
    command += ["-cube-pruning-pop-limit", 1000, "-s", 1000]
    loading, _ = measure(command, one_core=True)
    cost, output = measure(command, tokens.encode(), one_core=True)
    translations = "".join(target.decode(line.strip()) + "\n" for line in output.splitlines())
    return {
        "loading_seconds": round(loading.seconds, 1),
        "words_per_second_after_loading": round(
            len(text.split()) / (cost.seconds - loading.seconds)
        ),
        "peak_megabytes": round(cost.peak_megabytes),
        "bleu": bleu(translations, reference, folder),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", type=Path)
    parser.add_argument("source", type=Path, help="raw text; its words are counted at spaces")
    parser.add_argument("reference", type=Path)
    parser.add_argument("--moses", type=Path, help="the moses program")
    arguments = parser.parse_args()
    with xopen(arguments.source, "rt") as file:
        text = file.read()
    with tempfile.TemporaryDirectory() as folder:
        task = arguments.system, text, arguments.reference, Path(folder)
        results = {"hybrid-mt": ours(*task)}
        if arguments.moses:
            results["moses"] = peer = moses(arguments.moses, *task)
            speed = (
                results["hybrid-mt"]["words_per_second"] / peer["words_per_second_after_loading"]
            )
            memory = results["hybrid-mt"]["peak_megabytes"] / peer["peak_megabytes"]
            results["ratio"] = {"speed": round(speed, 1), "memory": round(memory, 2)}
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()

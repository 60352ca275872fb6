"""The TED task with Moses's own tools alone: one system from the domain's text, one from all text.

Each finished system's scores and per-sentence test counts go to results/ted. Finished steps in
FOLDER are not run again.
"""

import argparse
import json
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from ablation.counts import write_counts
from sacrebleu import corpus_bleu
from ted_task import RESULTS, TedTask

SYSTEMS = ("in-domain", "all")
LANGUAGES = ("de", "en")
SEARCH = "-search-algorithm 1 -cube-pruning-pop-limit 1000 -v 0"


def quoted(path: Path) -> str:
    return shlex.quote(str(path.resolve()))


@dataclass(frozen=True)
class Recipe:
    task: TedTask
    folder: Path
    moses: str  # Both folders are quoted for the shell.
    fast_align: str
    threads: int

    def step(self, name: str, *commands: str) -> None:
        done = self.folder / f"{name}.done"
        if not done.exists():
            print(name, flush=True)
            with (self.folder / f"{name}.log").open("w") as log:
                for command in commands:
                    shell = ["bash", "-o", "pipefail", "-c", command]
                    subprocess.run(shell, cwd=self.folder, stdout=log, stderr=log, check=True)
            done.touch()

    def tokenise(self, corpus: Path) -> str:
        name, scripts = f"{corpus.parent.name}.{corpus.name}", f"{self.moses}/scripts/tokenizer"
        for language in LANGUAGES:
            tokenised = "-tok" in corpus.parent.name
            tool = "escape-special-chars.perl" if tokenised else f"tokenizer.perl -l {language}"
            text = quoted(corpus.with_suffix(f".{language}.gz"))
            self.step(
                f"{name}.{language}",
                f"zcat {text} | {scripts}/{tool} | {scripts}/lowercase.perl > {name}.{language}",
            )
        return name

    def train(self, name: str, corpora: list[Path]) -> None:
        parts = list(map(self.tokenise, corpora))
        training = f"{self.moses}/scripts/training"
        self.step(
            f"{name}-clean",
            *(f"cat {' '.join(f'{p}.{x}' for p in parts)} > {name}-raw.{x}" for x in LANGUAGES),
            f"{training}/clean-corpus-n.perl {name}-raw de en {name} 1 80",
        )
        self.step(
            f"{name}-align",
            f"paste {name}.de {name}.en | sed 's/\\t/ ||| /' > {name}.pairs",
            f"{self.fast_align}/fast_align -d -o -v -i {name}.pairs > {name}.forward",
            f"{self.fast_align}/fast_align -d -o -v -r -i {name}.pairs > {name}.reverse",
            f"{self.fast_align}/atools -c grow-diag-final-and -i {name}.forward -j {name}.reverse"
            f" > {name}.grow-diag-final-and",
        )
        self.step(
            f"{name}-lm",
            f"{self.moses}/bin/lmplz -o 5 -S 2G -T . < {name}.en > {name}.arpa",
            f"{self.moses}/bin/build_binary {name}.arpa {name}.lm",
        )
        self.step(
            f"{name}-tables",
            f"mkdir -p {name}-model/model",
            f"{training}/train-model.perl --root-dir {name}-model --corpus {name} --f de --e en"
            f" --first-step 4 --alignment-file {name} --alignment grow-diag-final-and"
            " --max-phrase-length 5 --score-options --GoodTuring"
            f" --reordering wbe-msd-bidirectional-fe --lm 0:5:$PWD/{name}.lm:8"
            f" --sort-buffer-size 3G --cores {self.threads}",
        )

    def tune_and_test(self, name: str) -> None:
        dev, test = (self.tokenise(self.task.data / "ted" / split) for split in ("dev", "test"))
        scripts, flags = f"{self.moses}/scripts", f"{SEARCH} -threads {self.threads}"
        self.step(
            f"{name}-filter",
            f"rm -rf {name}-filtered; cat {dev}.de {test}.de > {name}-inputs",
            f"{scripts}/training/filter-model-given-input.pl {name}-filtered"
            f" {name}-model/model/moses.ini {name}-inputs",
        )
        self.step(
            f"{name}-tune",
            f"{scripts}/training/mert-moses.pl {dev}.de {dev}.en {self.moses}/bin/moses"
            f' {name}-filtered/moses.ini --working-dir "$PWD/{name}-tuning"'
            f" --mertdir {self.moses}/bin"
            " --batch-mira --return-best-dev --maximum-iterations 10 --no-filter-phrase-table"
            f" --decoder-flags '{flags}'",
        )
        self.step(
            f"{name}-translate",
            f"{self.moses}/bin/moses -f {name}-tuning/moses.ini {flags} < {name}-inputs"
            f" | {scripts}/tokenizer/detokenizer.perl -l en > {name}-outputs",
        )

    def record(self, name: str) -> None:
        outputs = (self.folder / f"{name}-outputs").read_text().splitlines()
        dev, test = (self.task.lines(split, "en") for split in ("dev", "test"))
        counts = RESULTS / f"moses-{name}.1.counts.json.gz"
        signatures = write_counts(outputs[len(dev) :], test, counts, "en", lowercase=True)
        tuned = (self.folder / f"{name}-tuning/moses.ini").read_text()
        record = {
            "dev_bleu": {
                "1": round(corpus_bleu(outputs[: len(dev)], [dev], lowercase=True).score, 2)
            },
            "signatures": signatures,
            "pairs": (self.folder / f"{name}.de").read_bytes().count(b"\n"),
            "weights": [line for line in tuned.partition("[weight]")[2].splitlines() if line],
        }
        (RESULTS / f"moses-{name}.json").write_text(json.dumps(record, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds de-en")
    parser.add_argument("folder", type=Path, help="where the steps go")
    parser.add_argument("--moses-root", type=Path, required=True)
    parser.add_argument("--fast-align", type=Path, required=True, help="holds it and atools")
    parser.add_argument("--systems", nargs="*", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    task = TedTask(arguments.data / "de-en")
    tools = quoted(arguments.moses_root), quoted(arguments.fast_align)
    recipe = Recipe(task, arguments.folder, *tools, arguments.threads)
    for name in arguments.systems:
        if not (RESULTS / f"moses-{name}.json").exists():
            recipe.train(name, [task.in_domain, *(task.pool if name == "all" else [])])
            recipe.tune_and_test(name)
            recipe.record(name)
        print((RESULTS / f"moses-{name}.json").read_text())


if __name__ == "__main__":
    main()

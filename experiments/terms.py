"""How often glossary terms reach the translation, what that does to chrF, and what it costs.

A term counts as used if the stems of one of its translations stand in the output. That is judged
with Snowball, and not with the endings that the search itself goes by.
"""

import argparse
import csv
import gzip
import json
import random
import re
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from processes import HYBRID_MT
from sacrebleu import corpus_chrf
from Stemmer import Stemmer

from hybrid_mt import Glossary, Translator, train

SOFTWARE = "gnome kde libreoffice libreoffice-help it system php debian-handbook".split()  # noqa: SIM905
LARGE = 100_000
RUNS = 9


class Case(NamedTuple):
    source: str
    reference: str
    terms: dict[str, list[str]]


def lines_of(corpus: Path, language: str) -> list[str]:
    return gzip.decompress(Path(f"{corpus}.{language}.gz").read_bytes()).decode().splitlines()


def trained(data: Path, folder: Path, task: str) -> Path:
    """With no joint model. None has seen the text that it is tested on."""
    german, french = data / "de-en", data / "en-fr"
    others = [own.name for own in sorted(french.iterdir()) if not re.search("-tok|tico", own.name)]
    root, own, more = {
        "wmt25": (german, SOFTWARE, ["europarl", "news", "ted"]),
        "wmt21": (french, ["emea"], [own for own in others if own != "emea"]),
        "contrary": (french, ["gnome"], [own for own in others if own != "gnome"]),
    }[task]
    if not (out := folder / task).exists():
        train(
            "en",
            "de" if root == german else "fr",
            in_domain=[root / name / "train" for name in own],
            out_domain=[root / name / "train" for name in more],
            dev=root / ("libreoffice-help" if root == german else own[0]) / "dev",
            nnjm="none",
            tuning_iterations=6,
            out=out,
        )
    return out


def listed_cases(path: Path) -> list[Case]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [Case(row["source"], row["target"], row["terms"]) for row in rows]


def contrary_cases(data: Path, split: str) -> Iterator[Case]:
    with (data / "terms/contrary.en-fr.csv").open(encoding="utf-8") as stream:
        terms = {row["en"]: [row["fr"]] for row in csv.DictReader(stream)}
    sides = (lines_of(data / "en-fr/gnome" / split, own) for own in ("en", "fr"))
    for source, reference in zip(*sides, strict=True):
        # Words inside names and placeholders, such as {folder} or file.txt, are no terms.
        words = re.findall(r"(?<![^\s(“\"'])[A-Za-z]+(?=[.,:;?!…)”\"']*(?:\s|$))", source.lower())
        own = {term: terms[term] for term in terms if term in words or f"{term}s" in words}
        yield Case(source, reference, own)


def is_used(translations: Sequence[str], output: str, language: str) -> bool:
    def stems(text: str) -> str:
        return " ".join(Stemmer(language).stemWords(re.findall(r"\w+", text.lower())))

    edge = "" if language == "de" else " "  # A German term may be part of a compound.
    # Snowball gives some plurals another stem, as it does French "gabarits".
    forms = (own + ending for own in translations for ending in ("", "s"))
    return any(f"{edge}{stems(own)}{edge}" in f" {stems(output)} " for own in forms)


def report(name: str, cases: Sequence[Case], outputs: Sequence[str], language: str) -> None:
    pairs = zip(cases, outputs, strict=True)
    used = [is_used(own, output, language) for case, output in pairs for own in case.terms.values()]
    chrf = corpus_chrf(outputs, [[case.reference for case in cases]]).score
    print(
        f"{name}: {sum(used)} of {len(used)} terms ({statistics.mean(used):.1%}), chrF {chrf:.2f}"
    )


def measure(task: str, system: Path, data: Path, split: str, folder: Path) -> None:
    whole = (
        Glossary.read(data / "terms/contrary.en-fr.csv", "en", "fr") if task == "contrary" else None
    )
    file = data / "terms" / ("wmt25.en-de.jsonl" if task == "wmt25" else "wmt21-tok.en-fr.jsonl")
    cases = list(contrary_cases(data, split)) if whole else listed_cases(file)
    language = "de" if task == "wmt25" else "fr"
    with Translator(system, tokenised=task == "wmt21") as translator:
        alone = [translator.translate(case.source) for case in cases]
        obeying = [translator.translate(own.source, glossary=whole or own.terms) for own in cases]
    report(f"{task} without the glossary", cases, alone, language)
    report(f"{task} with it", cases, obeying, language)
    (folder / f"{task}.txt").write_text("".join(f"{own}\n" for own in obeying), encoding="utf-8")


def large_glossary(data: Path, path: Path) -> None:
    """Of two or three real words each, which seldom stand together."""
    rng, rows = random.Random(0), dict[str, str]()
    source, target = (
        sorted(set(re.findall(r"\b[a-z]{4,}\b", " ".join(lines_of(data / "en-fr/kde/train", own)))))
        for own in ("en", "fr")
    )
    while len(rows) < LARGE:
        rows[" ".join(rng.sample(source, rng.randint(2, 3)))] = " ".join(rng.sample(target, 2))
    path.write_text("en,fr\n" + "".join(f"{a},{b}\n" for a, b in rows.items()), encoding="utf-8")


def speed(system: Path, data: Path, split: str) -> None:
    lines = lines_of(data / "en-fr/gnome" / split, "en")

    def seconds(text: Sequence[str], *options: object) -> float:
        command, start = (
            [*HYBRID_MT, "translate", system, "--threads=1", *options],
            time.monotonic(),
        )
        subprocess.run(
            [*map(str, command)], input="\n".join(text).encode(), capture_output=True, check=True
        )
        return time.monotonic() - start

    with TemporaryDirectory() as folder:
        large_glossary(data, path := Path(folder, "large.csv"))
        large = (f"--glossary={path}",)
        ways = {
            "none": (),
            f"{LARGE:,} terms": large,
            "and the contrary ones": (*large, f"--glossary={data}/terms/contrary.en-fr.csv"),
        }
        texts = ["Open the folder"], lines
        runs = [
            [seconds(text, *own) for own in ways.values() for text in texts] for _ in range(RUNS)
        ]
    medians = list(map(statistics.median, zip(*runs, strict=True)))
    for name, start, whole in zip(ways, medians[::2], medians[1::2], strict=True):
        ratio = (whole - start) / (medians[1] - medians[0])
        each = 1000 * (whole - start) / len(lines)
        print(f"{name}: starts in {start:.2f} s; {each:.2f} ms a line, or {ratio:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds terms, de-en and en-fr")
    parser.add_argument("folder", type=Path, help="keeps the systems and their translations")
    parser.add_argument("--tasks", nargs="+", default=["wmt25", "wmt21", "contrary", "speed"])
    parser.add_argument("--split", default="test", help="of the gnome text")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    for task in given.tasks:
        if task == "speed":
            speed(trained(given.data, given.folder, "contrary"), given.data, given.split)
        else:
            system = trained(given.data, given.folder, task)
            measure(task, system, given.data, given.split, given.folder)


if __name__ == "__main__":
    main()

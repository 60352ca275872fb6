"""What a pretrained model's drafts gain, beside the model alone and the search alone.

The model alone is bare CTranslate2, sentence by sentence, with the same beam.
"""

import argparse
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from sacrebleu import corpus_bleu
from sentencex import segment

from hybrid_mt import Memory, Translator, train
from hybrid_mt.corpus.formats import read_corpus
from hybrid_mt.pretrained.model import Model

Pairs = Sequence[tuple[str, str]]

NINE = "canada-law emea gnome kde libreoffice libreoffice-help php python-docs system".split()  # noqa: SIM905
# emea's French comes from PDF files, and most of its elisions read "l’ eau".
APOSTROPHE = re.compile("’ ?")


def first(data: Path, domains: Iterable[str], split: str, count: int | None) -> Pairs:
    corpora = (read_corpus(data / own / split, "en", "fr") for own in domains)
    return [pair for corpus in corpora for pair in islice(corpus, count)]


def written(prefix: Path, pairs: Pairs) -> Path:
    for language, lines in zip(("en", "fr"), zip(*pairs, strict=True), strict=True):
        Path(f"{prefix}.{language}").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return prefix


def raw_domains(data: Path) -> list[str]:
    return [own.name for own in sorted(data.iterdir()) if "-tok" not in own.name]


def trained(out: Path, **options: Any) -> Path:
    if not out.exists():
        train("en", "fr", out=out, work_dir=out.with_name("work"), **options)
    return out


def alone(system: Path, lines: Sequence[str]) -> list[str]:
    sentences = [[own.strip() for own in segment("en", line) if own.strip()] for line in lines]
    found = iter(Model(system / "pretrained", 1).translate([s for own in sentences for s in own]))
    return [" ".join(best.text for _ in own for best in next(found)) for own in sentences]


def report(system: Path, name: str, test: Pairs, memory: Path | None = None) -> None:
    sources, references = zip(*test, strict=True)
    outputs = {"the model alone": alone(system, sources)}
    for used in dict.fromkeys([None, memory]):
        for drafts in False, True:
            title = ("with" if drafts else "without") + " drafts" + ", with the memory" * bool(used)
            with Translator(system, drafts=drafts, memory=used, exact_matches=not used) as own:
                outputs[title] = list(own.translate_lines(sources))
    for title, lines in outputs.items():
        straight = [[APOSTROPHE.sub("'", line) for line in own] for own in (lines, references)]
        scores = corpus_bleu(lines, [references]), corpus_bleu(straight[0], straight[1:])
        print(f"{name}, {title}: {scores[0].score:.2f}, or {scores[1].score:.2f} with ' for ’")
        text = "".join(f"{line}\n" for line in lines)
        system.with_name(f"{system.name}, {name}, {title}.txt").write_text(text, encoding="utf-8")


def multi(data: Path, folder: Path, model: str) -> None:
    others = [own for own in raw_domains(data) if own != "europarl"]
    pairs = [*first(data, others, "train", None), *first(data, ["europarl"], "train", 40_000)]
    corpus = written(folder / "multi-train", pairs)
    if not (memory := folder / "memory").exists():
        with Memory.create(memory, "en", "fr") as opened:
            opened.add_corpora(corpus)
    system = trained(
        folder / f"multi-{Path(model).name}",
        in_domain=corpus,
        dev=written(folder / "multi-dev", first(data, [*NINE, "news"], "dev", 100)),
        nnjm="none",
        tuning_iterations=6,
        memory=memory,
        pretrained=model,
    )
    report(system, "nine domains", first(data, NINE, "test", 300), memory)
    report(system, "news", first(data, ["news"], "test", 300), memory)


def emea(data: Path, folder: Path, model: str) -> None:
    system = trained(
        folder / f"emea-{Path(model).name}",
        in_domain=data / "emea/train",
        out_domain=[data / own / "train" for own in raw_domains(data) if own != "emea"],
        dev=data / "emea/dev",
        pretrained=model,
        pretrained_minutes=20,
    )
    report(system, "emea", first(data, ["emea"], "test", None))
    report(system, "news", first(data, ["news"], "test", 300))


TASKS = {"multi": multi, "emea": emea}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds en-fr")
    parser.add_argument("folder", type=Path, help="keeps the systems and their translations")
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--model", default="google-t5/t5-small")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    for task in given.tasks:
        TASKS[task](given.data / "en-fr", given.folder, given.model)


if __name__ == "__main__":
    main()

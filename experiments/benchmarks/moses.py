"""Decoding beside Moses and Moses2, on the same tables. Moses2 has no joint model, so none has."""

import re
import shutil
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from statistics import mean

from xopen import xopen

from benchmarks.bench import Bench, Figures, NotGivenError
from benchmarks.processes import HYBRID_MT, converse, measure
from benchmarks.systems import TEST, trained
from hybrid_mt import Translator
from hybrid_mt.text import TextProcessor

PLAIN = "--nnjm=none", "--tables=concatenation", "--lm=concatenation", "--no-number-classes"
POP_LIMITS = (400, 800)


def decoding(bench: Bench) -> Figures:
    """The test set once, tokens in and out. A higher model score means a better search."""
    if not bench.moses_root:
        raise NotGivenError("--moses-root")
    system, folder = trained(bench, "plain", options=PLAIN), bench.folder / "moses"
    with closing(TextProcessor.load(system / "source-text")) as text:
        sentences = list(map(text.encode, bench.lines(TEST, "de")))
    shutil.rmtree(folder, ignore_errors=True)
    measure([*HYBRID_MT, "moses", "export", system, folder])
    programs = bench.moses_root / "bin"
    _cut_tables(folder, sentences)
    _write_fastest_forms(programs, folder)

    flags = "-threads", 1, "-output-hypo-score"
    commands: dict[str, Sequence[object]] = {
        "moses": [programs / "moses", "-f", folder / "binary.ini", "-v", 0, *flags],
        "moses2": [programs / "moses2", "-f", folder / "moses2.ini", *flags],
    }
    limits = {f"ours, pop limit {limit}": limit for limit in POP_LIMITS}
    ours = *HYBRID_MT, "translate", folder / "cut.ini", "--threads", 1
    commands |= {name: [*ours, "--pop-limit", limit] for name, limit in limits.items()}
    figures = {}
    for name, (costs, answers) in converse(commands, sentences).items():
        if name in limits:
            with Translator(folder / "cut.ini", pop_limit=limits[name]) as translator:
                scores = [best.score for (best,) in translator.n_best_lines(sentences, 1)]
        else:
            scores = [float(answer.split()[0]) for answer in answers]
        figures[name] = costs | {"mean_model_score": round(mean(scores), 3)}
    return figures


def _cut_tables(folder: Path, sentences: Sequence[str]) -> None:
    """Moses holds a text table in memory, so it gets only the pairs that the sentences can use."""
    phrases = {
        b" ".join(words[start:end])
        for words in (sentence.encode().split() for sentence in sentences)
        for end in range(1, len(words) + 1)
        for start in range(end)
    }
    for name in "phrase-table", "reordering-table":
        with (
            xopen(folder / f"{name}.gz", "rb") as lines,
            (folder / f"cut-{name}").open("wb") as out,
        ):
            out.writelines(line for line in lines if line.partition(b" |||")[0] in phrases)
    text = (folder / "moses.ini").read_text()
    (folder / "cut.ini").write_text(re.sub(r"(\w+-table)\.gz", r"cut-\1", text))


def _write_fastest_forms(programs: Path, folder: Path) -> None:
    """A probing KenLM for both peers, and for Moses2 a probing table that holds the reordering."""
    measure([programs / "build_binary", folder / "LM0.arpa.gz", folder / "LM0.kenlm"])
    text = (folder / "cut.ini").read_text().replace("LM0.arpa.gz", "LM0.kenlm")
    (folder / "binary.ini").write_text(text)
    with (
        (folder / "cut-phrase-table").open() as phrases,
        (folder / "cut-reordering-table").open() as reordering,
        (folder / "joined").open("w") as joined,
    ):
        for pair, orientations in zip(phrases, reordering, strict=True):
            scores = orientations.split("|||")[2].strip()
            # Moses2 loads the phrases that have counts beforehand, so every pair gets some.
            columns = (
                *pair.rstrip("\n").split("|||")[:4],
                " 1 1 1 ",
                " ",
                f" {{{{LexRO {scores}}}}}",
            )
            print(*columns, sep="|||", file=joined)
    files = "--input-pt", folder / "joined", "--output-dir", folder / "probing"
    counts = "--num-scores", len(columns[2].split()), "--num-lex-scores", 6, "--max-cache-size=-1"
    measure([programs / "CreateProbingPT2", *files, *counts, "--log-prob"])
    text = text.replace("PhraseDictionaryMemory", "ProbingPT").replace(
        "cut-phrase-table", "probing"
    )
    text = re.sub(r"path=\S*reordering-table", "property-index=0", text)
    (folder / "moses2.ini").write_text(text)

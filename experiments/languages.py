"""How well each language is translated, without a joint model.

It drives the command line, so it can measure any release.
"""

import argparse
import re
import shlex
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean

from guarantees import Bench
from processes import HYBRID_MT
from sacrebleu import corpus_bleu, corpus_chrf

from hybrid_mt import Memory

WORD = re.compile(r"[^\W\d_]+")
ARABIC = re.compile("[\u0621-\u064a]")


def translated(bench: Bench, system: Path, lines: Sequence[str]) -> list[str]:
    outputs = bench.translated(system, lines)
    system.with_suffix(f".{bench.split}.txt").write_text("\n".join(outputs) + "\n", "utf-8")
    return outputs


def catalogue(source: str, target: str, bench: Bench, seeds: int = 1) -> str:
    corpus = f"catalogues/{source if target == 'en' else target}"
    text, scores = bench.data / corpus / "train.po.gz", []
    lines, references = bench.lines(corpus, source), [bench.lines(corpus, target)]
    for seed in range(1, seeds + 1):
        if not (system := bench.folder / f"{source}-{target}-{seed}").exists():
            given = "--in-domain", text, "--dev", text.with_name("dev"), "--nnjm", "none"
            bench.run("train", "-s", source, "-t", target, *given, "--seed", seed, "--out", system)
        scores.append(corpus_chrf(translated(bench, system, lines), references).score)
    return f"chrF {mean(scores):.2f}" + f", from {min(scores):.2f} to {max(scores):.2f}" * (
        seeds > 1
    )


def fuzzy_match(source: str, target: str, bench: Bench) -> str:
    """With this checkout's memory."""
    corpus = f"catalogues/{source if target == 'en' else target}"
    if not (path := bench.folder / f"{source}-{target}-memory").exists():
        Memory.create(path, source, target, bench.data / corpus / "train.po.gz").close()
    with Memory(path) as memory:
        found = map(memory.search, bench.lines(corpus, source))
        outputs = [own[0].target if own else "" for own in found]
    return f"chrF {corpus_chrf(outputs, [bench.lines(corpus, target)]).score:.2f}"


def with_other_domains(corpus: str, bench: Bench) -> str:
    return into_english(bench, bench.system(corpus, corpus[:2], "en", with_others=True), corpus)


def ted(bench: Bench) -> str:
    if not (system := bench.folder / "ted").exists():
        text, dev = bench.data / "de-en/ted-tok-lc/train", bench.data / "de-en/ted/dev"
        given = "--in-domain", text, "--tokenised", text, "--dev", dev, "--lowercase"
        bench.run("train", "-s", "de", "-t", "en", *given, "--nnjm", "none", "--out", system)
    return into_english(bench, system, "de-en/ted", lowercase=True)


def into_english(bench: Bench, system: Path, corpus: str, lowercase: bool = False) -> str:
    lines, references = bench.lines(corpus, corpus[:2]), bench.lines(corpus, "en")
    outputs = translated(bench, system, lines)
    left = sum(map(words_left, lines, outputs, references))
    bleu = corpus_bleu(outputs, [references], lowercase=lowercase)
    return f"BLEU {bleu.score:.2f}, {left} words left"


def words_left(source: str, output: str, reference: str) -> int:
    """Those in Arabic letters, and those of the source that the reference does not have."""
    given, wanted = (set(WORD.findall(own.lower())) for own in (source, reference))
    words = WORD.findall(output.lower())
    return sum(bool(ARABIC.search(own)) or (own in given and own not in wanted) for own in words)


LANGUAGES = "ja", "zh", "de", "ru", "fi", "tr"
DIRECTIONS = [pair for own in LANGUAGES for pair in (("en", own), (own, "en"))]
TASKS: dict[str, Callable[[Bench], str]] = {
    **{"-".join(own): partial(catalogue, *own) for own in DIRECTIONS},
    **{"-".join([*own, "fuzzy"]): partial(fuzzy_match, *own) for own in DIRECTIONS[:4]},
    **{f"en-{own}-five": partial(catalogue, "en", own, seeds=5) for own in LANGUAGES[2:]},
    "arabic": partial(with_other_domains, "ar-en/tatoeba"),
    "emea": partial(with_other_domains, "de-en/emea"),
    "ted": ted,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds catalogues, ar-en and de-en")
    parser.add_argument("folder", type=Path, help="keeps the systems and their translations")
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--program", type=shlex.split, default=HYBRID_MT, help="another hybrid-mt")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    bench = Bench(given.program, given.data, given.folder, given.split)
    for task in given.tasks:
        print(f"{task}: {TASKS[task](bench)}", flush=True)


if __name__ == "__main__":
    main()

"""What faulty drafts do to the result. Each fault is put into every draft of a pretrained model."""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

from sacrebleu import corpus_bleu

from hybrid_mt import Translator
from hybrid_mt.corpus.formats import read_corpus

Words = list[str]


def _with_loop(words: Words, rng: random.Random) -> Words:
    end = rng.randint(1, len(words))
    return words[:end] + words[max(end - rng.randint(1, 4), 0) : end] * 20


def _without_clause(words: Words, rng: random.Random) -> Words:
    start = rng.randint(0, 2 * len(words) // 3)
    return words[:start] + words[start + len(words) // 3 :]


def _with_holes(words: Words, _: random.Random) -> Words:
    return [word.replace("é", "\ufffd") for word in words]


FAULTS: dict[str, Callable[[Words, random.Random], Words]] = {
    "none": lambda words, _: words,
    "loops": _with_loop,
    "stops half way": lambda words, _: words[: (len(words) + 1) // 2],
    "drops a third": _without_clause,
    "cannot write é": _with_holes,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", type=Path, help="with a pretrained model, into French")
    parser.add_argument("test", type=Path, help="a corpus")
    given = parser.parse_args()
    sources, references = zip(*read_corpus(given.test, "en", "fr"), strict=True)
    with Translator(given.system) as translator:
        drafts = [own.draft or "" for own in translator.explain_lines(sources, confidence=False)]
    rng = random.Random(0)
    cases = {"no drafts": [""] * len(drafts)}
    for name, fault in FAULTS.items():
        cases[name] = [own and " ".join(fault(own.split(), rng)) for own in drafts]
    cases |= {"the next line's": [*drafts[1:], ""], "the source": list(sources)}
    with Translator(given.system, drafts=False) as translator:
        for name, faulty in cases.items():
            found = corpus_bleu([*translator.translate_lines(sources, drafts=faulty)], [references])
            print(f"| {name} | {found.score:.1f} | {found.sys_len / found.ref_len:.2f} |")


if __name__ == "__main__":
    main()

"""How often a corrected term carries over to a similar sentence, on the multi task's test stream.

The term is a word that a sentence's reference shares with its best match and with the system's own
translation. In a copy of the match it becomes a word that no system knows. That pair goes into the
memory, once from a corpus and once as a correction.
"""

import argparse
import json
import re
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ablation.task import Sentence
from multi_systems import SYSTEMS, multi_runner, system_of

from hybrid_mt import Memory, Translator

NEW_TERM = "brelique"
LEAST_SIMILARITY = 0.3


def carried_over(
    system: Path, memory: Memory, test: Sequence[Sentence], cases: int
) -> Counter[str]:
    found = Counter[str]()
    with (
        Translator(system, memory=memory, exact_matches=False, threads=1) as translator,
        TemporaryDirectory() as folder,
    ):
        for _, line, reference in test:
            before = translator.explain(line)
            if not before.matches or before.similarity < LEAST_SIMILARITY:
                continue
            best = before.matches[0]
            if not (shared := _words(best.target) & _words(reference) & _words(before.translation)):
                continue
            term = max(sorted(shared), key=len)
            pair = best.source, re.sub(rf"\b{term}\b", NEW_TERM, best.target)
            for language, text in zip((memory.source, memory.target), pair, strict=True):
                Path(folder, f"pair.{language}").write_text(f"{text}\n", encoding="utf-8")
            memory.add_corpora(Path(folder, "pair"))
            found["from a corpus"] += NEW_TERM in translator.translate(line).lower()
            memory.add(*pair)
            found["as a correction"] += NEW_TERM in translator.translate(line).lower()
            memory.remove(*pair)
            found["cases"] += 1
            if found["cases"] == cases:
                break
    return found


def _words(text: str) -> set[str]:
    return set(re.findall(r"(?<=\s)[^\W\d_]{6,}(?=[\s.,]|$)", text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds en-fr")
    parser.add_argument("--work", type=Path, default=Path("build/studies"))
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--cases", type=int, default=100)
    arguments = parser.parse_args()
    runner = multi_runner(arguments.data, arguments.work)
    test = runner.task.sentences("test")
    with TemporaryDirectory(dir=arguments.work) as folder:
        copy = shutil.copytree(runner.task.memory(), Path(folder, "memory"))
        with Memory(copy) as memory:
            for name in arguments.systems:
                found = carried_over(system_of(runner, name), memory, test, arguments.cases)
                print(json.dumps({"system": name, **found}), flush=True)


if __name__ == "__main__":
    main()

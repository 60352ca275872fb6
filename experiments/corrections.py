"""How often a corrected term reaches other sentences, and what many corrections cost.

For each contrary term, the first sentence of the corpus whose draft and reference both have the
system's usual word is corrected to have the term instead. Exact matches are off.
"""

import argparse
import csv
import re
import shutil
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from sacrebleu import corpus_bleu
from terms import is_used

from hybrid_mt import Memory, Translator
from hybrid_mt.corpus.formats import read_corpus

Pairs = Sequence[tuple[str, str]]

OTHERS = 10
CORRECTIONS = 20_000
AS_CORRECTION = '<prop type="x-hybrid-mt">{"format": "text", "correction": true}</prop>'


@contextmanager
def copy_of(memory: Path) -> Iterator[Memory]:
    with TemporaryDirectory() as folder, Memory(shutil.copytree(memory, f"{folder}/m")) as copy:
        yield copy


def carried_over(translator: Translator, memory: Memory, test: Pairs, terms: Path) -> None:
    def translated(line: str) -> str:
        return translator.translate(line, memory=memory, exact_matches=False)

    used, cases = Counter[str](), Counter[str]()
    for word, term in islice(csv.reader(terms.read_text(encoding="utf-8").splitlines()), 1, None):
        usual = re.compile(rf"\b{re.escape(translator.translate(word).lower())}\b")
        having = [own for own in test if re.search(rf"(?i)(^| ){word}s?(?=[.,:]?( |$))", own[0])]
        for source, reference in having:
            if (
                len(usual.findall(reference))
                == 1
                == len(usual.findall(draft := translated(source)))
            ):
                others = [line for line, _ in having if line != source][:OTHERS]
                for way, text in ("the draft", draft), ("the reference", reference):
                    memory.add(source, corrected := usual.sub(term, text))
                    used[way] += sum(is_used([term], translated(own), "fr") for own in others)
                    cases[way] += len(others)
                    memory.remove(source, corrected)
                break
    for way, count in cases.items():
        print(f"The term put into {way}: {used[way]} of {count} ({used[way] / count:.1%})")


def add_all(memory: Memory, pairs: Pairs, mark: str) -> None:
    units = "".join(
        f'<tu>{mark}<tuv xml:lang="en"><seg>{escape(source)}</seg></tuv>'
        f'<tuv xml:lang="fr"><seg>{escape(target)}</seg></tuv></tu>\n'
        for source, target in pairs
        if (source + target).isprintable()
    )
    with TemporaryDirectory() as folder:
        path = Path(folder, "pairs.tmx")
        path.write_text(f'<tmx version="1.4"><header/><body>{units}</body></tmx>', encoding="utf-8")
        memory.add_corpora(path)


def cost(system: Path, memory: Path, test: Pairs, added: Pairs) -> None:
    sources, references = zip(*test, strict=True)
    for name, mark in ("ordinary pairs", ""), ("corrections", AS_CORRECTION):
        with copy_of(memory) as copy:
            add_all(copy, added, mark)
            with Translator(system, memory=copy, exact_matches=False, threads=1) as translator:
                start = time.process_time()
                found = list(map(translator.translate, sources[:100]))
                first = time.process_time() - start
                found += map(translator.translate, sources[100:])
                each = 1000 * (time.process_time() - start) / len(found)
        bleu = corpus_bleu(found, [references]).score
        print(f"{len(added):,} {name}: BLEU {bleu:.2f}, {each:.1f} ms, {10 * first:.1f} at first")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", type=Path, help="from English into French")
    parser.add_argument("memory", type=Path, help="only copies of it are changed")
    parser.add_argument("test", type=Path, help="a corpus")
    parser.add_argument("--terms", type=Path, help="terms/contrary.en-fr.csv")
    parser.add_argument("--added", type=Path, help=f"a corpus, of which {CORRECTIONS:,} are added")
    given = parser.parse_args()
    test = list(read_corpus(given.test, "en", "fr"))
    if given.terms:
        with Translator(given.system) as translator, copy_of(given.memory) as copy:
            carried_over(translator, copy, test, given.terms)
    if given.added:
        added = list(read_corpus(given.added, "en", "fr"))[-CORRECTIONS:]
        cost(given.system, given.memory, test, added)


if __name__ == "__main__":
    main()

"""A study's text, and the work folder that holds what is made from it."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from hybrid_mt.memory.memory import Memory
from hybrid_mt.runtime.claims import claimed
from hybrid_mt.studies.corpora import Corpora, Pair, domain_of
from hybrid_mt.studies.fingerprints import code_fingerprint, digest, text_fingerprint
from hybrid_mt.studies.overlap import Overlap, checked_overlap
from hybrid_mt.studies.plan import Plan


class Sentence(NamedTuple):
    corpus: str
    row: int  # Among the pairs that the study takes from that corpus.
    source: str
    reference: str

    @property
    def domain(self) -> str:
        return domain_of(self.corpus)


@dataclass(frozen=True)
class Task:
    plan: Plan
    corpora: Corpora
    fingerprint: str
    overlap: Overlap
    test: list[Sentence]
    dev: list[Sentence]
    work: Path  # Each text and each state of the code has its own.

    @classmethod
    def read(cls, plan: Plan, corpora: Corpora, work: Path) -> Self:
        overlap, fingerprint = checked_overlap(corpora), text_fingerprint(plan, corpora)
        # The models are finished before they are tuned, and tuning must not reward recall.
        dev = [own for own in _stream(corpora, "dev") if not overlap.seen_dev[own.corpus][own.row]]
        work /= f"{fingerprint}-{code_fingerprint()}"
        return cls(plan, corpora, fingerprint, overlap, _stream(corpora, "test"), dev, work)

    def in_domain(self, domain: str | None = None) -> list[Path]:
        names = self.corpora.names["in_domain"]
        return [self._corpus(name) for name in names if domain in (None, domain_of(name))]

    def out_domain(self) -> list[Path]:
        return list(map(self._corpus, self.corpora.names["out_domain"]))

    def tokenised(self) -> list[Path]:
        return list(map(self._corpus, filter(self.corpora.is_tokenised, self.corpora.training)))

    def dev_corpus(self, sentences: Sequence[Sentence]) -> Path:
        pairs = [(own.source, own.reference) for own in sentences]
        return self._written(f"dev-{digest(pairs)}", pairs)

    def memory(self) -> Path:
        """All the training text, the in-domain pairs being the newest."""
        corpora, languages = [*self.out_domain(), *self.in_domain()], self.plan.languages
        return self.once("memory", lambda out: Memory.create(out, *languages, corpora).close())

    def once(self, name: str, make: Callable[[Path], object]) -> Path:
        """`make` must write all or nothing."""
        with self.held(name) as path:
            if not path.exists():
                make(path)
        return path

    @contextmanager
    def held(self, name: str) -> Iterator[Path]:
        """A place in the work folder. Other processes that want it wait."""
        self.work.mkdir(parents=True, exist_ok=True)
        with claimed(self.work / f"{name}.lock", waits=True):
            yield self.work / name

    def _corpus(self, name: str) -> Path:
        if self.corpora.limit(name) is None:
            return self.corpora.folder / name
        label = name.replace("/", "-").replace(".", "-")[-100:]
        return self._written(f"first-{label}-{digest(name)}", self.corpora.pairs(name))

    def _written(self, name: str, pairs: Iterable[Pair]) -> Path:
        def write(done: Path) -> None:
            rows = list(pairs)
            for side, language in enumerate(self.plan.languages):
                text = "".join(f"{row[side]}\n" for row in rows)
                (self.work / f"{name}.{language}").write_text(text, encoding="utf-8")
            done.touch()

        self.once(f"{name}-written", write)
        return self.work / name


def sources(sentences: Iterable[Sentence]) -> list[str]:
    return [sentence.source for sentence in sentences]


def references(sentences: Iterable[Sentence]) -> list[str]:
    return [sentence.reference for sentence in sentences]


def lines_for(sentences: Sequence[Sentence], texts: Mapping[str, list[str]]) -> list[str] | None:
    """Puts each corpus's lines in the sentences' order. None if a corpus has none."""
    if any(own.corpus not in texts for own in sentences):
        return None
    return [texts[own.corpus][own.row] for own in sentences]


def _stream(corpora: Corpora, part: str) -> list[Sentence]:
    """Several corpora become one shuffled stream."""
    names = corpora.names[part]
    found = [
        Sentence(name, row, *pair) for name in names for row, pair in enumerate(corpora.pairs(name))
    ]
    if len(names) > 1:
        random.Random(1).shuffle(found)
    return found

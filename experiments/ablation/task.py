"""A study's text: the corpora that its file names, and what is made from them once."""

import fcntl
import hashlib
import json
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ablation.plan import Plan
from hybrid_mt import InputError, Memory
from hybrid_mt.corpus.formats import read_corpus


class Sentence(NamedTuple):
    domain: str  # The folder that holds its corpus.
    source: str
    reference: str


@dataclass(frozen=True)
class Task:
    plan: Plan
    data: Path
    work: Path

    @property
    def languages(self) -> tuple[str, str]:
        return self.plan.source, self.plan.target

    def in_domain(self, domain: str | None = None) -> list[Path]:
        names = self._names(self.plan.corpora.in_domain)
        return [self._corpus(name) for name in names if domain in (None, _domain(name))]

    def out_domain(self) -> list[Path]:
        return list(map(self._corpus, self._out_domain_names()))

    def tokenised(self) -> list[Path]:
        corpora = self.plan.corpora
        names = [*self._names(corpora.in_domain), *self._out_domain_names()]
        return [self._corpus(name) for name in names if _matches(name, corpora.tokenised)]

    def sentences(self, split: str) -> list[Sentence]:
        """Of dev or test. Several corpora become one shuffled stream."""
        names = self._names(getattr(self.plan.corpora, split))
        found = [Sentence(_domain(name), *pair) for name in names for pair in self._pairs(name)]
        if len(names) > 1:
            random.Random(1).shuffle(found)
        return found

    def controls(self) -> list[str]:
        names = self._names(self.plan.corpora.test)
        return [_domain(name) for name in names if _matches(name, self.plan.corpora.controls)]

    def dev(self, domain: str | None = None) -> Path:
        return self._written(
            f"dev-{_file_name(domain or 'all')}",
            (own[1:] for own in self.sentences("dev") if domain in (None, own.domain)),
        )

    def memory(self) -> Path:
        """All the training text, the in-domain pairs being the newest."""
        corpora = [*self.out_domain(), *self.in_domain()]
        return self.once("memory", lambda out: Memory.create(out, *self.languages, corpora).close())

    def fingerprint(self) -> str:
        corpora, digest = self.plan.corpora, hashlib.sha256()
        parts = [self._names(own) for own in (corpora.in_domain, corpora.dev, corpora.test)]
        for names in (*parts, self._out_domain_names()):
            for name in names:
                for source, target in self._pairs(name):
                    digest.update(f"{source}\t{target}\n".encode())
                digest.update(bytes([_matches(name, corpora.tokenised)]))
            digest.update(json.dumps([self.languages, self.plan.lowercase]).encode())
        return digest.hexdigest()[:16]

    def once(self, name: str, make: Callable[[Path], object]) -> Path:
        """`make` must write all or nothing. Other processes wait for it."""
        self.work.mkdir(parents=True, exist_ok=True)
        with (self.work / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (self.work / name).exists():
                make(self.work / name)
        return self.work / name

    @property
    def _folder(self) -> Path:
        return self.data / self.plan.corpora.folder

    def _out_domain_names(self) -> list[str]:
        own = self._names(self.plan.corpora.in_domain)
        return [name for name in self._names(self.plan.corpora.out_domain) if name not in own]

    def _names(self, patterns: Sequence[str]) -> list[str]:
        return [name for own in patterns for name in (self._found(own) if "*" in own else [own])]

    def _found(self, pattern: str) -> list[str]:
        suffix, folder = f".{self.plan.source}", self._folder
        prefixes = (str(path).rpartition(suffix)[0] for path in folder.glob(f"{pattern}{suffix}*"))
        paths = sorted(set(map(Path, prefixes))) or sorted(folder.glob(pattern))
        if not paths:
            raise InputError.at(folder / pattern, None, "no corpus has such a name")
        names = (path.relative_to(folder).as_posix() for path in paths)
        return [name for name in names if not _matches(name, self.plan.corpora.left_out)]

    def _limit(self, name: str) -> int | None:
        limits = self.plan.corpora.first.items()
        return next((count for pattern, count in limits if fnmatchcase(name, pattern)), None)

    def _pairs(self, name: str) -> Iterator[tuple[str, str]]:
        return islice(read_corpus(self._folder / name, *self.languages), self._limit(name))

    def _corpus(self, name: str) -> Path:
        if self._limit(name) is None:
            return self._folder / name
        return self._written(f"first-{_file_name(name)}", self._pairs(name))

    def _written(self, name: str, pairs: Iterable[tuple[str, str]]) -> Path:
        def write(done: Path) -> None:
            rows = list(pairs)
            for side, language in enumerate(self.languages):
                text = "".join(f"{row[side]}\n" for row in rows)
                (self.work / f"{name}.{language}").write_text(text, encoding="utf-8")
            done.touch()

        self.once(f"{name}-written", write)
        return self.work / name


def _domain(name: str) -> str:
    return Path(name).parent.name or name


def _file_name(name: str) -> str:
    return name.replace("/", "-").replace(".", "-")


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)

"""A study's text: the corpora that its file names, and what is made from them once."""

import fcntl
import glob
import hashlib
import json
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import islice
from os.path import normpath, relpath
from pathlib import Path
from typing import NamedTuple

from ablation.plan import Plan
from hybrid_mt import InputError, Memory
from hybrid_mt.corpus.formats import corpus_files, read_corpus

_PARTS = ("test", "dev", "in_domain", "out_domain")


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
        names = self._names("in_domain")
        return [self._corpus(name) for name in names if domain in (None, _domain(name))]

    def out_domain(self) -> list[Path]:
        return list(map(self._corpus, self._names("out_domain")))

    def tokenised(self) -> list[Path]:
        corpora = self.plan.corpora
        names = [*self._names("in_domain"), *self._names("out_domain")]
        return [self._corpus(name) for name in names if _matches(name, corpora.tokenised)]

    def sentences(self, split: str) -> list[Sentence]:
        """Of dev or test. Several corpora become one shuffled stream."""
        names = self._names(split)
        found = [Sentence(_domain(name), *pair) for name in names for pair in self._pairs(name)]
        if len(names) > 1:
            random.Random(1).shuffle(found)
        return found

    def controls(self) -> list[str]:
        names, patterns = self._names("test"), self.plan.corpora.controls
        if len(set(map(_domain, names))) < len(names):
            raise InputError("each test set needs its own folder, whose name labels it")
        for pattern in patterns:
            if not any(_matches(name, [pattern]) for name in names):
                raise InputError(f"the control '{pattern}' is none of {', '.join(names)}")
        controls = [_domain(name) for name in names if _matches(name, patterns)]
        if len(controls) == len(names):
            raise InputError("every test set is a control")
        return controls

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
        for part in "in_domain", "dev", "test", "out_domain":
            for name in self._names(part):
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

    def write_pairs(self, prefix: Path, pairs: Iterable[tuple[str, str]]) -> None:
        rows = list(pairs)
        for side, language in enumerate(self.languages):
            text = "".join(f"{row[side]}\n" for row in rows)
            Path(f"{prefix}.{language}").write_text(text, encoding="utf-8")

    @property
    def _folder(self) -> Path:
        return self.data / self.plan.corpora.folder

    def _names(self, part: str) -> list[str]:
        """A corpus belongs to the first part that names it, so a * never trains on a test set."""
        taken: dict[Path, str] = {}
        for earlier in _PARTS[: _PARTS.index(part)]:
            self._claim(earlier, taken)
        return self._claim(part, taken)

    def _claim(self, part: str, taken: dict[Path, str]) -> list[str]:
        names = []
        for pattern in getattr(self.plan.corpora, part):
            for name in self._found(pattern) if "*" in pattern else [normpath(pattern)]:
                if (identity := self._identity(name)) not in taken:
                    taken[identity] = part
                    names.append(name)
                elif "*" not in pattern:
                    raise InputError(f"{name} is in {taken[identity]} already, and again in {part}")
        if not names and part != "out_domain":
            raise InputError(f"no corpus is left for {part}")
        return names

    def _identity(self, name: str) -> Path:
        return corpus_files(self._folder / name, *self.languages)[0].resolve()

    def _found(self, pattern: str) -> list[str]:
        """Prefixes with a file in each language, and files that hold both."""
        start = glob.escape(f"{self._folder}/") if not Path(pattern).is_absolute() else ""
        found = {*glob.glob(f"{start}{pattern}"), *glob.glob(f"{start}{pattern}.*")}  # noqa: PTH207
        side = re.compile(rf"\.({'|'.join(map(re.escape, self.languages))})(\.\w+)?$")
        names = []
        for path in sorted({Path(side.sub("", own)) for own in found}):
            with suppress(InputError):
                corpus_files(path, *self.languages)
                names.append(relpath(path, self._folder))
        if not names:
            raise InputError.at(self._folder / pattern, None, "no corpus has such a name")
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
            self.write_pairs(self.work / name, pairs)
            done.touch()

        self.once(f"{name}-written", write)
        return self.work / name


def _domain(name: str) -> str:
    return Path(name).parent.name or name


def _file_name(name: str) -> str:
    return name.replace("/", "-").replace(".", "-")


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)

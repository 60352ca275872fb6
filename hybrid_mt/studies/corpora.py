"""Finding the corpora that a study's file names."""

import glob
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import islice
from os.path import normpath, relpath
from pathlib import Path

from hybrid_mt.corpus.formats import corpus_files, read_corpus
from hybrid_mt.errors import InputError
from hybrid_mt.studies.plan import Plan

log = logging.getLogger(__name__)

Pair = tuple[str, str]


class Corpora:
    """A corpus belongs to the first part that names it, so a * never trains on a test set."""

    def __init__(self, plan: Plan, data: Path, skipped: Sequence[Path] = ()) -> None:
        """A * finds nothing in the `skipped` folders, unless they hold all the data."""
        self._plan = plan
        self.folder = data / plan.corpora.folder
        start, others = self.folder.resolve(), (own.resolve() for own in skipped)
        self._skipped = [own for own in others if not start.is_relative_to(own)]
        self._left_out: list[str] = []
        taken: dict[Path, str] = {}
        parts = "test", "dev", "in_domain", "out_domain"
        self.names = {part: self._claim(part, taken) for part in parts}
        self.controls = self._controls()
        self._warn_of_idle_patterns()

    @property
    def training(self) -> list[str]:
        return self.names["in_domain"] + self.names["out_domain"]

    def is_tokenised(self, name: str) -> bool:
        return _matches(name, self._plan.corpora.tokenised)

    def limit(self, name: str) -> int | None:
        limits = self._plan.corpora.first.items()
        return next((count for pattern, count in limits if fnmatchcase(name, pattern)), None)

    def pairs(self, name: str) -> Iterator[Pair]:
        return islice(read_corpus(self.folder / name, *self._plan.languages), self.limit(name))

    def _warn_of_idle_patterns(self) -> None:
        """A misspelt one would silently change what the systems learn from."""
        used = [name for names in self.names.values() for name in names]
        for key, names in ("left_out", self._left_out), ("tokenised", used), ("first", used):
            for pattern in getattr(self._plan.corpora, key):
                if not any(fnmatchcase(name, pattern) for name in names):
                    cause = f"'{pattern}' matches no corpus, so it has no effect"
                    log.warning("%s", self._plan.fault(("corpora", key), cause))

    def _controls(self) -> list[str]:
        plan, names, patterns = self._plan, self.names["test"], self._plan.corpora.controls
        if len(set(map(domain_of, names))) < len(names):
            cause = "each test set needs its own folder, whose name labels it"
            raise plan.fault(("corpora", "test"), cause)
        for pattern in patterns:
            if not any(_matches(name, [pattern]) for name in names):
                cause = f"'{pattern}' is none of {', '.join(names)}"
                raise plan.fault(("corpora", "controls"), cause)
        controls = [domain_of(name) for name in names if _matches(name, patterns)]
        if len(controls) == len(names):
            raise plan.fault(("corpora", "controls"), "every test set is a control")
        return controls

    def _claim(self, part: str, taken: dict[Path, str]) -> list[str]:
        names = []
        try:
            for pattern in getattr(self._plan.corpora, part):
                for name in self._found(pattern) if "*" in pattern else [normpath(pattern)]:
                    identity = corpus_files(self.folder / name, *self._plan.languages)[0].resolve()
                    if identity not in taken:
                        taken[identity] = part
                        names.append(name)
                    elif "*" not in pattern:
                        raise InputError(f"{name} is in {taken[identity]} already")
            if not names and part != "out_domain":
                raise InputError("no corpus is left for it")
        except InputError as error:
            raise self._plan.fault(("corpora", part), error.marked) from None
        return names

    def _found(self, pattern: str) -> list[str]:
        """Prefixes with a file in each language, and files that hold both."""
        languages = self._plan.languages
        start = glob.escape(f"{self.folder}/") if not Path(pattern).is_absolute() else ""
        found = {*glob.glob(f"{start}{pattern}"), *glob.glob(f"{start}{pattern}.*")}  # noqa: PTH207
        side = re.compile(rf"\.({'|'.join(map(re.escape, languages))})(\.\w+)?$")
        names = []
        for path in sorted({Path(side.sub("", own)) for own in found}):
            if any(map(path.resolve().is_relative_to, self._skipped)):
                continue
            with suppress(InputError):
                corpus_files(path, *languages)
                names.append(relpath(path, self.folder))
        if not names:
            raise InputError.at(self.folder / pattern, None, "no corpus has such a name")
        self._left_out += [name for name in names if _matches(name, self._plan.corpora.left_out)]
        return [name for name in names if name not in self._left_out]


def domain_of(name: str) -> str:
    return Path(name).parent.name or name


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)

"""The multi task: one English-French system for an unlabelled stream from many domains."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from hybrid_mt import Memory
from hybrid_mt.corpus.plain import read_plain

RESULTS = Path(__file__).with_name("results") / "multi"

LANGUAGES = ("en", "fr")
DOMAINS = (
    *("canada-law", "emea", "gnome", "kde", "libreoffice"),
    *("libreoffice-help", "php", "python-docs", "system"),
)
CONTROL = "news"  # No match helps here.

_SIZES = {"dev": 100, "test": 300}
_EUROPARL_PAIRS = 40_000


class Sentence(NamedTuple):
    domain: str
    source: str
    reference: str


@dataclass(frozen=True)
class MultiTask:
    data: Path  # The folder en-fr.
    folder: Path  # Where what is made goes.

    def pool(self) -> list[Path]:
        names = sorted(path.parent.name for path in self.data.glob("*/train.en.gz"))
        cut = self._written("europarl", islice(self._pairs("europarl", "train"), _EUROPARL_PAIRS))
        return [
            cut if name == "europarl" else self.data / name / "train"
            for name in names
            if "-tok" not in name
        ]

    def stream(self, split: str) -> list[Sentence]:
        sentences = [
            Sentence(domain, *pair)
            for domain in (*DOMAINS, CONTROL)
            for pair in islice(self._pairs(domain, split), _SIZES[split])
        ]
        random.Random(1).shuffle(sentences)
        return sentences

    def dev(self, domain: str | None = None) -> Path:
        pairs = (own[1:] for own in self.stream("dev") if domain in (None, own.domain))
        return self._written(f"dev-{domain or 'all'}", pairs)

    def memory(self) -> Path:
        path = self.folder / "memory"
        if not path.exists():
            Memory.create(path, *LANGUAGES, self.pool()).close()
        return path

    def _pairs(self, domain: str, split: str) -> Iterable[tuple[str, str]]:
        source, target = (self.data / domain / f"{split}.{code}.gz" for code in LANGUAGES)
        return read_plain(source, target, "utf-8")

    def _written(self, name: str, pairs: Iterable[tuple[str, str]]) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        for code, lines in zip(LANGUAGES, zip(*pairs, strict=True), strict=True):
            path, text = self.folder / f"{name}.{code}", "".join(f"{line}\n" for line in lines)
            if not path.exists():
                path.write_text(text, encoding="utf-8")
        return self.folder / name

"""The TED task: German-English talks, with every other domain as out-of-domain text."""

from dataclasses import dataclass
from pathlib import Path

from xopen import xopen

RESULTS = Path(__file__).with_name("results") / "ted"


@dataclass(frozen=True)
class TedTask:
    data: Path  # The folder de-en.

    @property
    def in_domain(self) -> Path:
        return self.data / "ted-tok-lc/train"

    @property
    def pool(self) -> list[Path]:
        domains = sorted(path.parent for path in self.data.glob("*/train.de.gz"))
        return [domain / "train" for domain in domains if not domain.name.startswith("ted")]

    def lines(self, split: str, language: str) -> list[str]:
        with xopen(self.data / f"ted/{split}.{language}.gz", "rb") as file:
            return [line.decode().strip() for line in file]

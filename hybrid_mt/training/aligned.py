"""The alignment stage, and the aligned text that every model is built from."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from hybrid_mt.alignment import align
from hybrid_mt.nnjm import AlignedFiles
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.preparation import SIDES, Prepared, concatenate

_PARTS = ("in-domain", "out-domain", "dev", "returned")


@dataclass(frozen=True)
class AlignedText:
    text: Prepared
    links: Path
    in_domain: AlignedFiles | None = None  # Stands in for that part.

    @classmethod
    def of(cls, context: RunContext, text: Prepared) -> Self:
        """One alignment of all the text, dev included, which every method shares."""

        def make(folder: Path) -> None:
            whole = [
                concatenate((text.file(part, side) for part in _PARTS), folder / side)
                for side in SIDES
            ]
            links = folder / "links"
            align(whole[0], whole[1], links, threads=context.threads)
            counts = text.pair_counts()
            _split(links, {folder / f"{part}.links": counts[part] for part in _PARTS})
            for path in (*whole, links):
                path.unlink()

        return cls(text, context.work.stage("alignment", "Aligning words", text.folder, make))

    @property
    def has_out_domain(self) -> bool:
        return self.text.pair_counts()["out-domain"] > 0

    @property
    def dev(self) -> AlignedFiles | None:
        return self.part("dev") if self.text.pair_counts()["dev"] else None

    def with_returned(self, context: RunContext) -> Self:
        """The pairs that were taken out for the dev set join the in-domain text."""

        def make(folder: Path) -> None:
            parts = self.part("in-domain"), self.part("returned")
            for name, *files in zip(AlignedFiles._fields, *parts, strict=True):
                concatenate(map(Path, files), folder / name)

        title = "Returning the dev sentences to the training text"
        folder = context.work.stage("returned", title, self.links, make)
        return replace(self, in_domain=AlignedFiles(*(folder / n for n in AlignedFiles._fields)))

    def part(self, name: str) -> AlignedFiles:
        if name == "in-domain" and self.in_domain:
            return self.in_domain
        source, target = (self.text.file(name, side) for side in SIDES)
        return AlignedFiles(source, target, self.links / f"{name}.links")

    @cached_property
    def words(self) -> dict[str, int]:
        return {part: self.text.words[part] for part in ("in-domain", "out-domain")}

    def corpora(self, context: RunContext, apart: bool) -> list[AlignedFiles]:
        """The in-domain text, then the other text, whole or with each of its corpora `apart`."""
        sizes = [size for size in self.text.out_domain_sizes() if size]
        if not apart or len(sizes) < 2:
            return [self.part(name) for name in _PARTS[: 1 + self.has_out_domain]]

        def files(folder: Path) -> list[AlignedFiles]:
            return [
                AlignedFiles(*(folder / f"{number}.{name}" for name in AlignedFiles._fields))
                for number in range(len(sizes))
            ]

        def make(folder: Path) -> None:
            for whole, *pieces in zip(self.part("out-domain"), *files(folder), strict=True):
                _split(Path(whole), dict(zip(map(Path, pieces), sizes, strict=True)))

        folder = context.work.stage("corpora", "Separating the corpora", self.links, make)
        return [self.part("in-domain"), *files(folder)]


@contextmanager
def joined(corpora: Sequence[AlignedFiles], within: Path) -> Iterator[AlignedFiles]:
    """The corpora one after another, in temporary files."""
    with TemporaryDirectory(dir=within) as folder:
        yield AlignedFiles(
            *(
                concatenate(map(Path, files), Path(folder, name))
                for name, *files in zip(AlignedFiles._fields, *corpora, strict=True)
            )
        )


def _split(whole: Path, line_counts: dict[Path, int]) -> None:
    with whole.open("rb") as lines:
        for path, count in line_counts.items():
            with path.open("wb") as out:
                out.writelines(islice(lines, count))

"""One self-contained page about a selection."""

from collections.abc import Sequence
from importlib.resources import files
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.cleaning.examples import Examples
from hybrid_mt.pools.pool import Part, Pool
from hybrid_mt.selection.cutoff import Cut
from hybrid_mt.selection.ranking import Ranking
from hybrid_mt.selection.result import Fact

_EXAMPLES = 5
_SHOWN_CHARACTERS = 400


class _Example(NamedTuple):
    rank: int
    score: float
    corpus: str
    line: int
    sides: list[str]


class Report:
    def __init__(self, pool: Pool, ranking: Ranking, cut: Cut, dropped: Examples) -> None:
        self._dropped = dropped
        self._pool, self._ranking, self._cut = pool, ranking, cut
        count, size = cut.count, len(ranking)
        self._groups = {
            "Best": range(min(_EXAMPLES, count)),
            "Last kept": range(max(0, count - _EXAMPLES), count),
            "First left out": range(count, min(count + _EXAMPLES, size)),
            "Worst": range(max(count + _EXAMPLES, size - _EXAMPLES), size),
        }
        self._ranks_by_row = {
            ranking.row_at(rank): rank for ranks in self._groups.values() for rank in ranks
        }
        self._starts = np.cumsum([0, *pool.sizes]).tolist()
        self._examples: dict[int, _Example] = {}
        self._kept = [0] * len(pool.names)

    def see(self, part: Part, kept: NDArray[np.bool_]) -> None:
        self._kept[part.corpus] += int(np.count_nonzero(kept))
        for row, rank in self._ranks_by_row.items():
            if part.rows.start <= row < part.rows.stop:
                (sides,) = part.batch.take(np.array([row - part.rows.start])).rows()
                self._examples[rank] = _Example(
                    rank + 1,
                    self._ranking.score_at(rank),
                    self._pool.names[part.corpus],
                    row - self._starts[part.corpus] + 1,
                    list(map(_shortened, sides)),
                )

    def write(self, facts: Sequence[Fact], stream: BinaryIO) -> None:
        from jinja2 import Template

        from hybrid_mt.selection import plots

        template = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
        page = Template(template, autoescape=True).render(
            facts=facts,
            unit=self._pool.unit,
            languages=self._pool.languages,
            curve=plots.curve(self._cut, len(self._ranking)) if self._cut.curve else None,
            estimated=self._cut.exact_up_to < len(self._ranking),
            histogram=plots.histogram(self._ranking, self._cut.count),
            corpora=list(zip(self._pool.names, self._pool.sizes, self._kept, strict=True)),
            kept=self._cut.count,
            skipped=self._pool.skipped,
            dropped={
                reason: [own._replace(sides=tuple(map(_shortened, own.sides))) for own in examples]
                for reason, examples in self._dropped.by_reason().items()
            },
            groups={
                title: [self._examples[rank] for rank in ranks]
                for title, ranks in self._groups.items()
                if ranks
            },
        )
        stream.write(page.encode(errors="replace"))  # A file's name need not be valid Unicode.
        stream.flush()


def _shortened(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + " …"

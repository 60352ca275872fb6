"""From the pool's scores to the written selection."""

import logging
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.cleaning.examples import Examples
from hybrid_mt.cleaning.reasons import Reasons
from hybrid_mt.pools.pool import Pool
from hybrid_mt.pools.usable import TooFewLinesError
from hybrid_mt.selection.cutoff import choose_cut
from hybrid_mt.selection.domain import Domain
from hybrid_mt.selection.outputs import Streams
from hybrid_mt.selection.perplexity import EqualSamples, Judge
from hybrid_mt.selection.plan import Plan
from hybrid_mt.selection.ranking import Ranking
from hybrid_mt.selection.repeats import Repeats
from hybrid_mt.selection.report import Report
from hybrid_mt.selection.result import Fact, Selection, signature, summary
from hybrid_mt.selection.settings import Choices
from hybrid_mt.selection.writing import LeftOut, deal

log = logging.getLogger(__name__)

_CLEARLY_WORSE = 1.1  # Perplexities of small samples are noisy.


class ScoredPool(NamedTuple):
    pool: Pool
    scores: NDArray[np.float32]
    reasons: Reasons | None  # Of cleaning and of excluding.
    repeats: NDArray[np.bool_] | None  # Without cleaning, the exact repeats to leave out.


@dataclass(frozen=True)
class Outcome:
    selection: Selection
    facts: list[Fact]
    examples: Examples

    def log(self) -> None:
        for fact in self.facts:
            log.info("%-12s%s", f"{fact.name}:", fact.text)
            for line in self.examples.lines() if fact.name == "Skipped" else ():
                log.info("%s", line)
        before, after = self.selection.perplexity_before, self.selection.perplexity_after
        if before and after and after > _CLEARLY_WORSE * before:
            log.warning("the selection fits the dev text worse than the whole pool does")


def choose(
    scored: ScoredPool, domain: Domain | None, plan: Plan, choices: Choices, streams: Streams
) -> Outcome:
    """Finds the cut-off, and writes the corpora and the report."""
    pool, keep, ranking = scored.pool, choices.keep, _ranking(scored)
    judge = Judge(domain, plan.judged, choices.seed, choices.threads) if domain else None
    cut = choose_cut(pool, ranking, keep, judge, with_curve=streams.report is not None)

    compared = EqualSamples(judge, ranking) if judge and not keep.is_auto else None
    left_out = LeftOut.of(scored.scores, scored.reasons, scored.repeats, choices.clean)
    examples, repeats = Examples(left_out.reasons, choices.seed), Repeats()
    page = Report(pool, ranking, cut, examples) if streams.report else None
    watchers = [watcher.see for watcher in (compared, page, repeats, examples) if watcher]
    deal(pool, ranking, cut.count, left_out, streams, choices.sort, watchers)

    before, after = compared.perplexities() if compared else cut.perplexities()
    selection = Selection(
        read=len(pool),
        skipped=dict(pool.skipped),
        kept=cut.count,
        cut_off=ranking.score_at(cut.count - 1),
        perplexity_before=before,
        perplexity_after=after,
        signature=signature(plan, pool.languages, choices),
        scores=scored.scores,
        indices=ranking.best_rows(cut.count),
    )
    if not choices.sort:
        selection.indices.sort()
    described = domain.dev_description if domain else ""
    facts = summary(selection, keep, pool.unit, described, repeats.share())
    if page and streams.report:
        page.write(facts, streams.report)
    return Outcome(selection, facts, examples)


def _ranking(scored: ScoredPool) -> Ranking:
    """Counts what it leaves out in `pool.skipped`."""
    pool, scores, _, repeats = scored
    if repeats is not None:
        scores[repeats] = np.inf
        pool.skipped += Counter(duplicate=int(np.count_nonzero(repeats)))
    ranking = Ranking(scores)
    pool.skipped += Counter(infinite_score=len(pool) - pool.skipped.total() - len(ranking))
    if len(ranking) == 0:
        raise TooFewLinesError(pool.names, "no line of the pool has a finite score")
    return ranking

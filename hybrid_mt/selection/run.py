"""From a sample and a pool to the selection."""

import logging
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import __version__
from hybrid_mt.cleaning.examples import Examples
from hybrid_mt.cleaning.exclusion import Exclusion, files_behind
from hybrid_mt.cleaning.sifting import sift, trusted_sample
from hybrid_mt.corpus.records.settings import Column, ColumnChoice, Corpora, InputFormat, OutFormat
from hybrid_mt.corpus.spools import Spools
from hybrid_mt.errors import InputError, Paths, StrPath, argument, as_paths, require_within
from hybrid_mt.pools.pool import Pool
from hybrid_mt.pools.usable import TooFewLinesError, names
from hybrid_mt.pools.writing import pool_output, rejected_output
from hybrid_mt.runtime.cluster import connect
from hybrid_mt.runtime.resources import thread_count
from hybrid_mt.selection.cutoff import choose_cut
from hybrid_mt.selection.domain import DomainReader
from hybrid_mt.selection.outputs import Outputs
from hybrid_mt.selection.perplexity import EqualSamples, Judge
from hybrid_mt.selection.plan import ModelPair, Plan
from hybrid_mt.selection.pool_stamp import stamp_path, were_cleaned, write_stamp
from hybrid_mt.selection.ranking import Ranking
from hybrid_mt.selection.repeats import Repeats
from hybrid_mt.selection.report import Report
from hybrid_mt.selection.result import Selection, summary
from hybrid_mt.selection.score_file import write_scores
from hybrid_mt.selection.scoring import learned_scores, own_scores, saved_scores
from hybrid_mt.selection.settings import Keep, MethodName, Side
from hybrid_mt.selection.writing import LeftOut, deal

log = logging.getLogger(__name__)

_CLEARLY_WORSE = 1.1  # Perplexities of small samples are noisy.


def select_data(
    source: str,
    target: str | None = None,
    *,
    pool: Corpora,
    in_domain: Corpora = (),
    out: StrPath | None = None,
    dev: Corpora = (),
    method: MethodName | None = None,
    side: Side | None = None,
    keep: str | int = "auto",
    sort: bool = False,
    clean: bool = True,
    exclude: Corpora = (),
    rejected: StrPath | None = None,
    drop_duplicates: bool = False,
    rest: StrPath | None = None,
    scores: StrPath | None = None,
    reuse_scores: StrPath | None = None,
    report: StrPath | None = None,
    source_models: ModelPair | None = None,
    target_models: ModelPair | None = None,
    tokenised: Paths = (),
    lowercase: bool = False,
    source_column: Column = None,
    target_column: Column = None,
    input_format: InputFormat | None = None,
    out_format: OutFormat | None = None,
    encoding: str = "utf-8",
    seed: int = 1,
    threads: int | None = None,
    overwrite: bool = False,
    scheduler: str | None = None,
) -> Selection:
    """Writes to `out` the part of `pool` that is most like `in_domain`.

    The arguments are the options of `hybrid-mt select-data`. With no `target`, the pool has one
    language. `keep` is "auto", a number of pairs, or a share such as "10%". With the
    address of a Dask `scheduler`, its workers score the pool. `pool`, `in_domain` and `dev` may
    each be an iterable of pairs, or of dicts, and so may `exclude`.

    Noise and repeats are dropped first, unless `clean` is False. Copies of the text in `dev` and
    `exclude` always are.
    """
    languages = [source] if target is None else [source, target]
    columns = ColumnChoice.of(languages, source_column, target_column)
    amount, threads = Keep.parse(keep), thread_count(threads)
    require_within("the seed", seed, 0, 2**32 - 1)
    reusing = reuse_scores is not None
    if reusing and scheduler is not None:
        raise InputError(
            f"{argument('reuse_scores')} scores nothing, so it takes no {argument('scheduler')}"
        )
    with Spools(languages) as spools:
        corpora = spools.corpora(pool, "pool", input_format)
        samples = spools.corpora(in_domain, "in_domain", may_be_one_side=True)
        devs = spools.corpora(dev, "dev", may_be_one_side=True)
        excluded = devs + spools.corpora(exclude, "exclude", may_be_one_side=True)
        models = [source_models, target_models]
        plan = Plan.of(languages, samples, devs, method, side, models, reusing)
        if not corpora:
            raise InputError("selection needs at least one pool corpus")
        if not samples and (devs or amount.is_auto or not (reusing or plan.models)):
            raise InputError(
                f"give a sample of the domain with {argument('in_domain')}; only a fixed "
                f"{argument('keep')} with your own models or {argument('reuse_scores')} "
                "works without one"
            )
        marked = _marked(corpora, [*map(spools.stand_in_for, as_paths(tokenised))], samples + devs)

        text = Pool(corpora, languages, encoding, columns)
        reader = DomainReader(languages, plan.sample_sides, plan.judged, encoding, columns)
        inputs: list[StrPath] = [*text.inputs, *reader.files(samples, devs)]
        inputs += files_behind(excluded, languages)
        inputs += [path for pair in plan.models for path in pair]
        inputs += [] if reuse_scores is None else [reuse_scores]
        kept_files, rest_files = (
            None if name is None else pool_output(text, name, out_format) for name in (out, rest)
        )
        rejected_files = None if rejected is None else rejected_output(text, rejected)
        outputs = Outputs(kept_files, rest_files, rejected_files, scores, report, overwrite)
        outputs.check(inputs)

        cluster = nullcontext() if scheduler is None else connect(scheduler)
        with outputs.opened() as streams, cluster as workers:
            domain = reader.read(samples, devs) if samples else None
            # Cleaning again without the first run's sample could only drop more.
            is_done = reuse_scores is not None and rejected is None and were_cleaned(reuse_scores)
            cleans, sifted = clean and not is_done, None
            if cleans or excluded:
                trusted = None
                if cleans and domain and len(domain.sample.sides) == 2:
                    trusted = trusted_sample(domain.sample, names(samples), languages, seed)
                sifted = sift(
                    text,
                    cleans=cleans,
                    trusted=trusted,
                    exclusion=Exclusion.read(excluded, languages, encoding, columns),
                    seed=seed,
                    threads=threads,
                ).reasons
            if reuse_scores is not None:
                score = saved_scores(text, reuse_scores)
            elif plan.models:
                score = own_scores(text, plan, marked, lowercase, threads, workers)
            else:
                assert domain
                score = learned_scores(text, plan, domain.sample, seed, threads, workers)
            dropped = text.duplicates() if drop_duplicates and not clean else None
            numbers = score()
            del score  # It holds the models.
            if streams.scores:
                write_scores(numbers, streams.scores)
            if streams.stamp:
                write_stamp(text, numbers, clean or is_done, streams.stamp)
            ranking = _ranking(text, numbers, dropped)

            judge = Judge(domain, plan.judged, seed, threads) if domain else None
            cut = choose_cut(text, ranking, amount, judge, with_curve=report is not None)
            compared = EqualSamples(judge, ranking) if judge and not amount.is_auto else None
            left_out = LeftOut.of(numbers, sifted, dropped, clean)
            examples = Examples(left_out.reasons, seed)
            page = Report(text, ranking, cut, examples) if report is not None else None
            repeats = Repeats()
            watchers = [watcher.see for watcher in (compared, page, repeats, examples) if watcher]
            deal(text, ranking, cut.count, left_out, streams, sort, watchers)

            before, after = compared.perplexities() if compared else cut.perplexities()
            result = Selection(
                read=len(text),
                skipped=dict(text.skipped),
                kept=cut.count,
                cut_off=ranking.score_at(cut.count - 1),
                perplexity_before=before,
                perplexity_after=after,
                signature=_signature(plan, languages, amount, clean, drop_duplicates, seed),
                scores=numbers,
                indices=ranking.best_rows(cut.count),
            )
            if not sort:
                result.indices.sort()
            described = domain.dev_description if domain else ""
            facts = summary(result, amount, text.unit, described, repeats.share())
            if page and streams.report:
                page.write(facts, streams.report)
    for fact in facts:
        log.info("%-12s%s", f"{fact.name}:", fact.text)
        for line in examples.lines() if fact.name == "Skipped" else ():
            log.info("%s", line)
    if before and after and after > _CLEARLY_WORSE * before:
        log.warning("the selection fits the dev text worse than the whole pool does")
    return result


def score_pool(
    languages: Sequence[str],
    pool: Path,
    sample: Path,
    devs: Sequence[Path],
    method: MethodName,
    seed: int,
    threads: int,
    *,
    out: Path,
) -> None:
    """Writes the scores that `select_data` would, and selects nothing. The text is UTF-8."""
    plan = Plan.of(languages, [sample], devs, method, None, [], reusing=False)
    domain = DomainReader(languages, plan.sample_sides, plan.judged, "utf-8").read([sample], devs)
    text = Pool([pool], languages, "utf-8")
    score = learned_scores(text, plan, domain.sample, seed, threads, None)
    numbers = score()
    with out.open("wb") as stream:
        write_scores(numbers, stream)
    if stamp := stamp_path(out):
        with stamp.open("wb") as stream:
            write_stamp(text, numbers, False, stream)


def _marked(
    corpora: Sequence[StrPath], tokenised: Sequence[StrPath], others: Sequence[StrPath]
) -> list[bool]:
    """Whether each pool corpus is tokenised already."""
    given = {Path(corpus).resolve() for corpus in (*corpora, *others)}
    for corpus in tokenised:
        if Path(corpus).resolve() not in given:
            cause = f"{argument('tokenised')} must name one of the given corpora"
            raise InputError.at(corpus, None, cause)
    marked = {Path(corpus).resolve() for corpus in tokenised}
    return [Path(corpus).resolve() in marked for corpus in corpora]


def _ranking(pool: Pool, scores: NDArray[np.float32], dropped: NDArray[np.bool_] | None) -> Ranking:
    """Counts what it leaves out in `pool.skipped`."""
    if dropped is not None:
        scores[dropped] = np.inf
        pool.skipped += Counter(duplicate=int(np.count_nonzero(dropped)))
    ranking = Ranking(scores)
    pool.skipped += Counter(infinite_score=len(pool) - pool.skipped.total() - len(ranking))
    if len(ranking) == 0:
        raise TooFewLinesError(pool.names, "no line of the pool has a finite score")
    return ranking


def _signature(
    plan: Plan, languages: Sequence[str], keep: Keep, clean: bool, distinct: bool, seed: int
) -> str:
    fields = {
        "method": plan.method or "reused",
        "sides": "+".join(languages[side] for side in plan.sides) if plan.method else None,
        "models": "own" if plan.models else None,
        "keep": keep.text,
        "clean": "yes" if clean else None,
        "duplicates": "dropped" if distinct else None,
        "seed": seed,
        "version": __version__,
    }
    return "|".join(f"{name}:{value}" for name, value in fields.items() if value is not None)

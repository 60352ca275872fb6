"""From a sample and a pool to the selection."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from hybrid_mt.corpus.records.settings import Column, ColumnChoice, Corpora, InputFormat, OutFormat
from hybrid_mt.corpus.spools import Spools
from hybrid_mt.errors import (
    InputError,
    Paths,
    StrPath,
    argument,
    as_paths,
    require_seed,
)
from hybrid_mt.pools.pool import Pool
from hybrid_mt.pools.writing import pool_output, rejected_output
from hybrid_mt.runtime.cluster import connect
from hybrid_mt.runtime.resources import thread_count
from hybrid_mt.selection.choosing import ScoredPool, choose
from hybrid_mt.selection.domain import Domain, DomainReader
from hybrid_mt.selection.inputs import Inputs, tokenised_marks
from hybrid_mt.selection.outputs import Outputs, Streams
from hybrid_mt.selection.plan import ModelPair, Plan
from hybrid_mt.selection.pool_stamp import stamp_path, write_stamp
from hybrid_mt.selection.result import Selection
from hybrid_mt.selection.score_file import SavedScores, read_scores, write_scores
from hybrid_mt.selection.scoring import learned_scores, own_scores, saved_scores
from hybrid_mt.selection.screening import screen
from hybrid_mt.selection.settings import Choices, Keep, MethodName, Side

if TYPE_CHECKING:
    from hybrid_mt.runtime.cluster.workers import Workers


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
    choices = Choices(
        keep=Keep.parse(keep),
        sort=sort,
        clean=clean,
        drop_duplicates=drop_duplicates,
        seed=seed,
        threads=thread_count(threads),
    )
    require_seed(seed)
    reusing = reuse_scores is not None
    if reusing and scheduler is not None:
        raise InputError(
            f"{argument('reuse_scores')} scores nothing, so it takes no {argument('scheduler')}"
        )
    with Spools(languages) as spools:
        corpora = spools.corpora(pool, "pool", input_format)
        samples = spools.corpora(in_domain, "in_domain", may_be_one_side=True)
        devs = spools.corpora(dev, "dev", may_be_one_side=True)
        tests = spools.corpora(exclude, "exclude", may_be_one_side=True)
        models = [source_models, target_models]
        plan = Plan.of(languages, samples, devs, method, side, models, reusing)
        _require_corpora(corpora, samples, devs, plan, choices.keep)
        marked = [*map(spools.stand_in_for, as_paths(tokenised))]
        marks = tokenised_marks(corpora, marked, samples + devs)
        text = Pool(corpora, languages, encoding, columns)
        reader = DomainReader(languages, plan.sample_sides, plan.judged, encoding, columns)
        inputs = Inputs(text, plan, reader, samples, devs, tests, reuse_scores)
        files = inputs.files()

        kept_files, rest_files = (
            None if name is None else pool_output(text, name, out_format) for name in (out, rest)
        )
        rejected_files = None if rejected is None else rejected_output(text, rejected)
        outputs = Outputs(kept_files, rest_files, rejected_files, scores, report, overwrite)
        outputs.check(files)

        cluster = nullcontext() if scheduler is None else connect(scheduler)
        with outputs.opened() as streams, cluster as workers:
            domain = inputs.domain()
            scored = _scored(inputs, domain, choices, marks, lowercase, workers)
            _save(scored, clean, streams)
            outcome = choose(scored, domain, plan, choices, streams)
    outcome.log()
    return outcome.selection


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


def _require_corpora(
    corpora: Sequence[StrPath],
    samples: Sequence[StrPath],
    devs: Sequence[StrPath],
    plan: Plan,
    keep: Keep,
) -> None:
    if not corpora:
        raise InputError("selection needs at least one pool corpus")
    if not samples and (devs or keep.is_auto or (plan.method and not plan.models)):
        raise InputError(
            f"give a sample of the domain with {argument('in_domain')}; only a fixed "
            f"{argument('keep')} with your own models or {argument('reuse_scores')} "
            "works without one"
        )


def _scored(
    inputs: Inputs,
    domain: Domain | None,
    choices: Choices,
    tokenised: Sequence[bool],
    lowercase: bool,
    workers: "Workers | None",
) -> ScoredPool:
    pool, plan, seed, threads = inputs.pool, inputs.plan, choices.seed, choices.threads
    saved = _saved(inputs, choices.clean)
    # Cleaning again without the first run's sample could only drop more.
    cleans = choices.clean and not (saved and saved.are_cleaned)
    reasons = screen(inputs, domain, cleans, seed, threads)
    if saved:
        score = saved_scores(pool, saved.numbers)
    elif plan.models:
        score = own_scores(pool, plan, tokenised, lowercase, threads, workers)
    else:
        assert domain
        score = learned_scores(pool, plan, domain.sample, seed, threads, workers)
    repeats = pool.duplicates() if choices.drop_duplicates and not choices.clean else None
    return ScoredPool(pool, score(), reasons, repeats)


def _saved(inputs: Inputs, clean: bool) -> SavedScores | None:
    if inputs.saved_scores is None:
        return None
    saved = read_scores(inputs.saved_scores, inputs.pool)
    if saved.are_cleaned and not clean:
        cause = "the pairs that cleaning dropped have no score here"
        advice = f"leave out {argument('clean', False)}, or score the pool again with it"
        raise InputError.at(inputs.saved_scores, None, f"{cause}; {advice}")
    return saved


def _save(scored: ScoredPool, are_cleaned: bool, streams: Streams) -> None:
    if streams.scores:
        write_scores(scored.scores, streams.scores)
    if streams.stamp:
        write_stamp(scored.pool, scored.scores, are_cleaned, streams.stamp)

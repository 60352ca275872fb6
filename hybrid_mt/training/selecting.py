"""The stages of `train` with `select`: the same text, with less of it from outside the domain."""

import shutil
from pathlib import Path

from hybrid_mt.errors import InputError, argument
from hybrid_mt.selection.settings import MethodName
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.preparation import SIDES, Prepared


def selected(context: RunContext, text: Prepared, method: MethodName, keep: str) -> Prepared:
    """Scoring is a stage of its own, so that trying another `keep` is quick."""
    from hybrid_mt.pools.usable import TooFewLinesError
    from hybrid_mt.selection.run import score_pool, select_data

    work, seed, threads = context.work, context.seed, context.threads
    counts = text.pair_counts()
    sample, pool = text.folder / "in-domain", text.folder / "out-domain"
    devs = [text.folder / "dev"] if counts["dev"] else []

    def score(folder: Path) -> None:
        score_pool(SIDES, pool, sample, devs, method, seed, threads, out=folder / "scores")

    def cut(folder: Path) -> None:
        others = shutil.ignore_patterns("out-domain.*")
        shutil.copytree(text.folder, folder, ignore=others, dirs_exist_ok=True)
        selection = select_data(
            *SIDES,
            in_domain=sample,
            pool=pool,
            dev=devs,
            out=folder / "out-domain",
            reuse_scores=scored / "scores",
            keep=keep,
            clean=False,  # Training has dropped the bad pairs already.
            seed=seed,
            threads=threads,
        )
        Prepared(folder).record(counts | {"out-domain": selection.kept}, [selection.kept])

    scoring_key, key = [text.folder, method, seed], [text.folder, method, keep, seed]
    try:
        scored = work.stage("scores", "Scoring out-of-domain text", scoring_key, score)
        return Prepared(work.stage("selection", "Selecting out-of-domain text", key, cut))
    except TooFewLinesError as error:  # Its message names a file in the work folder.
        raise InputError(f"{argument('select')} cannot work: {error.cause}") from None

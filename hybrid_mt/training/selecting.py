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
    from hybrid_mt.selection.run import select_data

    work, seed, threads = context.work, context.seed, context.threads
    counts = text.pair_counts()
    pool, sample, devs = _corpora(text)

    def cut(folder: Path) -> None:
        others = shutil.ignore_patterns("out-domain.*")
        shutil.copytree(text.folder, folder, ignore=others, dirs_exist_ok=True)
        selection = select_data(
            *SIDES,
            in_domain=sample,
            pool=pool,
            dev=devs,
            out=folder / "out-domain",
            reuse_scores=scores,
            keep=keep,
            clean=False,  # Training has dropped the bad pairs already.
            seed=seed,
            threads=threads,
        )
        Prepared(folder).record(counts | {"out-domain": selection.kept}, [selection.kept])

    key = [text.folder, method, keep, seed]
    try:
        scores = scored(context, text, method)
        return Prepared(work.stage("selection", "Selecting out-of-domain text", key, cut))
    except TooFewLinesError as error:  # Its message names a file in the work folder.
        raise InputError(f"{argument('select')} cannot work: {error.cause}") from None


def scored(context: RunContext, text: Prepared, method: MethodName) -> Path:
    """A file with a line for each out-of-domain pair. The lowest score is the best."""
    from hybrid_mt.selection.run import score_pool

    def score(folder: Path) -> None:
        seed, threads = context.seed, context.threads
        score_pool(SIDES, *_corpora(text), method, seed, threads, out=folder / "scores")

    key = [text.folder, method, context.seed]
    return context.work.stage("scores", "Scoring out-of-domain text", key, score) / "scores"


def _corpora(text: Prepared) -> tuple[Path, Path, list[Path]]:
    """The pool, the sample and the dev sets."""
    devs = [text.folder / "dev"] if text.pair_counts()["dev"] else []
    return text.folder / "out-domain", text.folder / "in-domain", devs

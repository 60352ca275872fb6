"""The stage of `train --select`: the same text, with less of it from outside the domain."""

import shutil
from pathlib import Path

from hybrid_mt.errors import InputError
from hybrid_mt.selection.settings import MethodName
from hybrid_mt.system.preparation import SIDES, Prepared
from hybrid_mt.work import WorkFolder


def selected(
    work: WorkFolder, text: Prepared, method: MethodName, keep: str, seed: int, threads: int
) -> Prepared:
    from hybrid_mt.selection.run import select_data
    from hybrid_mt.selection.usable import TooFewLinesError

    counts = text.pair_counts()

    def make(folder: Path) -> None:
        others = shutil.ignore_patterns("out-domain.*")
        shutil.copytree(text.folder, folder, ignore=others, dirs_exist_ok=True)
        selection = select_data(
            *SIDES,
            in_domain=text.folder / "in-domain",
            pool=text.folder / "out-domain",
            dev=text.folder / "dev" if counts["dev"] else (),
            out=folder / "out-domain",
            method=method,
            keep=keep,
            seed=seed,
            threads=threads,
        )
        Prepared(folder).record(counts | {"out-domain": selection.kept}, [selection.kept])

    key = [text.folder, method, keep, seed]
    try:
        return Prepared(work.stage("selection", "Selecting out-of-domain text", key, make))
    except TooFewLinesError as error:  # Its message names a file in the work folder.
        raise InputError(f"--select cannot work: {error.cause}") from None

"""`calibrate`: fits a neural system's schedule, and stores it with the model."""

import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from hybrid_mt.errors import InputError, Paths, StrPath, argument, as_paths
from hybrid_mt.nmt.folder import HEAT_MAP, SCALES, SCHEDULE, Description
from hybrid_mt.runtime.output import new_file
from hybrid_mt.runtime.resources import thread_count
from hybrid_mt.runtime.torch.startup import running_torch

log = logging.getLogger(__name__)

_DEV_PAIRS = 2000
_FEW_SENTENCES = 200


def calibrate(
    system: StrPath,
    *,
    memory: StrPath,
    dev: Paths,
    li: bool = False,
    plain_sgd: bool = False,
    encoding: str = "utf-8",
    threads: int | None = None,
    overwrite: bool = False,
) -> None:
    """Adds a schedule, the scales of its steps and a heat map to the folder.

    `li` tunes that slow baseline too. With `plain_sgd`, steps are unscaled, as in the paper.
    """
    description = Description.read(system)
    languages = description.source, description.target
    if not as_paths(dev):
        raise InputError("calibrating needs a dev corpus")
    if Path(system, SCHEDULE).exists() and not overwrite:
        cause = f"is calibrated already; pass {argument('overwrite')} to do it again"
        raise InputError.at(system, None, cause)
    workers = ThreadPoolExecutor(thread_count(threads))
    with running_torch("cpu", 1), new_file(Path(system, SCHEDULE), overwrite) as staged:
        from hybrid_mt.memory.memory import Memory
        from hybrid_mt.nmt.fitting import fit_schedule
        from hybrid_mt.nmt.heat_map import draw_heat_map
        from hybrid_mt.nmt.model import Model
        from hybrid_mt.nmt.scales import measure_scales, write_scales
        from hybrid_mt.nmt.text import Corpora

        staged.touch()  # Only then would a later run clear it away, if this one is killed.
        with Memory(memory) as opened:
            opened.require_languages(*languages)
            if not len(opened):
                raise InputError.at(memory, None, "the memory is empty")
            pairs = Corpora(as_paths(dev), *languages, encoding).sample(_DEV_PAIRS)
            if len(pairs) < _FEW_SENTENCES:
                log.warning("only %d dev sentences: the schedule will be a rough one", len(pairs))
            model = Model.load(system)
            if not plain_sgd:
                log.info("Measuring the gradients of a sample of the memory")
                model = replace(model, scales=measure_scales(model, opened))
            try:
                fit = fit_schedule(model, opened, pairs, li, workers)
            finally:
                workers.shutdown(cancel_futures=True)
        with new_file(Path(system, HEAT_MAP), overwrite=True) as picture:
            draw_heat_map(fit, picture)
        digest = write_scales(model.scales, system) if model.scales else None
        schedule = replace(fit.schedule, scales_digest=digest)
        staged.write_text(schedule.as_json(fit.record), encoding="utf-8")
    if not model.scales:
        Path(system, SCALES).unlink(missing_ok=True)
    log.info("Calibrated %s; %s shows the gains", system, Path(system, HEAT_MAP))

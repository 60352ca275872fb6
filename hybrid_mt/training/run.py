"""`train`: from raw corpora to a tuned system."""

import logging
from typing import get_args

from hybrid_mt.decoding.folder import require_free, write_system
from hybrid_mt.errors import Paths, StrPath, as_paths, require_choice
from hybrid_mt.nnjm import AdaptationSettings, JointModelSettings
from hybrid_mt.runtime.resources import BUILD_MEMORY_MB, thread_count
from hybrid_mt.runtime.scratch import check_budget
from hybrid_mt.runtime.torch.startup import Device, require_device
from hybrid_mt.runtime.work import WorkFolder, sole_run
from hybrid_mt.selection.settings import Keep
from hybrid_mt.text.settings import TextSettings, TokenizerName
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.memory_tuning import check_memory
from hybrid_mt.training.methods import (
    DEFAULT_TUNING_ITERATIONS,
    JointModelMethod,
    LanguageModelMethod,
    SelectionMethod,
    TableMethod,
)
from hybrid_mt.training.plan import TrainingPlan
from hybrid_mt.training.reading import Reading
from hybrid_mt.training.recipe import Methods
from hybrid_mt.training.stages import build_system
from hybrid_mt.training.summary import TrainingSummary, summarise
from hybrid_mt.training.tuning import check_tuning_settings

log = logging.getLogger(__name__)


def train(
    source: str,
    target: str,
    *,
    in_domain: Paths,
    out: StrPath,
    out_domain: Paths = (),
    dev: Paths = (),
    pretrained: StrPath | None = None,
    pretrained_minutes: float = 0,
    nnjm: JointModelMethod = "auto",
    tables: TableMethod = "auto",
    lm: LanguageModelMethod = "auto",
    select: SelectionMethod = "none",
    keep: str | int = "auto",
    clean: bool = True,
    tokenizer: TokenizerName = "sacremoses",
    tokenised: Paths = (),
    lowercase: bool = False,
    number_classes: bool = True,
    split_clitics: bool = True,
    encoding: str = "utf-8",
    nnjm_settings: JointModelSettings | None = None,
    adaptation: AdaptationSettings | None = None,
    tuning_iterations: int = DEFAULT_TUNING_ITERATIONS,
    memory: StrPath | None = None,
    memory_mb: int = BUILD_MEMORY_MB,
    work_dir: StrPath | None = None,
    seed: int = 1,
    threads: int | None = None,
    device: Device = "auto",
    overwrite: bool = False,
) -> TrainingSummary:
    """Builds the system folder `out`, which translates from language `source` into `target`.

    Methods left at `auto` follow the best recipe for the corpora given, and without
    `nnjm_settings` the joint model is sized to them.

    A corpus that is broken as a whole is refused, and stray bad pairs are not trained on, unless
    `clean` is false.

    With a `pretrained` model, which is a Hugging Face name, a folder or "auto", the search follows
    that model's drafts. It is first fine-tuned on the in-domain text for `pretrained_minutes`.

    Finished stages are kept in `work_dir` and reused. Without one they are kept beside `out` until
    the system is written, so a killed run resumes either way. With a `memory`, how closely to
    follow one is tuned too. `memory_mb` bounds the building of each table and language model.
    Without `number_classes` the models learn each number as a word, which suits an export to Moses.
    So do whole Arabic and Hebrew source words, without `split_clitics`.
    """
    plan = TrainingPlan(
        corpora={
            "in-domain": as_paths(in_domain),
            "out-domain": as_paths(out_domain),
            "dev": as_paths(dev),
        },
        reading=Reading(source, target, encoding, as_paths(tokenised)),
        clean=clean,
        text_settings=TextSettings(tokenizer, lowercase),
        number_classes=number_classes,
        split_clitics=split_clitics,
        methods=Methods(nnjm, tables, lm),
        select=select,
        keep=Keep.parse(keep),
        nnjm_settings=nnjm_settings,
        adaptation=adaptation,
        tuning_iterations=tuning_iterations,
        memory=memory,
        pretrained=pretrained,
        pretrained_minutes=pretrained_minutes,
    )
    plan.check()
    require_choice("device", device, get_args(Device))
    if nnjm != "none" or pretrained_minutes:
        require_device(device)
    check_budget(memory_mb)
    check_tuning_settings(tuning_iterations, seed)
    threads = thread_count(threads)
    with sole_run(out):
        require_free(out, overwrite, plan.input_files())
        if memory is not None:
            check_memory(memory, source, target)
        if clean:
            plan.reading.require_sound(plan.all_corpora())
        checkpoint = None
        if pretrained is not None:
            from hybrid_mt.pretrained.fetching import fetch

            checkpoint = fetch(pretrained, source, target)
            require_free(out, overwrite, [checkpoint.folder])

        with WorkFolder.for_output(out, work_dir) as work:
            context = RunContext(
                work=work, threads=threads, seed=seed, memory_mb=memory_mb, device=device
            )
            system = build_system(context, plan, checkpoint)
            write_system(system, out, overwrite)
    log.info("Wrote %s", out)
    return summarise(system.made, work.seconds)

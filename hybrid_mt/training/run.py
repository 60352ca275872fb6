"""From raw corpora to a tuned system."""

import logging
from typing import Any, get_args

from hybrid_mt import __version__
from hybrid_mt.decoding.folder import System, require_free, write_system
from hybrid_mt.errors import InputError, Paths, StrPath, as_paths, require_choice
from hybrid_mt.nnjm import AdaptationSettings, JointModelSettings
from hybrid_mt.runtime.resources import BUILD_MEMORY_MB, thread_count
from hybrid_mt.runtime.scratch import check_budget
from hybrid_mt.runtime.torch.startup import Device, require_device
from hybrid_mt.runtime.work import WorkFolder
from hybrid_mt.selection.settings import Keep
from hybrid_mt.text.settings import TextSettings, TokenizerName
from hybrid_mt.training.aligned import AlignedText
from hybrid_mt.training.assembly import decoder_config
from hybrid_mt.training.joint_stage import JointStages
from hybrid_mt.training.lm_stage import lm_features
from hybrid_mt.training.memory_tuning import check_memory, tuned_for_memory
from hybrid_mt.training.methods import (
    DEFAULT_TUNING_ITERATIONS,
    JointModelMethod,
    LanguageModelMethod,
    SelectionMethod,
    TableMethod,
)
from hybrid_mt.training.preparation import prepare
from hybrid_mt.training.reading import Reading
from hybrid_mt.training.recipe import Methods
from hybrid_mt.training.selecting import selected
from hybrid_mt.training.summary import TrainingSummary, summarise
from hybrid_mt.training.table_stage import phrase_table
from hybrid_mt.training.tuning import check_tuning_settings
from hybrid_mt.training.tuning_stage import dev_pairs, tuned_weights

log = logging.getLogger(__name__)

_UNADAPTED = ("auto", "none", "in-domain", "concatenation")


def train(
    source: str,
    target: str,
    *,
    in_domain: Paths,
    out: StrPath,
    out_domain: Paths = (),
    dev: Paths = (),
    nnjm: JointModelMethod = "auto",
    tables: TableMethod = "auto",
    lm: LanguageModelMethod = "auto",
    select: SelectionMethod = "none",
    keep: str | int = "auto",
    tokenizer: TokenizerName = "sacremoses",
    tokenised: Paths = (),
    lowercase: bool = False,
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

    Finished stages are kept in `work_dir` and reused. Without one they are kept beside `out` until
    the system is written, so a killed run resumes either way. With a `memory`, how closely to
    follow one is tuned too. `memory_mb` bounds the building of each table and language model.
    """
    require_choice("nnjm method", nnjm, get_args(JointModelMethod))
    require_choice("tables method", tables, get_args(TableMethod))
    require_choice("lm method", lm, get_args(LanguageModelMethod))
    require_choice("select method", select, get_args(SelectionMethod))
    amount = Keep.parse(keep)
    text_settings = TextSettings(tokenizer, lowercase)
    require_choice("device", device, get_args(Device))
    if nnjm != "none":
        require_device(device)
    check_budget(memory_mb)
    check_tuning_settings(tuning_iterations, seed)
    threads = thread_count(threads)
    corpora = {
        "in-domain": as_paths(in_domain),
        "out-domain": as_paths(out_domain),
        "dev": as_paths(dev),
    }
    if not corpora["in-domain"]:
        raise InputError("training needs at least one in-domain corpus")
    if select != "none" and not corpora["out-domain"]:
        raise InputError("--select chooses from --out-domain, and none is given")
    if select == "none" and not amount.is_auto:
        raise InputError("--keep needs a --select method")
    methods = Methods(nnjm, tables, lm)
    for name, method in methods._asdict().items():
        if method not in _UNADAPTED and not corpora["out-domain"]:
            raise InputError(f"--{name} {method} makes use of --out-domain, and none is given")
    if source == target:
        raise InputError(f"the source and target languages are both '{source}'")
    given = [corpus for part in corpora.values() for corpus in part]
    reading = Reading(source, target, encoding, as_paths(tokenised))
    reading.check_marks(given)
    require_free(out, overwrite, [file for corpus in given for file in reading.files(corpus)])
    if memory is not None:
        check_memory(memory, source, target)

    with WorkFolder.for_output(out, work_dir) as work:
        text = prepare(work, corpora, reading, text_settings)
        if select != "none":
            text = selected(work, text, select, amount.text, seed, threads)
        pairs = text.pair_counts()
        aligned = AlignedText.of(work, text, threads)
        dev_files = aligned.dev
        if nnjm != "none" and not dev_files:
            log.warning("too few distinct pairs to hold out a dev set; no joint model is trained")
            methods = methods._replace(nnjm="none")
        nnjm, tables, lm = methods = methods.resolved(aligned.words, memory_mb)
        made: dict[str, Any] = {
            "release": __version__,
            "corpora": {part: list(map(str, names)) for part, names in corpora.items()},
            "pairs": pairs,
            "methods": methods._asdict(),
            "tokenizer": tokenizer,
            "lowercase": lowercase,
            "seed": seed,
        }
        if select != "none":
            made["selection"] = {"method": select, "keep": amount.text}
        by_corpus = aligned.corpora(work, apart=tables not in _UNADAPTED)
        table = phrase_table(work, tables, by_corpus, dev_files, threads, memory_mb)
        ngrams = lm_features(work, lm, aligned, threads, memory_mb)
        reports = {"tables": table.report, "lm": ngrams[0].report}
        made |= {name: report for name, report in reports.items() if report}

        joint_models = []
        if nnjm != "none":
            settings = nnjm_settings, adaptation or AdaptationSettings()
            stages = JointStages(work, aligned, *settings, seed, device, threads)
            joint_models = stages.models(nnjm)
            made["nnjm"] = stages.record(nnjm, joint_models)
        config = decoder_config(
            table, [model.path for model in ngrams], [model.path for model in joint_models]
        )

        if tuning_iterations and not pairs["dev"]:
            log.warning("too few distinct pairs to hold out a dev set; the weights stay untuned")
        elif tuning_iterations:
            tuned = tuned_weights(work, text, config, tuning_iterations, seed, threads)
            config = config.with_weights(tuned.weights)
            made["tuning"] = tuned.record(pairs["dev"], seed)
        system = System(
            source, target, text.processor("source"), text.processor("target"), config, made
        )
        if memory is not None and "tuning" in made:
            tokens = dev_pairs(text)
            system = tuned_for_memory(system, memory, tokens, tuning_iterations, seed, threads)
        write_system(system, out, overwrite)
    log.info("Wrote %s", out)
    return summarise(made, work.seconds)

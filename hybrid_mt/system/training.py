"""From raw corpora to a tuned system."""

import logging
from dataclasses import asdict
from typing import Any, get_args

from hybrid_mt import __version__
from hybrid_mt.decoding.config import DecoderConfig, SearchLimits
from hybrid_mt.decoding.features import default_feature
from hybrid_mt.errors import InputError, Paths, StrPath, as_paths, require_choice
from hybrid_mt.nnjm import JointModelSettings
from hybrid_mt.nnjm.settings import Device
from hybrid_mt.resources import thread_count
from hybrid_mt.selection.settings import Keep
from hybrid_mt.system.folder import System, require_free, write_system
from hybrid_mt.system.methods import (
    DEFAULT_TUNING_ITERATIONS,
    JointModelMethod,
    LanguageModelMethod,
    SelectionMethod,
    TableMethod,
)
from hybrid_mt.system.preparation import prepare
from hybrid_mt.system.reading import Reading
from hybrid_mt.system.selecting import selected
from hybrid_mt.system.stages import Stages
from hybrid_mt.system.tuning import check_tuning_settings, tuning_record
from hybrid_mt.system.work import WorkFolder
from hybrid_mt.text.settings import TextSettings, TokenizerName

log = logging.getLogger(__name__)

_MODEL_FREE_FEATURES = (
    "unknown-words",
    "word-penalty",
    "phrase-penalty",
    "table",
    "reordering",
    "distortion",
)


def train(
    source: str,
    target: str,
    *,
    in_domain: Paths,
    out: StrPath,
    out_domain: Paths = (),
    dev: Paths = (),
    nnjm: JointModelMethod = "concatenation",
    tables: TableMethod = "concatenation",
    lm: LanguageModelMethod = "concatenation",
    select: SelectionMethod = "none",
    keep: str | int = "auto",
    tokenizer: TokenizerName = "sacremoses",
    tokenised: Paths = (),
    lowercase: bool = False,
    encoding: str = "utf-8",
    nnjm_settings: JointModelSettings | None = None,
    tuning_iterations: int = DEFAULT_TUNING_ITERATIONS,
    work_dir: StrPath | None = None,
    seed: int = 1,
    threads: int | None = None,
    device: Device = "auto",
    overwrite: bool = False,
) -> None:
    """Builds the system folder `out`, which translates from language `source` into `target`.

    Finished stages are kept in `work_dir` and reused. Without one they are kept beside `out` until
    the system is written, so a killed run resumes either way.
    """
    require_choice("nnjm method", nnjm, get_args(JointModelMethod))
    require_choice("tables method", tables, get_args(TableMethod))
    require_choice("lm method", lm, get_args(LanguageModelMethod))
    require_choice("select method", select, get_args(SelectionMethod))
    amount = Keep.parse(keep)
    text_settings = TextSettings(tokenizer, lowercase)
    require_choice("device", device, get_args(Device))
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
    if source == target:
        raise InputError(f"the source and target languages are both '{source}'")
    given = [corpus for part in corpora.values() for corpus in part]
    reading = Reading(source, target, encoding, as_paths(tokenised))
    reading.check_marks(given)
    require_free(out, overwrite, [file for corpus in given for file in reading.files(corpus)])

    with WorkFolder.for_output(out, work_dir) as work:
        text = prepare(work, corpora, reading, text_settings)
        if select != "none":
            text = selected(work, text, select, amount.text, seed, threads)
        pairs = text.pair_counts()
        stages = Stages(work, text, threads)

        def parts(method: str) -> list[str]:
            everything = method == "concatenation" and pairs["out-domain"]
            return ["in-domain", "out-domain"] if everything else ["in-domain"]

        made: dict[str, Any] = {
            "release": __version__,
            "corpora": {part: list(map(str, names)) for part, names in corpora.items()},
            "pairs": pairs,
            "methods": {"nnjm": nnjm, "tables": tables, "lm": lm},
            "tokenizer": tokenizer,
            "lowercase": lowercase,
            "seed": seed,
        }
        if select != "none":
            made["selection"] = {"method": select, "keep": amount.text}
        alignment = stages.alignment()
        table = stages.table(alignment, parts(tables))
        features = [default_feature(kind) for kind in _MODEL_FREE_FEATURES]
        features.append(default_feature("language-model", stages.language_model(parts(lm))))
        if nnjm != "none" and not pairs["dev"]:
            log.warning("too few distinct pairs to hold out a dev set; no joint model is trained")
        elif nnjm != "none":
            settings = nnjm_settings or JointModelSettings()
            model, report = stages.joint_model(alignment, parts(nnjm), settings, seed, device)
            features.append(default_feature("joint-model", model))
            made["nnjm"] = {"settings": asdict(settings), "report": report}
        config = DecoderConfig(table, table, tuple(features), SearchLimits(keep_markup_order=True))

        if tuning_iterations and not pairs["dev"]:
            log.warning("too few distinct pairs to hold out a dev set; the weights stay untuned")
        elif tuning_iterations:
            tuned = stages.weights(config, tuning_iterations, seed)
            config = config.with_weights(tuned.weights)
            made["tuning"] = tuning_record(tuned, pairs["dev"], seed)
        system = System(
            source, target, text.processor("source"), text.processor("target"), config, made
        )
        write_system(system, out, overwrite)
    log.info("Wrote %s", out)

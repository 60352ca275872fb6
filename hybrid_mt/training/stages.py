"""The stages of `train` in their order, and the system that their results make."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from hybrid_mt import __version__
from hybrid_mt.decoding.config import DecoderConfig, FeatureSpec, SearchLimits
from hybrid_mt.decoding.features import default_feature
from hybrid_mt.decoding.folder import System
from hybrid_mt.pretrained.checkpoint import Checkpoint
from hybrid_mt.runtime.background import in_background
from hybrid_mt.training.aligned import AlignedText
from hybrid_mt.training.confidence_tuning import with_confidence
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.count_models import CountModels
from hybrid_mt.training.dropping import without_bad_pairs
from hybrid_mt.training.duration import expected_seconds, in_words
from hybrid_mt.training.joint_stage import JointStages
from hybrid_mt.training.lm_stage import BuiltLanguageModel
from hybrid_mt.training.memory_tuning import tuned_for_memory
from hybrid_mt.training.plan import TrainingPlan
from hybrid_mt.training.preparation import Prepared, prepare
from hybrid_mt.training.pruning_stage import pruned
from hybrid_mt.training.recipe import Methods, scaled_adaptation
from hybrid_mt.training.returning import with_dev_sentences
from hybrid_mt.training.selecting import selected
from hybrid_mt.training.table_stage import BuiltTable
from hybrid_mt.training.tuning_stage import dev_pairs, tuned_weights

log = logging.getLogger(__name__)


def build_system(context: RunContext, plan: TrainingPlan, checkpoint: Checkpoint | None) -> System:
    """The system's files lie in the work folder."""
    if plan.clean:
        plan = replace(plan, reading=without_bad_pairs(context, plan.corpora, plan.reading))
    how = plan.text_settings, plan.number_classes, plan.split_clitics
    text = prepare(context, plan.corpora, plan.reading, *how)
    if plan.select != "none":
        text = selected(context, text, plan.select, plan.keep.text)
    methods = _methods_for(context, plan.methods, text)
    duration = in_words(expected_seconds(plan, methods, text.words, context.threads))
    besides = ", plus the time to draft the dev set" if checkpoint else ""
    log.info("The remaining stages should take %s from scratch%s", duration, besides)
    aligned = AlignedText.of(context, text)
    counts = CountModels.of(context, plan.methods, methods, aligned)
    config, reports = _models(counts, plan, aligned)
    config = pruned(context, plan.methods, config, aligned)
    config = replace(config, languages=(plan.reading.source, plan.reading.target))
    untuned = System(
        plan.reading.source,
        plan.reading.target,
        text.processor("source"),
        text.processor("target"),
        config,
        _provenance(context, plan, methods, text) | reports,
        has_number_classes=plan.number_classes,
    )
    system = _tuned(context, plan, untuned, text) if plan.tuning_iterations else untuned
    if checkpoint is not None:
        from hybrid_mt.training.pretrained_stage import with_pretrained

        system = with_pretrained(context, plan, system, checkpoint, text)
    # Last of all, since every tuning needs models that have not seen the dev set.
    return with_dev_sentences(counts, system, aligned)


def _methods_for(context: RunContext, asked: Methods, text: Prepared) -> Methods:
    if asked.nnjm != "none" and not text.pair_counts()["dev"]:
        log.warning("too few distinct pairs to hold out a dev set; no joint model is trained")
        asked = asked._replace(nnjm="none")
    words = {part: text.words[part] for part in ("in-domain", "out-domain")}
    return asked.resolved(words, context.memory_mb)


def _models(
    counts: CountModels, plan: TrainingPlan, text: AlignedText
) -> tuple[DecoderConfig, dict[str, Any]]:
    """The untuned decoder, and its models' reports for system.json."""
    context, methods = counts.context, counts.methods
    adaptation = plan.adaptation or scaled_adaptation(text.words)
    joint_stages = JointStages(context, text, plan.nnjm_settings, adaptation)

    def counted(threads: int) -> tuple[BuiltTable, list[BuiltLanguageModel]]:
        own = replace(counts, context=replace(context, threads=threads))
        return own.table(text, text.dev), own.language_models(text)

    if context.threads > 1 and joint_stages.starts_on_one_core(methods.nnjm):
        with in_background(partial(counted, context.threads - 1)) as running:
            replace(joint_stages, context=replace(context, threads=1)).start()
        table, language_models = running.result()
    else:
        table, language_models = counted(context.threads)
    joint_models = joint_stages.models(methods.nnjm)
    config = _decoder_config(
        table, [model.path for model in language_models], [model.path for model in joint_models]
    )
    reports = {"tables": table.report, "lm": language_models[0].report}
    if joint_models:
        reports["nnjm"] = joint_stages.record(methods.nnjm, joint_models)
    return config, {name: report for name, report in reports.items() if report}


def _decoder_config(
    table: BuiltTable, language_models: Sequence[Path], joint_models: Sequence[Path]
) -> DecoderConfig:
    """With the weights that tuning starts from."""
    features = [
        *map(default_feature, ("unknown-words", "word-penalty", "phrase-penalty")),
        replace(default_feature("table"), weights=table.weights),
        *map(default_feature, ("reordering", "distortion")),
        *_sharing_a_weight("language-model", "LM", language_models),
        *_sharing_a_weight("joint-model", "NNJM", joint_models),
    ]
    limits = SearchLimits(keep_markup_order=True)
    return DecoderConfig(table.path, table.path, tuple(features), limits)


def _sharing_a_weight(kind: str, stem: str, models: Sequence[Path]) -> Iterator[FeatureSpec]:
    for number, path in enumerate(models):
        feature = default_feature(kind, path)
        yield replace(feature, name=f"{stem}{number}", weights=(feature.weights[0] / len(models),))


def _provenance(
    context: RunContext, plan: TrainingPlan, methods: Methods, text: Prepared
) -> dict[str, Any]:
    """What the system was made from, for system.json."""
    made: dict[str, Any] = {
        "release": __version__,
        "corpora": {part: list(map(str, names)) for part, names in plan.corpora.items()},
        "pairs": text.pair_counts(),
        "methods": methods._asdict(),
        "tokenizer": plan.text_settings.tokenizer,
        "lowercase": plan.text_settings.lowercase,
        "clean": plan.clean,
        "seed": context.seed,
    }
    if plan.select != "none":
        made["selection"] = {"method": plan.select, "keep": plan.keep.text}
    return made


def _tuned(context: RunContext, plan: TrainingPlan, system: System, text: Prepared) -> System:
    dev_size = text.pair_counts()["dev"]
    if not dev_size:
        log.warning("too few distinct pairs to hold out a dev set; the weights stay untuned")
        return system
    tuned = tuned_weights(context, text, system.decoder, plan.tuning_iterations)
    made = system.made | {"tuning": tuned.record(dev_size, context.seed)}
    system = replace(system, decoder=system.decoder.with_weights(tuned.weights), made=made)
    dev, threads = dev_pairs(text), context.threads
    if plan.memory is not None:
        iterations, seed = plan.tuning_iterations, context.seed
        system = tuned_for_memory(system, plan.memory, dev, iterations, seed, threads)
    return with_confidence(system, plan.memory, dev, threads)

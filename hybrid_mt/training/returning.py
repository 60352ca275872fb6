"""The last stages of `train`: the tables and language models again, with the dev sentences."""

from dataclasses import replace

from hybrid_mt.decoding.folder import System
from hybrid_mt.training.aligned import AlignedText
from hybrid_mt.training.count_models import CountModels
from hybrid_mt.training.pruning_stage import pruned


def with_dev_sentences(counts: CountModels, system: System, text: AlignedText) -> System:
    """Nothing is fitted again, and the stages of each out-of-domain corpus alone are reused."""
    if not text.text.pair_counts()["returned"]:
        return system
    text = text.with_returned(counts.context)
    table = counts.table(text, None, system.made.get("tables")).path
    models = iter(counts.language_models(text, system.made.get("lm", {}).get("weights")))
    features = tuple(
        replace(own, path=next(models).path) if own.kind == "language-model" else own
        for own in system.decoder.features
    )
    config = replace(system.decoder, table=table, features=features)
    return replace(system, decoder=pruned(counts.context, counts.asked, config, text))

"""The last stages of `train`: the tables and language models again, with the dev sentences."""

from dataclasses import replace

from hybrid_mt.decoding.folder import System
from hybrid_mt.training.aligned import AlignedText
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.lm_stage import lm_features
from hybrid_mt.training.pruning_stage import pruned
from hybrid_mt.training.recipe import UNADAPTED, Methods
from hybrid_mt.training.table_stage import phrase_table


def with_dev_sentences(
    context: RunContext, methods: Methods, system: System, text: AlignedText, asked: Methods
) -> System:
    """Nothing is fitted again, and the stages of each out-of-domain corpus alone are reused."""
    if not text.text.pair_counts()["returned"]:
        return system
    text = text.with_returned(context)
    corpora = text.corpora(context, apart=methods.tables not in UNADAPTED)
    table = phrase_table(context, methods.tables, corpora, None, system.made.get("tables")).path
    shares = system.made.get("lm", {}).get("weights")
    models = iter(lm_features(context, methods.lm, text, shares))
    features = tuple(
        replace(own, path=next(models).path) if own.kind == "language-model" else own
        for own in system.decoder.features
    )
    config = replace(system.decoder, table=table, features=features)
    return replace(system, decoder=pruned(context, asked, config, text))

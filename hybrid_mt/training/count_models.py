"""The phrase table and the language models of `train`, which may be built twice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from hybrid_mt.nnjm import AlignedFiles
from hybrid_mt.training.aligned import AlignedText
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.distant_text import distant_corpora
from hybrid_mt.training.lm_stage import BuiltLanguageModel, lm_features
from hybrid_mt.training.recipe import UNADAPTED, Methods
from hybrid_mt.training.table_stage import BuiltTable, phrase_table


@dataclass(frozen=True)
class CountModels:
    """Only `auto` takes less from distant corpora. A named method stays as its paper defines it."""

    context: RunContext
    asked: Methods
    methods: Methods
    distant: frozenset[int]

    @classmethod
    def of(cls, context: RunContext, asked: Methods, methods: Methods, text: AlignedText) -> Self:
        is_free = "auto" in (asked.tables, asked.lm)
        distant = distant_corpora(context, text) if is_free else frozenset()
        return cls(context, asked, methods, distant)

    def table(
        self, text: AlignedText, dev: AlignedFiles | None, earlier: Mapping[str, Any] | None = None
    ) -> BuiltTable:
        corpora = text.corpora(self.context, apart=self.methods.tables not in UNADAPTED)
        distant = self.distant if self.asked.tables == "auto" else ()
        return phrase_table(self.context, self.methods.tables, corpora, dev, earlier, distant)

    def language_models(
        self, text: AlignedText, weights: Sequence[float] | None = None
    ) -> list[BuiltLanguageModel]:
        distant = self.distant if self.asked.lm == "auto" else ()
        return lm_features(self.context, self.methods.lm, text, weights, distant)

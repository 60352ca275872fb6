"""One sentence's search in a phrase-based system, with all the evidence for it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from hybrid_mt import _native
from hybrid_mt.decoding.engine import Decoded, Engine, Matches
from hybrid_mt.decoding.original import Original
from hybrid_mt.moses.engine import MosesEngine

if TYPE_CHECKING:
    from hybrid_mt.decoding.terms.searching import SentenceTerms

_MOSES_CANDIDATES = 30  # Moses knows none of our constraints, so the pipeline picks from its list.


@dataclass(frozen=True)
class Search:
    original: Original
    matches: Matches = ()
    terms: "SentenceTerms | None" = None
    drafts: _native.Drafts | None = None

    def listed(self, engine: Engine | MosesEngine, count: int | None) -> list[Decoded]:
        """The list of the reading that scores best."""
        original, terms, readings = self.original, self.terms, self.original.readings
        if not original.source.is_sound:
            return []
        if isinstance(engine, MosesEngine):
            found = (engine.n_best(own, max(count or 1, _MOSES_CANDIDATES)) for own in readings)
            lists = [[Decoded(e, original.guessed_origins(e.text)) for e in own] for own in found]
        else:
            if count is None and len(readings) > 1:
                count = 1  # Readings are compared by their scores.
            evidence = self.matches, self.constraints(), self.drafts
            lists = [engine.constrained(tokens, count, *evidence) for tokens in readings]
        best = max(lists, key=lambda own: own[0].entry.score)
        return list(map(terms.finished, best)) if terms else best

    def constraints(self) -> _native.Constraints:
        source = self.original.source
        return self.terms.constraints(source) if self.terms else source.constraints()

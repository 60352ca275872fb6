"""Finding the out-of-domain corpora that are so unlike the domain that only their words matter."""

import json
import logging
from itertools import accumulate
from pathlib import Path

from hybrid_mt.lm.interpolation import fitted_weights
from hybrid_mt.training.aligned import AlignedText
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.lm_stage import DISTANT_ORDER, estimated

log = logging.getLogger(__name__)

# With less other text there is no time to save, and a smaller dev set cannot tell what is needed.
LEAST_WORDS = {"out-domain": 2_000_000, "dev": 2000}
# The distant corpora together have at most this weight in the best mixture for the dev set.
_MOST_WEIGHT = 0.02


def distant_corpora(context: RunContext, text: AlignedText) -> frozenset[int]:
    """Their places in `text.corpora` taken apart. The in-domain text is never among them."""
    if any(text.text.words[part] < least for part, least in LEAST_WORDS.items()):
        return frozenset()
    corpora, dev = text.corpora(context, apart=True), Path(text.part("dev").target)
    models = [estimated(context, [Path(own.target)], DISTANT_ORDER) for own in corpora]

    def make(folder: Path) -> None:
        (folder / "weights.json").write_text(json.dumps(fitted_weights(models, dev)))

    folder = context.work.stage("distances", "Weighing the corpora", [models, dev], make)
    weights = json.loads((folder / "weights.json").read_text())
    sizes = [Path(own.target).stat().st_size for own in corpora]
    lightest = sorted(range(1, len(corpora)), key=lambda place: weights[place] / sizes[place])
    totals = accumulate(weights[place] for place in lightest)
    found = frozenset(
        place for place, total in zip(lightest, totals, strict=True) if total <= _MOST_WEIGHT
    )
    if found:
        given = [n for n, size in enumerate(text.text.out_domain_sizes(), 1) if size]
        numbers = ", ".join(str(given[place - 1]) for place in sorted(found))
        log.info("These out-of-domain corpora are far off, and give short phrases: %s", numbers)
    return found

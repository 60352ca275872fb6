"""What a run found, and the words that the terminal and the report both use for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import __version__
from hybrid_mt.pools.usable import reasons
from hybrid_mt.selection.plan import Plan
from hybrid_mt.selection.settings import Choices, Keep

_MANY_REPEATS = 0.1


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Counts are of pairs, or of lines if the pool has one language."""

    read: int
    skipped: dict[str, int]
    """Those that could not be selected, by reason, such as empty, unreadable or duplicate."""
    kept: int
    cut_off: float
    """The worst score that was kept."""
    perplexity_before: float | None
    perplexity_after: float | None
    """Of the dev text, under models of the pool and of the selection; None without a sample.

    With a fixed `keep`, both models have as many words, so the figures compare only to each other.
    """
    signature: str
    """The settings and the release."""
    scores: NDArray[np.float32] = field(compare=False, repr=False)
    """One for each row of the pool. Lower is more in-domain, and a skipped row has infinity."""
    indices: NDArray[np.int64] = field(compare=False, repr=False)
    """The rows that were kept, from 0, in the order in which they are written."""


class Fact(NamedTuple):
    name: str
    text: str


def summary(result: Selection, keep: Keep, unit: str, dev: str, repeats: float) -> list[Fact]:
    """`dev` describes the text whose perplexity was measured. `repeats` is a share of the kept."""
    skipped = sum(result.skipped.values())
    ranked = result.read - skipped
    if not keep.is_auto:
        why = f"as --keep {keep.text} asks"
        if keep.count and keep.count > ranked:
            why = f"since the pool has fewer usable {unit} than --keep {keep.text}"
    elif result.kept == ranked:
        why = "since the dev perplexity favours the whole pool"
    else:
        why = "amid the shares with the lowest dev perplexity"
    facts = [
        Fact("Read", f"{result.read:,} {unit}"),
        Fact("Skipped", f"{skipped:,} ({reasons(result.skipped)})" if skipped else "0"),
        Fact("Kept", f"{result.kept:,} ({100 * result.kept / ranked:.3g}% of those not skipped)"),
        Fact("Cut-off", f"score {result.cut_off:.4g}, {why}"),
    ]
    if repeats >= _MANY_REPEATS:
        advice = "select-data --drop-duplicates leaves them out"
        facts.append(Fact("Repeats", f"{repeats:.0%} of the kept {unit}; {advice}"))
    if result.perplexity_before is None:
        facts.append(Fact("Perplexity", "not measured without --in-domain"))
    else:
        change = f"{result.perplexity_before:.1f} before, {result.perplexity_after:.1f} after"
        basis = "" if keep.is_auto else "; models of as many words each"
        facts.append(Fact("Perplexity", f"{change} ({dev}{basis})"))
    return [*facts, Fact("Signature", result.signature)]


def signature(plan: Plan, languages: Sequence[str], choices: Choices) -> str:
    fields = {
        "method": plan.method or "reused",
        "sides": "+".join(languages[side] for side in plan.sides) if plan.method else None,
        "models": "own" if plan.models else None,
        "keep": choices.keep.text,
        "clean": "yes" if choices.clean else None,
        "duplicates": "dropped" if choices.drop_duplicates else None,
        "seed": choices.seed,
        "version": __version__,
    }
    return "|".join(f"{name}:{value}" for name, value in fields.items() if value is not None)

"""What `train` does where it is not told. docs/results.md has the dev scores behind each choice."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hybrid_mt.nnjm import JointModelSettings
from hybrid_mt.system.methods import JointModelMethod, LanguageModelMethod, TableMethod

# By the in-domain examples that it takes: embedding, hidden, and the examples that a model may see.
_NETWORKS = {0: (64, 256, 5_000_000), 250_000: (96, 384, 8_000_000), 10**6: (150, 750, 14_000_000)}
# By a model's own examples: batch and epochs. A short text needs small batches to get enough steps.
_SCHEDULES = {0: (250, 8), 500_000: (500, 4), 10**6: (1000, 4)}


class Methods(NamedTuple):
    nnjm: JointModelMethod
    tables: TableMethod
    lm: LanguageModelMethod

    def resolved(self, has_out_domain: bool) -> "Methods":
        """With a method in place of each `auto`."""
        best = _ADAPTED if has_out_domain else _ALONE
        return Methods._make(
            chosen if own == "auto" else own for own, chosen in zip(self, best, strict=True)
        )


_ADAPTED = Methods("nfm-1", "instance-weighting", "interpolation")
_ALONE = Methods("in-domain", "in-domain", "in-domain")


def scaled_settings(examples: Mapping[str, int], parts: Sequence[str]) -> JointModelSettings:
    """For a model that learns from `parts`, given the examples in each part of the text.

    The domain decides the size, since it alone gives the words and is fitted last.
    """
    embedding, hidden, budget = _reached(_NETWORKS, examples["in-domain"])
    batch, epochs = _reached(_SCHEDULES, sum(examples[part] for part in parts))
    # The budget is for the other text: it never cuts short the domain's own epochs.
    limit = budget if "out-domain" in parts else None
    return JointModelSettings(
        embedding=embedding, hidden=hidden, batch=batch, epochs=epochs, max_examples=limit
    )


def _reached(steps: Mapping[int, tuple[int, ...]], examples: int) -> tuple[int, ...]:
    return steps[max(least for least in steps if least <= examples)]

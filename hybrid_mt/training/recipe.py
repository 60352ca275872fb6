"""What `train` does where it is not told. Each choice was made on dev sets."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from hybrid_mt.errors import Message, argument
from hybrid_mt.nnjm import AdaptationSettings, JointModelSettings
from hybrid_mt.training.methods import JointModelMethod, LanguageModelMethod, TableMethod

log = logging.getLogger(__name__)

# The methods that need no out-of-domain text, and do not tell its corpora apart.
UNADAPTED = ("auto", "none", "in-domain", "concatenation")
FUSIONS = ("nfm-1", "nfm-2")

# Language models are merged in memory. This is about what that takes for each target word.
_MERGING_BYTES_PER_WORD = 175
# By the in-domain words that it takes: embedding, hidden, and the words that a model may see.
_NETWORKS = {0: (64, 256, 5_000_000), 250_000: (96, 384, 8_000_000), 10**6: (150, 750, 14_000_000)}
# Likewise for fusion: embedding and hidden of the domain's network, and then of the other.
_FUSED = {0: (64, 256, 64, 256), 250_000: (96, 384, 64, 256), 4_000_000: (150, 750, 96, 384)}
# The in-domain and other words from which that pays. A tiny domain needs all the other text.
_WORDS_TO_SHRINK = [(10**6, 1), (100_000, 2_000_000)]
# The words that fusion's other network reads: at least so many, and so many for each in-domain one.
_LEAST_OTHER_WORDS, _OTHER_WORDS_RATIO = 1_200_000, 1.5
# By a model's own words: batch and epochs. A short text needs small batches to get enough steps.
_SCHEDULES = {0: (250, 8), 100_000: (500, 5), 500_000: (500, 4), 10**6: (1000, 4)}
_WORDS_FOR_LONG_STEPS = range(100_000, 500_000)


class Methods(NamedTuple):
    nnjm: JointModelMethod
    tables: TableMethod
    lm: LanguageModelMethod

    def resolved(self, words: Mapping[str, int], memory_mb: int) -> "Methods":
        """With a method in place of each `auto`, given the words in each part of the text."""
        best = _ADAPTED if words["out-domain"] else _ALONE
        needed_mb = sum(words.values()) * _MERGING_BYTES_PER_WORD // 10**6
        if self.lm == "auto" and words["out-domain"] and needed_mb > memory_mb:
            log.warning(
                Message(
                    "interpolating the language models needs about "
                    f"{argument('memory_mb', needed_mb)}; "
                    "one is estimated from the concatenated text instead"
                )
            )
            best = best._replace(lm="concatenation")
        return Methods._make(
            chosen if own == "auto" else own for own, chosen in zip(self, best, strict=True)
        )


_ADAPTED = Methods("nfm-1", "instance-weighting", "log-linear")
_ALONE = Methods("in-domain", "in-domain", "in-domain")


def scaled_settings(words: Mapping[str, int], parts: Sequence[str]) -> JointModelSettings:
    """For a model that learns from `parts`, given the words in each part of the text.

    The domain decides the size, since it alone gives the words and is fitted last.
    """
    embedding, hidden, budget = _reached(_NETWORKS, words["in-domain"])
    batch, epochs = _reached(_SCHEDULES, sum(words[part] for part in parts))
    # The budget is for the other text: it never cuts short the domain's own epochs.
    limit = budget if "out-domain" in parts else None
    return JointModelSettings(
        embedding=embedding, hidden=hidden, batch=batch, epochs=epochs, max_examples=limit
    )


def scaled_adaptation(words: Mapping[str, int]) -> AdaptationSettings:
    """A short text in batches of 500 gives few steps, so they are twice as long."""
    usual = AdaptationSettings()
    if words["in-domain"] in _WORDS_FOR_LONG_STEPS:
        return replace(usual, learning_rate=2 * usual.learning_rate)
    return usual


def shrinks(method: str, words: Mapping[str, int]) -> bool:
    """Whether the method's networks are those of `fused_settings`."""
    return method in FUSIONS and any(
        words["in-domain"] >= own and words["out-domain"] >= other
        for own, other in _WORDS_TO_SHRINK
    )


def fused_settings(words: Mapping[str, int]) -> tuple[JointModelSettings, JointModelSettings]:
    """For the two networks that fusion joins. They are small, since a lookup pays for both.

    The second reads no more text than its `max_examples`.
    """
    embedding, hidden, other_embedding, other_hidden = _reached(_FUSED, words["in-domain"])
    budget = max(_LEAST_OTHER_WORDS, int(_OTHER_WORDS_RATIO * words["in-domain"]))
    own, other = (scaled_settings(words, [part]) for part in ("in-domain", "out-domain"))
    return (
        replace(own, embedding=embedding, hidden=hidden),
        replace(other, embedding=other_embedding, hidden=other_hidden, max_examples=budget),
    )


def _reached(steps: Mapping[int, tuple[int, ...]], examples: int) -> tuple[int, ...]:
    return steps[max(least for least in steps if least <= examples)]

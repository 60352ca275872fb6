"""Telling tokenised text from raw text."""

import re
from collections.abc import Sequence

# Only commas and full stops count: French puts a space before other punctuation.
_DETACHED = re.compile(r"\S [,،.](?= |$)")
_ATTACHED = re.compile(r"\w[,،] |\w\w\.$")
_LEAST_EVIDENCE = 3


def looks_tokenised(sample: Sequence[str]) -> bool:
    """Whether nine in ten of the commas and final full stops in these lines stand alone."""
    lines = [line.strip() for line in sample]
    detached = sum(len(_DETACHED.findall(line)) for line in lines)
    attached = sum(len(_ATTACHED.findall(line)) for line in lines)
    return detached >= max(_LEAST_EVIDENCE, 9 * attached)

"""One translation that the search may follow."""

from typing import Literal, NamedTuple

from hybrid_mt.errors import argument

NEEDS_SYSTEM = f"{argument('drafts')} needs a phrase-based system's folder and the embedded engine"

# Whose drafts they are. A system has weights for each, since engines differ in quality.
Origin = Literal["pretrained", "given"]


class Draft(NamedTuple):
    text: str  # With each code as models read it.
    share: float = 1.0  # Of the probability of all the sentence's drafts.
    origin: Origin = "given"

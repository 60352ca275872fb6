"""Texts of a request that are HTML or XML. Each comes back as a fragment if it was one."""

from collections.abc import Callable, Sequence

from hybrid_mt.documents.filler import Filler

# Translates all the texts in one order. It waits, so it is not for the event loop.
Markup = Callable[[Sequence[str], Filler], list[str]]

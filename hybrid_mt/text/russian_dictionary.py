"""The dictionary of Russian forms, which also guesses those of unknown words."""

from functools import cache
from typing import Any


@cache
def analyser() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()

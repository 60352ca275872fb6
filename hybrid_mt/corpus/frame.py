"""How a file that holds both sides is written."""

import re
from collections.abc import Callable
from typing import NamedTuple


class Frame(NamedTuple):
    head: str
    unit: Callable[[int, str, str], str]  # Takes the pair's number, from 1, and its sides.
    tail: str
    impossible: re.Pattern[str]  # The characters that the format cannot hold.
    separators: re.Pattern[str] | None = None  # White space that would end a cell.

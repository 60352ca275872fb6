"""A neural model may repeat itself until it is stopped."""

from collections.abc import Sequence

_LONGEST_LOOP = 40  # Tokens.
_LONG = 4  # No translation says so many tokens twice running, unless its source does.


def without_loops(words: Sequence[str], source: Sequence[str]) -> list[str]:
    """A stretch that is repeated at once is kept once, unless the source has such a stretch too."""
    kept = list(words)
    if _first_loop(kept) and not _first_loop(source):
        while loop := _first_loop(kept):
            del kept[loop]
    return kept


def _first_loop(words: Sequence[str]) -> slice | None:
    """The repeats of a stretch, without the first saying of it."""
    for period in range(1, min(_LONGEST_LOOP, len(words) // 2) + 1):
        run, least = 0, period if period >= _LONG else 2 * period
        for at in range(period, len(words) + 1):
            if at < len(words) and words[at] == words[at - period]:
                run += 1
            elif run >= least:
                # A loop that runs to the end was cut short there, so its last round goes too.
                return slice(at - run, at if at == len(words) else at - run % period)
            else:
                run = 0
    return None

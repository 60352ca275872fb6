"""Keeping the dev sentences out of the training text, until the weights are tuned."""

import heapq
import logging
import zlib
from collections.abc import Callable, Iterable

from hybrid_mt.errors import Message, argument
from hybrid_mt.training.reading import Pair

log = logging.getLogger(__name__)

_HELD_OUT_SHARE = 0.1
_MOST_HELD_OUT = 1000
_MOST_TAKEN_SHARE = 0.5  # Of the distinct in-domain sentences.


class DevSet:
    """All its pairs are cased tokens. With none `given`, it is a sample of the in-domain ones."""

    def __init__(self, given: list[Pair], in_domain: Callable[[], Iterable[Pair]]) -> None:
        if given and _covers_most(given, in_domain()):
            cause = f"{argument('dev')} holds most of the in-domain text"
            log.warning(Message(f"{cause}, so a sample of that text is tuned on instead"))
            given = []
        self.is_held_out = not given
        self.pairs = given or _sample(in_domain())
        self.sources = {source for source, _ in self.pairs}
        self.taken = [pair for pair in in_domain() if pair[0] in self.sources]
        """What the final models get back. It counts as in-domain text, wherever it came from."""
        self._returning = set(map(_loosely, self.taken))
        self._translations = self._returning | set(map(_loosely, self.pairs))

    def takes(self, pair: Pair, is_in_domain: bool) -> bool:
        """Every copy goes, or tuning would learn to trust phrases that it has seen.

        Another domain's own translation stays, as it would for any new sentence.
        """
        if pair[0] not in self.sources:
            return False
        if is_in_domain:
            return True
        if (key := _loosely(pair)) not in self._translations:
            return False
        if key not in self._returning:
            self._returning.add(key)
            self.taken.append(pair)
        return True


def _loosely(pair: Pair) -> Pair:
    return pair[0], "".join(filter(str.isalnum, pair[1].casefold()))


def _covers_most(dev: Iterable[Pair], in_domain: Iterable[Pair]) -> bool:
    sources = {source for source, _ in dev}
    shared, others = set[str](), set[str]()
    for source, _ in in_domain:
        (shared if source in sources else others).add(source)
        if len(others) * _MOST_TAKEN_SHARE > len(sources):
            return False
    return len(shared) > _MOST_TAKEN_SHARE * (len(shared) + len(others))


def _sample(pairs: Iterable[Pair]) -> list[Pair]:
    """Chosen by the text alone, so that runs with other seeds share every stage."""
    distinct = dict(pairs)
    size = min(_MOST_HELD_OUT, int(len(distinct) * _HELD_OUT_SHARE))
    return heapq.nsmallest(size, distinct.items(), key=lambda pair: zlib.crc32(pair[0].encode()))

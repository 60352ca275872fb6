"""Where a sentence's terms stand among its tokens."""

from collections.abc import Iterable, Iterator

from hybrid_mt.decoding.source_tokens import LONGEST_ANCHOR, SourceTokens, Tokenising
from hybrid_mt.glossary.finding import Use


def placed_uses(
    uses: Iterable[Use], source: SourceTokens, how: Tokenising
) -> Iterator[tuple[int, int, Use]]:
    """The uses are in order. One that is only part of a token is passed over."""
    words, first = source.words, 0
    anchored = {at for anchor in source.anchors for at in range(anchor.begin, anchor.end)}
    edges = {edge for zone in source.zones for edge in (zone.begin, zone.end)}
    for use in uses:
        own = how.source.tokenise(use.text, tokenised=how.is_tokenised).split()
        for begin in range(first, len(words) if 0 < len(own) <= LONGEST_ANCHOR else 0):
            end = begin + len(own)
            if (
                words[begin:end] == own
                and anchored.isdisjoint(range(begin, end))
                and edges.isdisjoint(range(begin + 1, end))
            ):
                yield begin, end, use
                first = end
                break

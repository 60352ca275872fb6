"""Where a sentence's terms stand among its tokens."""

from collections.abc import Iterable, Iterator, Sequence

from hybrid_mt.decoding.source_tokens import LONGEST_ANCHOR, SourceTokens, Tokenising
from hybrid_mt.glossary.finding import Use
from hybrid_mt.text.morphology.clitics import is_clitic


def placed_uses(
    uses: Iterable[Use], source: SourceTokens, how: Tokenising
) -> Iterator[tuple[int, int, Use]]:
    """The uses are in order. One that is only part of a word is passed over."""
    first = 0
    anchored = {at for anchor in source.anchors for at in range(anchor.begin, anchor.end)}
    edges = {edge for zone in source.zones for edge in (zone.begin, zone.end)}
    for use in uses:
        # By its letters, since a term alone may be segmented otherwise than in a sentence.
        letters = how.source.tokenise(use.text, tokenised=how.is_tokenised).replace(" ", "")
        for begin, end in _spans(source.whole_words, letters, first):
            if anchored.isdisjoint(range(begin, end)) and edges.isdisjoint(range(begin + 1, end)):
                while end - begin > 1 and is_clitic(source.words[begin]):
                    begin += 1
                while end - begin > 1 and is_clitic(source.words[end - 1]):
                    end -= 1
                yield begin, end, use
                first = end
                break


def _spans(words: Sequence[str], letters: str, first: int) -> Iterator[tuple[int, int]]:
    for begin in range(first, len(words)):
        if not (words[begin] and letters.startswith(words[begin])):
            continue
        for end in range(begin + 1, min(begin + LONGEST_ANCHOR, len(words)) + 1):
            if "".join(words[begin:end]) == letters and (end == len(words) or words[end]):
                yield begin, end

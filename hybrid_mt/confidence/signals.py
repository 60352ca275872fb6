"""What the texts alone say of a translation, whatever kind of system made it."""

import math
from collections.abc import Sequence

from rapidfuzz.distance.Indel import normalized_similarity as similarity

from hybrid_mt.memory.match import Match
from hybrid_mt.text.segment import Segment

_CLOSEST_MATCHES = 5
_LONGEST_LEAD = 10.0


def size_of(segment: Segment) -> int:
    """Scores count by the character, as chrF does. The addition steadies those of one word."""
    return len(segment.text) + 5


def text_signals(source: Segment, translation: Segment) -> dict[str, float]:
    size, prose = size_of(translation), translation.prose
    return {
        "constant": 1,
        "length": math.log(size),
        "shortness": size**-0.5,
        "length ratio": math.log(size / size_of(source)),
        "codes": (len(translation.text) - len(prose)) / size,
        "capitals": sum(map(str.isupper, prose)) / size,
        "likeness to source": similarity(source.text.lower(), translation.text.lower()),
    }


class Rivals:
    """The best of an n-best list, each with its share of their probability."""

    def __init__(self, texts: Sequence[str], log_scores: Sequence[float]) -> None:
        best = max(log_scores, default=0)
        odds = [math.exp(score - best) for score in log_scores]
        total = sum(odds)
        self._lead = min(best - min(log_scores), _LONGEST_LEAD) if odds[1:] else _LONGEST_LEAD
        self._shares = [(text, own / total) for text, own in zip(texts, odds, strict=True)]

    def signals(self, text: str) -> dict[str, float]:
        agreement = sum(share * similarity(text, rival) for rival, share in self._shares)
        return {"agreement with rivals": agreement, "lead over rivals": math.log(self._lead + 0.02)}


def draft_signals(translation: Segment, drafts: Sequence[tuple[str, float]]) -> dict[str, float]:
    """Each draft comes with its share. Two unlike systems seldom make the same mistake."""
    text = translation.text.lower()
    likeness = sum(share * similarity(text, draft.lower()) for draft, share in drafts)
    return {"likeness to drafts": likeness}


def match_signals(
    source: Segment, translation: Segment, matches: Sequence[Match]
) -> dict[str, float]:
    """A translation should be as like the matches' targets as its source is like their sources."""
    signals = {"match similarity": matches[0].similarity}
    sources, targets = [own.source for own in matches], [own.target for own in matches]
    for side, segment, texts in ("source", source, sources), ("target", translation, targets):
        text, known = segment.text.lower(), " ".join(texts).lower()
        likeness = [similarity(text, own.lower()) for own in texts[:_CLOSEST_MATCHES]]
        words = [word.strip(".,:;!?") for word in segment.prose.lower().split()]
        found = sum(len(word) for word in words if word in known)
        signals[f"likeness to best {side}"] = likeness[0]
        signals[f"likeness to {side}s"] = sum(likeness) / len(likeness)
        signals[f"words in {side}s"] = (found + 0.5) / (sum(map(len, words)) + 1)
    return signals

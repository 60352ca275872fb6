"""What a reviewer is told of an answer."""

from hybrid_mt.documents.review import Origin, Review
from hybrid_mt.translation.answer import Answer

_ORIGINS = {"exact": Origin.EXACT, "replaced": Origin.REPLACED, "adapted": Origin.ADAPTED}


def review_of(answer: Answer) -> Review:
    best, result = answer.best, answer.result
    origin = _ORIGINS.get(result.action, Origin.MACHINE)
    if not result.matches:
        return Review(origin, best.confidence, best.warnings)
    match = result.matches[0]
    has_codes = any(code.is_native for code in answer.source.codes)
    if origin is Origin.EXACT:
        origin = Origin.IN_CONTEXT if match.in_context else origin
        return Review(origin, best.confidence, best.warnings, match, 100, has_codes)
    if origin is Origin.REPLACED:  # Translators' tools count such a difference as 1%.
        return Review(origin, best.confidence, best.warnings, match, 99, has_codes)
    # The match of one sentence covers only its own share of a paragraph.
    share = len(match.source) / max(len(answer.source.prose.strip()), 1)
    percent = min(round(100 * min(match.similarity, share)), 99)
    return Review(origin, best.confidence, best.warnings, match, percent)

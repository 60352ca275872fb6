"""From a backend's candidates to text in the source's layout and the target's conventions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise

from hybrid_mt.backends.protocol import Action, Candidate, Result
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.decoding.translation import joined_lists, summed
from hybrid_mt.text.capitals import is_all_capitals, upper
from hybrid_mt.text.codes.accelerators import with_accelerator
from hybrid_mt.text.codes.layout import with_wraps
from hybrid_mt.text.quotes import in_quoting_style
from hybrid_mt.text.segment import Code, Part, Role, Segment
from hybrid_mt.text.separators import in_target_style
from hybrid_mt.translation.answer import similarity_of


def with_layout(
    translation: Segment, sentence: Segment, language: str, keeps_case: bool
) -> Segment:
    """Undoes `without_layout`. With `keeps_case`, a sentence in capitals gives one in capitals."""
    if keeps_case and is_all_capitals(sentence.prose):
        parts = translation.parts
        translation = Segment.of(upper(p, language) if isinstance(p, str) else p for p in parts)
    codes = sentence.codes
    for code in codes:
        if code.role is Role.ACCELERATOR:
            translation = with_accelerator(translation, code, language)
    has_wraps = any(code.role is Role.WRAP for code in codes)
    return with_wraps(translation, sentence) if has_wraps else translation


def joined(pieces: Sequence[Result | Segment], count: int) -> Result:
    """One result for a segment's pieces in turn. A bare segment stays as it is."""
    if len(pieces) == 1 and isinstance(pieces[0], Result):
        return pieces[0]
    lists = [own.candidates if isinstance(own, Result) else [Candidate(own)] for own in pieces]
    results = [own for own in pieces if isinstance(own, Result)] or [Result([])]
    actions = {result.action for result in results}
    mixed: Action = "fallback" if "fallback" in actions else "adapted"
    if actions == {"exact", "replaced"}:
        mixed = "replaced"
    matches = chain.from_iterable(result.matches for result in results)
    return replace(
        max(results, key=similarity_of),
        candidates=joined_lists(lists, _joined, count),
        action=actions.pop() if len(actions) == 1 else mixed,
        matches=tuple(sorted(matches, key=lambda match: -match.similarity)),
        draft=" ".join(own.draft for own in results if own.draft) or None,
    )


def in_target_conventions(
    candidate: Candidate, original: Segment, source: str, target: str
) -> Candidate:
    """Writes its numbers and quotes, and warns of any code that is in doubt."""
    if not candidate.segment.codes:
        return candidate
    parts: list[Part] = []
    warnings = list(candidate.warnings)
    quoted = in_quoting_style(
        candidate.segment, original.text, base_language(target), candidate.quotes
    )
    for part, after in pairwise([*quoted.parts, ""]):
        if isinstance(part, str):
            parts.append(_without_quoting(part, after))
        elif part.role is Role.NUMBER:
            text, is_ambiguous = in_target_style(part, source, target)
            parts.append(part if text == part.text else replace(part, text=text))
            if is_ambiguous:
                done = "was copied" if text == part.text else f"became {text}"
                warnings.append(f"ambiguous separator: {part.text} {done}")
        else:
            parts.append(part)
            warnings += [f"unbalanced markup: {part.text}"] * (part.role is Role.STRAY)
    return replace(
        candidate, segment=Segment(tuple(parts)), warnings=tuple(dict.fromkeys(warnings))
    )


def _without_quoting(prose: str, after: Part) -> str:
    """ICU and Java would take the apostrophe of l'{name} for the start of a quotation."""
    quotes_code = isinstance(after, Code) and after.text[:1] in ("{", "#", "}")
    return (
        prose[:-1] + "’" if quotes_code and prose[-1] == "'" and prose[-2:-1].isalpha() else prose
    )


def _joined(start: Candidate, ending: Candidate) -> Candidate:
    return Candidate(
        Segment.of(start.segment.parts + ending.segment.parts),
        start.score + ending.score,
        summed(start.features, ending.features),
        start.warnings + ending.warnings,
        {**start.quotes, **ending.quotes},
        confidence=_mean_confidence(start, ending),
        signals=start.signals + ending.signals,
    )


def _mean_confidence(*candidates: Candidate) -> float:
    """Each counts by its letters, so what only stands between sentences counts for nothing."""
    letters = [sum(map(str.isalpha, own.segment.prose)) for own in candidates]
    total = sum(own.confidence * count for own, count in zip(candidates, letters, strict=True))
    return total / sum(letters) if any(letters) else min(own.confidence for own in candidates)

"""The brackets, quotes and signs that a network wrote itself, matched with its source's codes."""

from collections.abc import Iterator

from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.codes.marks import find_marks
from hybrid_mt.text.quotes import Quotes, is_quote
from hybrid_mt.text.segment import PAIRED, Code, Part, Role, Segment


def with_source_marks(translation: Segment, source: Segment) -> tuple[Segment, Quotes] | None:
    """None if the translation's pairs of marks are not the source's, or a mark is left over."""
    lone = [code for code in source.codes if len(code.look) == 1 and _is_lone(code)]
    wanted = [code for code in source.codes if code.look and code.role in PAIRED]
    translation = Segment.of(_with_lone(translation, lone)) if lone else translation
    known = set(translation.codes)
    marked = _marked(translation)
    found = [code for code in marked.codes if code not in known]
    if not wanted and all(code.role is not Role.STRAY for code in found):
        return translation, {}
    if list(map(_kind, found)) != list(map(_kind, wanted)):
        return None
    pairs = list(zip(found, wanted, strict=True))
    quotes = {code.pair: own.text for own, code in pairs if code.role is Role.OPENING}
    swapped = dict[Part, Part](pairs)
    return Segment.of(swapped.get(part, part) for part in marked.parts), quotes


def without_marks(translation: Segment) -> Segment:
    """Drops the network's own, where the source's were put in by other means."""
    known, parts = set(translation.codes), []
    for part in _marked(translation).parts:
        if isinstance(part, str) or part in known:
            parts.append(part)
    return Segment.of(
        " ".join(p.split("  ")) if isinstance(p, str) else p for p in Segment.of(parts).parts
    )


def _marked(translation: Segment) -> Segment:
    return with_codes(translation, ("", ""), [(find_marks, "")])


def _is_lone(code: Code) -> bool:
    return code.role not in PAIRED and code.role is not Role.NUMBER and not code.is_sample


def _kind(code: Code) -> tuple[Role, str]:
    return code.role, '"' if is_quote(code) else code.look


def _with_lone(translation: Segment, waiting: list[Code]) -> Iterator[Part]:
    for part in translation.parts:
        while isinstance(part, str) and waiting and waiting[0].look in part:
            before, _, part = part.partition(waiting[0].look)
            yield from (before, waiting.pop(0))
        yield part

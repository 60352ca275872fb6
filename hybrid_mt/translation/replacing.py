"""A stored translation for a source that differs from its own only in numbers and codes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.memory.match import spelling
from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.codes.markdown import find_literals
from hybrid_mt.text.codes.numbers import RUN, find_numbers
from hybrid_mt.text.codes.placeholders import find_placeholders, find_rare_placeholders
from hybrid_mt.text.codes.tags import find_kept_elements, find_tags
from hybrid_mt.text.number_words import may_be_spelt
from hybrid_mt.text.segment import PAIRED, Code, Part, Role, Segment
from hybrid_mt.text.separators import in_target_style, locale_of
from hybrid_mt.text.widths import with_narrow_letters

_FINDERS = (
    (find_literals, "`"),
    (find_kept_elements, "<"),
    (find_rare_placeholders, "%{@"),
    (find_tags, "<"),
    (find_placeholders, "%${<:@."),
    (find_numbers, ""),
)
_RUN = re.compile(f"({RUN})")
_SEPARATOR = re.compile(r"\D")
_ENDING = re.compile(r"['’:-]?[^\W\d_]+")  # As in 22nd, 5'te and 3:ssa.
_CHANGING_ARTICLE = re.compile(r"(?:\b(?:an?|az) |\w['’])\Z", re.I)  # As in "an 8" and "l'8".
_WORD_FOLLOWS = re.compile(r"\s*[^\W\d_]")
_MOST_SPELT_DIGITS = 4


class _UnsureError(Exception):
    pass


class _Number(NamedTuple):
    """One run of digits in a source, such as either end of a range."""

    text: str
    converted: str | None  # As the target language writes it. None if that is in doubt.
    is_quantity: bool | None
    ending: str


def replaced(
    old: Segment, translation: Segment, new: Segment, languages: tuple[str, str]
) -> Segment | None:
    """None where the result might be wrong. It has none but `new`'s native codes.

    The native codes of `translation` must be the very ones of `old`, and all must differ.
    """
    source, target = map(base_language, languages)
    old, new = (_marked(_narrowed(own), source, target) for own in (old, new))
    if spelling(_outline(old)) != spelling(_outline(new)):
        return None
    try:
        changes = _Changes(old, new, languages)
        parts = list(changes.applied(translation := _marked(translation, target, source)))
    except _UnsureError:
        return None
    # In "Two copies of page 2", the translation's only 2 may be the one that stands for "Two".
    texts = (old.prose, source), (translation.prose, target)
    if any(may_be_spelt(number, *texts) for number in changes.whole_numbers()):
        return None
    if changes.has_codes and _in_turn(parts) != _in_turn(new.parts):
        return None
    return Segment.of(p if isinstance(p, str) or p.is_native else p.text for p in parts)


class _Changes:
    def __init__(self, old: Segment, new: Segment, languages: tuple[str, str]) -> None:
        self._languages = languages
        codes = defaultdict[object, list[Code]](list)
        numbers = defaultdict[str, list[tuple[_Number, _Number]]](list)
        for (given, after), (wanted, _) in zip(_with_next(old), _with_next(new), strict=True):
            if Role.NUMBER not in (given.role, wanted.role):
                codes[_key(given)].append(wanted)
                continue
            if given.role is not wanted.role or _frame(given) != _frame(wanted):
                raise _UnsureError
            for pair in zip(self._runs(given, after), self._runs(wanted, after), strict=True):
                numbers[_digits(pair[0].text)].append(pair)
        changed = {k for k, own in codes.items() if any(_key(c) != k or c.is_native for c in own)}
        self.has_codes = bool(changed)
        changed |= {k for k, own in codes.items() if changed and _in_turn(own)}
        self._codes = {key: codes[key] for key in changed}
        self._numbers = {k: own for k, own in numbers.items() if any(a != b for a, b in own)}

    def whole_numbers(self) -> list[int]:
        """The old source's that change, if they are short enough to be spelt out."""
        texts = (own[0][0].text for own in self._numbers.values())
        return [int(own) for own in texts if own.isdecimal() and len(own) <= _MOST_SPELT_DIGITS]

    def applied(self, translation: Segment) -> Iterator[Part]:
        """Each thing that changes must be there as often as in the source."""
        seen = Counter[object]()
        padded = ["", *translation.parts, ""]
        for before, part, after in zip(padded, translation.parts, padded[2:], strict=False):
            if isinstance(part, str):
                yield part
            elif part.role is Role.NUMBER:
                pieces = _RUN.split(part.text)
                for at in range(1, len(pieces), 2):
                    if (digits := _digits(pieces[at])) in self._numbers:
                        seen[digits] += 1
                        start = _prose(before) + "".join(pieces[:at])
                        # A unit's symbol is the same after any number.
                        end = "" if _frame(part)[-1:].strip("0") else _prose(after)
                        pieces[at] = self._number(pieces[at], start, end)
                yield "".join(pieces)
            elif choices := self._codes.get(key := _key(part)):
                is_ordered = part.role is Role.IN_TURN and part.text[0] != "<"
                if len(set(map(_key, choices))) > 1 and not is_ordered:
                    raise _UnsureError
                yield choices[min(seen[key], len(choices) - 1)]
                seen[key] += 1
            else:
                yield part
        if seen != {key: len(own) for key, own in (self._codes | self._numbers).items()}:
            raise _UnsureError

    def _runs(self, number: Code, after: str) -> Iterator[_Number]:
        written, is_ambiguous = in_target_style(number, *self._languages)
        given, converted = _RUN.findall(number.text), _RUN.findall(written)
        is_sure = not is_ambiguous and len(given) == len(converted)
        ending = found[0] if (found := _ENDING.match(after)) else ""
        for at, text in enumerate(given):
            yield _Number(text, converted[at] if is_sure else None, number.is_quantity, ending)

    def _number(self, found: str, before: str, after: str) -> str:
        (old, new), *others = self._numbers[_digits(found)]
        if any(other.text != new.text for _, other in others):
            raise _UnsureError  # Nothing says which is which.
        ending = own[0] if (own := _ENDING.match(after)) else ""
        if (ending != old.ending and ending.upper() != ending) or _CHANGING_ARTICLE.search(before):
            raise _UnsureError
        is_counting = old.is_quantity is not False and _WORD_FOLLOWS.match(after)
        if is_counting and self._category(old) != self._category(new):
            raise _UnsureError
        is_label = before.endswith("(") and after.startswith(")")
        return _written(old, found, new, is_label)

    def _category(self, number: _Number) -> str:
        """Its plural category in the target language."""
        if (locale := locale_of(self._languages[1])) is None or number.converted is None:
            raise _UnsureError
        whole, _, fraction = number.converted.partition(locale.number_symbols["latn"]["decimal"])
        return str(locale.plural_form(Decimal(f"{_digits(whole)}.{_digits(fraction)}")))


def _written(old: _Number, found: str, new: _Number, is_label: bool) -> str:
    """With the separators that the translator chose for `old`, as far as they go."""
    if not found.isascii() and _digits(found) != _SEPARATOR.sub("", found):
        raise _UnsureError  # They are another script's digits.
    given, chosen, wanted = (_SEPARATOR.findall(own) for own in (old.text, found, new.text))
    if old.is_quantity == new.is_quantity and given == wanted and len(given) == len(chosen):
        waiting = iter(chosen)
        return _SEPARATOR.sub(lambda _: next(waiting), new.text)
    if given == chosen and (set(given) == set(wanted) != set() or (is_label and wanted == ["."])):
        return new.text  # The translator changed none, or it is a subsection such as (2.1).
    if new.converted is None:
        raise _UnsureError
    return new.converted


def _narrowed(segment: Segment) -> Segment:
    return Segment.of(with_narrow_letters(p) if isinstance(p, str) else p for p in segment.parts)


def _marked(segment: Segment, source: str, target: str) -> Segment:
    """The native codes stay as they are, even where a tag in the text crosses them."""
    natives = iter(segment.codes)
    parts = with_codes(segment, (source, target), _FINDERS).parts
    return Segment.of(next(natives) if isinstance(p, Code) and p.is_native else p for p in parts)


def _outline(segment: Segment) -> str:
    """The prose, with a mark for each code that says only which half of a pair it is."""
    return "".join(
        part if isinstance(part, str) else f"\0{part.role.name if part.role in PAIRED else ''}\0"
        for part in segment.parts
    )


def _with_next(segment: Segment) -> list[tuple[Code, str]]:
    following = zip(segment.parts, [*segment.parts[1:], ""], strict=False)
    return [(part, _prose(after)) for part, after in following if isinstance(part, Code)]


def _in_turn(parts: Iterable[Part]) -> list[int]:
    """By identity, since one %s looks like another."""
    codes = (own for own in parts if isinstance(own, Code) and not own.is_native)
    return [id(own) for own in codes if own.role is Role.IN_TURN]


def _key(code: Code) -> object:
    return code if code.is_native else (code.text,)


def _frame(number: Code) -> str:
    """Its sign and its unit."""
    return _RUN.sub("0", number.text)


def _digits(run: str) -> str:
    return "".join(str(int(own)) for own in run if own.isdecimal())


def _prose(part: Part) -> str:
    return part if isinstance(part, str) else ""

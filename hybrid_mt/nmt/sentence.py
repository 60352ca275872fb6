"""A segment as a network reads it, and its hypotheses as segments again.

A number is shown as digits, which the search must copy. A mark is shown as itself, and any other
code as a symbol. Tags are hidden, and put back where the attention says.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.nmt.beam import Hypothesis
from hybrid_mt.nmt.enclosing import Pair, Word, enclosed_words
from hybrid_mt.nmt.masking import IN_TURN, RESERVED, SYMBOL, SYMBOLS, movable_symbol
from hybrid_mt.nmt.model import Model
from hybrid_mt.nmt.numbers import Number
from hybrid_mt.nmt.subwords import FIRST_SYMBOL
from hybrid_mt.text.capitals import capitalised, is_all_capitals, lower
from hybrid_mt.text.own_marks import with_source_marks, without_marks
from hybrid_mt.text.quotes import Quotes
from hybrid_mt.text.segment import KEEP_ORDER, PAIRED, Code, Part, Role, Segment

_MOST_DIGITS = 4  # More would tell the network nothing about the words around them.

# A subword, or what is to be written in place of some. With it, where it starts in the hypothesis.
_Item = tuple[int, int | Part]

# For each occurrence of a code, the pairs around it.
_Enclosing = dict[int | Part, list[frozenset[int | None]]]


class Sentence:
    def __init__(self, segment: Segment, model: Model) -> None:
        self._segment, self._model = segment, model
        self._hidden: dict[str, list[Part]] = {}  # What each symbol stands for, in order.
        self._movable: dict[object, str] = {}
        self._offsets: dict[Code, int] = {}  # Of the halves of pairs, in the text.
        self._numbered: list[tuple[Code, str, int]] = []
        self._text = ""
        shouts, language = is_all_capitals(segment.prose), base_language(model.description.source)
        for part in segment.parts:
            if isinstance(part, Code):
                self._add_code(part)
            else:  # The network has seen too few words in capitals to translate them.
                self._add_prose(lower(part, language) if shouts else part)
        self.ids = model.subwords.encode(self._text.strip())

    @property
    def numbers(self) -> list[Number]:
        encode = self._model.subwords.encode
        # The first subword of each is the space before it.
        return [
            Number(tuple(encode(look)[1:]), self._position(offset + 1) - 1)
            for _, look, offset in self._numbered
        ]

    def places_of(self, phrases: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The subwords of each, for phrases in the order of the text. None, if it is hidden."""
        end = 0
        for phrase in phrases:
            pattern = re.compile(rf"(?<!\w){re.escape(phrase)}(?!\w)", re.IGNORECASE)
            found = pattern.search(self._text, end)
            start, end = found.span() if found else (end, end)
            yield self._position(start), self._position(end)

    def rendered(
        self, hypotheses: Sequence[Hypothesis]
    ) -> Iterator[tuple[Hypothesis, Segment, Quotes]]:
        pairs = [code for code in self._offsets if code.role is Role.OPENING]
        for hypothesis in hypotheses:
            items = self._items(hypothesis)
            tagged = self._written(hypothesis, items, [own for own in pairs if not own.look])
            if tagged is None:
                continue
            if found := with_source_marks(tagged, self._segment):
                yield hypothesis, *found
            elif marked := self._written(hypothesis, items, pairs):
                yield hypothesis, without_marks(marked), {}

    def _add_prose(self, prose: str) -> None:
        for number, piece in enumerate(RESERVED.split(unicodedata.normalize("NFC", prose))):
            self._text += self._symbol(piece) if number % 2 else piece

    def _add_code(self, code: Code) -> None:
        is_name = code.role is Role.MOVABLE and code.look[:1].isalnum() and code.look.isupper()
        if code.role in PAIRED:
            self._offsets[code] = len(self._text)
            self._text += code.look
        elif (digits := re.sub(r"\D", "", code.look)) and (
            code.role is Role.NUMBER or is_name or code.is_sample
        ):
            look = " ".join([digits[:_MOST_DIGITS], *code.look.split()[1:]])
            self._numbered.append((code, look, len(self._text)))
            self._text += look
        else:
            self._text += code.look if len(code.look) == 1 else self._symbol(code)

    def _symbol(self, part: Part) -> str:
        if isinstance(part, Code) and part.role in KEEP_ORDER:
            symbol = IN_TURN
        else:
            symbol = movable_symbol(self._movable, part)
        self._hidden.setdefault(symbol, []).append(part)
        return symbol

    def _position(self, offset: int) -> int:
        """How many subwords lie before an offset in the text."""
        return min(len(self._model.subwords.encode(self._text[:offset].strip())), len(self.ids))

    def _items(self, hypothesis: Hypothesis) -> list[_Item]:
        waiting = {symbol: iter(parts) for symbol, parts in self._hidden.items()}
        numbers = {start: (number, end) for number, start, end in hypothesis.numbers}
        items: list[_Item] = []
        end = 0
        for at, subword in enumerate(hypothesis.ids):
            if at in numbers:
                number, end = numbers[at]
                items.append((at, self._numbered[number][0]))
            elif at >= end:
                is_symbol = 0 <= subword - FIRST_SYMBOL < len(SYMBOLS)
                items.append(
                    (at, next(waiting[SYMBOLS[subword - FIRST_SYMBOL]]) if is_symbol else subword)
                )
        return items

    def _written(
        self, hypothesis: Hypothesis, items: list[_Item], pairs: list[Code]
    ) -> Segment | None:
        pieces = self._with_pairs(hypothesis, items, pairs) if pairs else [own for _, own in items]
        if pieces is None:
            return None
        text = self._model.subwords.decode(
            [p if isinstance(p, int) else FIRST_SYMBOL for p in pieces]
        )
        first, *rest = SYMBOL.split(text)
        others = [own for own in pieces if not isinstance(own, int)]
        if len(others) != len(rest):  # The network spelt a symbol out in bytes.
            return None
        parts: list[Part] = [first]
        for own, prose in zip(others, rest, strict=True):
            parts += own, prose
        return self._with_capital(_with_spaces_outside_pairs(parts))

    def _with_pairs(
        self, hypothesis: Hypothesis, items: list[_Item], openings: list[Code]
    ) -> list[int | Part] | None:
        pairs, enclosing = self._pairs({code.pair for code in openings})
        starts = [at for at in range(len(items)) if self._starts_word(items, at)]
        ends = [*(items[at][0] for at in starts[1:]), len(hypothesis.ids)]
        words = []
        for at, end in zip(starts, ends, strict=False):
            start, own = items[at]
            around = enclosing[own].pop(0) if enclosing.get(own) else None
            words.append(Word(start, end, self._is_mark(own), around))
        attention = self._model.attention(self.ids, hypothesis.ids) if words else None
        if attention is None or not (ranges := enclosed_words(pairs, words, attention)):
            return None
        pieces: list[int | Part] = []
        halves = [code for code in self._offsets if code.pair in ranges]
        for number, (start, end) in enumerate(pairwise([*starts, len(items)])):
            pieces += (c for c in halves if c.role is Role.OPENING and ranges[c.pair][0] == number)
            pieces += (own for _, own in items[start:end])
            pieces += (
                c for c in halves if c.role is Role.CLOSING and ranges[c.pair][1] == number + 1
            )
        return pieces

    def _pairs(self, wanted: set[int | None]) -> tuple[list[Pair], _Enclosing]:
        """The wanted pairs, outer ones first, and those that enclose each other code."""
        opened: list[Code] = []
        pairs, enclosing = [], _Enclosing()
        for code in self._segment.codes:
            if code.role not in PAIRED:
                enclosing.setdefault(code, []).append(frozenset(own.pair for own in opened))
            elif code.pair in wanted and code.role is Role.OPENING:
                opened.append(code)
            elif code.pair in wanted:
                start, end = self._offsets[opened.pop()], self._offsets[code]
                inside = self._text[start:end].strip()
                marks = not inside[:1].isalnum(), not inside[-1:].isalnum()
                parent = opened[-1].pair if opened else None
                pair = Pair(code.pair, self._position(start), self._position(end), parent, marks)
                pairs.append((len(opened), pair))
        return [pair for _, pair in sorted(pairs, key=lambda own: own[0])], enclosing

    def _starts_word(self, items: list[_Item], at: int) -> bool:
        own, before = items[at][1], items[at - 1][1]
        if at == 0 or not isinstance(own, int) or not isinstance(before, int):
            return True
        is_apostrophe = "'" in self._piece(own) or "’" in self._piece(own)
        changes = self._is_mark(own) != self._is_mark(before) and self._piece(before) != " "
        return self._piece(own)[:1] == " " or (changes and not is_apostrophe)

    def _is_mark(self, item: int | Part) -> bool:
        return isinstance(item, int) and not any(map(str.isalnum, self._piece(item)))

    def _piece(self, subword: int) -> str:
        return self._model.subwords.piece(subword)

    def _with_capital(self, translation: Segment) -> Segment:
        first = translation.parts[0] if translation.parts else None
        has_capital = self._segment.text[:1].isupper() or self._text[:1].isupper()
        if has_capital and isinstance(first, str) and first.partition(" ")[0].isalpha():
            first = capitalised(first, base_language(self._model.description.target))
            return Segment((first, *translation.parts[1:]))
        return translation


def _with_spaces_outside_pairs(parts: list[Part]) -> Segment:
    """A subword holds the space before its word, which leaves that space inside an opening code."""
    moved: list[Part] = []
    for part in filter(None, parts):
        at = len(moved)
        while at and isinstance(last := moved[at - 1], Code) and last.role is Role.OPENING:
            at -= 1
        if isinstance(part, str) and part[0] == " " and at < len(moved):
            moved[at:at], part = [" "] * (at > 0), part[1:]
        moved += filter(None, [part])
    return Segment.of(moved)

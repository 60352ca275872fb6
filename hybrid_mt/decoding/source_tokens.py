"""A sentence as the tokens that a phrase-based system reads, and what its search must keep."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.text import TextProcessor
from hybrid_mt.text.codes.accelerators import without_accelerators
from hybrid_mt.text.morphology.guessing import Guess
from hybrid_mt.text.negation import negators_and_clause_edges, without_contractions
from hybrid_mt.text.number_classes import NumberClasses
from hybrid_mt.text.paired_tags import without_paired_tags
from hybrid_mt.text.scripts import has_caseless, has_unspaced
from hybrid_mt.text.segment import PAIRED, Code, Role, Segment
from hybrid_mt.text.spacing import Token, placed

PlacedTerm = tuple[int, int, _native.Term]  # With its first token, and the one after its last.

# Takes a word and the one before it.
Guessing = Callable[[str, str], Guess | None]

DIGITS = re.compile(r"\d+(?:[.,]\d+)*")

# The bits of cpp_ext/constraints/constraints.h.
_IN_TURN, _WALL, _NUMBER_ORDER, _CLAUSE_ORDER = 1, 2, 4, 8
_TIES = {Role.IN_TURN: _IN_TURN, Role.FIXED: _WALL, Role.STRAY: _WALL, Role.NUMBER: _NUMBER_ORDER}
LONGEST_ANCHOR = 16
_MOST_TOKENS = 1000  # As in cpp_ext/search/decoder.h.
_SHOWN_PAIRS = {Role.OPENING: "<g>", Role.CLOSING: "</g>"}
# Such as MB, kWp or rpm. It may be translated, but stays beside its number.
_MAY_BE_UNIT = re.compile(r"(?=\w{1,4}$)(?:.+[A-Z].*|[A-Z]|[b-df-hj-np-tv-xz]{2,})|I\.E\.")


@dataclass(frozen=True)
class Tokenising:
    source: TextProcessor
    target: TextProcessor
    number_classes: NumberClasses | None
    is_tokenised: bool = False  # The input is, already.
    shows_pairs: bool = False  # As tags, for an engine that does not say where its words came from.

    def searched_pair(self, source: str, target: str) -> tuple[str, str]:
        source, target = without_accelerators(source, target)
        pair = self.source.encode(source), self.target.encode(target)
        return as_searched(pair, self.number_classes)

    def searched_source(self, text: str) -> str:
        return self.searched_pair(text, "")[0]


def as_searched(pair: tuple[str, str], classes: NumberClasses | None) -> tuple[str, str]:
    """A pair of token strings, to learn or to tune from, in the form that the search meets."""
    source, target = map(without_paired_tags, pair)
    return classes.applied_to_pair(source, target) if classes else (source, target)


class Anchor(NamedTuple):
    """Tokens that the search must copy, and the codes to write in their place."""

    begin: int
    end: int
    codes: tuple[Code, ...]


class Zone(NamedTuple):
    begin: int
    end: int
    opening: Code
    closing: Code


class _Look(NamedTuple):
    code: Code
    start: int
    end: int


class SourceTokens:
    def __init__(self, sentence: Segment, how: Tokenising, guess: Guessing | None = None) -> None:
        self._how = how
        self._looks: list[_Look] = []
        self.text, spaced = self._with_looks(sentence)
        if how.is_tokenised:
            spaced = " ".join(map(_native.escape_token, spaced.split()))
        self.words = how.source.tokenise(spaced, tokenised=how.is_tokenised).split()
        # The word that each token came from. Only the first part of a word has it.
        self.whole_words = list(self.words)
        self.guesses: list[tuple[int, str]] = []  # Tokens that were read as another form, and that.
        if guess or how.source.lexicon.splits:
            self._read_in_parts(guess)
        self.anchors: list[Anchor] = []
        self.zones: list[Zone] = []  # Inner ones first.
        # Numbers inside a token, as in "10-mg-Dosis", with the digits that they show.
        self.loose: list[tuple[str, Code]] = []
        self._ties = [0] * len(self.words)
        self.has_codes = bool(self._looks)
        if self.has_codes:
            self._stand_in_for_numbers()
            self._place_codes()
        for at in negators_and_clause_edges(self.words, base_language(how.source.language)):
            self._ties[at] |= _CLAUSE_ORDER

    @cached_property
    def tokens(self) -> list[Token]:
        return placed(self.text, self.words)

    def constraints(
        self, terms: Sequence[PlacedTerm] = (), banned: Sequence[str] = ()
    ) -> _native.Constraints:
        zones = {(own.begin, own.end, bool(own.opening.look)) for own in self.zones}
        for _, end, codes in self.anchors:
            is_bare = codes[-1].role is Role.NUMBER and " " not in codes[-1].look
            if is_bare and end < len(self.words) and _MAY_BE_UNIT.fullmatch(self.words[end]):
                edges = (edge for own in (*self.zones, *self.anchors, *terms) for edge in own[:2])
                if sum(edge == end for edge in edges) == 1 and len(codes) == 1:
                    zones.add((end - 1, end + 1, True))
        return _native.Constraints(
            [own[:2] for own in self.anchors], sorted(zones), self._ties, terms, banned
        )

    @property
    def is_sound(self) -> bool:
        """False if the tokenizer left a code with no tokens, or terms split it into too many."""
        spans = [own[:2] for own in self.anchors] + [own[:2] for own in self.zones]
        longest = max((own.end - own.begin for own in self.anchors), default=0)
        return (
            all(begin < end for begin, end in spans)
            and longest <= LONGEST_ANCHOR
            and len(self.words) <= _MOST_TOKENS
        )

    def _with_looks(self, sentence: Segment) -> tuple[str, str]:
        """The text that models read, and the same with spaces that make each code a token."""
        source, parts = self._how.source, sentence.parts
        is_english = base_language(source.language) == "en"
        text = spaced = ""
        for number, part in enumerate(parts):
            if isinstance(part, str):
                prose = source.normalise(without_contractions(part) if is_english else part)
                text, spaced = text + prose, spaced + prose
                continue
            look = self._look(part, number)
            after = _start(parts[number + 1]) if number + 1 < len(parts) else ""
            self._looks.append(_Look(part, len(text), len(text) + len(look)))
            left, right = _spaces(part, look, spaced[-2:], after, number + 2 >= len(parts))
            if look and source.lexicon.splits and has_caseless(spaced.removesuffix("-")[-1:]):
                left = " "  # A clitic may touch a number.
            text, spaced = text + look, spaced + left + look + right
        return text, spaced

    def _read_in_parts(self, guess: Guessing | None) -> None:
        """Each part lies where its whole word does."""
        readings = [self._reading(word, last, guess) for last, word in pairwise(["", *self.words])]
        if all(own.tokens == (word,) for own, word in zip(readings, self.words, strict=True)):
            return
        placed_words = list(zip(self.words, self.tokens, readings, strict=True))
        self.words, self.whole_words, self.tokens = [], [], []
        for word, token, (parts, is_doubtful) in placed_words:
            if any(own.start < token.end and token.start < own.end for own in self._looks):
                parts = (word,)
            elif is_doubtful:
                self.guesses.append((len(self.words), " ".join(parts)))
            self.words += parts
            self.whole_words += [word, *[""] * (len(parts) - 1)]
            self.tokens += [token] * len(parts)

    def _reading(self, word: str, previous: str, guess: Guessing | None) -> Guess:
        parts = self._how.source.lexicon.parts(word)
        found = [(guess and guess(own, previous)) or Guess((own,), False) for own in parts]
        if len(found) == 1:
            return found[0]
        tokens = tuple(token for own in found for token in own.tokens)
        return Guess(tokens, any(own.is_doubtful for own in found))

    def _look(self, code: Code, number: int) -> str:
        if code.look:
            return self._how.source.normalise(code.look).strip() or code.look
        if code.role in PAIRED:
            return _SHOWN_PAIRS[code.role] if self._how.shows_pairs else ""
        return _placeholder(code, number)

    def _stand_in_for_numbers(self) -> None:
        if classes := self._how.number_classes:
            for number, word in enumerate(self.words):
                if not word.isalpha() and (stand_in := classes.applied(word)) != word:
                    self.tokens[number] = self.tokens[number]._replace(text=stand_in.lower())
                    self.words[number] = stand_in

    def _place_codes(self) -> None:
        starts = [token.start for token in self.tokens]
        opened: list[tuple[int, Code]] = []
        loose: list[Code] = []
        last_end = -1
        for code, start, stop in self._looks:
            begin, end = bisect_left(starts, start), bisect_left(starts, stop)
            if code.role is Role.OPENING:
                opened.append((begin, code))
            elif code.role is Role.CLOSING:
                first, opening = opened.pop()
                if code.look or not self._how.shows_pairs:
                    self.zones.append(Zone(first, end, opening, code))
            is_whole = begin < end and starts[begin] == start and self.tokens[end - 1].end == stop
            if code.role is Role.NUMBER and not is_whole:
                loose.append(code)
                self._ties[bisect_left(starts, start + 1) - 1] |= _NUMBER_ORDER
            elif start < stop:
                self._ties[begin:end] = [_TIES.get(code.role, 0)] * (end - begin)
                if begin and self.words[begin - 1] == ":":  # A label stays before its value.
                    self._ties[begin - 1] |= _WALL
                self._add_anchor(Anchor(begin, end, (code,)), start == last_end)
            last_end = stop if is_whole and code.role not in PAIRED else -1
        if loose:
            anchored = {at for begin, end, _ in self.anchors for at in range(begin, end)}
            others = (word for at, word in enumerate(self.words) if at not in anchored)
            runs = DIGITS.findall(" ".join(map(_native.unescape_token, others)))
            self.loose = list(zip(map(bare_digits, runs), loose, strict=False))

    def _add_anchor(self, anchor: Anchor, touches_last: bool) -> None:
        """Codes that touch, as in %s%s or 100%%, stay together."""
        joins = touches_last and anchor.codes[0].role not in PAIRED
        if joins and anchor.end - self.anchors[-1].begin <= LONGEST_ANCHOR:
            last = self.anchors.pop()
            anchor = Anchor(last.begin, anchor.end, last.codes + anchor.codes)
        self.anchors.append(anchor)


def as_read(text: Segment, sentence: Segment) -> str:
    """A sentence or its draft as plain text, with the sentence's codes as models read them."""
    looks = defaultdict[str, list[str]](list)
    for number, part in enumerate(sentence.parts):
        if isinstance(part, Code):
            hidden = part.role in PAIRED
            looks[part.text].append(part.look or ("" if hidden else _placeholder(part, number)))

    def read(code: Code) -> str:
        if waiting := looks.get(code.text):
            return waiting.pop(0)
        return code.look or ("" if code.role in PAIRED else code.text)

    return "".join(own if isinstance(own, str) else read(own) for own in text.parts)


def _placeholder(code: Code, number: int) -> str:
    return f"{{{number}}}" if code.role is Role.MOVABLE else "{}"


def bare_digits(text: str) -> str:
    return text.replace(",", "").replace(".", "")


def _start(part: str | Code) -> str:
    """The first characters of prose. A code counts as a digit, which nothing may touch."""
    return part[:2] if isinstance(part, str) else "0"


def _spaces(code: Code, look: str, before: str, after: str, is_last: bool) -> tuple[str, str]:
    """What must stand on each side of a code's look, for the tokenizer."""
    if not look:
        if has_unspaced(before[-1:] + after[:1]):
            return "\t", ""  # A mere space does not end a word there.
        is_initial = before[-1:].isalpha() and not before[:-1].strip()  # <b>S</b>ave
        if code.role is Role.CLOSING:
            return "", " " if after[:1].isalnum() and not is_initial else ""
        return " " if before[-1:].isalnum() or before[-1:] in ("-", ".", ",") else "", ""
    if code.role is Role.NUMBER and " " not in look:
        follows_number = before.rstrip(".,")[-1:].isdigit() or before[-1:] in ("%", "$", "{", "<")
        ends = after[:1].isdigit() or (is_last and after == ".")
        return " " if follows_number else "", " " if ends else ""
    # Training saw l'%s and %s's, and the tokenizer knows where such a token ends.
    keeps_apostrophes = look[0] in "%{" and code.role not in PAIRED and len(look) > 1
    left, right = (own == "'" and keeps_apostrophes for own in (before[-1:], after[:1]))
    return "" if left else " ", "" if right else " "

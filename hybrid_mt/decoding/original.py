"""A source sentence, whose translation takes over its codes, capitals and spaces."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from hybrid_mt import _native
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.decoding.casing import Casing
from hybrid_mt.decoding.source_tokens import (
    DIGITS,
    Anchor,
    Guessing,
    SourceTokens,
    Tokenising,
    bare_digits,
)
from hybrid_mt.text.codes.marks import DOUBLE_QUOTES
from hybrid_mt.text.quotes import Quotes, is_quote
from hybrid_mt.text.scripts import has_unspaced, is_written_unspaced
from hybrid_mt.text.segment import Code, Part, Role, Segment
from hybrid_mt.text.spacing import SourceSpacing, needs_no_spacing, placed

_WALLS = (Role.FIXED, Role.STRAY)


class Original:
    def __init__(self, sentence: Segment, how: Tokenising, guess: Guessing | None = None) -> None:
        self.source = source = SourceTokens(sentence, how, guess)
        self._how = how
        if how.is_tokenised:
            self.readings = [how.source.apply_casing(" ".join(source.words))]
        else:
            self._casing = Casing(sentence, source.words, how.source)
            self.readings = self._casing.readings

    def rendered(self, tokens: str, origins: Sequence[int]) -> tuple[Segment, Quotes]:
        words, target = tokens.split(), self._how.target
        by_begin = {anchor.begin: anchor for anchor in self.source.anchors}
        anchors = {at: by_begin[origin] for at, origin in enumerate(origins) if origin in by_begin}
        quotes = _with_braces_for_quotes(words, anchors)
        if self._how.is_tokenised:
            words = target.capitalise(" ".join(words)).split()
        elif not target.settings.lowercase:
            words = self._casing.applied(words, base_language(target.language))
        text = target.joined(" ".join(words))
        if not self.source.has_codes and needs_no_spacing(self.source.text, text):
            return Segment.of([text]), quotes
        found = placed(text, words)
        gaps = self._spacing.applied(text, found)
        if not self._how.is_tokenised:
            self._space_walls(gaps, anchors)
        written = [text[token.start : token.end] for token in found]
        return Segment.of(self._parts(written, gaps, anchors, origins)), quotes

    def words_at(self, positions: Sequence[int]) -> list[str]:
        """As they are written, and only those with a letter."""
        tokens = dict.fromkeys(self.source.tokens[at] for at in sorted(positions))
        words = (self.source.text[token.start : token.end] for token in tokens)
        return [word for word in words if any(map(str.isalpha, word))]

    def guessed_origins(self, tokens: str) -> list[int]:
        """For an engine that tells none: each anchor takes the first tokens that spell it."""
        words = [_spelling(word) for word in tokens.split()]
        origins = [-1] * len(words)
        for begin, end, codes in self.source.anchors:
            wanted = [*map(_spelling, self.source.words[begin:end])]
            for at in range(len(words)):
                own = words[at : at + end - begin]
                if origins[at] < 0 and (own == wanted or (own == ['"'] and is_quote(codes[0]))):
                    origins[at : at + end - begin] = range(begin, end)
                    break
        return origins

    @cached_property
    def _spacing(self) -> SourceSpacing:
        is_unspaced = is_written_unspaced(
            self.source.text, base_language(self._how.source.language)
        )
        return SourceSpacing([] if self._how.is_tokenised else self.source.tokens, is_unspaced)

    def _space_walls(self, gaps: list[str], anchors: dict[int, Anchor]) -> None:
        """No word crosses these codes, so the source's own spaces around them hold."""
        tokens, text = self.source.tokens, self.source.text
        for at, (begin, end, codes) in anchors.items():
            if any(code.role in _WALLS for code in codes):
                for gap, token in (at, begin), (at + end - begin, end):
                    if 0 < gap < len(gaps) - 1 and 0 < token < len(tokens):
                        before, after = tokens[token - 1 : token + 1]
                        own = text[before.end : after.start]
                        if own or not has_unspaced(before.text + after.text):
                            gaps[gap] = own

    def _parts(
        self, words: list[str], gaps: list[str], anchors: dict[int, Anchor], origins: Sequence[int]
    ) -> Iterator[Part]:
        before, after = self._hidden_pairs(origins)
        loose, at = list(self.source.loose), 0
        while at < len(words):
            yield gaps[at]
            yield from before.get(at, ())
            if anchor := anchors.get(at):
                yield from anchor.codes
                at += anchor.end - anchor.begin
            else:
                yield from _with_numbers(words[at], loose) if loose else [words[at]]
                at += 1
            yield from after.get(at - 1, ())
        yield gaps[-1]

    def _hidden_pairs(self, origins: Sequence[int]) -> tuple[dict[int, list[Code]], ...]:
        """The codes that come before each token, and those that come after it."""
        before, after = defaultdict[int, list[Code]](list), defaultdict[int, list[Code]](list)
        for begin, end, opening, closing in self.source.zones:
            inside = [at for at, origin in enumerate(origins) if begin <= origin < end]
            if inside and not opening.look:
                # Words with no origin stay outside, unless nothing else is outside on their side.
                is_first = begin == 0 and all(origin < 0 for origin in origins[: inside[0]])
                before[0 if is_first else inside[0]].insert(0, opening)
                is_whole = begin == 0 and end == len(self.source.words)
                after[len(origins) - 1 if is_whole else inside[-1]].append(closing)
        return before, after


def _with_braces_for_quotes(words: list[str], anchors: dict[int, Anchor]) -> Quotes:
    """The detokenizer can only guess which way a quotation mark faces, but it knows a brace's."""
    quotes = {}
    for at, anchor in anchors.items():
        if is_quote(code := anchor.codes[0]):
            if code.role is Role.OPENING:
                quotes[code.pair] = _native.unescape_token(words[at])
            words[at] = "{" if code.role is Role.OPENING else "}"
    return quotes


def _spelling(token: str) -> str:
    word = bare_digits(token) if DIGITS.fullmatch(token) else _native.unescape_token(token).lower()
    return '"' if word in DOUBLE_QUOTES else word


def _with_numbers(word: str, waiting: list[tuple[str, Code]]) -> Iterator[Part]:
    """Takes each number that the word shows out of `waiting`."""
    end = 0
    for found in DIGITS.finditer(word):
        if own := next((own for own in waiting if own[0] == bare_digits(found[0])), None):
            waiting.remove(own)
            yield from (word[end : found.start()], own[1])
            end = found.end()
    yield word[end:]

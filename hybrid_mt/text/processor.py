"""One language's way from raw text to tokens and back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from hybrid_mt import _native
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.corpus.lines import native_lines
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.text.morphology.lexicon import Lexicon
from hybrid_mt.text.normalisation import Normaliser, with_usual_widths
from hybrid_mt.text.perl import PerlTokenizer
from hybrid_mt.text.rules import installed_rules
from hybrid_mt.text.scripts import has_unspaced
from hybrid_mt.text.segment import Segment
from hybrid_mt.text.segmenting import segmented
from hybrid_mt.text.settings import TextSettings
from hybrid_mt.text.storage import RULES, Stored, read_folder, write_folder
from hybrid_mt.text.typography import Typography


def is_protected(token: str) -> bool:
    """Whether an escaped token is a placeholder, an address, a tag or a character reference."""
    return _native.is_protected(token)


class TextProcessor:
    """Made by `create` or `load`. Threads may share one, and no result holds a line break."""

    def __init__(self, stored: Stored) -> None:
        rules = stored.rules
        self._stored = stored
        self._base_language = base_language(stored.language)
        self._normalise = Normaliser(rules.replacements)
        self.segments = bool(rules.segmenter)
        self.lexicon = Lexicon(self._base_language, stored.words)
        self._alphabet = _native.Alphabet(rules.classes, rules.lower, rules.capital)
        self._truecaser = _native.Truecaser(self._alphabet, stored.casing)
        self._tokenizer = _native.Tokenizer(
            self._alphabet, self._base_language, rules.prefixes, rules.number_prefixes
        )
        uses_perl = stored.settings.tokenizer == "mosestokenizer"
        self._perl = PerlTokenizer(self._base_language) if uses_perl else None

    @classmethod
    def create(
        cls, language: str, settings: TextSettings | None = None, *, target: bool = False
    ) -> Self:
        """Pass `target` for the language that a system writes: Arabic then keeps its spelling."""
        rules = installed_rules(base_language(language), target=target)
        typography = Typography.of(base_language(language))
        return cls(Stored(language, settings or TextSettings(), rules, "", typography))

    @classmethod
    def load(cls, folder: StrPath) -> Self:
        stored = read_folder(Path(folder))
        try:
            return cls(stored)
        except (TypeError, ValueError):
            raise InputError.at(Path(folder, RULES), None, "the file is damaged") from None

    def save(self, folder: StrPath) -> None:
        write_folder(Path(folder), self._stored)

    @property
    def language(self) -> str:
        return self._stored.language

    @property
    def settings(self) -> TextSettings:
        return self._stored.settings

    @property
    def typography(self) -> Typography:
        return self._stored.typography

    def normalise(self, prose: str, *, tokenised: bool = False) -> str:
        """The spelling that `tokenise` gives its words."""
        prose = self._normalise(prose, tokenised)
        return with_usual_widths(prose, tokenised) if self.segments else prose

    def tokenise(self, line: str, *, tokenised: bool = False) -> str:
        """Escaped tokens joined by single spaces. A `tokenised` line is split at spaces only."""
        if tokenised:
            return _native.escape_again(self.normalise(line, tokenised=True))
        if not line.isascii():
            line = self._normalise(line, False)
            if _native.may_be_east_asian(line) and self.segments:
                line = with_usual_widths(line, False)
                line = segmented(line, keeps_spaces=self._stored.rules.keeps_spaces)
        return (self._perl or self._tokenizer).tokenise(line)

    def learn_casing(self, tokenised_file: StrPath) -> None:
        """Trains the truecaser on a file of lines from `tokenise`, replacing what it knew."""
        if not self.settings.lowercase:
            casing = self._alphabet.learn_casing(native_lines(tokenised_file))
            self._truecaser = _native.Truecaser(self._alphabet, casing)
            self._stored = replace(self._stored, casing=casing)

    def learn_words(self, cased_lines: Iterable[str], *, splits_clitics: bool = True) -> None:
        """Counts a source language's words, to tell their parts and their other forms by."""
        self.lexicon = Lexicon.learnt(self._base_language, cased_lines, splits=splits_clitics)
        self._stored = replace(self._stored, words=self.lexicon.text)

    def learn_typography(self, raw_lines: Sequence[str]) -> None:
        typography = Typography.learnt(self._base_language, raw_lines)
        self._stored = replace(self._stored, typography=typography)

    def split(self, tokens: str) -> str:
        """With each clitic as a token of its own, once `learn_words` has found them."""
        if not self.lexicon.splits:
            return tokens
        return " ".join(part for word in tokens.split() for part in self.lexicon.parts(word))

    def apply_casing(self, tokens: str) -> str:
        if self.settings.lowercase:
            return self._alphabet.lowercase(tokens)
        return self._truecaser.truecase(tokens)

    def encode(self, line: str, *, tokenised: bool = False) -> str:
        return self.split(self.apply_casing(self.tokenise(line, tokenised=tokenised)))

    def decode(self, tokens: str) -> str:
        return self.detokenise(self.capitalise(tokens))

    def capitalise(self, tokens: str) -> str:
        """Gives each sentence its first capital, unless all text is lower-cased."""
        return tokens if self.settings.lowercase else self._alphabet.detruecase(tokens)

    def detokenise(self, tokens: str) -> str:
        if self.lexicon.clitics:
            tokens = self.lexicon.clitics.joined(tokens)
        return self.typography.applied(Segment.of([self.joined(tokens)])).text

    def joined(self, tokens: str) -> str:
        """Only the spaces change, so each token can be found in the result."""
        # Moses's script knows nothing of protected tokens, nor of Thai.
        is_plain = self._perl and len(_native.split_protected(tokens, True)) == 1
        if self._perl and is_plain and not has_unspaced(tokens):
            return self._perl.detokenise(tokens)
        return self._alphabet.detokenise(self._base_language, tokens)

    def close(self) -> None:
        """Stops any Perl processes. Further use starts them again."""
        if self._perl:
            self._perl.close()

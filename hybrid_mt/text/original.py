"""A source sentence, whose translation takes over its capitals and spaces."""

import re

from hybrid_mt import _native
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.text.capitals import is_all_capitals, prose_of, recased
from hybrid_mt.text.processor import TextProcessor
from hybrid_mt.text.shield import Shield
from hybrid_mt.text.spacing import SourceSpacing

_FIRST_WORD = re.compile(r"\w")
_AFTER_COLON = re.compile(r":\s+\W{0,3}(\w)")
_LONGEST_SMALL_WORD = 4  # A heading may leave it in lower case.
_SMALL_IN_ENGLISH = frozenset(
    ("a", "an", "and", "as", "at", "but", "by", "for", "in", "nor", "of", "on", "or", "the", "to")
)


class Original:
    def __init__(self, line: str, source: TextProcessor, target: TextProcessor) -> None:
        self._shield = Shield(line)
        line = self._shield.text
        words = source.tokenise(line).split()
        self._target, self._spacing = target, SourceSpacing(line, words)
        self._prose = prose_of(line)
        self._shouts, self._is_heading = is_all_capitals(line), False
        # Truecasing would turn mM into mm.
        self._mixed = {word.lower(): word for word in words if _has_mixed_case(word)}
        # The tokens to translate. A heading has two, as a system may know its words either way.
        self.readings = [source.apply_casing(" ".join(words))]
        if self._shouts:
            self.readings = [" ".join(map(source.apply_casing, words))]
        elif _is_titled(words):
            usual = [source.apply_casing(word) if word.istitle() else word for word in words]
            # Names and German nouns have their capitals anyway.
            self._is_heading = usual[1:] != words[1:]
            if self._is_heading and " ".join(usual) not in self.readings:
                self.readings.append(" ".join(usual))

    def rendered(self, tokens: str) -> str:
        """The raw text of a translation."""
        keeps_case = not self._target.settings.lowercase
        words = self._cased(tokens) if keeps_case else tokens.split()
        text = self._spacing.applied(self._target.detokenise(" ".join(words)), words)
        text = recased(text, str.upper) if self._shouts and keeps_case else text
        return self._shield.restored(text)

    def _cased(self, tokens: str) -> list[str]:
        first = _FIRST_WORD.search(self._prose)
        capital_after_colon = any(map(str.isupper, _AFTER_COLON.findall(self._prose)))
        is_titled = self._is_heading and base_language(self._target.language) == "en"
        wants_capital, words = not (first and first[0].islower()), []
        for word, capitalised in zip(
            tokens.split(), self._target.capitalise(tokens).split(), strict=True
        ):
            if _native.is_protected(word):
                words.append(word)
            elif word.lower() in self._mixed:
                words.append(self._mixed[word.lower()])
            elif is_titled and word.islower() and word not in _SMALL_IN_ENGLISH:
                words.append(self._target.capitalise(word))
            else:
                words.append(capitalised if wants_capital else word)
            if word in (".", "?", "!", ":"):
                wants_capital = word != ":" or capital_after_colon
        return words


def _has_mixed_case(word: str) -> bool:
    return word.isalnum() and not word.isupper() and word[1:] != word[1:].lower()


def _is_titled(words: list[str]) -> bool:
    spelled = [word for word in words if word.isalpha()]
    capitals = sum(word[0].isupper() for word in spelled)
    return (
        2 * capitals > len(spelled) > 1
        and spelled[0][0].isupper()
        and words[-1] != "."
        and not any(word.islower() and len(word) > _LONGEST_SMALL_WORD for word in spelled)
    )

"""What a system's language models tell of a word's grammar, from the articles seen before it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.glossary.inflection import bases_of, forms_of
from hybrid_mt.glossary.words import shared_start
from hybrid_mt.text import TextProcessor
from hybrid_mt.text.articles import CONSONANT, VOWEL, articles_of

_CACHED_WORDS = 50_000
_FEWEST_WORDS = 2000
_RHYMES = 30

_UNKNOWN_SCORE = -9.0
_GRAMMATICAL, _GRAMMATICAL_IF_SHORT = 60, 20  # Times as likely as the average word.
_LEAST_EVIDENCE = 0.01  # Shares of a word's uses, as is the next.
_LEAST_FOR_NOUN = 0.06
_WEIGHT_PER_LETTER = 4.0  # Of a rhyme's vote on the gender, for each letter that it shares.


class Agreement(NamedTuple):
    """What decides a noun's article."""

    gender: int | None  # A column of the table of articles.
    sound: int  # How it starts, as a place in a cell of that table.
    is_plural: bool = False
    shows_number: bool = False  # Its spelling and its source leave no doubt of that.
    is_noun: bool = True


class Nouns:
    has_capitals = False

    def __init__(self, models: Sequence[_native.NgramModel], target: TextProcessor) -> None:
        self._models, self._target = models, target
        self._language = base_language(target.language)
        self._articles = articles = articles_of(self._language)
        self._genders = [
            {word for row in articles.singular for word in row[gender] if " " not in word}
            for gender in range(articles.columns)
        ]
        cells = [cell for row in articles.singular for cell in row]
        before_consonants, before_vowels = (
            {cell[at] for cell in cells} for at in (CONSONANT, VOWEL)
        )
        self._sounds = before_consonants - before_vowels, before_vowels - before_consonants
        self._markers = sorted(set().union(*self._genders))
        self._can_tell = bool(self._markers) and models[0].word_count >= _FEWEST_WORDS
        self.knows = lru_cache(_CACHED_WORDS)(self._knows)
        self._shares = lru_cache(_CACHED_WORDS)(self._article_shares)
        self._rhymes = lru_cache(_CACHED_WORDS)(self._rhymes_of)
        self.agreement = lru_cache(_CACHED_WORDS)(self._agreement)
        self.is_grammatical = lru_cache(_CACHED_WORDS)(self._is_grammatical)
        self.typical = lru_cache(_CACHED_WORDS)(self._typical)
        self.tokens = lru_cache(_CACHED_WORDS)(self._article_tokens)

    @cached_property
    def function_words(self) -> frozenset[str]:
        # French "les" suits every plural. With it here, terms took over more stray articles.
        plural = [row for row in self._articles.plural if len(set().union(*row)) > 1]
        cells = (cell for row in self._articles.singular + plural for cell in row)
        texts = {own for cell in cells for word in cell for own in self.tokens(word)}
        return frozenset(word for text in texts for word in text.split())

    @property
    def has_genders(self) -> bool:
        return len(self._genders) > 1

    def _knows(self, word: str) -> bool:
        return any(_native.scores_after(model, [""], word) for model in self._models)

    def is_noun(self, word: str, least: float = _LEAST_FOR_NOUN) -> bool:
        """Whether it often follows an article of the singular."""
        shares = self._shares(word)
        telling = (own for own in shares if not self.has_genders or self._shows_noun(own))
        return sum(shares[own] for own in telling) >= least

    def seems_noun(self, word: str) -> bool:
        """In the plural too. Without articles, or enough text, any word may be one."""
        return (
            not self._can_tell or self.is_noun(word) or (len(word) > 5 and self.is_noun(word[:-1]))
        )

    def may_be_noun(self, word: str) -> bool:
        """It has been seen after an article, or too seldom to say."""
        return not self._can_tell or self.is_noun(word, _LEAST_EVIDENCE) or self.is_rare(word)

    def is_rare(self, word: str) -> bool:
        """Less likely than the average word, in every model."""
        scores = ((model, _native.scores_after(model, [""], word)) for model in self._models)
        return all(10**own * model.word_count < 1 for model, found in scores for own in found)

    def _is_grammatical(self, word: str) -> bool:
        """Whether it is as common as a preposition or a pronoun, and no noun."""
        if word.lower() in self.function_words:
            return True
        scores = _native.scores_after(model := self._models[0], [""], word.lower())
        least = _GRAMMATICAL_IF_SHORT if len(word) <= 5 else _GRAMMATICAL
        is_common = any(10**own * model.word_count > least for own in scores)
        return is_common and (not self.is_noun(word.lower()) if self._markers else len(word) <= 3)

    def singular_of(self, words: tuple[str, ...]) -> tuple[str, ...] | None:
        """Of a term that is written in the plural, such as "réglages"."""
        noun = self._noun_of(words)
        if not self._markers or self._has_singular_articles(noun):
            return None
        bases = (own for own, form in bases_of((noun,), self._language) if form.slot == "many")
        return next((own for own in bases if self.knows(own[0])), None)

    def _has_singular_articles(self, noun: str) -> bool:
        return self.has_genders and self.is_noun(noun, _LEAST_EVIDENCE)

    def stand_in(self, word: str) -> str:
        """A word that the models know, and that should behave as this one does."""
        if known := next(filter(self.knows, (word, word.lower())), None):
            return known
        return next((own for own, _ in self._rhymes(word)), word)

    def score(self, before: str, word: str) -> float:
        """The sum of the models' log10 probabilities."""
        scores = (_native.scores_after(model, [before], word) for model in self._models)
        return sum(own[0] if own else _UNKNOWN_SCORE for own in scores)

    def _typical(self, agreement: Agreement, slot: str) -> str | None:
        """A form of the commonest noun that takes the same articles."""
        wanted = Agreement(agreement.gender, agreement.sound)
        for word in self._rhyme_indexes[0].commonest if agreement.gender is not None else ():
            is_plain = word.isalpha() and len(word) > 4 and word.istitle() == self.has_capitals
            if is_plain and self.is_noun(word) and self.agreement((word,)) == wanted:
                forms = [own for own in forms_of((word,), self._language) if own.kind == "noun"]
                plurals = [own.words[0] for own in forms if own.slot == "many"]
                if any(self.knows(own) and own != word for own in plurals):
                    own = (form.words[0] for form in forms if form.slot == slot)
                    return next(filter(self.knows, own), word)
        return None

    def _agreement(self, words: tuple[str, ...], guesses: bool = False) -> Agreement:
        """With `guesses`, a gender that has not been seen is taken from words that end alike."""
        first = words[0]
        sound = self._articles.sound_of(first)
        consonant, vowel = (sum(self._shares(first).get(a, 0) for a in own) for own in self._sounds)
        if abs(vowel - consonant) >= _LEAST_EVIDENCE and first[0].lower() in "hu":
            sound = VOWEL if vowel > consonant else CONSONANT
        noun = self._noun_of(words)
        if (gender := self._gender(self._shares(noun))) is None and self.has_genders and guesses:
            votes = defaultdict[int, float](float)
            for rhyme, letters in self._rhymes(noun):
                if sum(votes.values()) > _WEIGHT_PER_LETTER ** (letters + 1):
                    break  # The rest can hardly outvote those that share more letters.
                if (own := self._gender(self._shares(rhyme))) is not None:
                    votes[own] += _WEIGHT_PER_LETTER**letters
            gender = max(votes, key=votes.__getitem__, default=None)
        return Agreement(gender, sound)

    def _noun_of(self, words: tuple[str, ...]) -> str:
        """The word of a term that has its gender."""
        return words[0] if self.knows(words[0]) else words[0].lower()

    def _gender(self, shares: dict[str, float]) -> int | None:
        if not self.has_genders or not shares:
            return None
        covered = [sum(shares[own] for own in shares if own in words) for words in self._genders]
        if self._genders[0] == self._genders[1]:  # As in Dutch.
            covered[1] = 0
        second, best = sorted(covered)[-2:]
        return covered.index(best) if best - second >= _LEAST_EVIDENCE else None

    def _shows_noun(self, article: str) -> bool:
        return article == "l'" or not all(article in words for words in self._genders)

    def _article_shares(self, word: str) -> dict[str, float]:
        """Roughly, how often each article comes before the word. Backing off counts for nothing."""
        shares: dict[str, float] = {}
        for model, articles in zip(self._models, self._article_chances, strict=True):
            before = ["", *(token for _, token, _ in articles)]
            if scores := _native.scores_after(model, before, word):
                for (article, _, chance), score in zip(articles, scores[1:], strict=True):
                    if score > scores[0]:
                        share = chance * (10 ** (score - scores[0]) - 1)
                        shares[article] = shares.get(article, 0) + share
        return shares

    @cached_property
    def _article_chances(self) -> list[list[tuple[str, str, float]]]:
        """For each model: an article, its last token and that token's probability."""
        last = [(own, text.split()[-1]) for own in self._markers for text in self.tokens(own)]
        return [
            [
                (article, token, 10 ** scores[0])
                for article, token in last
                if (scores := _native.scores_after(model, [""], token))
            ]
            for model in self._models
        ]

    def _article_tokens(self, article: str) -> list[str]:
        """With each kind of apostrophe."""
        if "'" not in article:
            return [article]
        texts = (article.replace("'", mark) + "abri" for mark in "'’")
        return list(dict.fromkeys(self._target.tokenise(own).rpartition(" ")[0] for own in texts))

    def _rhymes_of(self, word: str) -> list[tuple[str, int]]:
        """Known words of the same case, with how many of their last letters it shares."""
        found = {
            own: shared_start(own[::-1].lower(), word[::-1].lower())
            for index in self._rhyme_indexes
            for own in index.of(word, _RHYMES)
            if own.isalpha() and own[0].isupper() == (word[0].isupper() and self.has_capitals)
        }
        return sorted((own for own in found.items() if own[1] > 1), key=lambda own: -own[1])

    @cached_property
    def _rhyme_indexes(self) -> list[_native.Rhymes]:
        return list(map(_native.Rhymes, self._models))

"""What is particular to Russian terms."""

from hybrid_mt.decoding.terms.nouns import Agreement, Nouns
from hybrid_mt.glossary import russian
from hybrid_mt.text.articles import CONSONANT


class RussianNouns(Nouns):
    """Russian has no articles, so a dictionary tells."""

    def is_noun(self, word: str, least: float = 0) -> bool:
        return bool(word) and russian.part_of_speech(word) == "NOUN"

    seems_noun = may_be_noun = is_noun

    def _is_grammatical(self, word: str) -> bool:
        return russian.part_of_speech(word) in ("PREP", "CONJ", "PRCL", "NPRO")

    def _agreement(self, words: tuple[str, ...], guesses: bool = False) -> Agreement:
        genders = (own for own in map(russian.gender_of, words) if own is not None)
        return Agreement(next(genders, None), CONSONANT)

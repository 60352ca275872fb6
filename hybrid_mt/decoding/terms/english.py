"""What is particular to English terms."""

import re

from hybrid_mt.decoding.terms.nouns import Nouns

_GRAMMATICAL = re.compile(
    "the|an?|and|or|but|not|no|all|any|some|each|this|that|these|those|which|who|what|when|where"
    "|i|you|he|she|it|we|they|my|your|his|her|its|our|their|them|there|than|then|also|only|more|most"
    "|is|are|was|were|be|been|being|has|have|had|do|does|did|can|may|must|will|(?:w|c|sh)ould"
    "|of|in|on|at|to|by|for|from|with|into|about|as|if|after|before|during|over|under|out|off|up"
)


class EnglishNouns(Nouns):
    def is_noun(self, word: str, least: float = 0) -> bool:
        """Many nouns seldom follow an article directly, and most could be verbs."""
        return self.score("the", word) >= self.score("to", word)

    def _is_grammatical(self, word: str) -> bool:
        return bool(_GRAMMATICAL.fullmatch(word.lower()))

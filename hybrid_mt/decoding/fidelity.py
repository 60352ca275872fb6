"""The word lists by which the search refuses a phrase pair that changes the meaning."""

from hybrid_mt import _native
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.text.codes.marks import BRACKETS, DOUBLE_QUOTES, SINGLE_QUOTES
from hybrid_mt.text.codes.numbers import UNITS
from hybrid_mt.text.negation import knows_negation, negation_lists
from hybrid_mt.text.quotes import closing_marks

_IN_ANY_LANGUAGE = {
    # A single letter is too often something else, as in French "l ’ eau".
    "unit": [unit for unit in UNITS if len(unit) > 1 or not unit.isalpha()],
    "bracket": [*BRACKETS, *BRACKETS.values()],
    # "8.30 Uhr" does not say which half of the day it means.
    "syntax": [*"<>&*_|\\$%#@=~^≤≥±", "a.m.", "p.m.", "pm"],
    "quote": DOUBLE_QUOTES,
    "apostrophe": SINGLE_QUOTES,
}


def fidelity(table: _native.PhraseTable, languages: tuple[str, str]) -> _native.Fidelity:
    common = {name: [*map(_native.escape_token, own)] for name, own in _IN_ANY_LANGUAGE.items()}
    bases = list(map(base_language, languages))
    common["closing"] = closing_marks(bases[1])
    source, target = (
        _native.WordClasses({**common, **(negation_lists(own) if knows_negation(*bases) else {})})
        for own in bases
    )
    return _native.Fidelity(table, source, target)

"""Arabic normalisation, as a table from characters to their replacements."""

import unicodedata
from itertools import chain

_PRESENTATION_FORMS = (range(0xFB50, 0xFE00), range(0xFE70, 0xFEFF))
_ARABIC_BLOCKS = (range(0x0600, 0x0700), range(0x0870, 0x0900))
_TATWEEL_AND_SMALL_LETTERS = "\u0640\u06e5\u06e6"
_JOINERS = "\u200c\u200d"
_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"

_SPELLING_VARIANTS = {
    **dict.fromkeys("\u0622\u0623\u0625\u0671", "\u0627"),  # Alef with madda, hamza or wasla.
    **dict.fromkeys("\u0649\u06cc", "\u064a"),  # Alef maqsura and Persian yeh.
    "\u06a9": "\u0643",  # Persian kaf.
    **{chr(zero + digit): str(digit) for zero in (0x0660, 0x06F0) for digit in range(10)},
    "\u066b": ".",
    "\u066c": ",",
}


def arabic_replacements(*, keep_spelling: bool) -> dict[str, str]:
    """With `keep_spelling`, only what leaves correct Arabic behind: nothing could undo the rest."""
    diacritics = [
        chr(code) for code in chain(*_ARABIC_BLOCKS) if unicodedata.category(chr(code)) == "Mn"
    ]
    table = dict.fromkeys(
        [*diacritics, *_TATWEEL_AND_SMALL_LETTERS, *_JOINERS, *_DIRECTION_MARKS], ""
    )
    if not keep_spelling:
        table |= _SPELLING_VARIANTS
    for form in map(chr, chain(*_PRESENTATION_FORMS)):
        letters = unicodedata.normalize("NFKC", form)
        if letters != form:
            # The isolated form of a diacritic is a space and that diacritic.
            table[form] = "".join(table.get(letter, letter) for letter in letters).strip()
    return table

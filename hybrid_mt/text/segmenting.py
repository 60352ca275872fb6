"""The words of scripts that are written without spaces, by ICU's dictionaries."""

import re
from itertools import accumulate

from icu4py import icu_version
from icu4py.breakers import WordBreaker
from icu4py.locale import Locale

from hybrid_mt import _native
from hybrid_mt.text.scripts import PHRASED, UNSPACED

ICU_VERSION: str = icu_version
SPACE = "␠"  # The token for a space between two phrases, as in Thai.

_ROOT = Locale("und")  # The script chooses the dictionary.
_SOFT_GAP = "[ \u3000\u200b]"
# It reaches across spaces, so that text that was segmented already gets the same words.
_RUN = re.compile(f"[{UNSPACED}]++(?:{_SOFT_GAP}++[{UNSPACED}]++)*+")
_GAP = re.compile(f"{_SOFT_GAP}+")
_PHRASE_GAP = re.compile(f"(?<=[{PHRASED}]) +(?=[{PHRASED}])")
_MOST_PHRASES_BY_WORD = 2 / 3  # With more spaces than that, the text was segmented already.
# A folder, a file or a value. What starts in hiragana is the rest of the sentence.
_STARTS_PATH_PART = re.compile(r"[/\\=][^ぁ-ゖ]")
_ENDS_PATH_PART = re.compile(r"[/\\&#]|\w*\.[a-z]|\s|\Z", re.ASCII)
_BEFORE_TITLE = "/wiki/", "/item/", "/tag/", "="  # What follows these is in the address.
_MAY_HOLD_PROTECTED = re.compile(r"[<{/]")


def segmented(line: str, *, keeps_spaces: bool = False) -> str:
    """With spaces around each such word. With `keeps_spaces`, a phrase's own space is a token."""

    def spaced(run: re.Match[str]) -> str:
        words = _words(run[0])
        return f" {' '.join(_with_spaces(words, run[0]) if keeps_spaces else words)} "

    if not _MAY_HOLD_PROTECTED.search(line):
        return _RUN.sub(spaced, line)
    pieces, start = _native.split_protected(blanked(line), False), 0
    for at, piece in enumerate(pieces):
        own, start = line[start : start + len(piece)], start + len(piece)
        pieces[at] = own if at % 2 else _RUN.sub(spaced, own)
    return "".join(pieces)


def word_edges(text: str) -> set[int]:
    """The offsets at which such words start and end."""
    edges = set()
    for run in _RUN.finditer(text):
        places = [at for at in range(*run.span()) if not _GAP.match(text[at])]
        for end in accumulate(map(len, _words(run[0]))):
            edges |= {places[end - 1] + 1, *places[end : end + 1]}
        edges.add(run.start())
    return edges


def blanked(text: str) -> str:
    """With wide spaces for such words, so that an address or a name ends where they start."""

    def blank(run: re.Match[str]) -> str:
        start, end = run.span()
        if text.endswith(_BEFORE_TITLE, 0, start) and "://" in text and " " not in run[0]:
            return run[0]
        is_in_path = start and _STARTS_PATH_PART.match(text, start - 1) and " " not in run[0]
        return run[0] if is_in_path and _ENDS_PATH_PART.match(text, end) else "\u3000" * len(run[0])

    return _RUN.sub(blank, text)


def _words(run: str) -> list[str]:
    words = list(WordBreaker(run if run.isalpha() else _GAP.sub("", run), _ROOT))
    # ICU may leave the mark of a long vowel as a word of its own.
    return " ".join(words).replace(" ー", "ー").split(" ") if "ー" in run else words


def _with_spaces(words: list[str], run: str) -> list[str]:
    phrases = _PHRASE_GAP.split(run)
    if not 1 < len(phrases) <= _MOST_PHRASES_BY_WORD * len(words):
        return words
    ends = set(accumulate(len(_GAP.sub("", own)) for own in phrases[:-1]))
    placed = zip(words, accumulate(map(len, words)), strict=True)
    return [own for word, end in placed for own in ((word, SPACE) if end in ends else (word,))]

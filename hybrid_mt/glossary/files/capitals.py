"""A sheet that is written in capitals, whose terms would otherwise be found only in capitals."""

import logging
import re

from hybrid_mt.glossary.files.leading_articles import without_article
from hybrid_mt.glossary.term import Term
from hybrid_mt.text.capitals import lower

log = logging.getLogger(__name__)

_WORD = re.compile(r"[^\W_]+")
_LONG = 5  # A shorter word in capitals may well be an abbreviation.
_ABBREVIATION = re.compile(r"[B-DF-HJ-NP-TV-XZ]{2,}|.*\d.*")
_SAMPLE = 500
_LEAST_IN_CAPITALS = 0.9
_LEAST_LONG = 0.3  # A list of abbreviations has fewer long words.


def in_ordinary_case(terms: list[Term], languages: tuple[str, str]) -> list[Term]:
    if not _is_in_capitals(terms[:: len(terms) // _SAMPLE + 1]):
        return terms
    if names := [term for term in terms if _may_be_name(term)]:
        message = "%s: terms that may be names stay in capitals: %s, the first in line %s"
        log.warning(message, names[0].file, f"{len(names):,}", names[0].row)
    return [term if _may_be_name(term) else _lowered(term, *languages) for term in terms]


def _is_in_capitals(terms: list[Term]) -> bool:
    text = " ".join(f"{own.source} {own.target}" for own in terms if own.status != "keep")
    words = [
        word for word in _WORD.findall(text) if word.isalpha() and word.lower() != word.upper()
    ]
    long = [word.isupper() for word in words if len(word) >= _LONG]
    return len(long) > _LEAST_LONG * len(words) and sum(long) >= _LEAST_IN_CAPITALS * len(long)


def _may_be_name(term: Term) -> bool:
    """In lower case, `WHO,OMS` would translate every "who"."""
    both = term.source + term.target
    is_short = max(len(term.source), len(term.target)) < _LONG and both.isascii()
    return both.isupper() and (is_short or term.status == "keep")


def _lowered(term: Term, source: str, target: str) -> Term:
    if not (term.source + term.target).isupper():
        return term
    kept = set(filter(_ABBREVIATION.fullmatch, _WORD.findall(term.source)))
    text = _WORD.sub(lambda own: own[0] if own[0] in kept else _lower(own[0], target), term.target)
    if target == "de" and term.part_of_speech not in ("verb", "adjective"):
        start, space, last = text.rpartition(" ")
        text = start + space + "-".join(own[:1].upper() + own[1:] for own in last.split("-"))
    lowered = term._replace(source=_lower(term.source, source), target=text)
    return without_article(lowered, source, target)


def _lower(text: str, language: str) -> str:
    return lower(text.replace("İ", "i"), language)

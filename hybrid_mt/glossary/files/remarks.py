"""What authors write in a term's cell besides the term: marks, labels and alternatives."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product
from operator import itemgetter
from typing import NamedTuple

from hybrid_mt.errors import InputError
from hybrid_mt.glossary.files import labels
from hybrid_mt.glossary.files.leading_articles import article_pattern, without_article
from hybrid_mt.glossary.term import Term, plain_status

_KEEP = (
    r"dnt|do(?: not|n['’]t) translate|no[nt][ -]?translatable|keep (?:as is|in english)"
    r"|ne pas traduire|nicht übersetzen|no traducir"
)
_NOTHING = r"[-–—?]+|n/a|#n/a|n\.a\.|tb[acd]"
_MARK = rf"(?i:[(\[<]?(?:(?P<keep>{_KEEP})|{_NOTHING})[)\]>.!]?)"
_MARK_START = r"(?=[-–—?#(\[<]|[dDnNkKtT][nNoOeEiIbB/.])"  # It spares most rows the rest.
_SPELT_OUT = re.compile(r"not a(?:pplic|vail)able|to be \w+ed|sans objet|s/o|k\. ?a\.", re.I)
_SIGNS = "([/;%{"
_BRACKETS = re.compile(r"(?<=\S) +[(\[]([^()\[\]]+)[)\]]$")
_NO_LABELS = ("c", "o", "de", "na", "none", "common", "male", "female", "neutral", "unknown")
_WITH_NEUTER = ("de", "nl", "ru", "uk", "pl", "cs", "sk", "el")
_ALTERNATIVE = re.compile(r"\s/\s|;")
_SOURCE_ALTERNATIVE = re.compile(r"\s/\s|;\s")
_ENTITY = re.compile(r"&#?\w+;")
_PLACEHOLDER = re.compile(r"%(?:\d\$|\(\w+\))?[-.\d]*l*[sdiuf@]\b|%@|%\d\b|\{\w*\}")


class _Labelled(NamedTuple):
    text: str
    part_of_speech: str = ""
    gender: str = ""


def as_meant(terms: list[Term], languages: tuple[str, str], skipped: Counter[str]) -> list[Term]:
    starts = f"{_MARK_START}{_MARK}(?=\n)"
    odd = set(_odd_rows(terms, 0, starts))
    sources = Counter(source for source, _ in {terms[at][:2] for at in odd})
    odd.update(_odd_rows(terms, 1, f"{starts}|{article_pattern(languages[1])}"))
    meant: list[Term] = []
    done = 0
    for at in sorted(odd):
        meant += terms[done:at]
        term, done = terms[at], at + 1
        if unmarked := _without_marks(term, sources[term.source] > 1, skipped):
            meant += _readings(unmarked, *languages)
    return meant + terms[done:] if odd else terms


def _odd_rows(terms: list[Term], side: int, start: str) -> Iterator[int]:
    """Most rows are plain, and a scan of the whole column is far quicker than a look at each."""
    column = "\n".join(["", *map(itemgetter(side), terms), ""])
    patterns = [f"\n(?:{start})", *(re.escape(sign) for sign in _SIGNS if sign in column)]
    for pattern in patterns:
        row, place = -1, 0
        for found in re.finditer(pattern, column):
            row += column.count("\n", place, found.start() + 1)
            place = found.start() + 1
            yield row


def _without_marks(term: Term, has_common_source: bool, skipped: Counter[str]) -> Term | None:
    """A file may be read in either direction, but a lone `N/A` may be a source to translate."""
    in_source, in_target = (re.fullmatch(_MARK, own) for own in term[:2])
    if in_source and (has_common_source or not labels.bare(term.source)):
        mark, text, reason = in_source, term.target, "no source"
        if term.status == "forbidden" and not mark["keep"]:
            return term._replace(source="")
    elif in_target and not in_source and not _SPELT_OUT.fullmatch(term.source):
        mark, text, reason = in_target, term.source, "no translation"
    else:
        return term
    if mark["keep"] and text and not (in_source and in_target):
        return term._replace(source=text, target=text, status="keep")
    skipped[reason] += 1
    return None


def _readings(term: Term, source: str, target: str) -> Iterator[Term]:
    _require_same_placeholders(term)
    sources = _alternatives(term.source, term.target, _SOURCE_ALTERNATIVE)
    targets = _alternatives(term.target, term.source, _ALTERNATIVE)
    for given, (rank, wanted) in product(sources, enumerate(targets)):
        first, second = _labelled(given, source), _labelled(wanted, target)
        if term.status == "keep":
            second = first
        elif _is_shared(given, first, wanted) or _is_shared(wanted, second, given):
            first, second = _Labelled(given), _Labelled(wanted)
        elif given.endswith(wanted[len(second.text) :]) and second.part_of_speech:
            second = second._replace(gender="")  # An "n" on both sides is no neuter.
        own = term._replace(
            source=first.text,
            target=second.text,
            status="admitted" if rank and term.status == "preferred" else term.status,
            part_of_speech=term.part_of_speech or first.part_of_speech or second.part_of_speech,
            gender=second.gender or ("" if rank else term.gender),
        )
        own = without_article(own, source, target)
        if own.status == "preferred":
            own = own._replace(status=plain_status(own.source, own.target))
        yield own


def _require_same_placeholders(term: Term) -> None:
    for text, other in (term[:2], term[1::-1]) if term.source else ():
        if (found := _PLACEHOLDER.search(text)) and "%" not in other and "{" not in other:
            cause = f"{text[:60]!r} has the placeholder {found[0]}, and {other[:60]!r} has none"
            raise InputError.at(term.file, term.row, f"{cause}; remove it")


def _alternatives(text: str, other: str, separator: re.Pattern[str]) -> list[str]:
    if "/" in other or ";" in other or _ENTITY.search(text):
        return [text]
    pieces = list(filter(None, map(str.strip, separator.split(text))))
    are_whole = all(own.count("(") == own.count(")") and labels.bare(own) for own in pieces)
    return pieces if len(pieces) > 1 and are_whole else [text]


def _labelled(text: str, language: str) -> _Labelled:
    """Reads the label of `classeur (n. m.)`. One in capitals, such as (V), is rather a unit."""
    if not (found := _BRACKETS.search(text)) or (found[1].isupper() and "." not in found[1]):
        return _Labelled(text)
    part = gender = ""
    words = re.findall(r"[^\s.,]+", found[1].lower())
    for word in words:
        own_gender = "" if language == "en" or word in _NO_LABELS else labels.gender(word)
        if (own_part := labels.known_part_of_speech(word)) or word in ("adv", "adverb"):
            part = own_part or "adverb"
            gender = gender or ("neuter" if word == "n" and language in _WITH_NEUTER else "")
        elif own_gender:
            gender = own_gender
        elif word not in ("pl", "plural", "sg", "sing"):
            return _Labelled(text)
    return _Labelled(text[: found.start()], part, gender) if words else _Labelled(text)


def _is_shared(text: str, labelled: _Labelled, other: str) -> bool:
    """Whether brackets that are no label answer the other side's, as in `length (m)`."""
    if labelled.text != text or not _BRACKETS.search(text):
        return False
    return bool((found := _BRACKETS.search(other)) and "." not in found[1])

"""What termbases call a term's status, part of speech and gender, and what that means here."""

import re
from collections.abc import Iterable
from functools import lru_cache

from hybrid_mt.errors import InputError

# A label is compared without its case, spaces and punctuation. A stronger status comes first.
_STATUS_LABELS = {
    "forbidden": "forbidden deprecated superseded neveruse donotuse dontuse notrecommended obsolete"
    " prohibited banned blacklisted rejected avoid outdated notallowed nonterm",
    "keep": "keep donottranslate donttranslate dnt notranslate nontranslatable nottranslatable"
    " untranslatable readonly",
    "preferred": "preferred recommended standardized standardised standard legal regulated"
    " required mandatory",
    "admitted": "admitted allowed accepted acceptable permitted alternative synonym",
    # A workflow state says how far the review has come, and does not rank the term.
    "": "approved draft new proposed pending reviewed unreviewed inreview underreview needsreview"
    " review validated verified unverified confirmed unconfirmed final finalized finalised active"
    " published translated unprocessed provisionallyprocessed provisional inprogress candidate"
    " suggested unapproved notapproved done ok valid none na unknown undefined terminology",
}
_STATUSES = {label: own for own, labels in _STATUS_LABELS.items() for label in labels.split()}
_TBX_ENDING = re.compile("(?<!^non)term(?:admnsts)?$")

_YES = {"true", "yes", "y", "1", "x", "✓", "✔", "wahr", "ja", "vrai", "oui", "verdadero", "sí"}
_NO = {"false", "no", "n", "0", "-", "falsch", "nein", "faux", "non", "falso"}
# For each yes-or-no field, the status that each answer gives.
_ANSWERS = {
    "forbidden": ("forbidden", ""),
    "keep": ("keep", ""),
    "preferred": ("preferred", ""),
    "translatable": ("", "keep"),
}
STATUS_FIELDS = ("status", "flags", *_ANSWERS)
# A comment gives a status only if it says nothing else. "Keep" or "avoid" might explain the term.
_COMMENTS = {own: own for own in ("preferred", "admitted", "forbidden")}
_COMMENTS |= dict.fromkeys(("deprecated", "never use", "do not use"), "forbidden")
_COMMENTS |= dict.fromkeys(("do not translate", "dnt"), "keep")

_PART_LABELS = {
    "noun": "noun n nn nouns commonnoun nounphrase substantive substantiv subst nom sustantivo",
    "verb": "verb v vb verbs verbphrase verbe verbo",
    "adjective": "adjective adj adjectives adjektiv adjectif adjetivo",
    "proper noun": "propernoun propn propername",
    "": "none na unknown notselected",
}
_PARTS = {label: own for own, labels in _PART_LABELS.items() for label in labels.split()}

# A noun of common gender takes the articles of a masculine one.
_GENDER_LABELS = {
    "masculine": "masculine m masc male masculin maskulin maskulinum männlich masculino maschile"
    " mannelijk nm м муж мужской der le el il common c de",
    "feminine": "feminine f fem fém female féminin feminin femininum weiblich femenino feminino"
    " femminile vrouwelijk v w nf ж жен женский die la",
    "neuter": "neuter n nt neut neutr neutral neutre neutrum sächlich neutro onzijdig o с ср"
    " средний das het",
}
_GENDERS = {label: own for own, labels in _GENDER_LABELS.items() for label in labels.split()}


def bare(label: str) -> str:
    """`donottranslate` for `Do not translate` and `DO_NOT_TRANSLATE`."""
    return "".join(filter(str.isalnum, label)).casefold()


@lru_cache(maxsize=1024)
def status_in(field: str, value: str) -> str | None:
    """The status that a value of one of `STATUS_FIELDS` gives: empty for none, None if unknown."""
    if field == "flags":
        return strongest(_STATUSES.get(bare(flag), "") for flag in re.split("[,;]", value))
    answer = value.strip().casefold()
    if field in _ANSWERS and answer in _YES | _NO:
        return _ANSWERS[field][answer in _NO]
    if answer in ("", "-"):
        return ""
    status = _STATUSES.get(_TBX_ENDING.sub("", bare(value)))
    return status if field == "status" or status in _ANSWERS[field] else None


def statuses_in_comments(comments: Iterable[str]) -> list[str]:
    return [_COMMENTS.get(comment.strip(" .!").lower(), "") for comment in comments]


def unknown_status(file: str, row: int, field: str, value: str) -> InputError:
    if field == "status":
        cause = f"unknown status {value[:40]!r}; use preferred, admitted, forbidden or keep"
    else:
        cause = f"the field '{field}' takes yes or no, not {value[:40]!r}"
    return InputError.at(file, row, cause)


def strongest(statuses: Iterable[str]) -> str:
    found = set(statuses)
    return next((status for status in _STATUS_LABELS if status in found), "")


@lru_cache(maxsize=1024)
def part_of_speech(label: str) -> str:
    return _PARTS.get(bare(label), label.strip().casefold())


def known_part_of_speech(label: str) -> str:
    return _PARTS.get(bare(label), "")


@lru_cache(maxsize=1024)
def gender(label: str) -> str:
    """Empty for a label such as "m/f" or "other", which leaves the system to guess."""
    return _GENDERS.get(bare(label).removesuffix("pl"), "")

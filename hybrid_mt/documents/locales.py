"""What a catalogue's path says of its language."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePath

from hybrid_mt.corpus.languages import base_language, closeness
from hybrid_mt.errors import InputError

_CODE = r"[a-z]{2,3}(?:[-_](?:[A-Z][a-z]{3}|han[st]|latn))?(?:[-_](?:[A-Za-z]{2}|\d{3}))?"
_LAST_WORD = re.compile(rf"(?<=[-_]){_CODE}\Z")
_FOR_LOCALES = re.compile(r"_?(?:locale|i18n|l10n|lang|translation|locali[sz]ation)s?", re.I)
_ANDROID_FOLDER = re.compile(
    r"values(?:-m[cn]c\d+)*-(?:b\+)?(?!car\b|hdr\b)([a-z]{2,3}(?:\+[A-Z][a-z]{3})?)(?![a-z0-9])"
)


class OtherLanguage(InputError):
    """The catalogue is sound, but is not for this system. A folder's run copies it."""


def is_language(text: str) -> bool:
    from babel.localedata import exists

    return bool(re.fullmatch(_CODE, text)) and exists(base_language(text))


def names_language(text: str, language: str) -> bool:
    return bool(re.fullmatch(_CODE, text) and closeness(text, language))


def language_of(path: PurePath, source: str) -> str | None:
    """As in `app_de.arb`, `locales/de/app.json` and `values-de/strings.xml`."""
    in_name = list(_codes_in(path.stem))
    if own := next((own for own in path.stem.split(".") if names_language(own, source)), None):
        return own
    if android := _ANDROID_FOLDER.match(path.parent.name):
        return android[1].replace("+", "-")
    # The folder comes first, since a name such as `user_id` may only seem to have a language.
    folders = [own for above, own in pairwise(path.parent.parts) if _FOR_LOCALES.fullmatch(above)]
    codes = [*reversed(folders), *in_name, path.parent.name]
    return next((own for own in codes if is_language(own) or names_language(own, source)), None)


def is_placed_as_catalogue(path: PurePath, source: str) -> bool:
    """A folder named after the language is not enough, since it may hold a whole site."""
    return (
        path.suffix.lower() == ".arb"
        or any(names_language(own, source) for own in _codes_in(path.stem))
        or bool(_FOR_LOCALES.fullmatch(path.parent.name))
        or any(
            _FOR_LOCALES.fullmatch(above) and names_language(own, source)
            for above, own in pairwise(path.parent.parts)
        )
    )


def _codes_in(stem: str) -> Iterator[str]:
    for part in reversed(stem.split(".")):
        yield part
        yield from _LAST_WORD.findall(part)

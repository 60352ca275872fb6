"""The forms of a word or a term, and the base forms that a word may come from."""

from collections.abc import Container, Iterator
from functools import cache, lru_cache
from itertools import islice, product

from hybrid_mt.glossary.endings import GRAMMARS
from hybrid_mt.glossary.form import Form, Inflection, Words
from hybrid_mt.glossary.regular import RegularInflection
from hybrid_mt.glossary.russian import RussianInflection
from hybrid_mt.text.morphology.stems import stemmer_of

_MOST_BASES = 200
_CACHED_WORDS = 50_000


@cache
def inflection_of(language: str) -> Inflection | None:
    """Without one, terms are told by their stems."""
    if language == "ru":
        return RussianInflection()
    return RegularInflection(language, GRAMMARS[language]) if language in GRAMMARS else None


@lru_cache(_CACHED_WORDS)
def forms_of(words: Words, language: str, part_of_speech: str = "") -> tuple[Form, ...]:
    """Of a term in its base form, which comes first."""
    inflection = inflection_of(language)
    forms = inflection.forms(words, part_of_speech) if inflection else []
    return tuple(forms) or (Form(words, "noun", "one", True),)


@lru_cache(_CACHED_WORDS)
def possible_bases(word: str, language: str) -> tuple[str, ...]:
    """Of a word in lower case."""
    inflection = inflection_of(language)
    return tuple(sorted(inflection.bases(word) - {word})) if inflection else ()


def bases_of(
    words: Words, language: str, among: Container[Words] | None = None
) -> Iterator[tuple[Words, Form]]:
    """Each term that these words could be an inflected form of, and which form."""

    def choices(word: str) -> list[str]:
        bases = possible_bases(word.lower(), language)
        cased = [own.capitalize() if word[0].isupper() else own for own in bases]
        if len(words) > 1 and language != "ru":  # Fewer for each word, or they would multiply.
            cased = [
                own for own in cased if any(f.words == (word,) for f in forms_of((own,), language))
            ]
        return [word, *cased]

    for base in islice(product(*map(choices, words)), 1, _MOST_BASES):
        if among is None or base in among:
            yield from ((base, form) for form in forms_of(base, language) if form.words == words)


@lru_cache(_CACHED_WORDS)
def relatives_of(word: str, language: str) -> frozenset[str]:
    """The word, its forms and those of its base forms, in lower case. Most do not exist."""
    word = word.capitalize() if language == "de" else word.lower()
    spellings = dict.fromkeys([(word,), (word.lower(),)])
    bases = {*spellings, *(base for own in spellings for base, _ in bases_of(own, language))}
    return frozenset(own.words[0].lower() for base in bases for own in forms_of(base, language))


def are_forms_of_one_word(word: str, other: str, language: str) -> bool:
    if inflection_of(language):
        # Few pairs start alike, and the German ones that do not are participles.
        is_near = word[:1].lower() == other[:1].lower() or "ge" in (word[:2], other[:2])
        is_near = is_near and (language == "de" or word[:2].lower() == other[:2].lower())
        return is_near and (word == other or other.lower() in relatives_of(word, language))
    return stemmer_of(language)(word.lower()) == stemmer_of(language)(other.lower())

"""The forms of Russian terms, from a dictionary."""

from typing import Any

from hybrid_mt.glossary.form import Form, Kind, Words
from hybrid_mt.text.russian_dictionary import analyser

_CASES = {
    "": "nomn",
    ":gen": "gent",
    ":dat": "datv",
    ":acc": "accs",
    ":ins": "ablt",
    ":loc": "loct",
}
_NOUN_SLOTS = {
    group + label: {number, case}
    for group, number in (("one", "sing"), ("many", "plur"))
    for label, case in _CASES.items()
}
_VERB_SLOTS = {
    "present": {"3per", "sing"},
    "present:pl": {"3per", "plur"},
    "you": {"impr", "excl", "plur"},
    "past": {"VERB", "past", "masc"},
    "participle": {"PRTS", "masc"},
    "participle:f": {"PRTS", "femn"},
    "participle:n": {"PRTS", "neut"},
    "participle:pl": {"PRTS", "plur"},
}
_GENDERS = ("masc", "femn", "neut")
_ADJECTIVES = ("ADJF", "PRTF")


class RussianInflection:
    def forms(self, words: Words, part_of_speech: str) -> list[Form]:
        if part_of_speech in ("", "verb") and (verb := _reading(words[0], "INFN")):
            found = ((slot, _inflected(words[0], verb, own)) for slot, own in _VERB_SLOTS.items())
            forms = [Form((own, *words[1:]), "verb", slot, True) for slot, own in found if own]
            return [Form(words, "verb", "infinitive", True), *forms]
        readings = []
        for at, word in enumerate(words):
            adjective, noun = _reading(word, *_ADJECTIVES), _reading(word, "NOUN")
            readings.append(adjective if adjective and (not noun or at + 1 < len(words)) else noun)
            if readings[-1] is None:
                return []
            if readings[-1] is noun:  # The words after it depend on it, and stay as they are.
                return _declined(words, readings, "noun", [str(noun.tag.gender)])
        return _declined(words, readings, "adjective", list(_GENDERS))

    def bases(self, word: str) -> set[str]:
        """A term's adjective has the gender of its noun, and a term may be a plural."""
        found = set()
        for reading in analyser().parse(word):
            own = (
                reading.inflect({"nomn", *more})
                for more in ((), ("sing", "femn"), ("sing", "neut"))
            )
            found |= {reading.normal_form, *(form.word for form in own if form)}
        return {own.replace("ё", "е") for own in found} | found


def gender_of(word: str) -> int | None:
    """Of a noun in its base form: 0 for masculine, 1 for feminine and 2 for neuter."""
    reading = _reading(word, "NOUN")
    gender = str(reading.tag.gender) if reading else ""
    return _GENDERS.index(gender) if gender in _GENDERS else None


def part_of_speech(word: str) -> str:
    return str(analyser().parse(word)[0].tag.POS)


def _reading(word: str, *parts: str) -> Any:
    readings = (own for own in analyser().parse(word) if own.tag.POS in parts)
    return next((own for own in readings if own.tag.case in (None, "nomn")), None)


def _declined(words: Words, readings: list[Any], kind: Kind, genders: list[str]) -> list[Form]:
    forms, head = [Form(words, kind, "one", True)], readings[-1].tag
    for slot, wanted in _NOUN_SLOTS.items():
        if head.number == "plur":
            wanted = wanted - {"sing"} | {"plur"}
        for gender in genders if "sing" in wanted else [""]:
            agreeing = wanted | ({gender} & set(_GENDERS))
            if "accs" in wanted and gender in ("masc", ""):
                agreeing |= {str(head.animacy or "inan")}
            changed = [
                _inflected(word, own, agreeing if own.tag.POS in _ADJECTIVES else wanted) or word
                for word, own in zip(words, readings, strict=False)
            ]
            forms.append(Form((*changed, *words[len(changed) :]), kind, slot, True))
    return list(dict.fromkeys(forms))


def _inflected(word: str, reading: Any, wanted: set[str]) -> str | None:
    """With the word's own capitals, and its spelling of ё."""
    if word.isupper() or not (found := reading.inflect(wanted)):
        return None
    form = str(
        found.word if "ё" in word or "ё" not in reading.word else found.word.replace("ё", "е")
    )
    return form.capitalize() if word[0].isupper() else form

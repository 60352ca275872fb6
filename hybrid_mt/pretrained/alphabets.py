"""The letters that each language writes, beyond a to z."""

from hybrid_mt.corpus.languages import base_language

_CYRILLIC = "абвгдежзиклмнопрстуфхцчш"
_LETTERS = {
    "af": "áâéèêëîïôöû",
    "be": _CYRILLIC + "ёійўыьэюя",
    "bg": _CYRILLIC + "йщъьюяѝ",
    "bs hr": "čćđšž",
    "ca": "àçéèíïóòúü",
    "cs": "áčďéěíňóřšťúůýž",
    "da nb nn no": "æøåé",
    "de": "äöüß",
    "el": "αάβγδεέζηήθιίϊΐκλμνξοόπρσςτυύϋΰφχψωώ",
    "eo": "ĉĝĥĵŝŭ",
    "es gl": "áéíñóúü",
    "et": "äõöüšž",
    "fi": "åäöšž",
    "fr": "àâæçéèêëîïôœùûüÿ",
    "ga": "áéíóú",
    "hu": "áéíóöőúüű",
    "is": "áðéíóúýþæö",
    "it": "àéèìóòù",
    "lt": "ąčęėįšųūž",
    "lv": "āčēģīķļņšūž",
    "mk": _CYRILLIC + "ѓѕјљњќџ",
    "mt": "àċèġħìòùż",
    "nl": "áäéëíïóöúü",
    "pl": "ąćęłńóśźż",
    "pt": "áâãàçéêíóôõú",
    "ro": "ăâîșțşţ",
    "ru": _CYRILLIC + "ёйщъыьэюя",
    "sk": "áäčďéíĺľňóôŕšťúýž",
    "sl": "čšž",
    "sq": "çë",
    "sr": _CYRILLIC + "ђјљњћџčćđšž",
    "sv": "åäöé",
    "tr": "çğıİöşü",
    "uk": _CYRILLIC + "ґєіїйщьюя",
}


def letters_of(language: str) -> str:
    """In both cases. For a language that is not listed, only a to z."""
    base = base_language(language)
    own = "".join(letters for codes, letters in _LETTERS.items() if base in codes.split())
    small = "abcdefghijklmnopqrstuvwxyz" + own
    capitals = [letter.upper() for letter in small if len(letter.upper()) == 1]
    return "".join(dict.fromkeys([*small, *capitals]))

"""The words that negate, by language. cpp_ext/constraints/word_classes.h explains the classes."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from hybrid_mt import _native


class Words(NamedTuple):
    """Entries are parted by spaces. `*` stands for any letters, and `!` marks an exception."""

    negator: str  # Must be answered by a negator or a negative word.
    negative: str  # May answer one, but need not be answered.
    companion: str = ""  # Is written only in a negative sentence.


# A + joins two tokens. "Nr." and its like are listed because English writes them "No", and
# "None" because programs do.
_WORDS = {
    "en": Words(
        "not no never cannot 't ’+t none nothing nobody nowhere neither without non non-* unable "
        "impossible invalid unknown unavailable unsupported",
        "nor only unless until except instead rather hardly barely fail* lack* miss* absen* avoid* "
        "prevent* refus* reject* deny denie* prohibit* forbid* wrong bad empty free off false "
        "disabled un* !under* !unit* !unio* !univ* !uniq* !unix* !unic* !unif* non* *less *-free "
        "!bless* !mission* illeg* irreg* irrel* irrev* improp* incorrect* incompat* incomplet* "
        "inconsist* insuffic* inactiv* inaccess* inadequ* inappropr* indepen* ineffect* invisib* "
        "infreq* insol* intoler* inabil* malformed contraindicated disagree* dislike* disallow* "
        "regardless irrespective no.",
        "isn aren wasn weren doesn didn hasn hadn couldn wouldn shouldn mustn needn",
    ),
    "de": Words(
        "kein keine keinen keinem keiner keines keins keinerlei keineswegs "
        "keinesfalls nie niemals niemand niemandem niemanden nirgends nirgendwo weder ohne nein "
        "nicht* unmöglich* ungültig* unbekannt*",
        "nur erst noch kaum außer statt anstatt fehl* mangel* verbot* verweiger* vermeid* falsch* "
        "leer frei gescheitert scheiter* un* !und* !uns* !unter* !unio* !univ* !unix* "
        "!unic* !ungar* !ungefähr* unsich* *los *lose *losen *loser *loses *frei *freie *freien "
        "inaktiv* inkompat* illegal* kontraindiziert ausgeschlossen Nr. Nr Nummer None",
    ),
    "fr": Words(
        "pas non jamais aucun aucune aucuns aucunes rien sans nullement non-* impossible "
        "impossibles invalide invalides inconnu* introuvable* indisponible*",
        "ni plus personne nul nulle guère sauf seul* uniquement échec* échou* manqu* absen* évit* "
        "interdi* refus* mauvais* erroné* faux vide libre incorrect* incompl* inattendu* inactif* "
        "inactive* inutil* inchangé* indéfini* indétermin* indépend* insuffis* inexist* "
        "inefficace* inconsist* incohér* inappropri* inconsci* inégal* injust* illégal* illimit* "
        "irréguli* impossibilit* incapacit* in*able in*ables in*ible in*ibles il*ible il*ibles "
        "ir*able ir*ible !install* !indispens* !inject* !inflamm* !intellig* contre-indiqué* "
        "déconseillé* ignor* None no numéro n+°",
        "ne n' n+’",
    ),
    "es": Words(
        "no sin imposible* inválid* desconocid*",
        "ni nunca jamás nada nadie ningún ningun* tampoco solo sólo fall* falt* error incorrect* "
        "incompl* inesperad* inactiv* insufic* prohibid* in*able in*ible in*ables in*ibles",
    ),
    "it": Words(
        "non no senza impossibil* sconosciut*",
        "né mai niente nulla nessun* neanche nemmeno solo fall* manca* errat* invalid* incompl* "
        "inattes* insuffic* vietat* in*bile in*bili",
    ),
    "pt": Words(
        "não sem impossíve* inválid* desconhecid*",
        "nem nunca jamais nada ninguém nenhum* só apenas falh* falt* incorre* incompl* inesperad* "
        "insufic* proibid* in*vel in*veis",
    ),
    "nl": Words(
        "niet niets geen nooit niemand nergens zonder nee niet-* onmogelijk* ongeldig* onbekend*",
        "noch alleen mislukt ontbre* verboden on* !onder* !ont* !ons* !onze* !online* *loos *loze",
    ),
    "sv": Words(
        "inte ej ingen inget inga ingenting aldrig utan nej icke icke-* ogiltig* okänd* okänt",
        "varken bara endast misslyck* sakna* förbjud* omöjlig* otill* oväntad* oväntat *lös *löst",
    ),
    "ru": Words(
        "не нет без нельзя невозможн* неизвестн* недоступ* недопустим*",
        "ни ник* нич* ниг* только отсутств* запрещ* ошибк* сбой без* бес* не* !нес*ко !некотор* "
        "!необходим* !недел* !немец* !нег* !неё* !ней* !нему* !немного* !нескольк*",
    ),
}
_CLAUSE_EDGES = frozenset(
    ", ; : and but or aber oder sondern und et mais ou pero y ma en maar men och и но".split()  # noqa: SIM905
)
_WORD = re.compile(r"No\.|\w+(?:-\w+)*|(?<=n)'t\b")
_CONTRACTION = re.compile(r"\b([A-Za-z]+?)n(?:[’´]|\\')t\b", re.I)
_IRREGULAR = {"ca": "cannot", "wo": "will not", "sha": "shall not"}


def knows_negation(*languages: str) -> bool:
    return all(language in _WORDS for language in languages)


def negation_lists(language: str) -> dict[str, list[str]]:
    """As tokens and as raw words, in each case that a word may have."""
    return {
        name: [form for entry in entries.split() for form in _forms(entry)]
        for name, entries in _WORDS[language]._asdict().items()
    }


def polarity_of(prose: str, language: str) -> _native.Polarity:
    """For a language that `knows_negation`."""
    return _classes(language).polarity(_words(prose))


def is_opposed(prose: str, other: str, language: str) -> bool:
    """Whether one of two texts in the same language negates more, or negates other words."""
    if not knows_negation(language):
        return False
    first, second = (_words(text.lower()) for text in (prose, other))
    own, others = (_neighbours(words, language, 1) for words in (first, second))
    shared = set(first) & set(second)
    return len(own) != len(others) or bool(set(own).symmetric_difference(others) & shared)


def negated_words(prose: str, language: str) -> list[str]:
    """The word before each negator, in small letters: the "is" of "is not"."""
    return _neighbours(_words(prose.lower()), language, -1)


def negators_and_clause_edges(tokens: Sequence[str], language: str) -> list[int]:
    """If these keep their order, no negator moves into another clause."""
    if not knows_negation(language) or not (negators := _negators(tokens, language)):
        return []
    return [*negators, *(at for at, token in enumerate(tokens) if token in _CLAUSE_EDGES)]


def is_negative_word(token: str, language: str) -> bool:
    if not knows_negation(language):
        return False
    found = _classes(language).polarity([token])
    return found.negators + found.negatives > 0


def without_contractions(prose: str) -> str:
    """The tokenizer cuts "isn’t" into three tokens, none of which says "not"."""
    if prose.isascii() and "\\" not in prose:
        return prose
    return _CONTRACTION.sub(lambda found: _spelt_out(found[1]), prose)


def _words(prose: str) -> list[str]:
    return _WORD.findall(without_contractions(prose))


def _negators(words: Sequence[str], language: str) -> list[int]:
    polarity = _classes(language).polarity
    if not polarity(words).negators:
        return []
    return [at for at, word in enumerate(words) if polarity([word]).negators]


def _neighbours(words: list[str], language: str, step: int) -> list[str]:
    padded = [*words, ""]
    return [padded[at + step] for at in _negators(words, language)]


def _spelt_out(stem: str) -> str:
    words = _IRREGULAR.get(stem.lower(), f"{stem.lower()} not")
    return words.upper() if stem.isupper() else stem[0] + words[1:]


@cache
def _classes(language: str) -> _native.WordClasses:
    return _native.WordClasses(negation_lists(language))


def _forms(entry: str) -> set[str]:
    mark, word = ("!", entry[1:]) if entry[0] == "!" else ("", entry)
    word = word.replace("+", " ")
    cased = {word, word.upper(), word[0].upper() + word[1:]}
    return {mark + own for form in cased for own in (form, form.replace("'", "&apos;"))}

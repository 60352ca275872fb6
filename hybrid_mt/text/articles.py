"""The small words before a noun that follow its gender or its first sound.

A row holds one such word for each gender: masculine, feminine and any neuter. A word after a slash
is for a noun that starts with a vowel.
"""

import re

Row = list[tuple[str, str]]  # For each gender, the word before a consonant and before a vowel.


GENDERS = ("masculine", "feminine", "neuter")


class Articles:
    def __init__(self, singular: str = "", plural: str = "", vowel: str = "") -> None:
        """`vowel` is a pattern for the start of a word."""
        self.singular, self.plural, self._vowel = _rows(singular), _rows(plural), vowel
        self.columns = len(self.singular[0]) if self.singular else 0

    def rows(self, is_plural: bool) -> list[Row]:
        return self.plural if is_plural else self.singular

    def has_vowel(self, word: str) -> bool:
        return bool(self._vowel and re.match(self._vowel, word.lower()))

    def column_of(self, gender: str) -> int:
        """Without a neuter, such a word takes the masculine."""
        return GENDERS.index(gender) % max(self.columns, 1)


def articles_of(language: str) -> Articles:
    return _ARTICLES.get(language) or Articles()


def _rows(table: str) -> list[Row]:
    rows = ([cell.strip().split("/") for cell in row.split("|")] for row in table.splitlines())
    return [[(cell[0], cell[-1]) for cell in row] for row in rows]


_ARTICLES = {
    "de": Articles(
        """der | die | das
        den | die | das
        dem | der | dem
        des | der | des
        ein | eine | ein
        einen | eine | ein
        einem | einer | einem
        eines | einer | eines
        im | in der | im
        zum | zur | zum
        vom | von der | vom
        beim | bei der | beim
        dieser | diese | dieses
        diesen | diese | dieses
        diesem | dieser | diesem
        kein | keine | kein
        keinen | keine | kein
        jeden | jede | jedes""",
    ),
    "en": Articles("a/an\nthe", vowel="[aeio]|u(?!s[aeu]|ni|ti|rl)"),
    "es": Articles(
        """el | la
        del | de la
        al | a la
        un | una
        este | esta
        ningún | ninguna
        nuevo | nueva""",
        """los | las
        estos | estas
        todos los | todas las""",
    ),
    "fr": Articles(
        """le/l' | la/l'
        du/de l' | de la/de l'
        au/à l' | à la/à l'
        un | une
        de/d' | de/d'
        que/qu' | que/qu'
        ne/n' | ne/n'
        se/s' | se/s'
        ce/cet | cette
        aucun | aucune
        quel | quelle
        mon | ma/mon
        son | sa/son
        nouveau/nouvel | nouvelle
        un nouveau/un nouvel | une nouvelle
        le nouveau/le nouvel | la nouvelle
        un autre | une autre
        le même | la même
        le premier | la première
        le dernier | la dernière
        un seul | une seule""",
        """de/d' | de/d'
        que/qu' | que/qu'
        tous les | toutes les
        nouveaux | nouvelles
        certains | certaines""",
        "[aeiouàâéèêîôœ]|h(?!a[cdlmnrsu]|ub|ié|éros|ors|ou|ont|ot|oq|ern|ead|ome)",
    ),
    "it": Articles(
        """il/l' | la/l'
        del/dell' | della/dell'
        al/all' | alla/all'
        nel/nell' | nella/nell'
        dal/dall' | dalla/dall'
        un | una/un'
        questo | questa""",
        """i/gli | le
        dei/degli | delle
        ai/agli | alle
        nei/negli | nelle""",
        "[aeiou]",
    ),
    "nl": Articles(
        """de | de | het
        deze | deze | dit"""
    ),
    "pt": Articles(
        """o | a
        do | da
        no | na
        ao | à
        pelo | pela
        um | uma
        este | esta""",
        """os | as
        dos | das
        nos | nas
        todos os | todas as""",
    ),
}

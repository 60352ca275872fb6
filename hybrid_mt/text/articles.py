"""The small words before a noun that follow its gender, its number or its first sound.

A row holds one such word for each gender: masculine, feminine and any neuter. The words after a
slash are for a noun that starts with a vowel, and then for one that starts with a cluster. A line
has a singular row, a plural row after "=", or both if they say the same.
"""

import re

Row = list[tuple[str, str, str]]  # For each gender, the word before each sound.

GENDERS = ("masculine", "feminine", "neuter")
CONSONANT, VOWEL, CLUSTER = range(3)


class Articles:
    def __init__(
        self,
        table: str = "",
        plain: str = "",
        vowel: str = "",
        cluster: str = "",
        doubtful: str = "",
    ) -> None:
        """`vowel` and `cluster` are patterns for the start of a word.

        `plain` lists the words for "the", "a" and "of the", which a counted noun does not take.
        A `doubtful` word is a preposition too, so it may stand before either number.
        """
        sides = (line.partition("=") for line in table.splitlines())
        self._lines = [(_row(one), _row(many)) for one, _, many in sides]
        self.singular = [row for row, _ in self._lines if row]
        self.plural = [row for _, row in self._lines if row]
        self.columns = len(self.singular[0]) if self.singular else 0
        self.plain, self.doubtful = _listed(plain), _listed(doubtful)
        self._starts = {VOWEL: vowel, CLUSTER: cluster}

    def rows(self, is_plural: bool) -> list[Row]:
        return self.plural if is_plural else self.singular

    def counterpart(self, row: Row, is_plural: bool) -> Row:
        """What a row of the other number becomes in this one. It is empty if there is none."""
        return next(line[is_plural] for line in self._lines if line[not is_plural] == row)

    def sound_of(self, word: str) -> int:
        found = (at for at, own in self._starts.items() if own and re.match(own, word.lower()))
        return next(found, CONSONANT)

    def column_of(self, gender: str) -> int:
        """Without a neuter, such a word takes the masculine."""
        return GENDERS.index(gender) % max(self.columns, 1)


def articles_of(language: str) -> Articles:
    return _ARTICLES.get(language) or Articles()


def _row(text: str) -> Row:
    cells = (cell.strip().split("/") for cell in text.split("|") if cell.strip())
    padded = (cell + cell[:1] * 2 for cell in cells)
    return [(cell[CONSONANT], cell[VOWEL], cell[CLUSTER]) for cell in padded]


def _listed(text: str) -> list[str]:
    return text.split(", ") if text else []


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
        plain="der, die, das, den, dem, des, ein, eine, einen, einem, einer, eines",
    ),
    "en": Articles("a/an\nthe", plain="the, a, an, of the", vowel="[aeio]|u(?!s[aeu]|ni|ti|rl)"),
    "es": Articles(
        """el | la = los | las
        del | de la = de los | de las
        al | a la = a los | a las
        un | una
        este | esta = estos | estas
        ningún | ninguna
        nuevo | nueva
        = todos los | todas las""",
        plain="el, la, los, las, un, una, del, de la, de los, de las",
    ),
    "fr": Articles(
        """le/l' | la/l' = les | les
        du/de l' | de la/de l' = des | des
        au/à l' | à la/à l' = aux | aux
        un | une
        de/d' | de/d' = de/d' | de/d'
        que/qu' | que/qu' = que/qu' | que/qu'
        ne/n' | ne/n'
        se/s' | se/s'
        ce/cet | cette = ces | ces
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
        un seul | une seule
        = tous les | toutes les
        = nouveaux | nouvelles
        = certains | certaines""",
        plain="le, la, l', les, un, une, du, de la, de l', des",
        vowel="[aeiouàâéèêîôœ]|h(?!a[cdlmnrsu]|ub|ié|éros|ors|ou|ont|ot|oq|ern|ead|ome)",
    ),
    "it": Articles(
        """il/l'/lo | la/l' = i/gli/gli | le
        del/dell'/dello | della/dell' = dei/degli/degli | delle
        al/all'/allo | alla/all' = ai/agli/agli | alle
        nel/nell'/nello | nella/nell' = nei/negli/negli | nelle
        dal/dall'/dallo | dalla/dall' = dai/dagli/dagli | dalle
        sul/sull'/sullo | sulla/sull' = sui/sugli/sugli | sulle
        un/un/uno | una/un'
        questo | questa = questi | queste""",
        plain="il, lo, la, l', i, gli, le, un, uno, una, un', "
        "del, dello, della, dell', dei, degli, delle",
        vowel="[aeiou]",
        cluster="s[^aeiouàèéìòù]|[xyz]|gn|p[ns]",
    ),
    "nl": Articles(
        """de | de | het
        deze | deze | dit""",
        plain="de, het, een, van de, van het",
    ),
    "pt": Articles(
        """o | a = os | as
        do | da = dos | das
        no | na = nos | nas
        ao | à = aos | às
        pelo | pela = pelos | pelas
        um | uma
        este | esta = estes | estas
        = todos os | todas as""",
        plain="o, a, os, as, um, uma, do, da, dos, das",
        doubtful="a",
    ),
}

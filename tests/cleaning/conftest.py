import random
from types import SimpleNamespace

import pytest

from tests.fixtures.toy_french import sentence

SPANISH = [
    "El gobierno anunció ayer nuevas medidas para reducir el desempleo entre los jóvenes.",
    "Los niños jugaban en el parque mientras sus padres hablaban del trabajo.",
    "Mañana por la tarde vamos a visitar a nuestros abuelos en el pueblo.",
]


def _pair(rng):
    """Several sentences, so that pairs seldom repeat."""
    sides = zip(*(sentence(rng) for _ in range(rng.randint(2, 3))), strict=True)
    return tuple(map(" ".join, sides))


def _garbled(text):
    return text.encode().decode("cp1252", "replace")


@pytest.fixture(scope="session")
def dirty():
    """A pool whose every row has a label: the reason that it should get, or none."""
    rng = random.Random(0)
    good = list(dict.fromkeys(_pair(rng) for _ in range(2400)))
    sample, spare, good = good[:300], iter(good[300:600]), good[600:]

    def some(spoil, count=30):
        return [spoil(*next(spare)) for _ in range(count)]

    kinds = {
        "": good,
        "misaligned": some(lambda source, _: (source, next(spare)[1])),
        "truncated": some(lambda source, target: (source, " ".join(target.split()[:3]))),
        "copied": some(lambda source, _: (source, source)),
        "swapped": some(lambda source, target: (target, source)),
        "wrong_language": some(lambda source, _: (source, rng.choice(SPANISH))),
        "garbled": some(lambda source, target: (source, _garbled(f"{target} Écran."))),
        "near_duplicate": [
            tuple(map(rng.choice([str.upper, "12. {}".format, "{} *".format]), own))
            for own in good[:30]
        ],
    }
    rows = [(label, pair) for label, pairs in kinds.items() for pair in pairs]
    rng.shuffle(rows)
    rows += [("duplicate", pair) for pair in good[30:60]] + [("empty", ("Open.", " "))]
    labels, pairs = map(list, zip(*rows, strict=True))
    return SimpleNamespace(labels=labels, pairs=pairs, sample=sample, good=good)

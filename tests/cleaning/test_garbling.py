import pytest

from hybrid_mt import _native

HONEST = [
    "Er sagte: „Das ist groß“ – und aß.",
    "« Un café\xa0» à l’hôtel, OÙ\xa0? Château, âge.",
    "NÃO, “IRMÃ” e São Paulo.",
    "Příliš žluťoučký kůň, ÚŽASNÝ.",
    "Это было вчера.",
    "Αυτό είναι καλό.",
    "هذا كتاب جديد.",
    "今日は晴れです。",
    "It’s 5 °C, ± 2 µg.",
    "Fine 🙂",
    "Größe",
]


def is_garbled(line):
    return bool(_native.are_garbled(_native.Lines(line))[0])


@pytest.mark.parametrize("line", HONEST)
@pytest.mark.parametrize("encoding", ["cp1252", "latin-1"])
def test_text_is_garbled_just_when_it_was_misread(line, encoding):
    assert not is_garbled(line)
    assert is_garbled(line.encode().decode(encoding, "replace"))

import pytest

from hybrid_mt.text.segment import Segment
from hybrid_mt.translation.checks import CHECKS, Translated


@pytest.mark.parametrize(
    ("source", "translation", "is_odd"),
    [
        ("Click Save now", "Cliquez sur Enregistrer maintenant", False),
        ("Undo typing", "Annuler la saisie du dernier texte", False),
        ("Save", "Enregistrer le fichier dans le dossier", True),
        ("Save the file in the folder that you chose", "Enregistrer", True),
    ],
)
def test_a_short_text_may_grow_more(source, translation, is_odd):
    sentence = Translated(Segment((source,)), Segment((translation,)), ("en", "fr"), True)
    kinds = [own.partition(":")[0] for check in CHECKS for own in check(sentence)]
    assert kinds == ["odd length"] * is_odd

"""The demo's text, as a study would judge it."""

from experiments import demo


def test_no_form_of_a_held_out_sentence_is_anywhere_else(monkeypatch):
    monkeypatch.setattr(demo, "HELD_OUT", 1)
    test, dev, other = ("Open file", "Ouvrir"), ("Close tab", "Fermer"), ("Save", "Enregistrer")
    domain = [test, ("Open File…", "Ouvrir le fichier"), dev, ("Shut", "Fermer !"), other]
    rest = [("CLOSE TAB", "Quitter"), ("Print", "Imprimer")]
    wanted = {"domain": [other], "rest": rest[1:], "dev": [dev], "test": [test]}
    assert demo.split(domain, rest) == wanted

import re

import pytest

import hybrid_mt
from hybrid_mt import Memory, Translator

THINGS = {"disc": "disque", "file": "fichier", "folder": "dossier", "server": "serveur"}
STATES = {"ready": "prêt", "empty": "vide", "open": "ouvert", "full": "plein"}


def pair(thing, state, negated):
    english, french = ("is not", "n'est pas") if negated else ("is", "est")
    return f"The {thing} {english} {state}.", f"Le {THINGS[thing]} {french} {STATES[state]}."


@pytest.fixture(scope="module")
def french(tmp_path_factory):
    """Its corpus mostly gets the disc wrong, as a sloppy memory might."""
    folder = tmp_path_factory.mktemp("negation")
    pairs = [pair(t, s, n) for t in list(THINGS)[1:] for s in STATES for n in (False, True)] * 3
    pairs += [(pair("disc", "ready", n)[0], pair("disc", "ready", not n)[1]) for n in (0, 1)] * 20
    pairs += [("The file is not available.", "Le fichier est indisponible.")] * 5
    for language, lines in zip(("en", "fr"), zip(*pairs, strict=True), strict=True):
        (folder / f"train.{language}").write_text("".join(f"{line}\n" for line in lines))
    out = folder / "system"
    hybrid_mt.train(
        "en", "fr", in_domain=folder / "train", out=out, nnjm="none", tuning_iterations=0
    )
    return out


@pytest.mark.parametrize("negated", [False, True])
def test_no_candidate_drops_or_invents_a_negation(french, negated):
    source, target = pair("disc", "ready", negated)
    found = Translator(french).n_best(source, 30)
    assert found[0].text == target and not found[0].warnings
    assert {len(re.findall(r"\bpas\b", own.text, re.I)) for own in found} == {negated}


def test_a_negative_word_may_carry_the_negation(french):
    found = Translator(french).explain("The file is not available.")
    assert (found.translation, found.warnings) == ("Le fichier est indisponible.", ())


@pytest.mark.parametrize("apostrophe", ["’", "´", "\\'"])
def test_any_contraction_negates(french, apostrophe):
    found = Translator(french).translate(f"The disc isn{apostrophe}t ready.")
    assert found == pair("disc", "ready", True)[1]


def test_a_negation_stays_in_its_clause(french, tmp_path):
    with Memory.create(tmp_path / "memory", "en", "fr") as memory:
        memory.add(
            "The file is open, the folder is not full.",
            "Le fichier est ouvert, le dossier n'est pas plein.",
        )
        line = "The file is not open, the folder is full."
        found = Translator(french, memory=memory).n_best(line, 50)
    assert all("pas" in own.text.partition(",")[0] for own in found)


@pytest.mark.parametrize("negated", [False, True])
def test_an_opposite_match_lends_its_terms_but_not_its_polarity(french, tmp_path, negated):
    source, target = pair("server", "full", not negated)
    with Memory.create(tmp_path / "memory", "en", "fr") as memory:
        memory.add(source, target.replace("serveur", "calculateur"))
        source, target = pair("server", "full", negated)
        found = Translator(french).translate(source, memory=memory)
    assert found == target.replace("serveur", "calculateur")


@pytest.mark.parametrize(
    ("target", "line", "cause"),
    [("fr", "It is not ready", "differ"), ("tr", "It is not ready", "not checked")],
)
def test_a_negation_that_may_be_lost_is_warned_of(rewriting, target, line, cause):
    translator = rewriting("marking", "en", target)
    (warning,) = translator.explain(line).warnings
    assert warning.startswith("doubtful polarity") and cause in warning
    assert translator.explain("It is ready").warnings == ()

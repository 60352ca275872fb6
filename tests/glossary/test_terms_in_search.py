"""Glossaries and corrections in a phrase-based system, against the toy grammar."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid_mt import Glossary, InputError, Memory, Term, Translator
from tests.fixtures.toy_french import NOUNS, VERBS, sentence


def glossary(*terms):
    return Glossary([Term(*own) for own in terms], "en", "fr")


def assert_follows_grammar(translate, noun, nouns=NOUNS, verbs=VERBS):
    cases = [sentence(random.Random(seed), nouns, verbs, noun) for seed in range(40)]
    assert [(line, translate(line)) for line, _ in cases] == cases


def test_the_toy_system_knows_its_grammar(french):
    assert_follows_grammar(french.translate, None)


@pytest.mark.parametrize(
    ("noun", "target", "is_feminine"),
    [
        ("folder", "tiroir", False),
        ("folder", "couche", True),
        ("window", "écran", False),
        ("tool", "fenêtre", True),
        # The system has never seen these, and goes by words that end alike.
        ("folder", "pochette", True),
        ("picture", "pictogramme", False),
        ("file", "annotation", True),
        ("layer", "calendrier partagé", False),
    ],
)
def test_a_term_gets_its_own_article_number_and_adjective(french, noun, target, is_feminine):
    nouns = NOUNS | {noun: (target, is_feminine)}
    assert_follows_grammar(
        lambda line: french.translate(line, glossary={noun: target}), noun, nouns
    )


def test_a_stated_gender_beats_the_guess(french):
    terms = Glossary([Term("window", "squelette", gender="masculine")], "en", "fr")
    nouns = NOUNS | {"window": ("squelette", False)}
    assert_follows_grammar(lambda line: french.translate(line, glossary=terms), "window", nouns)


def test_a_verb_changes_the_elision_before_it(french):
    terms = {"delete": "effacer", "open": "déplier"}
    assert_follows_grammar(
        lambda line: french.translate(line, glossary=terms), None, verbs=VERBS | terms
    )


def test_the_longest_term_wins(french):
    terms = {"folder": "couche", "green folder": "classeur", "green": "olive"}
    assert french.translate("Open the green folders.", glossary=terms) == "Ouvrir les classeurs."


def test_every_entry_of_an_n_best_list_has_the_term(french):
    entries = french.n_best("Copy the black folder.", 30, glossary={"folder": "pochette"})
    assert len(entries) > 5
    assert all("pochette" in own.text.lower() and "dossier" not in own.text for own in entries)


def test_a_kept_term_is_copied_in_its_own_case_only(french):
    terms = glossary(("Blue Screen", "Blue Screen", "keep"))
    assert french.translate("Open the Blue Screen.", glossary=terms).endswith("Blue Screen.")
    assert french.translate("Open the blue screen.", glossary=terms) == "Ouvrir l'écran bleu."


@pytest.mark.parametrize("source", ["", "folder"])
def test_a_forbidden_term_is_avoided_in_every_form(french, source):
    terms = glossary((source, "dossier", "forbidden"))
    for line in "Open the folder.", "Delete the green folders.":
        answer = french.explain(line, glossary=terms)
        assert "dossier" not in answer.translation
        assert not any(own.startswith("forbidden") for own in answer.warnings)


def test_a_forbidden_run_of_words_is_avoided_across_phrases(french):
    terms = glossary(("", "supprimer le dossier vert", "forbidden"))
    assert french.translate("Delete the green folder.") == "Supprimer le dossier vert."
    assert "upprimer le dossier vert" not in french.translate(
        "Delete the green folder.", glossary=terms
    )


def test_a_term_stays_inside_its_tags_and_out_of_placeholders(french):
    line = "Open the <b>folder</b> {folder} folder.txt"
    found = french.translate(line, glossary={"folder": "couche"})
    assert "<b>couche</b>" in found and "{folder}" in found and "folder.txt" in found


def test_a_call_replaces_the_translators_glossary(french_system):
    with Translator(french_system, glossary={"folder": "couche"}, threads=1) as translator:
        assert translator.translate("Open the folder.") == "Ouvrir la couche."
        assert (
            translator.translate("Open the folder.", glossary={"file": "x"}) == "Ouvrir le dossier."
        )
        assert translator.translate("Open the folder.", glossary=None) == "Ouvrir le dossier."
        with pytest.raises(InputError, match="from en into de, not en into fr"):
            translator.translate("Open", glossary=Glossary.of({"a": "b"}, "en", "de"))


def test_the_command_takes_several_files(french_system, cli, cli_error, tmp_path):
    (one := tmp_path / "a.csv").write_text("en,fr\nfolder,couche\n")
    (two := tmp_path / "b.txt").write_text("delete\teffacer\n")
    command = "translate", french_system, "--glossary", one, "--glossary", two
    assert cli(*command, stdin="Delete the folders.\n").stdout == "Effacer les couches.\n"
    assert "input" in cli_error(*command, "-o", one, "--overwrite")
    two.write_text("folder\ttiroir\n")
    assert f"{one}, line 2" in (error := cli_error(*command)) and f"{two}, line 1" in error


def test_an_exact_match_that_breaks_the_glossary_is_given_with_a_warning(
    french_system, cli, tmp_path
):
    with Memory.create(tmp_path / "m", "en", "fr") as memory:
        memory.add("Open the _folders", "Ouvrir les _dossiers")
        memory.add("Copy the folders", "Copier les co_uches")
    (terms := tmp_path / "a.csv").write_text("en,fr,status\nfolder,couche,\n,dossier,forbidden\n")
    options = "--memory", tmp_path / "m", "--glossary", terms, "--explain"
    done = cli("translate", french_system, *options, stdin="Open the _folders\nCopy the folders\n")
    broken, sound = map(json.loads, done.stdout.splitlines())
    assert broken["translation"] == "Ouvrir les _dossiers"
    assert broken["warnings"] == [
        "missing term: folders should be couche",
        "forbidden term: dossier",
    ]
    assert not any("term" in own for own in sound["warnings"])
    assert broken["confidence"] < sound["confidence"]


WORDS = [*NOUNS, *VERBS, "the", "green", "folders", "Folder", "FOLDER", "folder-based", "folder's"]
MARKS = ["<b>", "</b>", "%s", "(", ")", '"', "5", "5 kg", "not", ":", ".", "_file", "CO2", "-", "’"]
TARGETS = [
    "couche",
    "l'eau",
    "pomme de terre",
    "3D",
    "C++",
    "non vert",
    "x (y)",
    "(auto)",
    "#tag",
    "Écran",
    "a*",
    "pas",
]


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(WORDS + MARKS), min_size=1, max_size=10),
    st.lists(st.tuples(st.integers(0, 9), st.integers(1, 3), st.sampled_from(TARGETS)), max_size=3),
)
def test_any_term_in_any_line_is_used_and_the_codes_stay(french, words, picks):
    terms = {" ".join(words[at : at + length]): target for at, length, target in picks}
    terms = {source: target for source, target in terms.items() if any(map(str.isalpha, source))}
    line = " ".join(words)
    answer = french.explain(line, glossary=terms)
    assert not [own for own in answer.warnings if own.startswith("missing term")]
    for code in "<b>", "</b>", "%s":
        assert answer.translation.count(code) == line.count(code)


@pytest.fixture
def memory(tmp_path):
    with Memory.create(tmp_path / "m", "en", "fr") as made:
        yield made


@pytest.mark.parametrize(
    ("source", "corrected", "term"),
    [
        ("Copy the drawer.", "Copier le casier.", ("casier", False)),
        ("Copy the black drawers.", "Copier les casiers noirs.", ("casier", False)),
        # The article shows the gender, against the ending.
        ("Add a drawer.", "Ajouter une armoir.", ("armoir", True)),
    ],
)
def test_a_corrected_term_carries_over_to_every_sentence(french, memory, source, corrected, term):
    memory.add(source, corrected)
    nouns = NOUNS | {"drawer": term}
    assert_follows_grammar(lambda line: french.translate(line, memory=memory), "drawer", nouns)
    assert term[0] not in french.translate(source.replace("drawer", "file"), memory=memory)


def test_the_newest_correction_decides_and_the_glossary_overrules_it(french, memory):
    def translated(**options):
        return french.translate("Open the green drawer.", memory=memory, **options)

    memory.add("Copy the drawer.", "Copier le casier.")
    memory.add("Add this drawer.", "Ajouter cette pochette.")
    assert translated() == "Ouvrir la pochette verte."
    assert translated(glossary={"drawer": "outil"}) == "Ouvrir l'outil vert."
    assert "pochette" not in translated(glossary=glossary(("", "pochette", "forbidden")))
    memory.remove("Add this drawer.")
    assert translated() == "Ouvrir le casier vert."
    memory.add("Delete a drawer.", "Supprimer un tiroir.")
    assert translated() == "Ouvrir le tiroir vert."


def test_a_correction_in_a_context_teaches_nothing_to_others(french, memory):
    memory.add("Window", "Créneau", context="calendar")
    assert french.translate("Open the green window.", memory=memory) == "Ouvrir la fenêtre verte."


def test_a_term_keeps_its_accelerator_and_its_small_words(french):
    assert french.translate("_CO2", glossary={"CO2": "dioxyde"}) == "_dioxyde"
    found = french.translate("Open the folders.", glossary={"folder": "écran non partagé"})
    assert found.startswith("Ouvrir les écrans non partagé")


def test_a_spreadsheets_capitals_stay_out_of_the_sentence(french):
    terms = {"Green Folder": "Classeur De Bureau", "Window": "Window"}
    assert (
        french.translate("Open the green folder.", glossary=terms)
        == "Ouvrir le classeur de bureau."
    )
    assert french.translate("Open the window.", glossary=terms) == "Ouvrir la fenêtre."


def test_only_a_terms_head_takes_the_plural(french):
    for term, plural in ("capture d'écran", "captures d'écran"), ("site web", "sites web"):
        assert (
            french.translate("Copy the files.", glossary={"file": term}) == f"Copier les {plural}."
        )


def test_terms_that_make_a_sentence_too_long_to_search_lose_nothing(french):
    found = french.translate("folder-" * 1200 + "x", glossary={"folder": "classeur"})
    assert found.count("classeur") + found.count("folder") == 1200


def test_a_name_in_a_correction_is_no_term(french, memory):
    memory.add("Open the window.", "Ouvrir Acme.")
    assert french.translate("Copy a green window.", memory=memory) == "Copier une fenêtre verte."


def test_a_term_that_is_written_in_the_plural_keeps_its_plural_company(french):
    found = french.translate("Open the green windows.", glossary={"windows": "tiroirs"})
    assert found == "Ouvrir les tiroirs verts."

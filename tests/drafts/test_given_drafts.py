"""Another engine's drafts, in a system that knows a sliver of French."""

import json
import random
import re

import pytest

import hybrid_mt
from hybrid_mt import InputError, Memory, Translator
from tests.fixtures.toy_french import NOUNS, sentence


@pytest.mark.parametrize(
    ("line", "draft"),
    [
        ("Open the giraffe.", "Ouvrir la girafe."),
        ("The weather was lovely yesterday.", "Il faisait très beau hier."),
        ("Copy the giraffe. Delete the kettle.", "Copier la girafe. Supprimer la bouilloire."),
        ("- Copy <b>the giraffe</b> to %s.", "- Copier <b>la girafe</b> vers %s."),
        ("Feed the giraffe at /srv/zoo/pen.", "Nourrir la girafe à /srv/zoo/pen."),
        ("It weighs 1,250.5 kg in 2019.", "Elle pèse 1 250,5 kg en 2019."),
        ("FEED THE GIRAFFE", "NOURRIR LA GIRAFE"),
        ("The giraffe is not hungry.", "La girafe n'a pas faim."),
    ],
)
def test_unfamiliar_text_follows_its_draft(french, line, draft):
    explained = french.explain(line, draft=draft)
    assert " ".join(explained.translation.split()) == draft
    assert not explained.warnings and french.translate(line) != draft


def test_familiar_text_keeps_the_domains_words(french):
    assert french.translate("Open the folder.", draft="Ouvrir la chemise.") == "Ouvrir le dossier."


def test_one_sentence_takes_a_word_from_each(french):
    line, draft = (
        "Unable to delete the blue folder, sorry.",
        "Impossible d'effacer la chemise bleue, désolé.",
    )
    assert french.translate(line, draft=draft) == "Impossible de supprimer le dossier bleu, désolé."


def _faulty(rng, words):
    at = rng.randint(1, len(words) - 1)
    yield words[:at] + words[at - 1 : at] * 30
    yield words[:at] + words[:at] * 9
    yield words[:at]
    yield words[: at - 1] + words[at + 1 :]
    yield [word.replace("e", "\ufffd") for word in words]
    yield ["\0", "|||", "<s>", "&amp;", "x" * 3000]


@pytest.mark.parametrize("seed", range(4))
def test_a_faulty_draft_does_no_harm(french, seed):
    rng = random.Random(seed)
    for _ in range(15):
        line, reference = sentence(rng)
        if french.translate(line) == reference:
            for words in [*_faulty(rng, reference.split()), line.split()]:
                assert french.translate(line, draft=" ".join(words)) == reference, words


def test_a_dropped_clause_is_translated_even_in_unfamiliar_text(french):
    line = "The giraffe must open the blue window quickly."
    found = french.translate(line, draft="La girafe doit rapidement.")
    assert all(word in found for word in ("ouvrir", "fenêtre bleue"))


def test_another_sentences_draft_is_set_aside(french):
    line, draft = (
        "Delete the blue window and copy the giraffe.",
        "Il faisait très beau hier matin à Paris.",
    )
    assert french.translate(line, draft=draft) == french.translate(line)


def test_a_loop_is_cut_even_in_unfamiliar_text(french):
    draft = "La girafe mange" + " des feuilles" * 20
    assert (
        french.translate("The giraffe eats leaves", draft=draft) == "La girafe mange des feuilles"
    )


@pytest.mark.parametrize("seed", range(3))
def test_no_draft_changes_a_number_or_a_code(french, seed):
    rng = random.Random(seed)
    for _ in range(25):
        first, second = rng.sample(range(2, 999), 2)
        line = f"Give {first} apples to %s and {second} pears to <b>{{name}}</b>."
        pieces = ["Donner", first, "pommes à", "%s", "et", second, "poires à", "<b>{name}</b>."]
        pieces[rng.randrange(8)] = rng.choice(
            ["", "%d", "{nom}", "<i>", rng.randrange(999), second]
        )
        found = french.translate(line, draft=" ".join(map(str, pieces)))
        assert re.findall(r"\d+|%\w|<.*>", found) == [
            f"{first}",
            "%s",
            f"{second}",
            "<b>{name}</b>",
        ]


def test_numbers_that_a_draft_reorders_stay_with_their_words(french):
    line, draft = "Take 5 tablets for 3 days.", "Pendant 3 jours, prenez 5 comprimés."
    found = french.translate(line, draft=draft)
    assert re.search("5 (comprimés|tablets)", found) and re.search("3 (jours|days)", found)


@pytest.mark.parametrize(
    ("line", "draft", "is_negative"),
    [
        ("The giraffe is not hungry.", "La girafe a faim.", True),
        ("The giraffe is hungry.", "La girafe n'a pas faim.", False),
    ],
)
def test_no_draft_changes_the_polarity_in_silence(french, line, draft, is_negative):
    assert bool(re.search(r"\b(pas|not)\b", french.translate(line, draft=draft))) == is_negative


def test_no_draft_moves_a_negation_to_another_clause(french):
    line, draft = "The giraffe did not eat, but he drank.", "La girafe a mangé, mais il n'a pas bu."
    first, second = french.translate(line, draft=draft).split(",")
    assert re.search(r"\b(pas|not)\b", first) and not re.search(r"\b(pas|not)\b", second)


@pytest.mark.parametrize("amount", ["4 000 $", "4 000 dollars", "$4,000", "4 000 €"])
def test_an_amount_has_its_own_currency_once(french, amount):
    found = french.translate(
        "The crowd paid $4,000 today.", draft=f"La foule a payé {amount} hier."
    )
    assert " ".join(found.split()) == "La foule a payé $4 000 hier."


@pytest.mark.parametrize("number", ["soixante", "70", ""])
def test_a_number_in_words_is_the_tables(write_pairs, tmp_path, number):
    pairs = [(f"seventy {en}s", f"soixante-dix {fr}s") for en, (fr, _) in NOUNS.items()]
    pairs += [(f"{en}s", f"{fr}s") for en, (fr, _) in NOUNS.items()]
    options = {"nnjm": "none", "tuning_iterations": 0, "out": tmp_path / "system"}
    hybrid_mt.train("en", "fr", in_domain=write_pairs(tmp_path / "train", pairs), **options)
    line, draft = "The dose is seventy milligrams.", f"La dose est de {number} milligrammes."
    found = Translator(tmp_path / "system").translate(line, draft=draft)
    assert re.findall(r"soixante\S*|\d+", found) == ["soixante-dix"] and found.startswith("La dose")


def test_a_glossary_overrules_a_draft(french):
    line, draft = "Feed the giraffe today.", "Nourrir la girafe aujourd'hui."
    found = french.translate(line, draft=draft, glossary={"giraffe": "gazelle"})
    assert found == "Nourrir la gazelle aujourd'hui."


def test_a_close_match_overrules_a_draft(french, tmp_path):
    with Memory.create(tmp_path / "memory", "en", "fr") as memory:
        memory.add("Please feed the tall giraffe today.", "Merci de nourrir la grande girafe.")
        line, draft = "Please feed the tall giraffe.", "Veuillez alimenter la grande girafe."
        assert french.translate(line, draft=draft) == draft
        found = french.translate(line, draft=draft, memory=memory)
    assert found == "Merci de nourrir la grande girafe."


def test_sentences_that_the_engine_joined_share_its_draft(french):
    found = french.translate(
        "Copy the giraffe. Delete the kettle.", draft="Copier la girafe, supprimer la bouilloire."
    )
    assert re.fullmatch("Copier la girafe[.,] Supprimer la bouilloire.", found)


def test_a_draft_that_cannot_be_shared_out_is_not_used(french):
    line = "Copy the giraffe. Delete the kettle."
    assert french.explain(line, draft="Copier la girafe.").draft is None


def test_the_command_takes_a_file_as_windows_saves_it(cli, french_system, tmp_path):
    (drafts := tmp_path / "drafts").write_bytes("\ufeffOuvrir la girafe.\r\n\r\n\r\n".encode())
    lines = "Open the giraffe.\n\nOpen the kettle.\n"
    done = cli("translate", french_system, "--drafts", drafts, "--explain", stdin=lines)
    found = [json.loads(own) for own in done.stdout.splitlines()]
    assert [own["draft"] for own in found] == ["Ouvrir la girafe.", None, None]
    assert found[0]["translation"] == "Ouvrir la girafe." and "kettle" in found[2]["translation"]


def test_a_file_of_another_length_is_refused_with_both_counts(
    cli_error, french_system, french_corpus, french, tmp_path
):
    (drafts := tmp_path / "drafts").write_text("un\ndeux\n")
    given = french_system, "--drafts", drafts
    error = cli_error("translate", *given, "-o", tmp_path / "out", stdin="a\nb\nc\n")
    assert "standard input has 3" in error and f"{drafts} has 2" in error
    error = cli_error("tune", *given, "--dev", french_corpus, "--out", tmp_path / "out")
    assert "2 lines" in error and "300 pairs" in error and not (tmp_path / "out").exists()
    with pytest.raises(InputError, match="3 lines and 1 draft"):
        french.translate_lines("a b c".split(), drafts=["un"])  # noqa: SIM905


def test_drafts_are_refused_where_they_cannot_be_followed(
    cli_error, french_system, tiny_converted, tmp_path
):
    (drafts := tmp_path / "drafts").write_text("un\n")
    assert "needs a phrase-based" in cli_error(
        "translate", tiny_converted, "--drafts", drafts, stdin="one\n"
    )
    (table := tmp_path / "both.tsv").write_text("one\tun\n")
    assert "two languages" in cli_error(
        "translate", french_system, "--drafts", table, stdin="one\n"
    )
    assert "either" in cli_error("translate", french_system, "--drafts", drafts, "--no-drafts")
    error = cli_error("translate", french_system, "--drafts", drafts, "-o", drafts, "--overwrite")
    assert str(drafts) in error and drafts.read_text() == "un\n"


def test_tuning_learns_to_trust_a_better_engine(french_system, write_pairs, tmp_path):
    """The dev set has other words than the training text, and so have the drafts."""
    nouns, rng = (
        NOUNS | {"folder": ("classeur", False), "file": ("document", False)},
        random.Random(1),
    )
    dev = [sentence(rng, nouns, noun=rng.choice(["folder", "file"])) for _ in range(60)]
    dev.insert(3, ("", ""))
    write_pairs(tmp_path / "dev", dev)
    out = tmp_path / "tuned"
    hybrid_mt.tune(french_system, dev=tmp_path / "dev", drafts=tmp_path / "dev.fr", out=out)
    tuned, untuned = Translator(out), Translator(french_system)
    test = [sentence(rng, nouns, noun="folder") for _ in range(20)]
    before, after = (
        sum(own.translate(line, draft=draft) == draft for line, draft in test)
        for own in (untuned, tuned)
    )
    assert before < 10 and after >= 18

"""A pretrained model alone, through the pipeline."""

import json
from pathlib import Path

import pytest

from hybrid_mt import Glossary, InputError, Term, Translator
from hybrid_mt.pretrained.folder import read_description
from hybrid_mt.pretrained.model import Model
from hybrid_mt.pretrained.sentence import Sentence
from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.segment import Code, Role, Segment

# Never rebuild it: add a folder for a new format.
STORED = Path(__file__).parents[1] / "stored/pretrained-version-1"


@pytest.fixture(scope="module")
def t5(t5_small):
    with Translator(t5_small, threads=1) as translator:
        yield translator


def sentence(text, is_simplified=False):
    return Sentence(with_codes(Segment.of([text]), ("en", "fr")), "en", is_simplified)


def outline(found):
    """With each code in angle brackets."""
    return found and "".join(p if isinstance(p, str) else f"‹{p.text}›" for p in found[0].parts)


def test_a_version_1_model_translates_as_when_it_was_stored(cli):
    description = read_description(STORED)
    assert (description.family, description.frame.target_start) == ("M2M-100", ("__fr__",))
    lines = "The wolf hears the bird. The cat sees the dog.\n\n12\n"
    done = cli("translate", STORED, "--beam", "2", stdin=lines)
    assert done.stdout == "Le loup écoute le oiseau. Le chat voit le chien.\n\n12\n"


def test_n_best_lists_have_a_score_on_every_line():
    translator = Translator(STORED, threads=1)
    listed, (blank,) = translator.n_best_lines(["The wolf hears the bird.", ""], 6)
    assert len(listed) > 1 and listed[0].score > listed[1].score
    assert listed[0].features["NMT0"][0] > -1 and blank.features == {"NMT0": (0,)}


def test_a_long_sentence_is_cut_up_and_nothing_is_lost():
    line = ", ".join(["The cat sees the dog"] * 30)
    assert not Model(STORED, 1).fits(line)
    assert Translator(STORED, threads=1).translate(line).count("Le chat") > 3


def test_options_of_other_systems_are_refused():
    with pytest.raises(InputError, match="not for a pretrained model"):
        Translator(STORED, pop_limit=5)
    with pytest.raises(InputError, match="the beam must be"):
        Translator(STORED, beam=0)


def test_a_model_that_writes_nonsense_loses_no_code(tiny_converted):
    found = Translator(tiny_converted, threads=1).explain("The %s sees 12 <b>dogs</b>.")
    assert all(found.translation.count(own) == 1 for own in ("%s", "12", "<b>", "</b>"))
    assert found.warnings[0].startswith("translated in pieces")


@pytest.mark.parametrize(
    ("source", "written", "expected"),
    [
        ("Take 2.5 mg or 2 of 1,000", "2 sur 1 000 ou 2,5 mg", "‹2› sur ‹1,000› ou ‹2.5 mg›"),
        ("Pay $5 or 10% at 10:30", "5 $ ou 10 % à 10 h 30", "‹$5› ou ‹10%› à ‹10:30›"),
        ("Take 5 now", "Prenez-en 15 ou 5,5", None),
        ("Take 5 now", "Prenez-en cinq", None),
        ("Copy %s to {dir}", "Copier % s vers {dir}", "Copier ‹%s› vers ‹{dir}›"),
        ("Copy {dir}", "Copier {rép}", None),
        ("Less CO₂ now", "Moins de CO2", "Moins de ‹CO₂›"),
        ('Say "no" (now)', "L'avis « non » (ici)", 'L\'avis ‹"› non ‹"› ‹(›ici‹)›'),
        ('He said "no', "Il a dit « non", 'Il a dit ‹"›non'),
        ("A <b>red</b> car", "Une auto <b>rouge</b>", "Une auto ‹<b>›rouge‹</b>›"),
    ],
)
def test_codes_are_found_however_the_model_spells_them(source, written, expected):
    assert sentence(source).text == source
    assert outline(sentence(source).read(written)) == expected


def test_a_second_try_hides_what_a_model_gets_wrong():
    simple = sentence("<i>Open {file} in <b>red</b> or %s</i>", is_simplified=True)
    assert simple.text == "Open X1 in [red] or X2"
    found = simple.read("En [rouge], ouvrir X1 ou X2")
    assert outline(found) == "‹<i>›En ‹<b>›rouge‹</b>›, ouvrir ‹{file}› ou ‹%s›‹</i>›"


def test_a_files_own_codes_and_a_plurals_count_are_shown_as_text():
    count, own = Code("%d", Role.IN_TURN, "5"), Code("", Role.MOVABLE, is_native=True)
    shown = Sentence(Segment.of([count, " files in ", own]), "en")
    assert shown.text == "5 files in X1"
    assert shown.read("X1 a 5 fichiers")[0].codes == (own, count)


def test_t5_keeps_codes_in_one_sentence(t5):
    found = t5.explain("Delete {count} files from <b>the folder</b> and take 2.5 mg.")
    assert all(own in found.translation for own in ("{count}", "<b>", "</b>", "2,5 mg", "fichiers"))
    assert not found.warnings and 0 < found.confidence < 1


def test_t5_obeys_a_glossary(t5):
    line, glossary = "The report is on the table.", Glossary([Term("report", "bilan")], "en", "fr")
    assert "rapport" in t5.translate(line)
    found = t5.explain(line, glossary=glossary)
    assert "bilan" in found.translation and "table" in found.translation and not found.warnings


def test_a_hole_comes_with_a_warning(t5_small, cli):
    done = cli("translate", t5_small, "--explain", stdin="They live in Israel.\n")
    found = json.loads(done.stdout)
    assert "Isra\ufffdl" in found["translation"]
    assert [own.partition(":")[0] for own in found["warnings"]] == ["unwritable character"]

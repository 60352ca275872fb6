import re
from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

import hybrid_mt
from hybrid_mt import Memory, Translator
from hybrid_mt.tables import export_table
from hybrid_mt.text.number_classes import NumberClasses

LOCALES = ["en", "de", "fr", "es-MX", "ru", "pt-BR"]


@pytest.fixture(scope="module")
def between(rewriting):
    return {(a, b): rewriting("shouting", a, b) for a in LOCALES for b in LOCALES}


@given(st.sampled_from(LOCALES), st.sampled_from(LOCALES), st.integers(-(10**11), 10**11))
def test_separators_are_those_of_cldr(between, source, target, hundredths):
    given, wanted = (
        format_decimal(Decimal(hundredths) / 100, "#,##0.00", locale=code.replace("-", "_"))
        for code in (source, target)
    )
    assert between[source, target].translate(f"is {given} now") == f"IS {wanted} NOW"


@pytest.mark.parametrize(
    ("source", "target", "line", "expected", "is_doubtful"),
    [
        ("de", "en", "je 1,250 mg", "JE 1.250 mg", True),
        ("de", "en", "je 1.500 mg", "JE 1,500 mg", False),
        ("de", "en", "je 2.5 mg", "JE 2.5 mg", True),
        ("de", "en", "je 0,125 mg", "JE 0.125 mg", False),
        ("de", "en", "je 2,5-5,0 mg und 50 %", "JE 2.5-5.0 mg UND 50%", False),
        ("de", "en", "je 2 100 mg oder 10 000", "JE 2 100 mg ODER 10,000", False),
        ("de", "en", "am 12.05.2004 um 10:30, s. 4.4", "AM 12.05.2004 UM 10:30, S. 4.4", False),
        ("de", "en", "an 192.168.100.200", "AN 192.168.100.200", False),
        ("de", "en", "2,5-fach 1,3-Butadien", "2.5-FACH 1,3-BUTADIEN", True),
        ("de", "en", "um +1.500.000 oder ,5 mg", "UM +1,500,000 ODER .5 mg", False),
        ("en", "de", "wait .25 or -.5", "WAIT ,25 OR -,5", False),
        ("en", "de", "Take 2.5 tablets", "TAKE 2,5 TABLETS", False),
        ("en", "de", "use Python 3.11 or v2.0", "USE PYTHON 3.11 OR v2.0", False),
        ("en", "de", "Download 2.5 GB or EUR 1,500.50", "DOWNLOAD 2,5 GB OR EUR 1.500,50", False),
        ("en", "de", "use 2.6.x, 3.10+, Qt >= 5.15", "USE 2.6.X, 3.10+, QT >= 5.15", False),
        ("en", "de", "gone since 3.8", "GONE SINCE 3.8", True),
        ("en", "de", "it is 3.8 or 0.25", "IT IS 3,8 OR 0,25", False),
        ("en", "de", "use rgb(255,128,100)", "USE rgb(255,128,100)", False),
        ("de", "en", "Abschnitt 4.100", "ABSCHNITT 4.100", False),
        ("en", "de", "see sections 4.4 and 4.8", "SEE SECTIONS 4.4 AND 4.8", False),
        ("en", "de", "see subsection (2.1)", "SEE SUBSECTION (2.1)", False),
        ("en", "de", "subsection 4.5(1) or (1.1)", "SUBSECTION 4.5(1) OR (1.1)", False),
        ("en", "de", "(2.1) the court", "(2.1) THE COURT", False),
        ("en", "de", "as in (2.1)", "AS IN (2.1)", True),
        ("en", "de", "the mean (2.1) is 3.5 (1.2)", "THE MEAN (2,1) IS 3,5 (1,2)", False),
        ("en", "de", "call +1 (555) 010.999", "CALL +1 (555) 010.999", False),
        ("en", "de-CH", "is 1,234.5", "IS 1'234.5", False),
        ("ar", "en", "نحو ١٢٫٥", "نحو 12.5", False),
    ],
)
def test_only_amounts_change(rewriting, source, target, line, expected, is_doubtful):
    found = rewriting("shouting", source, target).explain(line)
    assert found.translation == expected
    kinds = [own.partition(":")[0] for own in found.warnings]
    assert [own for own in kinds if own != "other script"] == ["ambiguous separator"] * is_doubtful


@pytest.fixture(scope="module")
def dosing(tmp_path_factory, toy_pairs, write_corpus):
    """Only a whole phrase gives "amounts to", and the corpus has translators' slips."""
    folder = tmp_path_factory.mktemp("dosing")
    pairs = [("Die Kiste hat 75 mg.", "The box amounts to 75 mg.")] * 9
    pairs += [
        ("Die Kiste hat 89 mg.", "The box amounts to 75 g."),
        ("900", "Kosovars"),
        ("drei", "3"),
    ] * 3
    corpus = write_corpus(folder / "train", toy_pairs(300, 0) + pairs)
    out = folder / "system"
    hybrid_mt.train("de", "en", in_domain=corpus, out=out, nnjm="none", tuning_iterations=0)
    return out


def test_a_phrase_is_learnt_for_every_number(dosing):
    numbers = [*range(2, 1000, 7), 89, 900]
    found = Translator(dosing).translate_lines([f"Die Kiste hat {n} mg." for n in numbers])
    assert list(found) == [f"The box amounts to {n} mg." for n in numbers]


def test_moses_would_never_write_a_stand_in(dosing, tmp_path):
    export_table(dosing / "table.bin", tmp_path / "table", None)
    rows = (tmp_path / "table").read_text().splitlines()
    counts = {tuple(side.count("88888") for side in row.split("|||")[:2]) for row in rows}
    assert counts == {(0, 0), (1, 1)}


def test_a_match_lends_its_words_and_not_its_number(dosing, tmp_path):
    with Memory.create(tmp_path / "memory", "de", "en") as memory:
        memory.add("Die Uhr hat die Katze 12 mal gesehen.", "The watch saw the cat 12 times.")
        memory.add("Die Uhr hat 3 Katzen.", "The clock has 3.3 cats.")
        translator = Translator(dosing, memory=memory)
        text = translator.translate("Die Uhr hat die Katze 47 mal gesehen.")
        assert "47 times" in text and re.findall(r"\d+", text) == ["47"]
        (warning,) = translator.explain("Die Uhr hat 3 Katzen.").warnings
        assert warning.startswith("different numbers")


def test_the_stand_ins_are_those_that_stored_systems_learnt():
    tokens = "1 -20 2,5 1.500 2004 10 000 3. 10-mg-Dosis 2-11 H1N1 1st %1 21 23 12"
    assert NumberClasses(["de", "en"]).applied(tokens) == (
        "1 88888 82888 88888 81888 88888 88888. 88888-mg-Dosis 88888 H1N1 1st %1 88888 88888 88888"
    )
    assert NumberClasses(["en", "ru"]).applied("1 21 23 12 5") == "1 83881 83882 88888 88888"
    swapped = "3 of 5", "5 no 3"
    assert NumberClasses(["en", "ja"]).applied_to_pair(*swapped) == swapped

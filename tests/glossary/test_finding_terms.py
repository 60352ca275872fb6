"""Where terms are found, and how a system that knows nothing of them comes to use them."""

import pytest

import hybrid_mt
from hybrid_mt import Glossary, InputError, Term
from hybrid_mt.glossary.inflection import bases_of, forms_of
from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.segment import Segment


def found(line, terms, source="en", target="fr"):
    glossary = Glossary.of(terms, source, target)
    return [
        use.text for use in glossary.demands(with_codes(Segment.of([line]), (source, target))).uses
    ]


@pytest.mark.parametrize(
    ("language", "base", "form", "slot"),
    [
        ("en", "policy", "policies", "many"),
        ("en", "point of sale", "points of sale", "many"),
        ("en", "log", "logged", "participle"),
        ("en", "analysis", "analyses", "many"),
        ("fr", "tension artérielle", "tensions artérielles", "many"),
        ("fr", "journal de bord", "journaux de bord", "many"),
        ("fr", "récupérer", "récupère", "present"),
        ("fr", "effacer", "effacées", "participle:fpl"),
        ("de", "Vorgang", "Vorgängen", "many:dat"),
        ("de", "überarbeitete Version", "überarbeiteten Versionen", "many"),
        ("de", "anlegen", "angelegt", "participle"),
        ("es", "conexión segura", "conexiones seguras", "many"),
        ("pt", "ligação", "ligações", "many"),
        ("it", "scheda grafica", "schede grafiche", "many"),
        ("nl", "eenheid", "eenheden", "many"),
        ("ru", "учётная запись пользователя", "учётных записей пользователя", "many:gen"),
        ("ru", "корневой узел", "корневого узла", "one:gen"),
    ],
)
def test_forms_are_made_and_found_again(language, base, form, slot):
    words, inflected = tuple(base.split()), tuple(form.split())
    assert (inflected, slot) in [(own.words, own.slot) for own in forms_of(words, language)]
    assert words in [own for own, _ in bases_of(inflected, language)]
    assert found(f"x, {form}.", {base: "marcher"}, language, "fr") == [form]


@pytest.mark.parametrize(
    ("language", "term", "line"),
    [
        ("en", "settings", "Set it"),
        ("en", "selection", "Select it"),
        ("en", "link", "It is linked"),
        ("en", "mail", "An e-mail"),
        ("en", "IT", "Do it"),
        ("en", "user", "See {user}, user_name and /home/user/x"),
        ("en", "data provider", "The <b>data</b> provider"),
        ("fr", "port", "La porte"),
        ("de", "Druck", "Der Drucker"),
        ("de", "Essen", "Wir essen"),
    ],
)
def test_other_words_are_left_alone(language, term, line):
    assert found(line, {term: "hyperlien"}, language) == []


@pytest.mark.parametrize(
    ("language", "term", "line", "text"),
    [
        ("en", "Folder", "two folders", "folders"),
        ("en", "data provider", "A data-provider's name", "data-provider"),
        ("en", "file", "Open F_ile", "File"),
        ("en", "type 2 diabetes", "for type 2 diabetes.", "type 2 diabetes"),
        ("en", "COVID-19", "with COVID-19", "COVID-19"),
        ("fr", "clé", "l’autre cle\u0301", "cle\u0301"),
        ("fi", "tiedosto", "Avaa tiedostossa", "tiedostossa"),
        ("tr", "dosya", "Tüm dosyalar", "dosyalar"),
        ("ja", "ファイル", "このファイルを開く", "ファイル"),
    ],
)
def test_a_term_is_found_as_people_write_it(language, term, line, text):
    assert found(line, {term: "x"}, language, "de") == [text]


def test_a_system_that_ignores_terms_gets_them_as_codes(rewriting):
    terms = {"folder": "journal de bord", "CO2": "CO₂", "three-dimensional": "3D"}
    shouting = rewriting("shouting")
    assert shouting.translate("Folders of CO2", glossary=terms) == "Journaux de bord OF CO₂"
    assert shouting.translate("a three-dimensional view", glossary=terms) == "A 3D VIEW"
    assert shouting.translate("CO2", glossary=terms) == "CO₂"


def test_a_forbidden_term_that_cannot_be_avoided_gets_a_warning(rewriting):
    terms = Glossary([Term("", "mail", "forbidden")], "en", "fr")
    answer = rewriting("marking").explain("two mails in mail.txt", glossary=terms)
    assert answer.warnings == ("forbidden term: mail",)
    assert not rewriting("marking").explain("see mail.txt", glossary=terms).warnings


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        (Term("folder", " "), "needs a word on both sides"),
        (Term("folder", "x", "never use"), "unknown status"),
        (Term("folder", "x", gender="f"), "unknown gender"),
    ],
)
def test_a_faulty_term_is_refused(term, cause):
    with pytest.raises(InputError, match=cause):
        Glossary([term], "en", "fr")


def test_the_entry_that_is_spelt_as_the_text_wins(rewriting):
    terms = {"hard disk": "dur", "hard-disk": "fixe", "Apple": "Apple", "apple": "pomme"}
    line = "a hard-disk, a hard disk, an apple, an Apple"
    assert (
        rewriting("marking").translate(line, glossary=terms)
        == "‹a fixe, a dur, an pomme, an Apple›"
    )


def test_two_spellings_of_one_term_are_in_conflict(tmp_path):
    (path := tmp_path / "g.csv").write_text("en,fr\nuser's guide,guide\nuser’s guide,manuel\n")
    with pytest.raises(InputError, match=r"line 2.*line 3"):
        Glossary.read(path, "en", "fr")


def test_evaluate_counts_the_terms_used(cli, cli_error, tmp_path):
    (source := tmp_path / "source").write_text("Folders\nA folder in a folder\nA file\nNone\n")
    (output := tmp_path / "output.mt").write_text("Répertoires\nUn répertoire, un dossier\nX\nY\n")
    (terms := tmp_path / "g.csv").write_text(
        "en,fr,status\nfolder,répertoire,\nfile,document,\n,dossier,forbidden\n"
    )
    shown = cli("evaluate", output, "--glossary", terms, "--source", source).stdout.split()
    assert shown[1:] == ["terms", "50.00", "used:2|terms:4|forbidden:1|lang:en-fr"]
    scores = hybrid_mt.evaluate(
        output, references=output, glossary=terms, source=source, target="fr"
    )
    assert [(own.metric, round(own.score)) for own in scores[-2:]] == [("ter", 0), ("terms", 50)]
    assert "--source" in cli_error("evaluate", output, "-r", output, "--glossary", terms)
    (bare := tmp_path / "g.txt").write_text("folder\trépertoire\n")
    assert "--target" in cli_error("evaluate", output, "--glossary", bare, "--source", source)
    source.write_text("Folders\n")
    assert "unequal" in cli_error("evaluate", output, "--glossary", terms, "--source", source)

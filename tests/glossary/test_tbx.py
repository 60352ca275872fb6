import pytest

from hybrid_mt.errors import InputError
from hybrid_mt.glossary.files.conflicts import require_no_conflicts
from hybrid_mt.glossary.files.reading import read_terms

TBX_2 = '<!DOCTYPE martif SYSTEM "absent.dtd"><martif><text><body>\n{}</body></text></martif>'
TBX_3 = (
    '<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min">'
    "<text><body>\n{}</body></text></tbx>"
)
TYPED = '<termNote type="{0}">{1}</termNote>'
# The document, an entry's name, a language's name, a term with its fields, and one field.
STYLES = {
    "tig": (TBX_2, "termEntry", "langSet", "<tig>{}</tig>", TYPED),
    "ntig": (TBX_2, "termEntry", "langSet", "<ntig><termGrp>{}</termGrp></ntig>", TYPED),
    "dca": (TBX_3, "conceptEntry", "langSec", "<termSec>{}</termSec>", TYPED),
    "dct": (TBX_3, "conceptEntry", "langSec", "<termSec>{}</termSec>", "<min:{0}>{1}</min:{0}>"),
}


def saved(folder, *concepts, style="tig"):
    """A concept maps each language to terms such as "file;partOfSpeech=noun"."""
    document, entry, language, section, field = STYLES[style]

    def term(written):
        text, *fields = written.split(";")
        notes = "".join(field.format(*own.split("=")) for own in fields)
        return section.format(f"<term>{text}</term><!-- a remark -->{notes}")

    def languages(concept):
        for code, terms in concept.items():
            yield f'<{language} xml:lang="{code}">{"".join(map(term, terms))}</{language}>'

    entries = (f"<{entry}>{''.join(languages(own))}</{entry}>\n" for own in concepts)
    (folder / "a.tbx").write_text(document.format("".join(entries)), "utf-8")
    return folder / "a.tbx"


def read(path, source="en", target="fr"):
    return [term[:3] for term in read_terms(path, source, target)]


@pytest.mark.parametrize("style", STYLES)
def test_each_source_term_gets_the_concepts_targets(tmp_path, style):
    concept = {
        "de": ["Ordner;administrativeStatus=nonsense"],
        "fr-FR": [
            "classeur;normativeAuthorization=supersededTerm",
            "répertoire",
            "dossier;administrativeStatus=preferredTerm-admn-sts;definition=Holds files",
        ],
        "en-US": [
            "folder;partOfSpeech=Noun",
            "directory;administrativeStatus=deprecatedTerm-admn-sts",
        ],
    }
    path = saved(tmp_path, concept, style=style)
    targets = ("classeur", "forbidden"), ("répertoire", "admitted"), ("dossier", "preferred")
    assert read_terms(path, "en", "fr") == [
        (source, *target, part, "Holds files", str(path), 2, 1, "")
        for source, part in (("folder", "noun"), ("directory", ""))
        for target in targets
    ]
    assert read(path, "fr", "en")[:2] == [
        ("classeur", "folder", "preferred"),
        ("classeur", "directory", "forbidden"),
    ]


@pytest.mark.parametrize("style", STYLES)
def test_each_target_has_its_own_gender(tmp_path, style):
    concept = {
        "de": ["Fenster;grammaticalGender=neuter"],
        "fr": ["baie;grammaticalGender=feminine", "volet", "jour;grammaticalGender=otherGender"],
    }
    path = saved(tmp_path, concept, style=style)
    assert [term.gender for term in read_terms(path, "de", "fr")] == ["feminine", "", ""]
    assert {term.gender for term in read_terms(path, "fr", "de")} == {"neuter"}


def test_synonyms_and_homonyms_are_no_conflict(tmp_path):
    path = saved(
        tmp_path,
        {"en": ["bank"], "fr": ["banque;status=Approved", "caisse"]},
        {
            "en": ["bank"],
            "fr": ["rive;preferred=true", "berge;preferred=true", "banque;forbidden=true"],
        },
    )
    assert [term[1:] for term in read(path)] == [
        ("banque", "preferred"),
        ("caisse", "admitted"),
        ("rive", "preferred"),
        ("berge", "admitted"),
        ("banque", "forbidden"),
    ]
    require_no_conflicts(read_terms(path, "en", "fr"))


def test_entries_that_lack_a_language(tmp_path, caplog):
    path = saved(
        tmp_path,
        {"en": ["Acme;translatable=no"]},
        {"fr": ["courriel;usageStatus=obsolete"]},
        {"fr": ["mél;usageStatus=obsolete", "message"]},
        {"en": ["later"], "fr": [""]},
        {"de": ["Datei"]},
    )
    assert read(path) == [("Acme", "Acme", "keep"), ("", "courriel", "forbidden")]
    assert "other languages: 1; no source: 1; no translation: 1" in caplog.text


def test_each_entry_gives_its_closest_language(tmp_path):
    both = {"en": ["file"], "pt-PT": ["ficheiro"], "pt_BR": ["arquivo"]}
    path = saved(tmp_path, both, {"EN": ["folder"], "pt": ["pasta"]})
    assert [term[1] for term in read(path, "en", "pt-BR")] == ["arquivo", "pasta"]


def test_weblates_marks_and_markup_in_utf16(tmp_path):
    def entry(start, source, target, end=""):
        return (
            f'<termEntry {start}><langSet xml:lang="en"><tig><term>{source}</term></tig></langSet>'
            f'<langSet lang="fr"><tig><term>{target}</term></tig></langSet>{end}</termEntry>'
        )

    entries = (
        entry('weblate-flags="terminology, forbidden"', "file", "dossier"),
        entry('weblate-flags="read-only"', "Acme", ""),
        entry("", "Tux", "Manchot", '<descrip type="Translation needed">No</descrip>'),
        entry("", "CO<hi>2</hi>\n   level", "<![CDATA[taux]]> &amp; seuil"),
    )
    (tmp_path / "a.tbx").write_text(TBX_2.format("".join(entries)), "utf-16")
    assert read(tmp_path / "a.tbx") == [
        ("file", "dossier", "forbidden"),
        ("Acme", "Acme", "keep"),
        ("Tux", "Tux", "keep"),
        ("CO2 level", "taux & seuil", "preferred"),
    ]


@pytest.mark.parametrize(
    ("concepts", "cause"),
    [
        (
            [{"en": ["a"], "de-AT": ["b"]}],
            "line 2: no terms in en and fr; its languages are de-AT, en",
        ),
        ([{"en": ["a"]}, {"fr": ["b;administrativeStatus=bad"]}], "line 3: unknown status 'bad'"),
        ([{"en": ["a" * 1001], "fr": ["b"]}], "line 2: a term may have at most 1,000"),
        ([{"en": ["a & b"], "fr": ["b"]}], "line 2: damaged XML"),
        ([], "no terms"),
    ],
)
def test_bad_termbases_are_refused(tmp_path, concepts, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(tmp_path, *concepts))


def test_other_xml_and_a_cut_file_are_refused(tmp_path):
    path = saved(tmp_path, {"en": ["file"], "fr": ["fichier"]})
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(InputError, match="cut short"):
        read(path)
    path.write_text("<tmx/>")
    with pytest.raises(InputError, match="expected <martif> or <tbx>, not <tmx>"):
        read(path)

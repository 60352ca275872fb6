"""Terms in systems that are trained on real catalogues, where only their forms can be judged."""

import gzip

import polib
import pytest

import hybrid_mt


@pytest.fixture(scope="module")
def trained(data, tmp_path_factory):
    def translator(language, source="en"):
        folder = tmp_path_factory.mktemp(language)
        text = gzip.decompress((data / "catalogues" / language / "train.po.gz").read_bytes())
        catalogue = polib.pofile(text.decode())
        catalogue[:] = [own for own in catalogue if len(own.msgid) < 40][:6000]
        catalogue.save(folder / "train.po")
        languages = ("en", language) if source == "en" else (language, "en")
        options = {"nnjm": "none", "tuning_iterations": 0, "threads": 1}
        hybrid_mt.train(*languages, in_domain=folder / "train.po", out=folder / "system", **options)
        return hybrid_mt.Translator(folder / "system", threads=1)

    return translator


def test_german_plurals_and_negations(trained):
    german = trained("de")
    for term, plural in ("Vorgang", "Vorgänge"), ("Quasselung", "Quasselungen"):
        assert plural in german.translate("Show all files", glossary={"file": term})
    found = german.translate("The file is not available", glossary={"not available": "gesperrt"})
    assert "gesperrt" in found and "nicht" not in found


def test_russian_nouns_and_verbs(trained):
    russian = trained("ru")
    assert "Архивир" in russian.translate("Archive the file", glossary={"archive": "архивировать"})
    found = russian.translate("File name", glossary={"file": "учётная запись"})
    assert "учётной записи" in found.lower()


def test_a_long_term_in_a_script_without_spaces(trained):
    term = "".join(map(chr, range(0x4E00, 0x4E14)))
    assert "widget" in trained("zh", "zh").translate(f"打开{term}", glossary={term: "widget"})


def test_a_corrected_german_compound_is_not_taught_to_its_parts(trained, tmp_path):
    german = trained("de")
    with hybrid_mt.Memory.create(tmp_path / "m", "en", "de") as memory:
        memory.add("Invalid file name", "Ungültiger Dokumentname")
        assert "Dokumentname" in german.translate("The file name is empty", memory=memory)
        assert "Dokument" not in german.translate("Enter your name", memory=memory)

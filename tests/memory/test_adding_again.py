"""The files of a memory of version 1, added to it or removed from it after the upgrade."""

import random
import sqlite3
from contextlib import closing

import pytest

from hybrid_mt.corpus.formats import read_corpus
from hybrid_mt.memory.store import Store
from tests.fixtures.memories import RUSSIAN, po, tmx, xliff

ICON = "See the icon<ph>&lt;img/></ph> there", "Voir <ph>&lt;img/></ph> ici"
BOLD = "A <hi>big</hi> one", "Un <hi>gros</hi>"


def as_version_1(desk, *files):
    """Bare pairs, of which nothing is known but their order."""
    for path in map(desk.saved, files):
        pairs = "".join(f"{a}\t{b}\n" for a, b in read_corpus(path, "en", "fr"))
        desk.add(("tsv", pairs))
    with closing(sqlite3.connect(desk.memory.path / "pairs.sqlite")) as db, db:
        db.execute("UPDATE pairs SET origin = NULL")


def old_files(year=None):
    plural = ("One file", "Many files"), ("Un fichier", "Des fichiers")
    entries = ("Two\nlines", "Deux\nlignes"), plural, ("Open", "Ouvre", "a"), ("Open", "Ouvre", "b")
    dates = [year] if year else []
    return po(*entries, date=f"{year}-01-01"), tmx((*ICON, *dates), (*BOLD, *dates))


@pytest.mark.parametrize("year", [None, 2009])
def test_old_files_do_not_undo_newer_translations(desk, year):
    sources = "Two lines", "One file", "Many files", "Open", "See the icon there", "A big one"
    as_version_1(desk, *old_files(year), ("tsv", "".join(f"{own}\tNeuf\n" for own in sources)))
    for _ in range(2):
        assert desk.add(*old_files(year)) == 0
        assert len(desk.memory) == 13  # One pair has two contexts.
        assert {desk.explain(own).translation for own in sources} == {"Neuf"}
        assert {desk.memory.search(own)[0].target for own in sources} == {"Neuf"}
        desk.through_tmx()
    desk.add(*old_files(year), renew=True)
    assert len(desk.memory) == 13 and desk.explain("Two lines").translation == "Deux lignes"


def test_old_pairs_gain_their_codes_and_contexts(desk):
    as_version_1(desk, *old_files())
    desk.add(*old_files())
    assert desk.fill(po(("Two\nlines", ""))) == ["Deux\nlignes"]
    assert desk.fill(xliff(('See the icon<x id="1"/> there', None))) == ['Voir <x id="1"/> ici']
    assert all(desk.memory.search("Open", context=own)[0].in_context for own in "ab")


def test_a_rare_plural_form_is_not_followed_in_place_of_a_newer_pair(desk):
    old = po((("One file", "Many files"), ("a", "b", "c")), rule=RUSSIAN)
    as_version_1(desk, old, ("tsv", "Many files\tNeuf\n"))
    desk.add(old)
    assert desk.memory.search("Many files here")[0].target == "Neuf"


@pytest.mark.parametrize("seed", range(20))
def test_adding_any_old_files_again_changes_no_line(desk, seed):
    rng, sources = random.Random(seed), ["Red car", "Blue car"]

    def file():
        pairs = [(rng.choice(sources), rng.choice("abc"), str(n)) for n in range(4)]
        coded = [(a.replace(" ", " <ph>&lt;br></ph>"), f"{b}<ph>&lt;br></ph>") for a, b, _ in pairs]
        wrapped = po(*{a.replace(" ", "\n"): b for a, b, _ in pairs}.items())
        return rng.choice([wrapped, xliff(*pairs), tmx(*coded), tmx(*(p[:2] for p in pairs))])

    as_version_1(desk, *(files := [file() for _ in range(4)]))
    before = [desk.explain(own).translation for own in sources]
    desk.add(*rng.sample(files, 4))
    assert [desk.explain(own).translation for own in sources] == before


@pytest.mark.parametrize("added_again", [False, True])
def test_removing_old_files_removes_all_their_pairs(desk, added_again):
    as_version_1(desk, *old_files())
    desk.add(*old_files() * added_again)
    assert desk.memory.remove_corpora(list(map(desk.saved, old_files()))) == 6 + added_again
    assert (len(desk.memory), desk.memory.search("See the icon there")) == (0, [])


def test_plain_pairs_have_no_placeholders_and_are_found_and_removed(desk):
    desk.add(tmx(ICON, ("Use {} here", "Mets {} ici")))
    pairs = [("See the icon there", "Voir ici"), ("Use {} here", "Mets {} ici")]
    desk.memory.export(out := desk.folder / "out.tsv")
    assert list(desk.memory) == list(read_corpus(out, "en", "fr")) == pairs
    (match,) = desk.memory.search(pairs[0][0], 3)
    assert (match.source, match.target, match.exact) == (*pairs[0], True)
    assert not desk.memory.search("Use here")[0].exact and not desk.memory.remove("Use here")
    assert [desk.memory.remove(*pair) for pair in pairs] == [1, 1]


def test_a_source_with_many_contexts_is_not_read_for_each(desk, monkeypatch):
    read, rows = [], Store._rows
    monkeypatch.setattr(Store, "_rows", lambda *a: read.extend(own := rows(*a)) or own)
    file = xliff(*[("OK", "Bien")] * 300)
    desk.memory.add("OK", "Oui")
    assert desk.add(file) == desk.memory.remove_corpora(desk.saved(file)) == 300
    assert len(read) < 3000 and list(desk.memory) == [("OK", "Oui")]

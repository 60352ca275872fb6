"""Upgrading a memory, reading one that cannot be written, and making one from several processes."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from hybrid_mt import InputError, Memory
from tests.fixtures.memories import RUSSIAN, po, tmx, xliff

STORED = Path(__file__).parents[1] / "stored"


def old_pairs(folder):
    with closing(sqlite3.connect(folder / "pairs.sqlite")) as db:
        return db.execute("SELECT source, target FROM pairs ORDER BY id").fetchall()


@pytest.fixture
def old():
    """A memory of version 1 whose last pair but one is a correction, where any user can find it."""
    with tempfile.TemporaryDirectory() as temporary:
        Path(temporary).chmod(0o777)
        folder = shutil.copytree(STORED / "memory-version-1", Path(temporary, "memory"))
        with closing(sqlite3.connect(folder / "pairs.sqlite")) as db, db:
            db.execute("CREATE TABLE IF NOT EXISTS corrections (digest BLOB PRIMARY KEY)")
            db.execute("DELETE FROM corrections")
            db.execute(
                "INSERT INTO corrections SELECT digest FROM pairs WHERE target = 'The cloud'"
            )
        yield folder


@contextmanager
def read_only(folder):
    def allow(mode):
        for path in folder, *folder.rglob("*"):
            path.chmod(mode | 0o111 * path.is_dir())

    user = os.geteuid()
    allow(0o444)
    os.seteuid(user or 65534)  # Nothing is read-only to root.
    try:
        yield
    finally:
        os.seteuid(user)
        allow(0o644)


def test_an_upgrade_keeps_the_order_and_the_corrections(old):
    pairs = old_pairs(old)
    with Memory(old) as memory:
        assert '"version": 2' in (old / "memory.json").read_text()
        assert list(memory) == pairs
        assert [own.target for own in memory.corrections()] == ["The cloud"]
        file = tmx(("Die Wolke", "Cloud", 2009), languages=("de", "en"))
        (old.parent / "a.tmx").write_text(file[1])
        memory.export(old.parent / "all.tsv")
        assert memory.add_corpora([old.parent / "a.tmx", old.parent / "all.tsv"]) == 1
        assert memory.search("Die Wolke")[0].target == "The Cloud ☁"


@pytest.mark.parametrize(
    "dies_after", ["schema.upgrade", "Store.upgrade", "folder._write_manifest"]
)
def test_a_killed_upgrade_leaves_the_memory_whole(old, dies_after):
    pairs = old_pairs(old)
    script = f"""
import os, sys
from hybrid_mt import Memory
from hybrid_mt.memory import folder, schema
from hybrid_mt.memory.store import Store
real = {dies_after}
{dies_after} = lambda *given: (real(*given), os.kill(os.getpid(), 9))
Memory(sys.argv[1])
"""
    assert subprocess.run([sys.executable, "-c", script, old]).returncode == -9
    assert old_pairs(old) == pairs
    with Memory(old) as memory:
        assert (list(memory), len(memory.corrections())) == (pairs, 1)


@pytest.mark.parametrize("state", ["old", "upgraded", "without an index"])
def test_a_read_only_memory_is_searched_and_exported(old, state):
    pairs, out = old_pairs(old), old.parent / "out.tmx"
    with Memory(shutil.copytree(old, old.with_name("copy"))) as copy:
        expected = copy.search("Die alte Wolke", 3)
    if state != "old":
        Memory(old).close()
    if state == "without an index":
        shutil.rmtree(old / "index")
    before = {path: path.read_bytes() for path in old.rglob("*") if path.is_file()}
    with read_only(old), Memory(old) as memory:
        assert memory.search("Die alte Wolke", 3) == expected
        assert (len(memory), len(memory.corrections())) == (len(pairs), 1)
        memory.export(out)
        with pytest.raises(InputError, match="read-only"):
            memory.add("a", "b")
    assert {path: path.read_bytes() for path in old.rglob("*") if path.is_file()} == before
    with Memory.create(old.with_name("new"), "de", "en", out) as new:
        assert (list(new), len(new.corrections())) == (pairs, 1)


def test_a_reader_that_cannot_write_sees_what_others_write(old, cli):
    with read_only(old):
        memory = Memory(old)
        assert memory.search("Giraffe") == []
    cli("memory", "add", old, "--pair", "Eine Giraffe", "A giraffe")
    with read_only(old), memory:
        assert memory.search("Giraffe")[0].target == "A giraffe"


def test_several_processes_make_one_memory(tmp_path, write_corpus):
    command = [sys.executable, "-m", "hybrid_mt", "memory", "add", tmp_path / "m/m", "-sde", "-ten"]
    pairs = [(f"Satz {number}", "x") for number in range(4)]
    given = [["--pair", *pairs[0]], *([write_corpus(tmp_path / a, [(a, b)])] for a, b in pairs[1:])]
    running = [subprocess.Popen([*command, *own]) for own in given]
    assert [own.wait() for own in running] == [0] * 4
    assert sorted(Memory(tmp_path / "m/m")) == pairs
    assert list((tmp_path / "m").iterdir()) == [tmp_path / "m/m"]
    with pytest.raises(InputError, match="already exists"):
        Memory.create(tmp_path / "m/m", "de", "en")


@pytest.mark.parametrize("name", ["memory-version-2", "memory-version-2.tmx"])
def test_a_version_2_memory_and_its_export_give_what_they_were_given(new_desk, name):
    desk = new_desk("ru")
    if name.endswith("tmx"):
        desk.memory.add_corpora(STORED / name)
    else:
        desk.memory = Memory(shutil.copytree(STORED / name, desk.folder / "stored"))
    entries = (("%d file", "%d files"), ("", "")), ("Open", "", "status"), ("One\ntwo\x07\n", "")
    forms = "%d файл", "%d файла", "%d файлов"
    assert desk.fill(po(*entries, rule=RUSSIAN)) == [forms, "Открыта", "Раз\nдва\x07\n"]
    assert desk.fill(xliff(('Hi <g id="5">you</g>', None))) == ['<g id="5">Ты</g>, привет']
    assert desk.explain("Page 7").translation == "Страница 7"
    mail, door = (desk.memory.search(own)[0] for own in ("Mail", "Door"))
    assert (mail.target, mail.date, mail.origin) == ("Почта", "2024-01-01T00:00:00Z", "2.tmx")
    assert (door.target, door.correction) == ("Дверь", True)
    assert desk.memory.add_corpora(STORED / "memory-version-2.tmx") == 0

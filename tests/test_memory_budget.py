"""A build that spills to disk, against the same build in memory."""

import gzip
import os
import random
import resource
import subprocess
import sys

import pytest

from hybrid_mt import train
from hybrid_mt.corpus.indexed import read_aligned
from hybrid_mt.errors import InputError
from hybrid_mt.lm import compile_lm, train_lm
from hybrid_mt.tables import build_tables
from hybrid_mt.tables.building import build_binary_table

COMMANDS = ["lm train c.en", "tables build c -s de -t en --alignment c.links"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Large enough for several buckets, each of several pages."""
    chance, folder = random.Random(1), tmp_path_factory.mktemp("corpus")
    lengths = [chance.randint(1, 12) for _ in range(9000)]
    lines = {
        "de": lambda i: f"s{int(chance.paretovariate(0.5))}",
        "en": lambda i: f"t{int(chance.paretovariate(0.5))}",
        "links": lambda i: f"{i}-{i}" * (chance.random() < 0.9),
    }
    for side, word in lines.items():
        text = "".join(" ".join(map(word, range(length))) + "\n" for length in lengths)
        (folder / f"c.{side}").write_text(text)
    return [folder / f"c.{side}" for side in lines]


def build_everything(corpus, out, **options):
    build_tables(*corpus, out, **options)
    build_binary_table(read_aligned(*corpus), out / "table.bin", **options)
    for name in ("lm.arpa", "lm.bin"):
        train_lm(corpus[1], out / name, **options)
    read = {".gz": gzip.decompress}
    return {path.name: read.get(path.suffix, bytes)(path.read_bytes()) for path in out.iterdir()}


def test_the_budget_does_not_change_the_result(corpus, tmp_path, monkeypatch, caplog):
    (tmp_path / "spill").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "spill"))
    in_memory = build_everything(corpus, tmp_path / "memory", threads=1)
    assert len(in_memory) == 9 and "budget" not in caplog.text
    # The first leaves no page in memory, and the second only some.
    for memory_mb, threads in (1, 3), (153, 1):
        out = tmp_path / str(memory_mb)
        assert build_everything(corpus, out, memory_mb=memory_mb, threads=threads) == in_memory
    assert "more than the memory budget of 1 MB" in caplog.text
    assert "budget of 153" not in caplog.text
    assert not any((tmp_path / "spill").iterdir())


def test_the_stored_estimate_is_the_compiled_arpa_file(corpus, tmp_path):
    for name in ("lm.arpa", "lm.bin"):
        train_lm(corpus[1], tmp_path / name)
    compile_lm(tmp_path / "lm.arpa", tmp_path / "compiled.bin")
    assert (tmp_path / "lm.bin").read_bytes() == (tmp_path / "compiled.bin").read_bytes()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_spill_folder_is_named_and_leaves_no_output(corpus, tmp_path, command):
    limit = 100_000
    done = subprocess.run(
        [sys.executable, "-m", "hybrid_mt", *command.split(), "--memory-mb=1", "--out=out"],
        cwd=corpus[0].parent,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert done.stderr.endswith(f"{tmp_path}: cannot keep temporary files here: File too large\n")
    assert set(corpus[0].parent.iterdir()) == set(corpus)


def test_an_unusable_spill_folder_is_named(corpus, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "typo"))
    train_lm(corpus[1], tmp_path / "lm.bin", memory_mb=1)
    assert f"TMPDIR ({tmp_path / 'typo'}) is no folder" in caplog.text


def test_train_gives_its_budget_to_both_stages(corpus, tmp_path, caplog):
    options = {"nnjm": "none", "tuning_iterations": 0, "memory_mb": 2}
    train("de", "en", in_domain=corpus[0].with_suffix(""), out=tmp_path / "system", **options)
    # The table and the language model are each built again, with the dev sentences.
    assert caplog.text.count("more than the memory budget of 2 MB") == 4


def test_the_budget_is_checked_before_the_text_is_read(tmp_path):
    with pytest.raises(InputError, match="memory budget"):
        train_lm(tmp_path / "missing", tmp_path / "lm", memory_mb=0)
    with pytest.raises(InputError, match="memory budget"):
        build_tables(*[tmp_path / "missing"] * 3, tmp_path / "tables", memory_mb=0)

import csv
import gzip
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import hybrid_mt
from hybrid_mt import InputError
from hybrid_mt.corpus.pipes import Staging
from hybrid_mt.pools.pool import Pool
from hybrid_mt.pools.writing import rejected_output, rejected_writer
from hybrid_mt.selection import sorting

STORED = Path(__file__).parent.parent / "stored/scores-version-1"
WIDE = {"source_column": 4, "target_column": 3}
# Each has the bytes before the records, how a record is spelt, and the options that it needs.
SPELLINGS = {
    "jsonl": (
        "",
        '{{ "id":{0}.10,"translation":{{"en":"{2}","de":"{1}\\n"}},"x":"\\u00e4" }}\r\n',
        {},
    ),
    "tsv": ("", 'http://a/{0}\t"b\t{2}\t{1}\t0.50\n', WIDE),
    "csv": ("\ufeffExport\r\nid;German;English;note\r\n", '{0};{1};"{2}";"a\r\n""b"""\r\n', {}),
}


def spelt(pairs, format):
    return [SPELLINGS[format][1].format(n, *pair).encode() for n, pair in enumerate(pairs)]


def written(path, rows):
    path.write_bytes(SPELLINGS[path.suffix[1:]][0].encode() + b"".join(rows))
    return path


@pytest.fixture(scope="module")
def run(task):
    def select(pool, **options):
        options = {"in_domain": task.sample, "keep": 150, "method": "mml"} | options
        return hybrid_mt.select_data("de", "en", pool=pool, **options)

    return select


@pytest.fixture(scope="module")
def plain(task, run):
    return run(task.pool)


def rows_of(plain, sort):
    order = np.argsort(plain.scores, kind="stable")
    return order[:150] if sort else np.sort(order[:150]), np.sort(order[150:])


@pytest.mark.parametrize("sort", [False, True])
@pytest.mark.parametrize("format", SPELLINGS)
def test_records_come_out_byte_for_byte(task, run, plain, tmp_path, monkeypatch, format, sort):
    monkeypatch.setattr(sorting, "_HELD_BYTES", 1)
    rows = spelt(task.pairs, format)
    pool = [written(tmp_path / f"{n}.{format}", rows[n : n + 250]) for n in range(0, 1000, 250)]
    pool.insert(0, tmp_path / f"empty.{format}")
    pool[0].touch()
    out, rest = tmp_path / f"out.{format}", tmp_path / f"rest.{format}.gz"
    result = run(pool, out=out, rest=rest, sort=sort, **SPELLINGS[format][2])
    kept, others = rows_of(plain, sort)
    assert (result.scores == plain.scores).all() and result.indices.tolist() == kept.tolist()
    head = SPELLINGS[format][0].encode()
    assert out.read_bytes() == head + b"".join(rows[row] for row in kept)
    assert gzip.decompress(rest.read_bytes()) == head + b"".join(rows[row] for row in others)


@pytest.mark.parametrize("sort", [False, True])
def test_parquet_keeps_its_schema_and_values(task, run, plain, tmp_path, sort):
    columns = {
        "translation": [{"de": f"{de}\n", "en": en} for de, en in task.pairs],
        "id": pa.array(range(1000), pa.int16()),
        "at": pa.array(range(1000), pa.timestamp("ns", "UTC")),
        "kind": pa.array(["a", "b"] * 500).dictionary_encode(),
        "vector": pa.array([[0.5], None] * 500, pa.large_list(pa.float32())),
    }
    (tmp_path / "hub").mkdir()
    pool = tmp_path / "hub/train.parquet"
    pq.write_table(pa.table(columns, metadata={"a": "b"}), pool, row_group_size=300)
    run(pool.parent, out=tmp_path / "out.parquet", rest=tmp_path / "rest", sort=sort)
    outputs = tmp_path / "out.parquet", *(tmp_path / "rest").iterdir()
    for path, rows in zip(outputs, rows_of(plain, sort), strict=True):
        found, expected = pq.read_table(path), pq.read_table(pool).take(rows)
        assert found.schema.equals(expected.schema, check_metadata=True)
        decoded = found.schema.set(3, pa.field("kind", pa.string()))
        assert found.cast(decoded).equals(expected.cast(decoded))


def test_corpora_of_several_formats_agree_on_the_fields(task, run, plain, corpora, tmp_path):
    first = corpora.write(tmp_path / "first", task.pairs[:300])
    second = written(tmp_path / "b.jsonl", spelt(task.pairs[300:600], "jsonl"))
    third = written(tmp_path / "c.csv", spelt(task.pairs[600:], "csv"))
    run([first, second, third], out=tmp_path / "out.jsonl", sort=True)
    records = list(map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines()))
    pairs = [(own["translation"]["de"].strip(), own["translation"]["en"]) for own in records]
    assert pairs == [task.pairs[row] for row in rows_of(plain, True)[0]]
    assert {own.get("note") for own in records} == {None, 'a\n"b"'}


@pytest.mark.parametrize(
    ("format", "bad", "line"),
    [("jsonl", b'{"id": \n', 8), ("tsv", b"a\tb\n", 8), ("csv", b'1;"open;b\r\n', 17)],
)
def test_a_few_bad_rows_are_skipped(task, run, plain, tmp_path, caplog, format, bad, line):
    rows, options = spelt(task.pairs, format), SPELLINGS[format][2]
    pool = written(tmp_path / f"pool.{format}", [*rows[:7], bad, *rows[7:], b"caf\xe9\n"])
    result = run(pool, **options)
    assert result.skipped == {"unreadable": 2}
    assert (np.delete(result.scores, [7, 1001]) == plain.scores).all()
    assert f"skipped 2 of its 1,002 rows as unreadable (lines {line}, " in caplog.text
    written(pool, rows[:300] + [bad] * 700)
    with pytest.raises(InputError, match=r"line \d+: .* 700 of its 1,000 rows cannot be read"):
        run(pool, out=tmp_path / "out.parquet", scores=tmp_path / "scores", **options)
    assert list(tmp_path.iterdir()) == [pool]


@pytest.mark.parametrize("name", ["rejected", "rejected.jsonl", "rejected.parquet"])
def test_rejected_records_gain_a_reason_and_a_line(tmp_path, name):
    path, out = tmp_path / "pool.jsonl", tmp_path / name
    path.write_text('{"de":"a","en":"b"}\n\n{"de":"c","en":"d","line":"x"}\n{oops\n')
    pool = Pool([path], ["de", "en"], "utf-8")
    pool.sizes = [4]  # A survey would refuse so small a pool for its one bad row.
    with Staging(False) as staging, rejected_writer(rejected_output(pool, out), staging) as writer:
        for part in pool.parts("Writing"):
            writer.write(part, ["", "", "copied", ""])
    if name.endswith("parquet"):
        records = pq.read_table(out).to_pylist()
    else:
        lines = out.read_text().splitlines()
        records = map(json.loads, lines) if out.suffix else csv.DictReader(lines, delimiter="\t")
    assert [{key: str(value) for key, value in own.items() if value} for own in records] == [
        {"de": "c", "en": "d", "original_line": "x", "reason": "copied", "line": "3"},
        {"record": "{oops", "reason": "unreadable", "line": "4"},
    ]


def test_standard_input_and_output(cli, task, plain, tmp_path):
    rows = spelt(task.pairs, "jsonl")
    command = "select-data", *task.options, "--method", "mml", "--keep", 150, "--pool", "-"
    done = cli(*command, "--out", "-", stdin=gzip.compress(b"".join(rows)))
    assert done.stdout.encode() == b"".join(rows[row] for row in plain.indices)
    failed = cli(*command, "--out", "-", "--scores", "/dev/full", stdin=b"".join(rows), check=False)
    assert (failed.returncode, failed.stdout) == (1, "")
    failed = cli(*command, "--out", "-", stdin=rows[0] + b"oops\n", check=False)
    assert "standard input, line 2: this is not JSON" in failed.stderr


def test_named_pipes_that_one_program_writes_in_step(task, run, plain, tmp_path):
    pipes = [tmp_path / name for name in ("pipe.de", "pipe.en", "out")]
    for pipe in pipes:
        os.mkfifo(pipe)

    def feed_and_read():
        with pipes[1].open("w", buffering=1) as en, pipes[0].open("w", buffering=1) as de:
            for pair in task.pairs:
                print(pair[0], file=de)
                print(pair[1], file=en)
        return pipes[2].read_text()

    with ThreadPoolExecutor() as executor:
        table = executor.submit(feed_and_read)
        run(tmp_path / "pipe", out=pipes[2])
    pairs = [("de", "en"), *(task.pairs[row] for row in plain.indices)]
    assert table.result().splitlines() == list(map("\t".join, pairs))


def test_iterables_of_pairs_and_of_dicts(task, run, plain, corpora):
    sample = ({"src": de, "tgt": en} for de, en in corpora.read(task.sample))
    result = run(iter(task.pairs), in_domain=sample, encoding="utf-16")
    assert result == plain and (result.indices == plain.indices).all()
    dev = corpora.pairs("arzt", 30, 5)
    with_pairs, with_one = (
        run(task.pairs, dev=dev),
        run(task.pairs, dev=[{"de": d} for d, _ in dev]),
    )
    assert with_pairs.perplexity_after == with_one.perplexity_after != plain.perplexity_after
    with pytest.raises(InputError, match="the iterable `pool`, item 2: expected a text"):
        run([("a", "b"), ("a", "b", "c")])


@pytest.mark.parametrize("name", ["pool.jsonl", "pool.tsv"])
def test_a_monolingual_pool_of_records(task, tmp_path, name):
    form = '{{"url": "u{0}", "text": "{2}"}}\n' if name.endswith("jsonl") else "u{0}\t{2}\n"
    head = "" if name.endswith("jsonl") else "url\ttext\n"
    rows = [form.format(n, *pair) for n, pair in enumerate(task.pairs)]
    (tmp_path / name).write_text(head + "".join(rows))
    options = {"in_domain": f"{task.sample}.en", "keep": 50, "method": "moore-lewis"}
    hybrid_mt.select_data("en", pool=tmp_path / name, out=tmp_path / f"out-{name}", **options)
    best = hybrid_mt.select_data("en", pool=task.pool, **options).indices
    assert (tmp_path / f"out-{name}").read_text() == head + "".join(rows[row] for row in best)


def reused(folder, pool, name="scores"):
    return hybrid_mt.select_data("de", "en", pool=pool, reuse_scores=folder / name, keep=1)


def test_scores_are_refused_for_a_changed_pool(task, run, plain, tmp_path, caplog):
    run(task.pool, scores=tmp_path / "scores")
    assert (np.loadtxt(tmp_path / "scores", np.float32) == plain.scores).all()
    assert reused(tmp_path, task.pairs).indices == [plain.scores.argmin()]
    assert not caplog.text
    for changed in (task.pairs[::-1], [*task.pairs[:-1], (task.pairs[-1][0], "other")]):
        with pytest.raises(InputError, match="pool has changed or been reordered"):
            reused(tmp_path, changed)
    np.savetxt(tmp_path / "scores", np.arange(1000))  # The stamp is now of other scores.
    assert reused(tmp_path, task.pairs[::-1]).indices == [0]
    assert "only their number is checked" in caplog.text


def test_stored_scores_still_open(tmp_path):
    assert reused(STORED, STORED / "pool.tsv").indices == [2]
    assert reused(STORED, STORED / "pool.tsv", "without-stamp").indices == [2]
    with pytest.raises(InputError, match="another pool"):
        reused(STORED, [("a", "b")] * 4)
    folder = shutil.copytree(STORED, tmp_path / "copy")
    stamp = folder / "scores.pool.json"
    stamp.write_text(stamp.read_text().replace('"version": 1', '"version": 2'))
    with pytest.raises(InputError, match="version 2 is newer"):
        reused(folder, STORED / "pool.tsv")

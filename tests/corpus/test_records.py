import csv
import gzip
import json
import logging
import sys
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hybrid_mt import InputError, Memory, convert_corpus
from hybrid_mt.cli.sides import plain_sides
from hybrid_mt.corpus.formats import read_corpus, read_whole_units

PAIRS = [("Guten Tag", "Good day"), ("Bis bald", "See you"), ("Grüße", "Regards")]


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(records), path)
    elif path.suffix == ".arrow":
        table = pa.Table.from_pylist(records)
        with pa.ipc.new_stream(path, table.schema) as writer:
            writer.write_table(table)
    else:
        text = "".join(json.dumps(record) + "\n" for record in records).encode()
        path.write_bytes(gzip.compress(text) if path.suffix == ".gz" else text)
    return path


def flat(pairs):
    return [{"de": de, "en": en} for de, en in pairs]


def read(path):
    return list(read_corpus(path, "de", "en"))


@pytest.mark.parametrize("name", ["c.jsonl", "c.json", "c.jsonl.gz", "c.parquet", "c.arrow"])
@pytest.mark.parametrize(
    "shape",
    [
        lambda de, en: {"id": "7", "translation": {"en": en, "fr": "x", "de": de}},
        lambda de, en: {"en": en, "de": de, "source": "web", "score": 0.5},
        lambda de, en: {"target": en, "source": de, "meta": {"source": "web"}},
        lambda de, en: {"src": en, "tgt": de, "src_lang": "en", "tgt_lang": "de"},
        lambda de, en: {"sentence_eng_Latn": en, "sentence_deu_Latn": de, "url": None},
    ],
)
def test_the_obvious_fields_are_found(tmp_path, name, shape):
    assert read(write(tmp_path / name, [shape(*pair) for pair in PAIRS])) == PAIRS


@pytest.mark.parametrize("name", ["c.jsonl", "c.parquet"])
@pytest.mark.parametrize(
    "keys",
    [
        ("input", "output"),
        ("de", "fr"),
        ("source", "src", "tgt"),
        ("source", "text", "translation"),
    ],
)
def test_unclear_fields_are_listed(tmp_path, name, keys):
    with pytest.raises(InputError, match=f"{name}: cannot tell .* its columns: {', '.join(keys)};"):
        read(write(tmp_path / name, [dict.fromkeys(keys, "a b")]))


@pytest.mark.parametrize("name", ["c.jsonl", "c.parquet"])
def test_nested_fields_are_chosen_by_name(tmp_path, name):
    chats = [{"id": 1, "messages": [{"content": de}, {"content": en}]} for de, en in PAIRS]
    path, out = write(tmp_path / name, chats), tmp_path / "out"
    columns = {"source_column": "messages.0.content", "target_column": "messages.1.content"}
    convert_corpus(path, "de", "en", out=out, **columns)
    assert read(out) == PAIRS
    with pytest.raises(InputError, match=r"no column 'de'; its columns: id, messages\.0\.content"):
        convert_corpus(path, "de", "en", out=out, source_column="de", target_column="id")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b'{"de": "a", "en": "b', "this is not JSON"),
        (b'{"de": "a"}', "this record has no 'en'"),
        (b'{"de": "a", "en": 5}', "'en' holds 5, which is not text"),
        (b'{"de": "caf\xe9", "en": "b"}', "byte 0xe9 is not valid UTF-8"),
        (b'{"de": "\\ud83d", "en": "b"}', "'de' holds half a surrogate"),
        (b"7", "this is not a JSON object"),
        (b"[" * 100_000, "this JSON is nested too deeply"),
    ],
    ids=range(7),
)
def test_a_bad_row_is_an_error_with_its_line(tmp_path, row, cause):
    path = write(tmp_path / "c.jsonl", flat(PAIRS))
    path.write_bytes(path.read_bytes() + b"\n" + row)
    with pytest.raises(InputError, match=f"c.jsonl, line 5: {cause}"):
        read(path)


def test_damaged_and_other_files_are_named(tmp_path, monkeypatch):
    for name in ("c.parquet", "c.arrow"):
        path = write(tmp_path / name, flat(PAIRS))
        path.write_bytes(path.read_bytes()[:-30])
        with pytest.raises(InputError, match=f"{name}: cannot be read as"):
            read(path)
    (tmp_path / "list.json").write_text(json.dumps(flat(PAIRS), indent=1))
    with pytest.raises(InputError, match="one JSON document"):
        read(tmp_path / "list.json")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"c\.parquet: .* 'records': pip install 'pyarrow>=\d+'$"):
        read(tmp_path / "c.parquet")


def test_a_download_gives_its_training_shards_in_order(tmp_path, caplog):
    for name in ("de-en/test-0.parquet", "de-en/validation/0.parquet", "fr-en/train-0.parquet"):
        write(tmp_path / name, flat([("falsch", "wrong")]))
    write(tmp_path / "de-en/train-10.parquet", flat(PAIRS[1:]))
    write(tmp_path / "de-en/train-9.parquet", flat(PAIRS[:1]))
    with caplog.at_level(logging.INFO, "hybrid_mt"):
        assert read(tmp_path) == PAIRS
    assert "and not de-en/test-0.parquet" in caplog.text
    assert plain_sides(str(tmp_path), "de", "en", "utf-8")[1].read_text().count("\n") == 3
    with pytest.raises(InputError, match=r"several datasets.*de-en, fr-en"):
        list(read_corpus(tmp_path, "de", "fr"))
    for shard in tmp_path.glob("de-en/train*"):
        shard.unlink()
    with pytest.raises(InputError, match=r"no train split.*test-0"):
        read(tmp_path)


def test_a_saved_dataset_dict_gives_its_train_split(tmp_path):
    (tmp_path / "dataset_dict.json").write_text('{"splits": ["test", "train"]}')
    for split, pairs in (("train", PAIRS), ("test", [("falsch", "wrong")])):
        write(tmp_path / split / "data.arrow", flat(pairs))
        write(tmp_path / split / "cache-1.arrow", flat([("alt", "stale")]))
        (tmp_path / split / "state.json").write_text(
            '{"_data_files": [{"filename": "data.arrow"}]}'
        )
    assert read(tmp_path) == PAIRS
    assert read(tmp_path / "test") == [("falsch", "wrong")]


_TEXTS = st.text("ab \n\"',;=-ä\t\u2028😀", min_size=1, max_size=8).filter(str.strip)


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(_TEXTS, _TEXTS), min_size=1, max_size=5))
def test_texts_survive_a_round_of_the_formats(tmp_path, pairs):
    records = [{"de": de, "en": en, "note": en + de} for de, en in pairs]
    path = write(tmp_path / "first.jsonl", records)
    units = read_whole_units(path, "de", "en", "utf-8", {})
    assert [unit[:2] for unit in units] == [(de.strip(), en.strip()) for de, en in pairs]
    for name in ("a.parquet", "b.csv", "c.arrow", "d.jsonl"):
        convert_corpus(path, "de", "en", out=(path := tmp_path / name), overwrite=True)
    assert list(map(json.loads, path.read_bytes().splitlines())) == records


def test_fields_that_come_late_or_widen_are_kept(tmp_path):
    records = [{"de": "a", "en": "b", "score": 1}] * 9000
    records += [{"de": "c", "en": "d", "score": -0.5, "meta": {"tags": ["x"]}}]
    path = write(tmp_path / "c.jsonl", records)
    convert_corpus(path, "de", "en", out=tmp_path / "c.parquet")
    assert pq.read_table(tmp_path / "c.parquet").to_pylist()[-2:] == [
        records[0] | {"meta": None},
        records[-1],
    ]
    convert_corpus(path, "de", "en", out=tmp_path / "c.csv")
    with (tmp_path / "c.csv").open(encoding="utf-8-sig") as file:
        last = list(csv.DictReader(file))[-1]
    assert last == {"de": "c", "en": "d", "score": "-0.5", "meta.tags": '["x"]'}
    write(path, [*records, {"de": "e", "en": "f", "score": "high"}])
    with pytest.raises(InputError, match=r"do not fit one schema .*score"):
        convert_corpus(path, "de", "en", out=tmp_path / "other.parquet")
    assert not (tmp_path / "other.parquet").exists()


def test_what_json_lacks_is_spelt_out(tmp_path):
    record = {"de": "a", "en": "b", "at": datetime(2020, 1, 2), "x": float("nan"), "raw": b"\xff"}
    convert_corpus(write(tmp_path / "c.parquet", [record]), "de", "en", out=tmp_path / "c.jsonl")
    expected = record | {"at": "2020-01-02T00:00:00", "x": None, "raw": "/w=="}
    assert json.loads((tmp_path / "c.jsonl").read_text()) == expected


@pytest.mark.parametrize("header", ["", "a\tb\tleft\tright\tscore\n"])
def test_numbered_columns_lose_no_row_to_a_header(tmp_path, header):
    path = tmp_path / "wide.tsv"
    path.write_text(header + "".join(f"en\tde\t{en}\t{de}\t0.5\n" for de, en in PAIRS))
    convert_corpus(path, "de", "en", out=tmp_path / "out", source_column=4, target_column=3)
    assert read(tmp_path / "out") == PAIRS
    with pytest.raises(InputError, match=r"no column '6'; its columns: 1 '"):
        convert_corpus(path, "de", "en", out=tmp_path / "x", source_column=6, target_column=3)
    with pytest.raises(InputError, match="cannot tell which columns"):
        convert_corpus(path, "de", "en", out=tmp_path / "x")


def test_a_table_with_returns_for_line_ends_is_not_one_row(tmp_path):
    (path := tmp_path / "wide.tsv").write_bytes(b"u\ta\tb\ru\tc\td\r")
    with pytest.raises(InputError, match="line 1: a carriage return"):
        convert_corpus(path, "de", "en", out=tmp_path / "out", source_column=2, target_column=3)


def test_train_and_memory_add_take_records(cli, tmp_path):
    pairs = [(f"das haus {n}", f"the house {n}") for n in range(40)]
    for shard in range(2):
        write(tmp_path / f"hub/train-{shard}.parquet", flat(pairs[shard::2]))
    options = "-s", "de", "-t", "en", "--in-domain", tmp_path / "hub", "--out", tmp_path / "system"
    assert (
        "hub: 40 pairs" in cli("train", *options, "--nnjm", "none", "--tuning-iterations", 0).stderr
    )
    with Memory.create(tmp_path / "memory", "de", "en") as memory:
        memory.add_corpora(write(tmp_path / "c.jsonl", flat(PAIRS)))
        assert list(memory) == PAIRS

import random
import re

import pytest

from hybrid_mt import _native
from hybrid_mt.corpus.indexed import read_indexed
from hybrid_mt.errors import InputError
from hybrid_mt.tables import compile_table, export_table

PHRASES = """\
das haus ||| the house ||| 0.5 0.25 ||| 0-0 1-1 ||| 2 4 1 ||| |||
das ||| that ||| 1 0 ||| ||| ||| |||
das ||| the ||| 0.125 2.718 ||| 0-0 ||| 12345678 0.5 ||| |||
"""
REORDERING = "das ||| the ||| 0.6 0.2 0.2 0.2 0.2 0.6\n"


def compiled(folder, phrases, reordering=None):
    (folder / "phrases").write_bytes(phrases.encode())
    (folder / "reordering").write_bytes((reordering or "").encode())
    given = None if reordering is None else folder / "reordering"
    compile_table(folder / "phrases", given, folder / "table")
    return folder / "table"


def exported(table, reordering=False):
    paths = table.with_name("phrases.out"), table.with_name("reordering.out")
    export_table(table, paths[0], paths[1] if reordering else None, overwrite=True)
    return paths[reordering].read_bytes().decode()


def test_round_trip(tmp_path):
    strangers = "das ||| house ||| 1 1 1 1 1 1\nein ||| the ||| 1 1 1 1 1 1\n"
    table = compiled(tmp_path, PHRASES, REORDERING + strangers)
    assert exported(table) == PHRASES
    assert exported(table, reordering=True) == REORDERING


def test_pruning_drops_rare_phrases_and_unlikely_translations(tmp_path):
    # By p(t|s) and lex(t|s). The other text has "b c" once.
    pairs = {
        "a b ||| dropped": "0.2 0.1",
        "a b ||| x": "0.2 0.5",
        "a b ||| y z": "0.6 0.1",
        "a ||| w": "1 1",
        "b c ||| dropped too": "1 1",
        "c d ||| v": "1 1",
        "d ||| x": "1 1",
    }
    phrases = [f"{pair} ||| 1 1 {own} ||| 0-0 ||| ||| |||\n" for pair, own in pairs.items()]
    reordering = [f"{pair} ||| 0.{n} 1 1 1 1 1\n" for n, pair in enumerate(pairs, 1)]
    whole = _native.PhraseTable(compiled(tmp_path, "".join(phrases), "".join(reordering)))
    (tmp_path / "own").write_text("new a b\n")
    (tmp_path / "other").write_text("b c d b\nc d\n")
    texts = (read_indexed(tmp_path / name) for name in ("own", "other"))
    _native.store_without_rare_phrases(whole, *texts, 1, 2, tmp_path / "left")
    for lines, is_reordering in (phrases, False), (reordering, True):
        kept = "".join(line for line in lines if "dropped" not in line)
        assert exported(tmp_path / "left", is_reordering) == kept


def test_lookup(tmp_path):
    table = _native.PhraseTable(compiled(tmp_path, PHRASES))
    assert (len(table), table.score_count, table.has_reordering) == (3, 2, False)
    assert table.translations(["das"]) == [["that"], ["the"]]
    assert table.translations(["das", "haus"]) == [["the", "house"]]
    for absent in ([], ["haus"], ["das", "auto"], ["das", "haus", "das"]):
        assert table.translations(absent) == []


@pytest.mark.parametrize("seed", range(10))
def test_shuffled_tables_come_back_sorted(seed, tmp_path, read_table, assert_same_table):
    rng = random.Random(seed)
    words = ["a", "a\x01", "ab", "~", "ü", "<s>", "a|NN", "5\xa0kg", "[", "&amp;"]
    score_count = rng.randint(1, 9)
    lines = {}
    for _ in range(300):
        source, target = (rng.choices(words, k=rng.randint(1, 3)) for _ in range(2))
        scores = [f"{10 ** rng.uniform(-30, 1):g}" for _ in range(score_count)]
        links = [f"{rng.randrange(len(source))}-{j}" for j in range(rng.randint(0, len(target)))]
        counts = [str(rng.randrange(10**7)) for _ in range(rng.choice([0, 2, 3]))]
        columns = [source, target, scores, links, counts, [], []][: rng.randint(3, 7)]
        lines[tuple(source), tuple(target)] = " ||| ".join(map(" ".join, columns)) + "\n"
    (tmp_path / "sorted").write_bytes("".join(sorted(lines.values())).encode())

    table = compiled(tmp_path, "".join(lines.values()))
    export_table(table, tmp_path / "out.gz", None)
    assert_same_table(read_table(tmp_path / "out.gz"), read_table(tmp_path / "sorted"))
    stored = _native.PhraseTable(table)
    assert all(list(target) in stored.translations(source) for source, target in lines)


def test_loose_spacing_and_repeated_pairs(tmp_path):
    table = compiled(tmp_path, "\ufeffa\t b|||x  ||| 0.5|||1-0 0-0 1-0\r\n\na b ||| x ||| 1")
    assert exported(table).splitlines() == [
        "a b ||| x ||| 0.5 ||| 0-0 1-0 ||| ||| |||",
        "a b ||| x ||| 1 ||| ||| ||| |||",
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a ||| x", "expected 'source ||| target ||| scores'"),
        ("||| x ||| 1 1", "source phrase is empty"),
        ("a ||| ||| 1 1", "target phrase is empty"),
        ("a ||| x |||", "no scores"),
        ("a ||| x ||| 1", "expected 2 scores as on earlier lines, found 1"),
        ("a ||| x ||| 1 nan", "'nan' is not a number"),
        ("a ||| x ||| 1 inf", "negative or infinite"),
        ("a ||| x ||| 1 -2.3", "not logarithms"),
        ("a b ||| x ||| 1 1 ||| 0-0 2-1", "link 2-1 lies outside"),
        ("a ||| x ||| 1 1 ||| (0)", "is not a link"),
        ("a ||| x ||| 1 1 ||| 0-0 ||| many", "'many' is not a number"),
        ("a ||| x ||| 1 1 ||| 0-0 ||| 1 1 1 ||| dom_a 1", "sparse features"),
        ("a [X][X] [X] ||| [X][X] x [X] ||| 1 1 ||| 1-0", "hierarchical"),
        pytest.param("a " * 256 + "||| x ||| 1 1", "at most 255 words", id="long"),
    ],
)
def test_malformed_lines_are_refused(line, cause, tmp_path):
    with pytest.raises(InputError, match=f"phrases, line 4: .*{re.escape(cause)}"):
        compiled(tmp_path, PHRASES + line)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["phrases", "reordering"]


@pytest.mark.parametrize(
    ("phrases", "reordering", "message"),
    [
        ("\n", None, "phrases: the table is empty"),
        (PHRASES, "", "reordering: the table is empty"),
        (PHRASES, "das ||| the ||| 0.5 0.25 0.25", "reordering, line 1: expected the 6 scores"),
        (PHRASES, PHRASES, "reordering, line 1: .*has three columns"),
    ],
)
def test_unfit_tables_are_refused(phrases, reordering, message, tmp_path):
    with pytest.raises(InputError, match=message):
        compiled(tmp_path, phrases, reordering)


def test_export_checks_its_outputs(tmp_path):
    table = compiled(tmp_path, PHRASES)
    with pytest.raises(InputError, match="no reordering scores"):
        exported(table, reordering=True)
    with pytest.raises(InputError, match="different names"):
        export_table(table, tmp_path / "out", tmp_path / "out")
    with pytest.raises(InputError, match="would replace an input"):
        export_table(table, table, None, overwrite=True)


def test_cut_off_and_newer_files_are_refused(tmp_path):
    table = compiled(tmp_path, PHRASES)
    whole = table.read_bytes()
    for size in range(0, len(whole), 13):
        table.write_bytes(whole[:size])
        with pytest.raises(InputError, match=r"table: .*cut short"):
            _native.PhraseTable(table)
    table.write_bytes(whole[:48] + b"\x03" + whole[49:])
    with pytest.raises(InputError, match="version 3 is newer"):
        _native.PhraseTable(table)


def test_damage_to_any_byte_is_refused_or_harmless(tmp_path, monkeypatch):
    monkeypatch.setenv("HYBRID_MT_CHECKSUMS", "skip")  # A forger would have got it right.
    table = compiled(tmp_path, PHRASES, REORDERING)
    whole = table.read_bytes()
    ignore = _native.TextWriter(len)
    causes = set()
    with table.open("r+b", buffering=0) as file:
        for position, byte in enumerate(whole):
            for value in (0, (byte + 4) % 256, 0xFF, byte):
                file.seek(position)
                file.write(bytes([value]))
                try:
                    stored = _native.PhraseTable(table)
                    _native.export_table(stored, ignore, ignore, 1, lambda share: None)
                    stored.translations(["haus"])
                except InputError as error:
                    causes.add(str(error).removeprefix(f"{table}: the file is damaged: "))
    assert causes >= {
        "its sections do not fit together",
        "an index points outside it",
        "a phrase has an impossible length",
        "a word is not in its vocabulary",
        "a link lies outside its pair",
        "a pair has the wrong number of reordering scores",
        "a score is out of range",
    }


def test_a_failed_write_stops_every_thread(tmp_path):
    table = compiled(tmp_path, "".join(f"{i} ||| x ||| 1\n" for i in range(50_000)))

    def full_disk(text):
        raise OSError("no space")

    writer = _native.TextWriter(full_disk)
    with pytest.raises(OSError, match="no space"):
        _native.export_table(_native.PhraseTable(table), writer, None, 3, lambda share: None)

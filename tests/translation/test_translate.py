import json
import re
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hybrid_mt import InputError, Translator

SOURCE, TARGET = "Die Katze hat die Uhr gesehen.", "The cat has seen the clock."


@pytest.fixture(scope="module")
def translator(system):
    return Translator(system, pop_limit=100)


def test_every_line_gets_one_line(system, cli):
    lines = [SOURCE, "", " ", "w " * 5000, "a\u2028b\x0bc\rd\x00", SOURCE]
    outputs = cli("translate", system, stdin="\n".join(lines)).stdout.split("\n")
    assert outputs[:3] == [TARGET, "", ""]
    assert outputs[3].lower().split() == ["w"] * 5000
    assert outputs[5:] == [TARGET, ""]


@given(st.text())
def test_any_text_gives_one_line(translator, text):
    assert len(f"{translator.translate(text)}.".splitlines()) == 1


@pytest.mark.parametrize("threads", [1, 2])
def test_an_open_pipe_is_answered_at_once(system, threads):
    command = [sys.executable, "-m", "hybrid_mt", "translate", system, "--threads", str(threads)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        for line, expected in [("", ""), (SOURCE, TARGET)] * 2:
            print(line, file=run.stdin, flush=True)
            assert run.stdout.readline() == expected + "\n"
    assert run.returncode == 0


def test_unknown_words_and_syntax_are_ordinary_words(translator):
    assert translator.translate("Die Giraffe hat die Uhr gesehen.").count("Giraffe") == 1
    line = "Drücke [ok] oder a|b ||| <s>"
    assert "".join(translator.translate(line).split()) == "Press[ok]ora|b|||<s>"


def test_protected_tokens_come_out_once_and_unchanged(translator):
    assert "%d" not in translator.translate("Die %s hat die Uhr gesehen.")
    protected = ["%s", "%1$s", "{user}", "https://example.org/a?b=1", '<a href="x y">', "</a>"]
    output = translator.translate(f"Die {' hat die '.join(protected)} gesehen.")
    assert [output.count(token) for token in protected] == [1] * len(protected)


def test_even_the_wildest_reordering_keeps_markup_in_order(system, tmp_path):
    wild = shutil.copytree(system, tmp_path / "wild")
    stored = json.loads((wild / "system.json").read_text())
    next(entry for entry in stored["features"] if entry["kind"] == "distortion")["weights"] = [-9]
    (wild / "system.json").write_text(json.dumps(stored))
    translator = Translator(wild, pop_limit=100)

    def orders(line):
        words = (
            re.findall(r"<[^>]+>|[^\s<]+", entry.text) for entry in translator.n_best(line, 50)
        )
        return [[word.lower() for word in order] for order in words]

    found = orders("k l <b>m n <i>o</i></b> p q")
    for order in found:
        assert sorted(order[order.index("<b>") + 1 : order.index("</b>")]) == [
            *("</i>", "<i>"),
            *"mno",
        ]
        assert order[order.index("<i>") :][:3] == ["<i>", "o", "</i>"]
    assert {order.index("<b>") for order in found} != {2}  # The pair moves with its words.
    for order in orders("k l </b> m n"):
        assert [sorted(order[:2]), order[2], sorted(order[3:])] == [[*"kl"], "</b>", [*"mn"]]
    for order in orders("k 5 mg l (m 7) 2"):
        assert re.search(r"5 mg .*\((m 7|7 m)\).* 2", " ".join(order))
    for order in orders("k %s l %-5d {} m %X"):
        assert [word for word in order if len(word) > 1] == ["%s", "%-5d", "{}", "%x"]
    for first, second in [("%1$s", "%2$s"), ("%1", "%2"), ("{a}", "{b}"), ("%(a)s", "%(b)s")]:
        order = orders(f"{first} k {second}")[0]
        assert order.index(second) < order.index(first)


def test_n_best_totals_are_the_weighted_features(system, cli):
    stored = json.loads((system / "system.json").read_text())
    weights = {feature["name"] + "=": feature["weights"] for feature in stored["features"]}
    done = cli("translate", system, "--n-best", 5, stdin=f"{SOURCE}\n\na ||| b\n")
    rows = [line.split("|||") for line in done.stdout.splitlines()]
    assert {len(row) for row in rows} == {4}
    assert [int(row[0]) for row in rows[:7]] == [0, 0, 0, 0, 0, 1, 2]
    assert rows[0][1].strip() == TARGET and len({row[1] for row in rows[:5]}) == 5
    for _, _, features, total in rows[:5]:
        fields = features.split()
        flat = [weight for field in fields for weight in weights.get(field, [])]
        values = [float(field) for field in fields if field not in weights]
        expected = sum(weight * value for weight, value in zip(flat, values, strict=True))
        assert float(total) == pytest.approx(expected, abs=1e-3)


def test_invalid_input_leaves_the_earlier_output(system, tmp_path, cli_error):
    (tmp_path / "in").write_bytes(b"gut\ncaf\xe9\n")
    (tmp_path / "out").write_text("earlier")
    arguments = ["translate", system, "-i", tmp_path / "in", "-o"]
    assert "in, line 2" in cli_error(*arguments, tmp_path / "out", "--overwrite")
    assert "--overwrite" in cli_error(*arguments, tmp_path / "out")
    assert "replace an input" in cli_error(*arguments, tmp_path / "in", "--overwrite")
    assert "replace an input" in cli_error(*arguments, system / "table.bin", "--overwrite")
    assert (tmp_path / "out").read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_moved_system_works_and_any_cut_or_missing_file_is_named(system, tmp_path):
    moved = shutil.copytree(system, tmp_path / "moved")
    assert Translator(moved).translate(SOURCE) == TARGET
    for path in sorted(path for path in moved.rglob("*") if path.is_file()):
        whole = path.read_bytes()
        path.write_bytes(whole[: len(whole) // 2])
        with pytest.raises(InputError, match=path.name):
            Translator(moved)
        path.unlink()
        with pytest.raises(InputError, match=path.name):
            Translator(moved)
        path.write_bytes(whole)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 99}, "newer than this release"),
        ({"table": "../table.bin"}, "not a name inside"),
        ({"search": {"distortion_limit": 500}}, "from 0 to 63"),
        ({"features": [{"kind": "oracle", "name": "O"}]}, "no feature of the kind 'oracle'"),
        ({"features": [{"kind": "table", "name": "T"}]}, "'weights' is missing"),
    ],
)
def test_a_faulty_manifest_is_named(system, tmp_path, change, cause):
    stored = json.loads((system / "system.json").read_text())
    (tmp_path / "system.json").write_text(json.dumps(stored | change))
    with pytest.raises(InputError, match=rf"system\.json: .*{cause}"):
        Translator(tmp_path)


@pytest.mark.parametrize("command", ["--help", "translate"])
def test_starting_loads_no_heavy_library(system, command):
    arguments = [sys.executable, "-X", "importtime", "-m", "hybrid_mt", command, system]
    done = subprocess.run(arguments, input=SOURCE, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "numpy", "sacremoses", "sacrebleu"}

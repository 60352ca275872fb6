"""The embedded decoder beside real Moses, whose stack search of 1,000 is close to exact."""

from collections import defaultdict

import pytest

from hybrid_mt.moses.choice import embedded_engine
from hybrid_mt.moses.ini_file import IniFile


def parse_n_best(text):
    lists = defaultdict(list)
    for line in text.splitlines():
        number, words, features, total, *rest = (field.strip() for field in line.split("|||"))
        names = [field for field in features.split() if field.endswith("=")]
        values = [float(field) for field in features.split() if not field.endswith("=")]
        entry = {"text": words, "names": names, "values": values, "total": float(total)}
        lists[int(number)].append(entry | {"segments": rest[0] if rest else None})
    return lists


def moses_segments(segments):
    def span(begin, end):
        return str(begin) if end == begin + 1 else f"{begin}-{end - 1}"

    return " ".join(f"{span(*segment[:2])}={span(*segment[2:])}" for segment in segments)


@pytest.fixture(params=["", ".nnjm"], ids=["plain", "BilingualNPLM"])
def run(request, golden):
    expected = parse_n_best((golden / f"output{request.param}.10best").read_text())
    return golden / f"moses{request.param}.ini", expected


def test_default_search_matches_or_beats_moses(run, golden, cli):
    ini, expected = run
    best = cli("translate", ini, "-i", golden / "input.de").stdout.splitlines()
    ours = parse_n_best(cli("translate", ini, "-i", golden / "input.de", "--n-best", 10).stdout)
    assert best == [ours[number][0]["text"] for number in range(100)]
    assert ours[0][0]["names"] == expected[0][0]["names"]
    good = sum(
        ours[number][0]["text"] == moses[0]["text"] or ours[number][0]["total"] > moses[0]["total"]
        for number, moses in expected.items()
    )
    assert good >= 98


def test_shared_derivations_have_moses_feature_values(run, golden):
    ini, expected = run
    engine = embedded_engine(IniFile(ini))
    decoder = engine.decoder(engine.config.weights)
    shared = 0
    for number, line in enumerate((golden / "input.de").read_text().splitlines()):
        moses = {(entry["text"], entry["segments"]): entry for entry in expected[number]}
        for found in decoder.decode(line, 20):
            if entry := moses.get((found.text, moses_segments(found.segments))):
                shared += 1
                named = engine.config.by_feature(found.values)
                values = [value for name in entry["names"] for value in named[name[:-1]]]
                assert values == pytest.approx(entry["values"], abs=1e-3)
                assert found.score == pytest.approx(entry["total"], abs=2e-3)
    assert shared > 800

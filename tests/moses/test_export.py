"""Exported systems, read back by our own decoder, which other tests hold to real Moses."""

import pytest

from hybrid_mt import InputError, Translator
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.folder import read_system
from hybrid_mt.moses import export_system

TOKENS = "die rote Katze hat die Giraffe gekauft ."


def assert_same_lists(ini, system, but=None):
    ours = Engine(read_system(system).decoder).n_best(TOKENS, 200)
    by_text = {entry.text: entry.features for entry in ours}
    exported = Translator(ini).n_best(TOKENS, 5)
    assert exported[0].text == ours[0].text and len(exported) == 5
    for entry in exported[: 1 if but else None]:
        assert list(entry.features) == list(by_text[entry.text])
        for name in entry.features.keys() - {but}:
            assert entry.features[name] == pytest.approx(by_text[entry.text][name], abs=1e-3)


def test_an_export_scores_as_its_system(system, tmp_path, cli, cli_error):
    cli("moses", "export", system, tmp_path / "out")
    ini = tmp_path / "out/moses.ini"
    assert f"HybridNNJM name=NNJM0 path={tmp_path}/out/NNJM0.bin\n" in ini.read_text()
    assert "[beam-threshold]\n0\n" in ini.read_text()
    assert_same_lists(ini, system)
    assert "--overwrite" in cli_error("moses", "export", system, tmp_path / "out")
    (tmp_path / "out/notes").touch()
    assert "notes" in cli_error("moses", "export", system, tmp_path / "out", "--overwrite")


def test_a_stock_export_has_bilingual_nplm(system, tmp_path):
    export_system(system, tmp_path / "out", stock=True)
    export_system(system, tmp_path / "out", stock=True, overwrite=True)
    assert "HybridNNJM" not in (tmp_path / "out/moses.ini").read_text()
    assert_same_lists(tmp_path / "out/moses.ini", system, but="NNJM0")


def test_a_folder_that_moses_cannot_name_gets_relative_paths(system, tmp_path, caplog):
    export_system(system, tmp_path / "my system")
    assert "run Moses in" in caplog.text
    assert "path=NNJM0.bin\n" in (tmp_path / "my system/moses.ini").read_text()
    assert_same_lists(tmp_path / "my system/moses.ini", system)


def test_only_a_system_is_exported(toy_model, tmp_path):
    with pytest.raises(InputError, match="give a system folder"):
        export_system(toy_model().ini, tmp_path / "out")

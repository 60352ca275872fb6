"""Damage to any file of a neural system is refused by name, unless it changes nothing."""

import json
import shutil
from pathlib import Path

import pytest

from hybrid_mt.errors import InputError
from hybrid_mt.nmt.model import Model
from hybrid_mt.nmt.scales import read_scales
from hybrid_mt.nmt.schedule import Schedule

STORED = Path(__file__).parents[1] / "stored"
PARTS = [
    "neural-version-1",
    "neural-schedule-version-2",
    "neural-version-2",
    "neural-schedule-version-3",
]
MANIFESTS = {
    "system.json": Model.load,
    "schedule.json": Schedule.of,
}


@pytest.fixture
def folder(tmp_path):
    for part in PARTS:
        shutil.copytree(STORED / part, tmp_path / "system", dirs_exist_ok=True)
    return tmp_path / "system"


def load_everything(folder):
    read_scales(Model.load(folder), folder, Schedule.of(folder).scales_digest)


@pytest.mark.parametrize("name", ["subwords.model", "model.safetensors", "scales.safetensors"])
def test_damage_to_a_binary_file_is_refused_by_name(name, folder, damaged_copies):
    load_everything(folder)
    for content in damaged_copies((folder / name).read_bytes(), every_byte_until=20, samples=50):
        (folder / name).write_bytes(content)
        with pytest.raises(InputError, match=f"{name}: .*damaged"):
            load_everything(folder)


@pytest.mark.parametrize("name", MANIFESTS)
def test_damage_to_a_manifest_is_refused_unless_it_says_the_same(name, folder, damaged_copies):
    whole = (folder / name).read_bytes()
    for content in damaged_copies(whole):
        (folder / name).write_bytes(content)
        try:
            MANIFESTS[name](folder)
        except InputError as error:
            assert str(error).startswith(str(folder / name))
        else:
            assert json.loads(content) == json.loads(whole)


@pytest.mark.parametrize("name", MANIFESTS)
def test_a_manifest_cannot_lose_its_checksum(name, folder):
    entries = json.loads((folder / name).read_bytes())
    without = {key: value for key, value in entries.items() if key != "checksum"}
    for changed in without, entries | {"version": entries["version"] - 1}:
        (folder / name).write_text(json.dumps(changed))
        with pytest.raises(InputError, match=f"{name}: .*checksum"):
            MANIFESTS[name](folder)


def test_a_saved_system_has_checksums(tmp_path):
    Model.load(STORED / "neural-version-1").save(tmp_path)
    Model.load(tmp_path)
    weights = tmp_path / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + bytes(4))
    with pytest.raises(InputError, match=r"model\.safetensors: .* checksum in system\.json"):
        Model.load(tmp_path)

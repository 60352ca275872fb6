"""The mapped models: damage anywhere is refused by name."""

import re
import shutil
import struct
from pathlib import Path

import pytest

from hybrid_mt import _native
from hybrid_mt.errors import InputError

STORED = Path(__file__).with_name("stored")
READERS = {
    "joint-model-version-3.bin": _native.JointModel,
    "table-version-2.bin": _native.PhraseTable,
    "language-model-version-2.bin": _native.NgramModel,
}
VERSION_AT, SECTION_COUNT_AT = 48, 52


@pytest.fixture
def assert_refused(tmp_path):
    def check(read, content, cause=""):
        path = tmp_path / "model.bin"
        path.unlink(missing_ok=True)
        path.write_bytes(content)
        with pytest.raises(InputError, match=f"^{re.escape(str(path))}: .*{cause}"):
            read(path)

    return check


def with_number(whole, place, number):
    return whole[:place] + struct.pack("<I", number) + whole[place + 4 :]


def with_the_check_turned_off(whole):
    """Each single change that could make a file pass for one that never had a checksum."""
    version, sections = struct.unpack_from("<II", whole, VERSION_AT)
    yield from (with_number(whole, VERSION_AT, older) for older in range(version))
    yield with_number(whole, SECTION_COUNT_AT, sections - 1)
    yield whole.replace(b"checksum", b"checksun")


@pytest.mark.parametrize("name", READERS)
def test_damage_anywhere_is_refused_by_name(name, damaged_copies, assert_refused):
    for content in damaged_copies((STORED / name).read_bytes()):
        assert_refused(READERS[name], content)


@pytest.mark.parametrize("name", READERS)
def test_a_file_cannot_lose_its_checksum(name, assert_refused):
    for content in with_the_check_turned_off((STORED / name).read_bytes()):
        assert_refused(READERS[name], content, "damaged")


def test_a_version_2_joint_model_keeps_the_checksum_that_it_has(assert_refused):
    whole = (STORED / "joint-model-version-2-with-checksum.bin").read_bytes()
    for content in with_the_check_turned_off(whole):
        assert_refused(_native.JointModel, content, "damaged")
    (last_biases,) = struct.unpack_from("<Q", whole, whole.rindex(b"2.output_biases") + 48)
    assert_refused(_native.JointModel, with_number(whole, last_biases, 1), "its checksum")


def test_a_large_file_is_checked_to_its_end(random_model, assert_refused):
    whole = random_model(embedding=200, hidden=600)[1].read_bytes()
    assert len(whole) > 5 << 20
    for place in (2 << 20) - 4, 2 << 20, 4 << 20, len(whole) - 68:
        assert_refused(_native.JointModel, with_number(whole, place, 1), "its checksum")


def test_the_check_can_be_skipped_but_not_by_a_misspelling(tmp_path, monkeypatch):
    whole = (STORED / "joint-model-version-3.bin").read_bytes()
    (tmp_path / "model").write_bytes(with_number(whole, len(whole) - 4, 1))
    monkeypatch.setenv("HYBRID_MT_CHECKSUMS", "skip")
    _native.JointModel(tmp_path / "model")
    monkeypatch.setenv("HYBRID_MT_CHECKSUMS", "no")
    with pytest.raises(InputError, match="'no'; it must be check or skip"):
        _native.JointModel(tmp_path / "model")


@pytest.mark.parametrize(
    ("name", "read"), [("table.bin", _native.PhraseTable), ("LM0.bin", _native.NgramModel)]
)
def test_a_zeroed_half_is_noticed_even_in_version_1(name, read, damaged_copies, assert_refused):
    assert_refused(read, next(damaged_copies((STORED / "version-1" / name).read_bytes())))


@pytest.mark.parametrize("name", ["table.bin", "LM0.bin", "NNJM0.bin"])
def test_translate_names_the_damaged_file_of_a_new_system(name, system, tmp_path, cli_error):
    path = Path(shutil.copytree(system, tmp_path / "system"), name)
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    error = cli_error("translate", path.parent, stdin="Die Katze\n")
    assert error.endswith(f"{path}: the file is damaged: it does not match its checksum")

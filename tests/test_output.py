import errno
import subprocess
import sys
from pathlib import Path

import pytest

from hybrid_mt import InputError
from hybrid_mt.runtime.output import new_file, new_folder, open_output


def test_a_full_disk_names_the_output_and_keeps_the_earlier_one(tmp_path):
    out = tmp_path / "out"
    out.write_text("earlier")
    with pytest.raises(OSError) as error, open_output(out, overwrite=True) as stream:
        stream.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert error.value.filename == str(out)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "earlier")]


def test_a_killed_writer_leaves_the_earlier_folder_and_is_cleared_up_later(tmp_path):
    out = tmp_path / "out"
    with new_folder(out) as folder:
        (folder / "file").write_text("earlier")
    script = (
        "import os, sys; from hybrid_mt.runtime.output import new_folder\n"
        "with new_folder(sys.argv[1], True, ['file']) as folder:\n"
        "    (folder / 'file').touch(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, out]).returncode == 9
    assert (out / "file").read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2

    with new_folder(out, True, ["file"]) as folder:
        (folder / "file").write_text("later")
        with new_folder(out, True, ["file"]):
            pass  # A second writer must not clear up after one that is still at work.
    assert (out / "file").read_text() == "later"
    assert list(tmp_path.iterdir()) == [out]


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    with pytest.raises(InputError, match="already exists"), open_output(tmp_path / "out"):
        (tmp_path / "out").write_text("another job's")
    assert (tmp_path / "out").read_text() == "another job's"


def test_an_interruption_between_the_renames_keeps_the_earlier_folder(tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "file").write_text("earlier")
    rename = Path.rename

    def interrupted(path, target):
        if path == staged:
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt), new_folder(tmp_path / "out", True, ["file"]) as staged:
        pass
    assert (tmp_path / "out" / "file").read_text() == "earlier"


@pytest.mark.parametrize("stage", [new_file, new_folder])
def test_a_dash_is_not_taken_for_a_file_name(stage):
    with pytest.raises(InputError, match="cannot go to a pipe"), stage("-"):
        pass

import shutil

import pytest

from hybrid_mt.memory.index import Index


def test_a_failing_writer_does_not_hide_the_first_error(tmp_path):
    index = Index.build(tmp_path / "index", "mark", [])
    with pytest.raises(OSError, match="the cause"), index.editing() as edits:
        shutil.rmtree(tmp_path / "index")
        edits.add(1, "word")
        raise OSError("the cause")

import pytest

from hybrid_mt.runtime.resources import BUILD_MEMORY_MB
from hybrid_mt.runtime.work import WorkFolder
from hybrid_mt.training.context import RunContext


@pytest.fixture
def context(tmp_path):
    work = WorkFolder(tmp_path / "work")
    return RunContext(work=work, threads=1, seed=1, memory_mb=BUILD_MEMORY_MB, device="cpu")

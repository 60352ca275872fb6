"""Two processes on one GPU. NCCL allows that only if it takes them to be on two machines."""

import re
import sys

import pytest

from hybrid_mt.cli.app import make_app
from tests.gpu.test_neural import losses
from tests.torch_runtime.test_torchrun import JOINT, NEURAL, perplexity

LAUNCHER = "-m torch.distributed.run --standalone --local-addr 127.0.0.1 --nproc-per-node 2"
ALONE_ON_A_MACHINE = "LOCAL_RANK=0 LOCAL_WORLD_SIZE=1"
APART = f"{ALONE_ON_A_MACHINE} NCCL_HOSTID=machine$RANK"


@pytest.fixture
def torchrun(python, tmp_path, toy_pairs, write_corpus, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, pairs in ("train", toy_pairs(141, 0)), ("dev", toy_pairs(10, 1)):
        write_corpus(tmp_path / name, pairs)
        (tmp_path / f"{name}.links").write_text("0-0 1-1 2-2\n" * len(pairs))

    def run(command, variables):
        script = f"{variables} exec {sys.executable} -m hybrid_mt {command} --device cuda --out two"
        local = {"GLOO_SOCKET_IFNAME": "lo", "NCCL_SOCKET_IFNAME": "lo", "NCCL_IB_DISABLE": "1"}
        return python(*LAUNCHER.split(), "--no-python", "sh", "-c", script, cwd=tmp_path, **local)

    return run


@pytest.mark.parametrize(
    ("command", "result"),
    [(JOINT, perplexity), (f"{NEURAL} --dropout 0", losses)],
    ids=["joint", "neural"],
)
def test_two_processes_give_the_model_of_one(command, result, torchrun, tmp_path):
    done = torchrun(command, APART)
    assert done.returncode == 0 and "Training in 2 processes (cuda)" in done.stderr, done.stderr
    make_app()(f"{command} --device cuda --out one".split(), standalone_mode=False)
    assert result(tmp_path / "two") == pytest.approx(result(tmp_path / "one"), rel=0.02)


def test_a_failure_of_nccl_is_an_error_line(torchrun, tmp_path):
    done = torchrun(JOINT, ALONE_ON_A_MACHINE)
    assert re.search(r"^error: .*NCCL", done.stderr, re.MULTILINE), done.stderr
    assert done.returncode and not (tmp_path / "two").exists()

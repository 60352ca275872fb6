import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hybrid_mt.cli.app import make_app
from hybrid_mt.nnjm import AlignedFiles, JointScorer

ROOT = Path(__file__).resolve().parents[2]

JOINT_TEXT = "-s de -t en --alignment train.links --dev dev --dev-alignment dev.links"
JOINT_TEXT += " --device cpu --threads 1"
# The text has 1,135 examples, so an epoch's last batch has one: nothing for process 0.
JOINT = f"nnjm train train {JOINT_TEXT} --embedding 8 --hidden 16 --batch 189 --learning-rate 0.01"
NEURAL_TEXT = "--device cpu --corpus train --dev dev --validate-every 4 --threads 2"
NEURAL = f"nmt train -s de -t en {NEURAL_TEXT} --embedding 8 --hidden 8 --vocabulary 400"
NEURAL += " --epochs 5 --learning-rate 0.3"
ADAPT = f"nnjm adapt ../alone/joint {JOINT_TEXT} --in-domain train --batch 189"
FINE_TUNE = f"nmt fine-tune ../alone/neural {NEURAL_TEXT} --epochs 2"

# By the name of the output. These also run in one process.
COMPARED = {
    "joint": JOINT,
    "neural": NEURAL,
    "stalled": f"{JOINT} --dev odd --epochs 30 --patience 1 --learning-rate 0.05",
    "fine-tuned": f"{ADAPT} --method fine-tune",
    "ndam": f"{ADAPT} --method ndam-v1 --out-domain dev --out-domain-alignment dev.links",
    "linear": "nnjm adapt ../alone/joint ../alone/stalled --method linear -s de -t en --dev dev"
    " --dev-alignment dev.links",
    "neural-tuned": FINE_TUNE,
}


def both(command, out, faults=(None, None), only_second=""):
    words = [*command.split(), "--out", out]
    return [(words, faults[0]), ([*words, *only_second.split()], faults[1])]


PLAN = {name: both(command, name) for name, command in COMPARED.items()} | {
    "joint stopped": both(f"{JOINT} --checkpoint saved", "joint-resumed", ["full disk"] * 2),
    "joint resumed": both(f"{JOINT} --checkpoint saved", "joint-resumed"),
    "neural stopped": both(NEURAL, "neural-resumed", ["full disk"] * 2),
    "neural resumed": both(NEURAL, "neural-resumed"),
    "timed": both(f"{NEURAL} --minutes 0.1", "timed", ["slow clock", "fast clock"]),
    "threads": both(f"{NEURAL} --epochs 1 --threads 6", "threads"),
    "joint diverges": both(f"{JOINT} --learning-rate 1e30", "failed"),
    "neural diverges": both(f"{NEURAL} --learning-rate 1e37", "diverged"),
    "joint data": both(JOINT, "failed", only_second="--dev odd"),
    "neural data": both(NEURAL, "failed", only_second="--dev odd"),
    "joint setting": both(JOINT, "failed", only_second="--hidden 17"),
    "neural setting": both(NEURAL, "failed", only_second="--seed 2"),
    "missing": both(JOINT, "failed", only_second="--alignment absent"),
    "bad links": both(f"{JOINT} --alignment dev.links", "failed"),
    "taken": both(JOINT, "joint"),
    "vanished": both(JOINT, "failed", [None, "vanish"]),
}


def torchrun(*arguments, cwd):
    launcher = "-m torch.distributed.run --standalone --local-addr 127.0.0.1 --nproc-per-node 2"
    done = subprocess.run(
        [sys.executable, *launcher.split(), *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": str(ROOT), "GLOO_SOCKET_IFNAME": "lo"},
        cwd=cwd,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def text(tmp_path_factory, toy_pairs, write_corpus):
    folder = tmp_path_factory.mktemp("text")
    for name, pairs in ("train", toy_pairs(141, 0)), ("dev", toy_pairs(10, 1)):
        write_corpus(folder / name, pairs)
        (folder / f"{name}.links").write_text("0-0 1-1 2-2\n" * len(pairs))
    write_corpus(folder / "odd", [(source, source) for source, _ in toy_pairs(10, 1)])
    return folder


@pytest.fixture(scope="module")
def alone(tmp_path_factory, text):
    """What one process makes. The models in it are also those that are adapted."""
    folder = shutil.copytree(text, tmp_path_factory.mktemp("machines") / "alone")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr("hybrid_mt.nnjm.loop.has_bfloat16", lambda device: False)  # As the workers.
        for name, command in COMPARED.items():
            make_app()([*command.split(), "--out", name], standalone_mode=False)
    return folder


class Run:
    def __init__(self, root):
        self.leader, self.follower = root / "machine0", root / "machine1"
        self.first, self.second = (
            json.loads((root / f"results{rank}.json").read_text()) for rank in (0, 1)
        )

    def error(self, name):
        lines = self.first[name]["stderr"].splitlines()
        (line,) = (line for line in lines if line.startswith("error: "))
        assert self.first[name]["status"] == 1
        return line


@pytest.fixture(scope="module")
def run(text, alone):
    root = alone.parent
    for rank in 0, 1:
        shutil.copytree(text, root / f"machine{rank}")
    (root / "plan.json").write_text(json.dumps(PLAN))
    torchrun(Path(__file__).with_name("worker.py"), root, cwd=root)
    return Run(root)


def perplexity(model):
    dev = AlignedFiles(*(model.with_name(f"dev.{side}") for side in ("de", "en", "links")))
    return JointScorer(model).score_corpus(dev).perplexity


def made(system):
    return json.loads((system / "system.json").read_text())["made"]


def losses(system):
    return [validation["loss"] for validation in made(system)["validations"]]


def test_the_command_in_the_manual_trains_a_joint_model(text, alone, tmp_path):
    folder = shutil.copytree(text, tmp_path / "machine")
    log = torchrun("-m", "hybrid_mt", *JOINT.split(), "--out", "joint", cwd=folder)
    assert log.count("Training in 2 processes") == log.count("Joint model, epoch 1: dev") == 1
    assert perplexity(folder / "joint") == pytest.approx(perplexity(alone / "joint"), rel=0.02)


@pytest.mark.parametrize("name", ["joint", "stalled", "fine-tuned", "ndam", "linear"])
def test_two_processes_give_the_joint_model_of_one(run, alone, name):
    assert perplexity(run.leader / name) == pytest.approx(perplexity(alone / name), rel=1e-3)


@pytest.mark.parametrize("name", ["neural", "neural-tuned"])
def test_two_processes_give_the_neural_system_of_one(run, alone, name):
    expected = losses(alone / name)
    assert expected[-1] < expected[0] - 0.05
    assert losses(run.leader / name) == pytest.approx(expected, abs=1e-4)


def test_the_second_process_is_silent_writes_nothing_and_ends_as_the_first(run, text):
    assert len(run.second) == len(PLAN) - 1
    for name, result in run.second.items():
        assert (result["stderr"], result["status"]) == ("", run.first[name]["status"]), name
    assert {path.name for path in run.follower.iterdir()} == {path.name for path in text.iterdir()}


def test_all_stop_early_together(run):
    assert run.first["stalled"]["status"] == 0
    assert 1 < run.first["stalled"]["stderr"].count("Joint model, epoch") < 30


def test_the_leaders_clock_ends_the_run(run):
    record = made(run.leader / "timed")
    assert record["ended_by"] == "minutes" and record["validations"][-1]["updates"] == 4


def test_a_machines_threads_are_shared(run):
    assert run.first["threads"]["threads"] == run.second["threads"]["threads"] == [3]


@pytest.mark.parametrize(
    ("kind", "weights", "notice"),
    [("joint", "", "resuming after epoch 2"), ("neural", "model.safetensors", "Resuming after 4")],
)
def test_a_run_resumes_from_the_leaders_disk_alone(run, kind, weights, notice):
    assert "No space left" in run.error(f"{kind} stopped")
    assert notice in run.first[f"{kind} resumed"]["stderr"]
    resumed, unbroken = (run.leader / name / weights for name in (f"{kind}-resumed", kind))
    assert resumed.read_bytes() == unbroken.read_bytes()
    if kind == "neural":  # The kept weights may be from before the stop.
        assert losses(resumed.parent) == losses(unbroken.parent)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("joint diverges", "error: joint-model training diverged in epoch 1"),
        ("neural diverges", "error: training diverged"),
        ("joint data", "process 1 differs from process 0 in odd.en"),
        ("neural data", "process 1 differs from process 0 in number of input files: 6, not 4"),
        ("joint setting", "process 1 differs from process 0 in hidden: 17, not 16"),
        ("neural setting", "process 1 differs from process 0 in seed: 2, not 1"),
        ("missing", "error: process 1: absent: No such file"),
        ("bad links", "unequal line counts"),
        ("taken", "error: joint: already exists; choose another name or pass --overwrite"),
        ("vanished", "process 0 lost contact"),
    ],
)
def test_a_failure_is_one_line_and_leaves_no_output(run, name, cause):
    assert cause in run.error(name)
    assert not list(run.leader.glob("*failed*")) and not (run.leader / "diverged").exists()


@pytest.mark.parametrize("command", ["train", "nnjm export", "nmt calibrate"])
def test_other_commands_are_refused(command, cli_error, monkeypatch):
    monkeypatch.setenv("TORCHELASTIC_RUN_ID", "test")
    monkeypatch.setenv("WORLD_SIZE", "2")
    assert "without torchrun" in cli_error(*command.split())

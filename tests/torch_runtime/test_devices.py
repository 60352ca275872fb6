import pytest
import torch

from hybrid_mt import InputError
from hybrid_mt.cli.app import make_app
from hybrid_mt.runtime.torch.hardware import choose_device
from hybrid_mt.runtime.torch.team import Team, working_in


@pytest.mark.parametrize(
    "command",
    [
        "nnjm train absent.tsv --alignment absent",
        "nnjm adapt absent --method fine-tune --in-domain absent.tsv --alignment absent",
        "train --in-domain absent.tsv",
        "nmt train --corpus absent --dev absent",
    ],
)
def test_a_missing_gpu_is_noticed_before_the_missing_data(command, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="no CUDA device"):
        make_app()(f"{command} -s de -t en --out out --device cuda".split(), standalone_mode=False)
    assert not list(tmp_path.iterdir())


def test_each_process_takes_the_gpu_of_its_local_rank(monkeypatch):
    team = Team()
    team.rank, team.size, team.local_rank, team.local_size = 3, 4, 1, 2
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    with working_in(team):
        assert choose_device("cuda") == torch.device("cuda", 1)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
        with pytest.raises(InputError, match="this machine has 1 for 2"):
            choose_device("cuda")
        assert choose_device("cpu") == torch.device("cpu")


def test_a_gpu_is_taken_only_when_asked_for(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    assert choose_device("cuda") == torch.device("cuda", 0)
    assert choose_device("auto") == torch.device("cpu")

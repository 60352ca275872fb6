"""The two systems of the multi study, from its work folder. One that is not there is trained."""

from pathlib import Path

from ablation.neural import generic_model
from ablation.phrase_based import tuned_system
from ablation.plan import PhraseBased, Plan
from ablation.results import Results
from ablation.runner import Runner
from ablation.running import for_own_text
from ablation.task import Task

SYSTEMS = ("neural", "phrase-based")


def multi_runner(data: Path, work: Path) -> Runner:
    here = Path(__file__).parent
    task = Task(Plan.read(here / "studies/multi.toml"), data, work)
    return for_own_text(Runner(task, Results(here / "results/multi"), 2, "auto"))


def system_of(runner: Runner, name: str) -> Path:
    system = runner.task.plan.system(name)
    if isinstance(system, PhraseBased):
        return tuned_system(runner, name, system, 1)
    return generic_model(runner)

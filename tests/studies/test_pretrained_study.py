import json

from ablation.plan import Plan

from tests.fixtures.pretrained import make_marian

STUDY = """
title = "Pretrained"
source = "de"
target = "en"

[corpora]
in_domain = ["own/train"]
dev = ["own/dev"]
test = ["own/test"]

[systems]
alone = { kind = "pretrained", model = "tiny" }
tuned = { like = "alone", minutes = 0.01 }
hybrid = { pretrained = "tiny", pretrained_minutes = 2 }
"""


def test_a_model_runs_alone_and_fine_tuned(new_study):
    study = new_study(STUDY)
    make_marian(study.folder / "tiny", "de", "en")
    assert study.report("--systems", "alone", "tuned")["not_run"] == ["hybrid"]
    alone, tuned = (
        json.loads((study.results / f"{n}.json").read_text()) for n in ("alone", "tuned")
    )
    assert alone["made"] == {"model": "tiny", "fine_tuning": None}
    assert tuned["made"]["fine_tuning"]["updates"] > 0 and list(tuned["dev_bleu"]) == ["1"]


def test_a_phrase_based_system_passes_its_model_to_train(new_study):
    options = Plan.read(new_study(STUDY).file).system("hybrid").training_options()
    assert options == {"pretrained": "tiny", "pretrained_minutes": 2}

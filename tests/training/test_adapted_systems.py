"""Every adaptation method of `train`, with one work folder for them all."""

import json
import logging
import threading
from itertools import cycle
from typing import get_args

import numpy as np
import pytest

import hybrid_mt
from hybrid_mt import InputError, Translator
from hybrid_mt.nnjm import AdaptationSettings, JointModelSettings, JointScorer, train_joint_model
from hybrid_mt.nnjm.settings import AdaptationMethod
from hybrid_mt.training.methods import LanguageModelMethod, TableMethod
from hybrid_mt.training.table_stage import phrase_table

SMALL = JointModelSettings(
    embedding=12, hidden=24, epochs=3, batch=100, noise_samples=20, learning_rate=0.01
)
# Each method once, and each beside other partners.
COMBINATIONS = list(
    zip(
        ["in-domain", "concatenation", *get_args(AdaptationMethod)],
        reversed(get_args(TableMethod)),
        cycle(method for method in get_args(LanguageModelMethod) if method != "auto"),
        strict=False,
    )
)


@pytest.fixture(scope="module")
def train(tmp_path_factory, toy_pairs, write_corpus):
    """Outside the domain there are other nouns, and a mouse is more often a rodent."""
    folder = tmp_path_factory.mktemp("adapted")
    foreign = [{"Maus": "rodent", "Wolke": "cloud"}, {"Maus": "rodent", "Insel": "island"}]
    corpora = {
        "in_domain": write_corpus(folder / "own", toy_pairs(300, 1)),
        "dev": write_corpus(folder / "dev", toy_pairs(40, 2)),
        "out_domain": [
            write_corpus(folder / f"other{seed}", toy_pairs(200 + 100 * seed, seed, nouns))
            for seed, nouns in enumerate(foreign)
        ],
    }

    def run(**options):
        options = {"tuning_iterations": 0, "nnjm_settings": SMALL, "threads": 1} | options
        out = folder / "system"
        hybrid_mt.train(
            "de", "en", **corpora, out=out, work_dir=folder / "work", overwrite=True, **options
        )
        return out

    return run


def made(system):
    return json.loads((system / "system.json").read_text())["made"]


@pytest.mark.parametrize(("nnjm", "tables", "lm"), COMBINATIONS)
def test_an_adapted_system_keeps_the_domains_terms_and_gains_words(train, nnjm, tables, lm):
    system = train(nnjm=nnjm, tables=tables, lm=lm, tuning_iterations=2)
    translator = Translator(system)
    assert translator.translate("Die Katze hat die Maus gesehen.") == "The cat has seen the mouse."
    assert ("cloud" in translator.translate("die Wolke")) == (tables != "in-domain")
    features = translator.n_best("die Katze", 1)[0].features
    assert ("NNJM0" in features, "NNJM1" in features) == (True, nnjm == "log-linear")
    assert ("LM0" in features, "LM1" in features) == (True, lm == "log-linear")
    assert made(system)["methods"] == {"nnjm": nnjm, "tables": tables, "lm": lm}


def test_the_default_system_is_adapted_and_sized_to_the_text(train):
    system = train(nnjm_settings=None, tuning_iterations=2)
    record = made(system)
    recipe = {"nnjm": "nfm-1", "tables": "instance-weighting", "lm": "log-linear"}
    assert record["methods"] == recipe
    assert (record["nnjm"]["settings"]["hidden"], record["nnjm"]["settings"]["batch"]) == (256, 250)
    translated = Translator(system).translate("Die Wolke hat die Maus gesehen.")
    assert translated == "The cloud has seen the mouse."


def test_fusion_reads_the_other_text_that_is_most_like_the_domain(
    tmp_path, toy_pairs, write_corpus, monkeypatch
):
    foreign = toy_pairs(400, 2, {"Wolke": "cloud", "Insel": "island"})
    other = write_corpus(tmp_path / "other", foreign[:200] + toy_pairs(200, 3) + foreign[200:])
    own, read = write_corpus(tmp_path / "own", toy_pairs(300, 1)), []

    def remember(files, *others, **options):
        read.append([path.read_text().splitlines() for path in files])
        return train_joint_model(files, *others, **options)

    monkeypatch.setattr("hybrid_mt.training.joint_stage.train_joint_model", remember)
    monkeypatch.setattr("hybrid_mt.training.recipe._LEAST_OTHER_WORDS", 600)
    monkeypatch.setattr("hybrid_mt.training.recipe._OTHER_WORDS_RATIO", 0)
    monkeypatch.setattr("hybrid_mt.training.recipe._WORDS_TO_SHRINK", [(0, 0)])
    out = tmp_path / "system"
    hybrid_mt.train(
        "de", "en", in_domain=own, out_domain=other, out=out, tuning_iterations=0, threads=1
    )
    sources, targets, links = read[-1]
    assert len(sources) == len(targets) == len(links)
    assert 580 < sum(len(line.split()) + 1 for line in targets) <= 600
    assert not {"cloud", "island"} & set(" ".join(targets).split())


def test_a_named_method_replaces_only_its_own_default(train):
    methods = made(train(nnjm="none", tables="fill-up"))["methods"]
    assert methods == {"nnjm": "none", "tables": "fill-up", "lm": "log-linear"}


def test_log_linear_scores_with_the_mixture_and_the_concatenation(train):
    def scores(lm):
        (best,) = Translator(train(nnjm="none", lm=lm)).n_best("die Wolke", 1)
        assert best.text == "the cloud"
        return [value for name, (value, *_) in best.features.items() if name.startswith("LM")]

    apart = scores("interpolation") + scores("concatenation")
    assert apart[0] < apart[1] - 0.5  # The word is foreign to the domain.
    assert scores("log-linear") == pytest.approx(apart)


@pytest.mark.parametrize("nnjm", ["ndam-v2", "linear", "nfm-1"])
def test_the_decoder_scores_as_the_model_does(train, nnjm):
    system = train(nnjm=nnjm)
    (best,) = Translator(system).n_best("die Wolke", 1)
    assert best.text == "the cloud"
    scorer = JointScorer(system / "NNJM0.bin")
    source = scorer.source_ids(["<s>"] * 4 + ["die", "<unk_o>"] + ["</s>"] * 5)
    target = scorer.target_ids(["<s>"] * 4 + ["the", "<unk_o>", "</s>"])
    assert scorer.target_ids(["cloud"]) == target[-2:-1] != scorer.target_ids(["<unk>"])
    ngrams = np.array([source[i : i + 9] + target[i : i + 5] for i in range(3)])
    assert best.features["NNJM0"] == pytest.approx([scorer.score_ngrams(ngrams).sum()], abs=1e-4)


@pytest.fixture
def stages_run(train, caplog):
    def run(**options):
        caplog.clear()
        with caplog.at_level(logging.DEBUG, "hybrid_mt.runtime.work"):
            train(seed=7, **options)
        return [line.split(": done")[0] for line in caplog.messages if ": done in" in line]

    return run


def test_only_the_stages_that_a_change_reaches_are_run_again(stages_run):
    stages_run(nnjm="linear")
    assert stages_run(nnjm="log-linear") == stages_run(nnjm="in-domain") == []
    assert stages_run(nnjm="nfm-2") == ["Adapting the joint model (nfm-2)"]
    assert stages_run(nnjm="ndam-v1") == ["Adapting the joint model (ndam-v1)"]
    other = AdaptationSettings(ndam_lambda=0.9)
    assert stages_run(nnjm="nfm-2", adaptation=other) == []
    assert stages_run(nnjm="ndam-v1", adaptation=other) == ["Adapting the joint model (ndam-v1)"]


def test_another_share_is_selected_without_scoring_again(stages_run, monkeypatch):
    assert "Scoring out-of-domain text" in stages_run(nnjm="none", select="mml", keep=50)
    monkeypatch.delattr("hybrid_mt.selection.run.learned_scores")
    assert stages_run(nnjm="none", select="mml", keep="40%")[0] == "Selecting out-of-domain text"


@pytest.mark.parametrize(("select", "corpora"), [({}, 3), ({"select": "mml", "keep": 100}, 2)])
def test_each_corpus_is_weighed_unless_a_selection_joins_them(train, select, corpora):
    record = made(train(nnjm="linear", tables="interpolation", lm="interpolation", **select))
    weights = record["lm"]["weights"]
    assert len(weights) == corpora and weights[0] > 0.8
    assert record["nnjm"]["report"]["weights"][0] > 0.8


@pytest.mark.parametrize(
    "method",
    [{"nnjm": "nfm-1"}, {"tables": "fill-up"}, {"lm": "interpolation"}, {"lm": "log-linear"}],
)
def test_adapting_needs_other_text(corpus, tmp_path, method):
    with pytest.raises(InputError, match="makes use of `out_domain`, and none is given"):
        hybrid_mt.train("de", "en", in_domain=corpus, out=tmp_path / "system", **method)


def test_stages_that_share_the_cores_build_the_same_models(
    tmp_path, toy_pairs, write_corpus, monkeypatch
):
    monkeypatch.setattr("hybrid_mt.training.recipe._WORDS_TO_SHRINK", [(0, 0)])
    own = write_corpus(tmp_path / "own", toy_pairs(100, 1))
    other = write_corpus(tmp_path / "other", toy_pairs(100, 2, {"Wolke": "cloud"}))
    builders = []

    def remember(*arguments):
        builders.append(threading.current_thread())
        return phrase_table(*arguments)

    monkeypatch.setattr("hybrid_mt.training.count_models.phrase_table", remember)
    models, in_background = [], []
    for threads in 1, 2:
        out, builders[:] = tmp_path / str(threads), []
        options = {"out": out, "tuning_iterations": 0, "threads": threads}
        hybrid_mt.train("de", "en", in_domain=own, out_domain=other, **options)
        models.append([(out / name).read_bytes() for name in ("table.bin", "LM0.bin", "LM1.bin")])
        in_background.append(builders[0] is not threading.current_thread())
    assert in_background == [False, True]
    assert models[0] == models[1]

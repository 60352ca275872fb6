"""Systems stored by earlier releases. Never rebuild one: add a folder for a new format."""

import json
import shutil
from operator import mul
from pathlib import Path

import pytest

from hybrid_mt import Memory, Translator
from hybrid_mt.nnjm import JointScorer
from hybrid_mt.text import TextProcessor

VERSION_1 = Path(__file__).with_name("stored") / "version-1"
LINE = "Die alte Katze hat die Uhr gesehen."


@pytest.fixture
def memory(tmp_path):
    """A copy, since opening a memory writes to it."""
    return shutil.copytree(VERSION_1.with_name("memory-version-1"), tmp_path / "memory")


def test_a_version_1_system_translates_and_scores_as_when_it_was_stored():
    translator = Translator(VERSION_1)
    (best,) = translator.n_best("Die alte Katze hat die Wolke gesehen.", 1)
    assert best.text == "The old cat has seen the Wolke."
    expected = {
        "LexicalReordering0": (-0.7592, 0.0, -1.0429, -0.085, 0.0, -0.2721),
        "Distortion0": (-6.0,),
        "LM0": (-17.5408,),
        "NNJM0": (-15.0795,),
        "WordPenalty0": (-8.0,),
        "PhrasePenalty0": (7.0,),
        "TranslationModel0": (-0.7045, 0.0, -0.799, -0.3398),
    }
    assert best.features == {name: pytest.approx(v, abs=1e-3) for name, v in expected.items()}


def test_a_version_2_system_has_learnt_its_phrases_for_any_number(tmp_path):
    """Its folder holds only the files that differ from version 1's."""
    for part in VERSION_1, VERSION_1.with_name("version-2"):
        shutil.copytree(part, tmp_path / "system", dirs_exist_ok=True)
    (best,) = Translator(tmp_path / "system").n_best("Die Kiste hat 2.004 mg.", 1)
    assert best.text == "The box amounts to 2,004 mg."
    assert best.features["LM0"] == pytest.approx([-2.1523], abs=1e-3)


def test_a_version_3_system_has_a_pretrained_model_and_weights_for_drafts(tmp_path):
    for part in "version-1", "version-2", "version-3":
        shutil.copytree(VERSION_1.with_name(part), tmp_path / "system", dirs_exist_ok=True)
    shutil.copytree(VERSION_1.with_name("pretrained-version-1"), tmp_path / "system/pretrained")
    translator, line = Translator(tmp_path / "system"), "Die Kiste hat die Wolke gesehen."
    assert translator.explain(line).draft
    (best,) = translator.n_best(line, 1, draft="The box has seen the cloud.")
    assert best.text == "The box has seen the cloud."
    # The stored weights belong to these values, in this order.
    assert best.features["Drafts0"][:13] == (0, 0, -1, -2, 7, 7, 7, 1, 1, 0, 0, 0, 0)
    weights = json.loads((tmp_path / "system/system.json").read_bytes())["draft_weights"]["given"]
    products = (map(mul, weights[name], values) for name, values in best.features.items())
    assert best.score == pytest.approx(sum(map(sum, products)), abs=1e-3)


def test_a_version_1_system_gets_the_tokens_that_it_was_trained_on():
    """The rules for protected tokens are code: a change to them must branch on the version."""
    expected = json.loads(VERSION_1.with_name("version-1-tokens.json").read_bytes())
    processor = TextProcessor.load(VERSION_1 / "source-text")
    assert {line: processor.encode(line) for line in expected} == expected


def test_version_1_text_rules_leave_chinese_unsegmented():
    processor = TextProcessor.load(VERSION_1.with_name("text-version-1-chinese"))
    assert processor.encode("我们喜欢中文，ＡＢＣ。") == "我们喜欢中文 ， ＡＢＣ。"


def test_version_2_text_rules_keep_their_words_clitics_and_punctuation():
    """It has a little of each. Another ICU or other affixes must branch on the version."""
    expected = json.loads(VERSION_1.with_name("text-version-2-tokens.json").read_bytes())
    processor = TextProcessor.load(VERSION_1.with_name("text-version-2"))
    assert {line: processor.encode(line) for line in expected} == expected
    assert processor.detokenise("形式 : GIMP で 開く .") == "形式: GIMP で開く。"


@pytest.mark.parametrize("version", ["2", "2-with-checksum", "3"])
def test_a_joint_model_scores_as_its_torch_model_did(version, tmp_path):
    """A fused and a plain network, interpolated, with listed, rare and unseen words."""
    ngrams = tmp_path / "ngrams"
    ngrams.write_text(
        "<s> Haus </s> <s> house\n<s> selten Haus house rare\nneu selten neu rare new\n"
    )
    (scores,) = JointScorer(VERSION_1.with_name(f"joint-model-version-{version}.bin")).score_file(
        ngrams
    )
    assert scores == pytest.approx([3.7613, -0.6879, 0.7172], abs=1e-4)


@pytest.mark.parametrize(
    ("name", "stored"),
    [
        ("table.bin", "table-version-2.bin"),
        ("LM0.bin", "language-model-version-2.bin"),
    ],
)
def test_a_version_2_model_scores_as_the_version_1_that_it_was_made_from(name, stored, tmp_path):
    system = shutil.copytree(VERSION_1, tmp_path / "system")
    shutil.copyfile(VERSION_1.with_name(stored), system / name)
    (old,), (new,) = (Translator(folder).n_best(LINE, 1) for folder in (VERSION_1, system))
    assert new.text == old.text
    assert new.features == {key: pytest.approx(v, abs=1e-4) for key, v in old.features.items()}


def test_a_version_1_memory_keeps_its_pairs_and_their_order(memory):
    with Memory(memory) as opened:
        pairs = list(opened)
        assert len(pairs) == 14
        assert pairs[-2:] == [("Die Wolke", "The cloud"), ("Die Wolke", "The Cloud ☁")]
        assert [own.target for own in opened.search("Die Wolke")] == ["The Cloud ☁"]
        assert [(own.target, round(own.similarity, 3)) for own in opened.search(LINE, 2)] == [
            ("The old lamp has seen the new cup.", 0.577),
            ("The lamp has bought the cup.", 0.328),
        ]
        opened.add(LINE, "New")
        assert opened.search(LINE)[0].target == "New"


def test_stored_memory_weights_meet_the_values_that_they_were_tuned_on(memory, tmp_path):
    system = shutil.copytree(VERSION_1, tmp_path / "system")
    manifest = json.loads((system / "system.json").read_bytes())
    manifest["memory_weights"] = [0.1, 0.2, 0.1, 0, -0.3, -0.1, -0.1, -0.3, *[0.3] * 4, *[0.1] * 4]
    (system / "system.json").write_text(json.dumps(manifest))
    (best,) = Translator(system, memory=memory, matches=5).n_best(LINE, 1)
    assert best.text == "The old lamp has seen the clock."
    of_phrases = [2.309, 1.333, 2.309, 2.309, 1, 1, 4.619, 2.667]
    of_ngrams = [2.667, 2.333, 1.667, 1.333, 2.422, 1.525, 0.577, 0.462]
    assert best.features["Memory0"] == pytest.approx(of_phrases + of_ngrams, abs=1e-3)


def test_a_version_1_neural_system_scores_as_when_it_was_stored_and_keeps_its_schedule(memory):
    system = VERSION_1.with_name("neural-version-1")
    (best,) = Translator(system).n_best(LINE, 1)
    assert best.text == "The old cat has seen the clock."
    assert best.features["NMT0"] == pytest.approx([-0.003696], abs=2e-5)
    adapted = Translator(system, memory=memory).explain(LINE)
    assert (adapted.action, adapted.rate, adapted.epochs) == ("adapted", 0.1, 1)
    (best,) = Translator(system, memory=memory).n_best(LINE, 1)
    assert best.features["NMT0"] == pytest.approx([-0.003728], abs=2e-5)


@pytest.mark.parametrize(
    "newer",
    [
        [],
        ["neural-version-2"],
        ["neural-version-2", "neural-schedule-version-3"],
    ],
)
def test_later_neural_versions_adapt_with_their_scales(newer, memory, tmp_path):
    """Each folder holds only the files that its version changed."""
    for part in "neural-version-1", "neural-schedule-version-2", *newer:
        shutil.copytree(VERSION_1.with_name(part), tmp_path / "system", dirs_exist_ok=True)
    (best,) = Translator(tmp_path / "system", memory=memory).n_best(LINE, 1)
    assert best.features["NMT0"] == pytest.approx([-0.003830], abs=2e-5)

"""Systems stored by earlier releases. Never rebuild one: add a folder for a new format."""

import json
from pathlib import Path

import pytest

from hybrid_mt import Translator
from hybrid_mt.nnjm import JointScorer
from hybrid_mt.text import TextProcessor

VERSION_1 = Path(__file__).with_name("stored") / "version-1"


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


def test_a_version_1_system_gets_the_tokens_that_it_was_trained_on():
    """The rules for protected tokens are code: a change to them must branch on the version."""
    expected = json.loads(VERSION_1.with_name("version-1-tokens.json").read_bytes())
    processor = TextProcessor.load(VERSION_1 / "source-text")
    assert {line: processor.encode(line) for line in expected} == expected


def test_a_version_2_joint_model_scores_as_its_torch_model_did(tmp_path):
    """A fused and a plain network, interpolated, with listed, rare and unseen words."""
    ngrams = tmp_path / "ngrams"
    ngrams.write_text(
        "<s> Haus </s> <s> house\n<s> selten Haus house rare\nneu selten neu rare new\n"
    )
    (scores,) = JointScorer(VERSION_1.with_name("joint-model-version-2.bin")).score_file(ngrams)
    assert scores == pytest.approx([3.7613, -0.6879, 0.7172], abs=1e-4)

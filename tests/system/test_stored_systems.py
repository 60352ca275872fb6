"""Systems stored by earlier releases. Never rebuild one: add a folder for a new format."""

import json
from pathlib import Path

import pytest

from hybrid_mt import Translator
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

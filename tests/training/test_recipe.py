"""What `train` chooses, for each size of text."""

import random

import pytest

from hybrid_mt.training.recipe import Methods, fused_settings, scaled_settings

BOTH = ["in-domain", "out-domain"]


@pytest.mark.parametrize(
    ("inside", "outside", "parts", "expected"),
    [
        (1, 0, ["in-domain"], (64, 256, 250, 8)),
        (99_999, 10**7, ["in-domain"], (64, 256, 250, 8)),
        (249_999, 10**7, ["in-domain"], (64, 256, 500, 5)),
        (250_000, 0, ["in-domain"], (96, 384, 500, 5)),
        (100_000, 400_000, BOTH, (64, 256, 500, 4)),
        (100_000, 6_000_000, ["out-domain"], (64, 256, 1000, 1)),
        (1_500_000, 5_000_000, BOTH, (150, 750, 1000, 2)),
        (50_000_000, 10**9, ["in-domain"], (150, 750, 1000, 4)),
    ],
)
def test_size_follows_the_domain_and_schedule_the_models_own_text(inside, outside, parts, expected):
    examples = {"in-domain": inside, "out-domain": outside}
    settings = scaled_settings(examples, parts)
    epochs = settings.epochs_over(sum(examples[part] for part in parts))
    assert (settings.embedding, settings.hidden, settings.batch, epochs) == expected


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        (10**5, (256, 256, 1.2e6)),
        (10**6, (384, 256, 1.5e6)),
        (1_500_000, (384, 256, 2.25e6)),
        (4_000_000, (750, 384, 6e6)),
    ],
)
def test_fusion_joins_small_networks(inside, expected):
    own, other = fused_settings({"in-domain": inside, "out-domain": 10**8})
    assert (own.hidden, other.hidden, other.max_examples) == expected
    assert own.max_examples is None


def test_a_long_other_text_is_read_once_or_within_the_budget():
    numbers = random.Random(1)
    for _ in range(200):
        examples = {part: int(10 ** numbers.uniform(0, 9)) for part in BOTH}
        outside = examples["out-domain"]
        epochs = scaled_settings(examples, ["out-domain"]).epochs_over(outside)
        assert outside <= epochs * outside <= max(outside, 14_000_000)


@pytest.mark.parametrize(
    ("given", "outside", "memory_mb", "expected"),
    [
        ("auto", 5_000_000, 4000, "log-linear"),
        ("auto", 99_000_000, 4000, "concatenation"),
        ("auto", 99_000_000, 17_500, "log-linear"),
        ("interpolation", 99_000_000, 4000, "interpolation"),
        ("auto", 0, 1, "in-domain"),
    ],
)
def test_the_default_language_model_keeps_within_the_budget(
    caplog, given, outside, memory_mb, expected
):
    words = {"in-domain": 1_000_000, "out-domain": outside}
    assert Methods("auto", "auto", given).resolved(words, memory_mb).lm == expected
    assert ("needs about `memory_mb=17500`" in caplog.text) == (expected == "concatenation")

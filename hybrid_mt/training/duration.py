"""A rough guess at how long the rest of `train` takes."""

from collections.abc import Iterator, Mapping

from hybrid_mt.nnjm import JointModelSettings
from hybrid_mt.training.plan import TrainingPlan
from hybrid_mt.training.recipe import (
    UNADAPTED,
    Methods,
    fused_settings,
    scaled_adaptation,
    scaled_settings,
    shrinks,
)

# Seconds on one core, for each target word.
_ALIGNING, _TABLE, _COMBINING, _LANGUAGE_MODEL = 3e-6, 2e-6, 7e-6, 1.5e-6
_DECODING, _DECODING_JOINTLY = 3e-4, 6e-4  # In each round of tuning.
# In each epoch: whatever the size, and for each embedding unit times each hidden unit.
_JOINT_STEP, _JOINT_PRODUCT = 12e-6, 0.7e-9
_USUAL_BATCH, _BATCH_EXPONENT = 1000, 0.4  # A smaller batch has fewer repeated words to save on.
_USUAL_ROUNDS = 8  # Before tuning settles.
_THREADS_EXPONENT = 0.7  # Much of the work does not spread.
_MINUTES_FOR_HOURS = 120

_OWN, _OTHER, _BOTH = ["in-domain"], ["out-domain"], ["in-domain", "out-domain"]
# The text of each network that a method trains. The other methods fuse two.
_NETWORKS = {
    "none": [],
    "in-domain": [_OWN],
    "concatenation": [_BOTH],
    "fine-tune": [_BOTH, _OWN],
    "ndam-v1": [_OWN, _BOTH],
    "ndam-v2": [_OWN, _OTHER, _BOTH],
    "linear": [_OWN, _OTHER],
    "log-linear": [_OWN, _OTHER],
}
_FUSED = [_OWN, _OTHER, _OWN]


def expected_seconds(
    plan: TrainingPlan, methods: Methods, words: Mapping[str, int], threads: int
) -> float:
    """`words` are those of each part. A pretrained model's drafting is not counted."""
    text = words["in-domain"] + words["out-domain"]
    tables = _TABLE + _COMBINING * (methods.tables not in UNADAPTED)
    language_models = _LANGUAGE_MODEL * {"interpolation": 2, "log-linear": 3}.get(methods.lm, 1)
    seconds = text * (_ALIGNING + (tables + language_models) * (2 if words["returned"] else 1))
    for settings, examples in _trainings(plan, methods.nnjm, words):
        each = _JOINT_STEP + _JOINT_PRODUCT * settings.embedding * settings.hidden
        seconds += examples * each * (_USUAL_BATCH / settings.batch) ** _BATCH_EXPONENT
    if plan.tuning_iterations:
        rounds = (min(plan.tuning_iterations, _USUAL_ROUNDS) + 2) * (2 if plan.memory else 1)
        decoding = _DECODING if methods.nnjm == "none" else _DECODING_JOINTLY
        seconds += words["dev"] * rounds * decoding
    return float(seconds / threads**_THREADS_EXPONENT + 60 * plan.pretrained_minutes)


def _trainings(
    plan: TrainingPlan, method: str, words: Mapping[str, int]
) -> Iterator[tuple[JointModelSettings, int]]:
    """Each network, with the examples that it sees in all its epochs."""
    if shrinks(method, words) and not plan.nnjm_settings:
        own, other = fused_settings(words)
        read = min(words["out-domain"], other.max_examples or 0)
        fusing = words["in-domain"] * (plan.adaptation or scaled_adaptation(words)).epochs
        yield own, words["in-domain"] * own.epochs + fusing
        yield other, read * other.epochs_over(max(1, read)) + fusing
        return
    for parts in _NETWORKS.get(method, _FUSED):
        settings = plan.nnjm_settings or scaled_settings(words, parts)
        if examples := sum(words[part] for part in parts):
            yield settings, examples * settings.epochs_over(examples)


def in_words(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes <= 1:
        return "a minute or less"
    if minutes >= _MINUTES_FOR_HOURS:
        return f"about {round(minutes / 60)} hours"
    return f"about {minutes if minutes < 10 else 5 * round(minutes / 5)} minutes"

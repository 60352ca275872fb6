"""The ways to combine tables. A new one is a file in cpp_ext/tables/combine and an entry here."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.errors import InputError
from hybrid_mt.runtime.progress import progress
from hybrid_mt.tables.recipe import Recipe, WeightRows

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Combination:
    """What a combination came to. Weights are by score, then table."""

    pairs: int = 0
    weights: WeightRows | None = None
    cross_entropies: tuple[float, ...] | None = None  # By score, in bits, if weights were fitted.


@dataclass(frozen=True)
class Inputs:
    tables: _native.TableSet
    words: _native.WordCounts  # Empty unless the method needs counts.
    dev: _native.DevPairs | None
    dev_name: str

    @property
    def mixed_scores(self) -> int:
        # Mixing a constant would make it a feature that says which tables hold a pair.
        return self.tables.score_count - self.tables.has_phrase_penalty


Prepared = tuple[_native.CombinationMethod, Combination]


class Method(NamedTuple):
    prepare: Callable[[Inputs, Recipe], Prepared]
    options: set[str]  # The fields of Recipe that it reads, and "dev".
    needs_counts: bool = False


def _interpolation(inputs: Inputs, recipe: Recipe) -> Prepared:
    rows, bits = _weights(inputs, recipe, partial(_native.interpolation_evidence, inputs.tables))
    return _native.interpolation(inputs.tables, rows), Combination(0, _shares(rows), bits)


def _modified_interpolation(inputs: Inputs, recipe: Recipe) -> Prepared:
    tables, words = inputs.tables, inputs.words
    evidence = partial(_native.modified_interpolation_evidence, tables, words)
    rows, bits = _weights(inputs, recipe, evidence)
    return _native.modified_interpolation(tables, words, rows), Combination(0, _shares(rows), bits)


def _shares(rows: WeightRows) -> WeightRows:
    return tuple(tuple(weight / sum(row) for weight in row) for row in rows)


def _instance_weighting(inputs: Inputs, recipe: Recipe) -> Prepared:
    tables, words, good_turing = inputs.tables, inputs.words, recipe.good_turing

    def evidence(dev: _native.DevPairs, score: int) -> _native.Evidence:
        return _native.weighted_counts_evidence(tables, words, dev, score, good_turing)

    rows, bits = _weights(inputs, recipe, evidence)
    if recipe.method != "repeat":  # Its counts are those of the repeated corpus.
        rows = tuple(tuple(weight / row[0] for weight in row) for row in rows)
    with progress("Adding up the counts") as report:
        method = _native.weighted_counts(tables, words, rows, good_turing, report)
    return method, Combination(0, rows, bits)


def _repeat(inputs: Inputs, recipe: Recipe) -> Prepared:
    own, *others = map(inputs.words.size_of, range(len(inputs.tables)))
    repeats = recipe.repeats or balancing_repeats(own, sum(others))
    return _instance_weighting(inputs, replace(recipe, weights=((repeats, *[1] * len(others)),)))


def _indicators(inputs: Inputs, recipe: Recipe) -> Prepared:
    concatenation, _ = _instance_weighting(inputs, recipe)
    kind = _native.DomainFeatures[(recipe.domain_features or "indicator").upper()]
    return _native.with_domain_features(inputs.tables, concatenation, kind), Combination()


def _fill_up(inputs: Inputs, recipe: Recipe) -> Prepared:
    longest = recipe.max_new_length or _native.MAX_PHRASE_LENGTH
    return _native.fill_up(inputs.tables, recipe.method == "fill-up", longest), Combination()


METHODS = {
    "interpolation": Method(_interpolation, {"weights", "dev"}),
    "modified-interpolation": Method(_modified_interpolation, {"weights", "dev"}, True),
    "instance-weighting": Method(_instance_weighting, {"weights", "dev", "good_turing"}, True),
    "fill-up": Method(_fill_up, {"max_new_length"}),
    "back-off": Method(_fill_up, {"max_new_length"}),
    "repeat": Method(_repeat, {"repeats", "good_turing"}, True),
    "indicators": Method(_indicators, {"domain_features", "good_turing"}, True),
}


def needs_of(recipe: Recipe) -> _native.Needs:
    if not METHODS[recipe.method].needs_counts:
        return _native.Needs.SCORES
    return _native.Needs.PAIR_COUNTS if recipe.good_turing else _native.Needs.COUNTS_AND_LINKS


def balancing_repeats(in_domain_words: float, other_words: float) -> int:
    """How many copies of the in-domain corpus weigh as much as the others together."""
    return max(1, round(other_words / max(in_domain_words, 1)))


def _weights(
    inputs: Inputs, recipe: Recipe, evidence: Callable[[_native.DevPairs, int], _native.Evidence]
) -> tuple[WeightRows, tuple[float, ...] | None]:
    """A row for each score: fitted, given or equal. Fitted ones come with cross-entropies."""
    scores = inputs.mixed_scores
    if inputs.tables.has_phrase_penalty:
        log.info("The fifth score is the constant phrase penalty 2.718, and is left out")
    if inputs.dev is None:
        rows = recipe.weights or ((1.0,) * len(inputs.tables),)
        if len(rows) not in (1, scores):
            raise InputError(
                f"expected one list of weights, or one for each of the {scores} scores, "
                f"found {len(rows)}"
            )
        return rows * (scores // len(rows)), None

    from hybrid_mt.tables.fitting import fit  # Loading scipy takes a second.

    fitted = []
    for score in range(scores):
        found = evidence(inputs.dev, score)
        if not found.occurrences:
            raise NothingToFitError.at(
                inputs.dev_name,
                None,
                f"no table gives any of these phrase pairs a score {score + 1} above 0, so no "
                "weights can be fitted; is the text tokenised and cased like the tables?",
            )
        fitted.append(fit(found, len(inputs.tables)))
    return tuple(row for row, _ in fitted), tuple(bits for _, bits in fitted)


class NothingToFitError(InputError):
    """The dev set shares no phrase pair with the tables."""

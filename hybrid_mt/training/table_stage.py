"""The phrase table of `train`, by each method, from stages that the methods share."""

import json
import logging
from collections.abc import Container, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple, cast

from hybrid_mt import _native
from hybrid_mt.corpus.indexed import read_aligned
from hybrid_mt.decoding.features import KINDS
from hybrid_mt.errors import require_choice
from hybrid_mt.nnjm import AlignedFiles
from hybrid_mt.runtime.progress import progress
from hybrid_mt.tables.building import EmptyTableError, build_binary_table
from hybrid_mt.tables.combining import summarise
from hybrid_mt.tables.methods import (
    METHODS,
    Inputs,
    NothingToFitError,
    balancing_repeats,
    needs_of,
)
from hybrid_mt.tables.recipe import DEFAULT_MEMORY_MB, MethodName, Recipe, Weights, weight_rows
from hybrid_mt.text.number_classes import stand_in_of
from hybrid_mt.text.processor import is_protected
from hybrid_mt.training.aligned import joined
from hybrid_mt.training.context import RunContext

log = logging.getLogger(__name__)

_TABLE = "table.bin"
_REPORT = "report.json"
# Tuning starts from a mild preference for in-domain pairs.
_IN_DOMAIN_BONUS = 0.2
_PHRASE_WORDS, _DISTANT_PHRASE_WORDS = 5, 2


class BuiltTable(NamedTuple):
    path: Path
    weights: tuple[float, ...]  # Where tuning starts, one for each score.
    report: dict[str, Any]  # JSON data.


class _Part(NamedTuple):
    corpus: AlignedFiles
    table: Path
    words: int


def phrase_table(
    context: RunContext,
    method: str,
    corpora: Sequence[AlignedFiles],
    dev: AlignedFiles | None,
    earlier: Mapping[str, Any] | None = None,
    distant: Container[int] = (),
) -> BuiltTable:
    """The first corpus is the in-domain one. Every path lies in the work folder.

    With the report of an `earlier` table, the corpora weigh as they did there. The corpora at
    the `distant` places give a combination only their short phrases.
    """
    require_choice("tables method", method, ["in-domain", "concatenation", *METHODS])
    weights = KINDS["table"].weights
    if method in METHODS and len(corpora) > 1:
        parts = [_part(context, own, n > 0, n in distant) for n, own in enumerate(corpora)]
        used = [n for n, part in enumerate(parts) if part.table.exists()]
        for n in sorted(set(range(len(parts))) - set(used)):
            if not earlier:
                log.warning("out-of-domain corpus %d gives no phrase pairs and is left out", n)
        if len(used) > 1:
            kept = [parts[n] for n in used]
            folder = _combined(
                context, cast(MethodName, method), kept, dev, (earlier or {}).get("weights")
            )
            report = {"corpora": used, **json.loads((folder / _REPORT).read_text())}
            return BuiltTable(folder / _TABLE, weights + _extra_weights(method, len(used)), report)
    chosen = corpora if method == "concatenation" else corpora[:1]
    return BuiltTable(_plain(context, chosen) / _TABLE, weights, {})


def _plain(
    context: RunContext,
    corpora: Sequence[AlignedFiles],
    optional: bool = False,
    longest: int = _PHRASE_WORDS,
) -> Path:
    """An `optional` corpus may give no phrase pairs, and its folder then holds no table."""

    def make(folder: Path) -> None:
        with joined(corpora, folder) as files:
            corpus = read_aligned(*files)
        words = corpus.source.token_count + corpus.target.token_count
        (folder / _REPORT).write_text(json.dumps({"words": words}))
        try:
            build_binary_table(
                corpus,
                folder / _TABLE,
                max_phrase_length=longest,
                conserved=_conserved,
                threads=context.threads,
                memory_mb=context.memory_mb,
            )
        except EmptyTableError:
            if not optional:
                raise

    key = [list(corpora), optional, longest]
    return context.work.stage("table", "Building the tables", key, make)


def _part(context: RunContext, corpus: AlignedFiles, optional: bool, is_distant: bool) -> _Part:
    longest = _DISTANT_PHRASE_WORDS if is_distant else _PHRASE_WORDS
    folder = _plain(context, [corpus], optional, longest)
    return _Part(corpus, folder / _TABLE, json.loads((folder / _REPORT).read_text())["words"])


def _combined(
    context: RunContext,
    method: MethodName,
    parts: Sequence[_Part],
    dev: AlignedFiles | None,
    weights: Weights | None,
) -> Path:
    entry = METHODS[method]
    repeats = balancing_repeats(parts[0].words, sum(part.words for part in parts[1:]))
    # Smoothed as the concatenated table is, so that only the weighting differs from it.
    recipe = Recipe(method, good_turing="good_turing" in entry.options)
    rows = weight_rows(weights) if weights else None
    if method == "repeat":
        recipe = replace(recipe, repeats=round(rows[0][0]) if rows else repeats)
    if rows and "weights" in entry.options:
        recipe, dev = replace(recipe, weights=rows), None
    elif "dev" in entry.options:
        recipe = replace(recipe, weights=(_fixed_weights(method, parts, repeats),))
        if dev is None:
            log.warning("there is no dev set to fit the tables' weights on; they stay fixed")
    else:
        dev = None

    def make(folder: Path) -> None:
        inputs = _read(recipe, parts, dev, folder, min(context.memory_mb, DEFAULT_MEMORY_MB))
        try:
            prepared, result = entry.prepare(inputs, recipe)
        except NothingToFitError:
            log.warning("no table holds a phrase pair of the dev set; their weights stay fixed")
            prepared, result = entry.prepare(replace(inputs, dev=None), recipe)
        with progress("Combining the tables") as report:
            pairs = _native.combine_to_table(inputs.tables, prepared, str(folder / _TABLE), report)
        result = replace(result, pairs=pairs)
        summarise(result)
        found = {name: value for name, value in asdict(result).items() if value is not None}
        (folder / _REPORT).write_text(json.dumps(found))

    key = [asdict(recipe), [part.table for part in parts], dev]
    return context.work.stage("combined-table", f"Combining the tables by {method}", key, make)


def _read(
    recipe: Recipe, parts: Sequence[_Part], dev: AlignedFiles | None, within: Path, memory_mb: int
) -> Inputs:
    dev_pairs = None if dev is None else _native.DevPairs(read_aligned(*dev))
    tables = _native.TableSet(str(within), memory_mb << 20, needs_of(recipe), dev_pairs)
    words = _native.WordCounts()
    with progress("Reading the tables", known_length=False) as report:
        for part in parts:
            tables.add_stored(_native.PhraseTable(part.table), str(part.table), report)
            if METHODS[recipe.method].needs_counts:
                words.add_corpus(read_aligned(*part.corpus))
    return Inputs(tables, words, dev_pairs, "the dev set")


def _fixed_weights(method: str, parts: Sequence[_Part], repeats: int) -> tuple[float, ...]:
    """The in-domain corpus weighs as much as the others together, or more if it is larger."""
    sizes = [part.words if method.endswith("interpolation") else 1 for part in parts]
    return (repeats * sizes[0], *sizes[1:])


def _extra_weights(method: str, table_count: int) -> tuple[float, ...]:
    if method == "fill-up":
        return (-_IN_DOMAIN_BONUS,) * (table_count - 1)
    if method == "indicators":
        return (_IN_DOMAIN_BONUS, *[0.0] * (table_count - 1))
    return ()


def _conserved(word: str) -> str:
    """Our search would refuse an invented stand-in, but Moses would write it."""
    return word if is_protected(word) else stand_in_of(word)

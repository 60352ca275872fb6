"""Several Moses text tables into one."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from pathlib import Path

from hybrid_mt import _native
from hybrid_mt.corpus.indexed import read_aligned
from hybrid_mt.corpus.lines import display_name, native_lines
from hybrid_mt.errors import InputError, Paths, StrPath, argument, as_paths, require_choice
from hybrid_mt.runtime.output import open_output, require_new
from hybrid_mt.runtime.progress import progress
from hybrid_mt.runtime.scratch import check_budget, spill_folder
from hybrid_mt.tables.methods import METHODS, Combination, Inputs, needs_of
from hybrid_mt.tables.recipe import (
    DEFAULT_MEMORY_MB,
    DomainFeatures,
    MethodName,
    Recipe,
    Weights,
    weight_rows,
)
from hybrid_mt.tables.table_files import REORDERING, WORD_COUNTS, files_beside, phrase_table_of

log = logging.getLogger(__name__)


def combine_tables(
    tables: Paths,
    out: StrPath,
    *,
    method: MethodName,
    weights: Weights | None = None,
    dev: StrPath | tuple[StrPath, StrPath, StrPath] | None = None,
    repeats: int | None = None,
    max_new_length: int | None = None,
    domain_features: DomainFeatures | None = None,
    good_turing: bool = False,
    reordering: Paths = (),
    reordering_out: StrPath | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    encoding: str = "utf-8",
    overwrite: bool = False,
) -> Combination:
    """Writes one sorted phrase table from several, of which the first is the in-domain one.

    Each table is a file, or a folder that holds one. `weights` has a number for each table, or
    such a list for each score. `dev` fits them instead: it is a Moses `extract` file, or tokenised
    source and target text and their links. With `reordering_out`, the `reordering` tables, by
    default those beside the phrase tables, are combined too. `encoding` is the dev set's.
    """
    rows = None if weights is None else weight_rows(weights)
    recipe = Recipe(method, rows, repeats, max_new_length, domain_features, good_turing)
    phrase_files = [phrase_table_of(table) for table in as_paths(tables)]
    _check_settings(recipe, len(phrase_files), dev is not None, memory_mb)
    reordering_files = _reordering_files(phrase_files, as_paths(reordering), out, reordering_out)
    count_files = _count_files(phrase_files) if METHODS[method].needs_counts else []
    dev_files = [] if dev is None else as_paths(dev)
    given = [*phrase_files, *reordering_files, *dev_files, *sum(count_files, ())]
    for path in filter(None, (out, reordering_out)):
        require_new(path, overwrite, given)

    outputs = [out] if reordering_out is None else [out, reordering_out]

    def combine(streamed: bool) -> Combination:
        with ExitStack() as files:
            # Opened first, so that a place that cannot be written fails before the long work.
            phrases_out, *others = (
                _native.TextWriter(files.enter_context(open_output(path, overwrite)).write)
                for path in outputs
            )
            dev_pairs = _read_dev(dev_files, encoding)
            words = _native.WordCounts()
            for e2f, f2e in count_files:
                words.add_text(_table_lines(e2f), _table_lines(f2e))
            loaded = _native.TableSet(spill_folder(), memory_mb << 20, needs_of(recipe), dev_pairs)
            _add_tables(loaded, phrase_files, reordering_files, streamed)
            dev_name = display_name(dev_files[0]) if dev_files else ""
            prepared, result = METHODS[method].prepare(
                Inputs(loaded, words, dev_pairs, dev_name), recipe
            )
            with progress("Combining the tables", known_length=not streamed) as report:
                msd_out = others[0] if others else None
                pairs = _native.combine_to_text(loaded, prepared, phrases_out, msd_out, report)
        result = replace(result, pairs=pairs)
        summarise(result)
        return result

    # Most tables are sorted, and need no copy on disk. A wrong guess must be able to start again.
    if not (dev_files or count_files) and all(map(_can_restart, [*given, *outputs])):
        with suppress(_native.CannotStream):
            return combine(streamed=True)
    return combine(streamed=False)


def _can_restart(path: StrPath) -> bool:
    return str(path) != "-" and (Path(path).is_file() or not Path(path).exists())


def _add_tables(
    loaded: _native.TableSet, tables: Sequence[Path], reordering: Sequence[StrPath], streamed: bool
) -> None:
    with progress("Reading the tables", known_length=False) as report:
        for index, phrases in enumerate(tables):
            msd = _table_lines(reordering[index]) if reordering else None
            if streamed:
                loaded.stream_text(_table_lines(phrases), msd)
            else:
                loaded.add_text(_table_lines(phrases), msd, report)


def summarise(result: Combination) -> None:
    rows = [",".join(f"{weight:.6g}" for weight in row) for row in result.weights or ()]
    if rows:
        log.info("Weights: %s", ";".join(rows if len(set(rows)) > 1 else rows[:1]))
    if result.cross_entropies:
        bits = " ".join(f"{value:.6f}" for value in result.cross_entropies)
        log.info("Cross-entropy of each score on the dev set, in bits: %s", bits)
    log.info("Combined the tables into %s phrase pairs", f"{result.pairs:,}")


def _table_lines(path: StrPath) -> _native.LineReader:
    return native_lines(path, advice="save the table as UTF-8")


def _check_settings(recipe: Recipe, table_count: int, has_dev: bool, memory_mb: int) -> None:
    require_choice("method", recipe.method, METHODS)
    check_budget(memory_mb)
    if table_count == 0:
        raise InputError("there are no tables to combine")
    for name, value in {**asdict(recipe), "dev": has_dev}.items():
        takers = [method for method, entry in METHODS.items() if name in entry.options]
        if takers and recipe.method not in takers and value is not None and value is not False:
            option = "a dev set" if name == "dev" else argument(name)
            raise InputError(f"{option} is for {', '.join(takers)}, not for {recipe.method}")
    if has_dev and recipe.weights is not None:
        raise InputError("give either weights or a dev set to fit them on, not both")
    recipe.check(table_count)


def _reordering_files(
    tables: Sequence[Path], given: list[StrPath], out: StrPath, reordering_out: StrPath | None
) -> Sequence[StrPath]:
    if reordering_out is None:
        if given:
            raise InputError(
                f"{argument('reordering')} needs {argument('reordering_out')}, "
                "for the combined table"
            )
        return []
    if Path(reordering_out).resolve() == Path(out).resolve():
        raise InputError.at(reordering_out, None, "the two tables need different names")
    if given and len(given) != len(tables):
        raise InputError(
            f"expected {len(tables)} reordering tables, one for each table, found {len(given)}"
        )
    advice = f"name each table's with {argument('reordering')}"
    return given or files_beside(tables, REORDERING, advice)


def _count_files(tables: Sequence[Path]) -> list[tuple[Path, Path]]:
    advice = (
        "this method needs the lexical counts that `tables build` writes, "
        "or Moses with --write-lexical-counts"
    )
    e2f, f2e = (files_beside(tables, name, advice) for name in WORD_COUNTS)
    return list(zip(e2f, f2e, strict=True))


def _read_dev(files: Sequence[StrPath], encoding: str) -> _native.DevPairs | None:
    match files:
        case []:
            return None
        case [extract]:
            return _native.DevPairs(native_lines(extract, encoding))
        case [source, target, links]:
            return _native.DevPairs(read_aligned(source, target, links, encoding))
    raise InputError("a dev set is one extract file, or a source, a target and a links file")

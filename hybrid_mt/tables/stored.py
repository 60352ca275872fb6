"""Between Moses's text tables and the stored, memory-mapped table."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from hybrid_mt import _native
from hybrid_mt.corpus.lines import native_lines
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.runtime.output import new_file, open_output, require_new
from hybrid_mt.runtime.progress import progress
from hybrid_mt.runtime.resources import thread_count

log = logging.getLogger(__name__)


def compile_table(
    phrase_table: StrPath,
    reordering_table: StrPath | None,
    out: StrPath,
    *,
    encoding: str = "utf-8",
    overwrite: bool = False,
) -> None:
    """Stores a Moses phrase table, and its reordering table if given, as one file."""
    inputs = [path for path in (phrase_table, reordering_table) if path is not None]
    require_new(out, overwrite, inputs)
    phrases = native_lines(phrase_table, encoding)
    reordering = None if reordering_table is None else native_lines(reordering_table, encoding)
    with new_file(out, overwrite) as staged:
        pairs = _native.compile_table(phrases, reordering, staged)
    log.info("Read %s phrase pairs", f"{pairs:,}")


def export_table(
    table: StrPath,
    phrase_table: StrPath,
    reordering_table: StrPath | None,
    *,
    threads: int | None = None,
    overwrite: bool = False,
) -> None:
    """Writes a stored table as Moses's sorted text, compressed as each name's suffix says."""
    threads = thread_count(threads)
    require_new(phrase_table, overwrite, [table])
    if reordering_table is not None:
        require_new(reordering_table, overwrite, [table])
        if Path(reordering_table).resolve() == Path(phrase_table).resolve():
            raise InputError.at(reordering_table, None, "the two tables need different names")
    pairs = write_text_tables(table, phrase_table, reordering_table, threads, overwrite=overwrite)
    log.info("Exported %s phrase pairs", f"{pairs:,}")


def write_text_tables(
    table: StrPath,
    phrase_table: StrPath,
    reordering_table: StrPath | None,
    threads: int,
    sentences: Sequence[str] | None = None,
    overwrite: bool = False,
) -> int:
    """Given `sentences`, only their phrases. Returns the number of pairs in the whole table."""
    stored = _native.PhraseTable(Path(table))
    if reordering_table is not None and not stored.has_reordering:
        raise InputError.at(table, None, "this table has no reordering scores to export")
    with ExitStack() as files, progress("Exporting the table") as report:

        def writer(path: StrPath) -> _native.TextWriter:
            return _native.TextWriter(files.enter_context(open_output(path, overwrite)).write)

        phrases = writer(phrase_table)
        reordering = None if reordering_table is None else writer(reordering_table)
        _native.export_table(stored, phrases, reordering, threads, report, sentences)
    return len(stored)

"""From a word-aligned corpus to phrase and reordering tables."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from hybrid_mt import _native
from hybrid_mt.corpus.indexed import read_aligned
from hybrid_mt.errors import InputError, StrPath, require_within
from hybrid_mt.runtime.output import new_file, new_folder, open_output, require_new_folder
from hybrid_mt.runtime.progress import progress
from hybrid_mt.runtime.resources import BUILD_MEMORY_MB, thread_count
from hybrid_mt.runtime.scratch import check_budget, scratch_within
from hybrid_mt.tables.table_files import PHRASES, REORDERING, WORD_COUNTS

log = logging.getLogger(__name__)

_STAGE = "Building the phrase table"
# The corpus, the word tables, the largest bucket and the index of source phrases.
_HELD_BYTES_PER_WORD = 16
_FILES = {
    "phrases": f"{PHRASES}.gz",
    "reordering": f"{REORDERING}.gz",
    "f2e": "lex.f2e",
    "e2f": "lex.e2f",
    "counts_f2e": WORD_COUNTS[1],
    "counts_e2f": WORD_COUNTS[0],
}


class EmptyTableError(InputError):
    """No phrase pair agrees with the word alignment."""


def build_tables(
    source: StrPath,
    target: StrPath,
    alignment: StrPath,
    out: StrPath,
    *,
    max_phrase_length: int = 5,
    good_turing: bool = True,
    memory_mb: int = BUILD_MEMORY_MB,
    encoding: str = "utf-8",
    threads: int | None = None,
    overwrite: bool = False,
) -> None:
    """Writes a folder with Moses's phrase, reordering and lexical tables.

    `source` and `target` are tokenised text; `alignment` has their `source-target` links.
    What does not fit `memory_mb` goes to TMPDIR.
    """
    check_budget(memory_mb)
    _check_phrase_length(max_phrase_length)
    threads = thread_count(threads)
    require_new_folder(out, overwrite, _FILES.values(), [source, target, alignment])
    corpus = read_aligned(source, target, alignment, encoding)
    with (
        new_folder(out, overwrite, _FILES.values()) as folder,
        ExitStack() as files,
        progress(_STAGE) as report,
    ):

        def writer(name: str) -> _native.TextWriter:
            return _native.TextWriter(files.enter_context(open_output(folder / name)).write)

        pairs = _native.build_text_tables(
            corpus,
            **{role: writer(name) for role, name in _FILES.items()},
            max_phrase_length=max_phrase_length,
            good_turing=good_turing,
            scratch=_scratch(corpus, memory_mb),
            threads=threads,
            progress=report,
        )
    _summarise(corpus, pairs)


def build_binary_table(
    corpus: _native.AlignedCorpus,
    out: Path,
    *,
    max_phrase_length: int = 5,
    good_turing: bool = True,
    conserved: Callable[[str], str] | None = None,
    memory_mb: int = BUILD_MEMORY_MB,
    threads: int | None = None,
) -> None:
    """Writes the stored table, with its reordering scores, without going through text.

    A pair is extracted only if `conserved` gives the same for its two sides' words, in order,
    leaving out those that it gives "" for. It sees each word as the corpus spells it, with bars,
    square brackets and markers escaped.
    """
    _check_phrase_length(max_phrase_length)

    numbers = {"": 0}

    def keys(text: _native.IndexedText) -> list[int]:
        found = map(conserved, text.words()) if conserved else ()
        return [numbers.setdefault(key, len(numbers)) for key in found]

    with new_file(out) as staged, progress(_STAGE) as report, _telling_empty_apart():
        pairs = _native.build_stored_table(
            corpus,
            staged,
            max_phrase_length=max_phrase_length,
            good_turing=good_turing,
            conserved_source=keys(corpus.source),
            conserved_target=keys(corpus.target),
            scratch=_scratch(corpus, memory_mb),
            threads=thread_count(threads),
            progress=report,
        )
    _summarise(corpus, pairs)


def _scratch(corpus: _native.AlignedCorpus, memory_mb: int) -> _native.Scratch:
    words = corpus.source.token_count + corpus.target.token_count
    return scratch_within(memory_mb, _HELD_BYTES_PER_WORD * words)


@contextmanager
def _telling_empty_apart() -> Iterator[None]:
    try:
        yield
    except InputError as error:  # Native code has one type for all faults in the input.
        if str(error).endswith("the table would be empty"):
            raise EmptyTableError(str(error)) from None
        raise


def _check_phrase_length(length: int) -> None:
    require_within("the maximum phrase length", length, 1, _native.MAX_PHRASE_LENGTH)


def _summarise(corpus: _native.AlignedCorpus, pairs: int) -> None:
    empty = _native.count_empty_pairs(corpus)
    skipped = f"; skipped {empty:,} with an empty side" if empty else ""
    used = len(corpus) - empty
    log.info("%s phrase pairs from %s sentence pairs%s", f"{pairs:,}", f"{used:,}", skipped)

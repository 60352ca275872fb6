"""The tantivy index of the memory's distinct sources."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import tantivy
from tantivy import Document, Occur, Query

from hybrid_mt.errors import InputError

_WRITER_BYTES = 100_000_000
# Commoner words cost most of the time and hardly change which candidates come first.
_RAREST_WORDS = 12
_MOST_WORDS = 64
_COMMON_SHARE = 0.02
_READERS_LOCK = ".tantivy-meta.lock"


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("id", indexed=True, fast=True)
    builder.add_text_field("words", tokenizer_name="whitespace", index_option="freq")
    # One document holds the mark of the store's state that the index matches.
    builder.add_text_field("mark", tokenizer_name="raw", index_option="basic")
    return builder.build()


_SCHEMA = _schema()


class Edits:
    def __init__(self, writer: tantivy.IndexWriter) -> None:
        self._writer = writer

    def add(self, source_id: int, words: str) -> None:
        document = Document(words=words)
        document.add_integer("id", source_id)
        self._writer.add_document(document)

    def remove(self, source_id: int) -> None:
        self._writer.delete_documents_by_term("id", source_id)

    def mark(self, old: str, new: str) -> None:
        self._writer.delete_documents_by_term("mark", old)
        self._writer.add_document(Document(mark=new))


class Index:
    """A view of one state. Threads may share it."""

    def __init__(self, folder: Path, mark: str) -> None:
        self.mark = mark
        self._folder = folder
        self._index = tantivy.Index(_SCHEMA, str(folder))
        self._index.config_reader("manual")
        self._searcher = self._index.searcher()

    @classmethod
    def at(cls, folder: Path, mark: str) -> Self | None:
        """None if the index is at another state, missing, damaged or another tantivy's."""
        try:
            if not tantivy.Index.exists(str(folder)):
                return None
            index = cls(folder, mark)
            return index if index._best(Query.term_query(_SCHEMA, "mark", mark), 1) else None
        except (ValueError, OSError):
            return None

    @classmethod
    def build(cls, folder: Path, mark: str, sources: Iterable[tuple[int, str]]) -> Self:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        with _faults(folder):
            with cls(folder, mark).editing() as edits:
                for source_id, words in sources:
                    edits.add(source_id, words)
                edits.mark("", mark)
            return cls(folder, mark)

    @contextmanager
    def editing(self) -> Iterator[Edits]:
        """The edits take effect together, if the block succeeds. This view does not see them."""
        with _faults(self._folder):
            writer = self._index.writer(_WRITER_BYTES, num_threads=1)
            try:
                yield Edits(writer)
                writer.commit()
            except BaseException:
                with suppress(ValueError):  # It would hide the cause behind "worker thread failed".
                    writer.wait_merging_threads()
                raise
            writer.wait_merging_threads()  # Also gives up tantivy's lock.

    def search(self, words: str, limit: int) -> list[int]:
        """The ids of the best sources by BM25, best first."""
        # Smoothing makes short lines that share only a full stop look half alike.
        tokens = [word for word in words.split() if any(map(str.isalnum, word))] or words.split()
        with _faults(self._folder):
            frequency = {word: self._searcher.doc_freq("words", word) for word in tokens}
            known = sorted(filter(frequency.get, frequency), key=frequency.__getitem__)
            common = _COMMON_SHARE * self._searcher.num_docs
            terms = [
                (Occur.Should, Query.term_query(_SCHEMA, "words", word, "freq"))
                for rank, word in enumerate(known[:_MOST_WORDS])
                if rank < _RAREST_WORDS or frequency[word] < common
            ]
            hits = self._best(Query.boolean_query(terms), limit) if terms else []
            ids = self._searcher.fast_field_values("id", [address for _, address in hits])
        ranked = sorted(zip((score for score, _ in hits), ids, strict=True), reverse=True)
        return [int(source_id or 0) for _, source_id in ranked]

    def _best(self, query: Query, limit: int) -> list[tuple[float, tantivy.DocAddress]]:
        return self._searcher.search(query, limit, count=False).hits


def linked(index: Path, folder: Path) -> Path:
    """Makes `folder` afresh, with a link to each file of the index but its locks."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for file in index.glob("[!.]*"):
        (folder / file.name).symlink_to(file)
    return folder


@contextmanager
def _faults(folder: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:  # tantivy's one type of error.
        advice = "if the disk is not full, delete this folder, and it is made again"
        raise InputError.at(folder, None, f"{error}; {advice}") from None


def _close_inherited_locks() -> None:
    """Just after an index is opened, a thread of tantivy's locks a file to read it once more.

    No fork can wait for that thread. The lock would last as long as a child had the file open,
    and nobody could open the index meanwhile.
    """
    with suppress(OSError):  # Only Linux has this folder.
        for descriptor in list(Path("/proc/self/fd").iterdir()):
            with suppress(OSError):
                if descriptor.readlink().name == _READERS_LOCK:
                    os.close(int(descriptor.name))


os.register_at_fork(after_in_child=_close_inherited_locks)

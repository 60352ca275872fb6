"""Writing Parquet, Arrow, and the folders of the datasets package. This needs pyarrow."""

import hashlib
import json
import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from hybrid_mt.corpus.batches import Batch
from hybrid_mt.corpus.records.arrow import ArrowFile
from hybrid_mt.corpus.records.fields import Field, Record, move
from hybrid_mt.corpus.records.file import CHUNK_ROWS, RecordFile
from hybrid_mt.corpus.records.folder import STATE
from hybrid_mt.corpus.records.sinks import Added, Sink, dicts_of, displaced
from hybrid_mt.errors import InputError, StrPath

_ROW_GROUP_BYTES = 1 << 24


class ArrowSink(Sink):
    """The tables wait in `spool` until the last one has shown which columns and types there are."""

    def __init__(
        self,
        name: StrPath,
        stream: BinaryIO,
        spool: IO[bytes],
        format: str,
        fields: tuple[Field, ...],
        first: RecordFile,
        added: Added,
    ) -> None:
        """`first` and `added`, with one value for each field, give the columns of an empty file."""
        self._name, self._stream, self._spool, self._format = name, stream, spool, format
        self._fields, self._first, self._added = fields, first, added
        self._schema: Any = None
        self._tables = 0

    def encode(self, batch: Batch, places: list[int], added: Added) -> Any:
        records = batch.whole()
        with self._blaming():
            if not isinstance(records.file, ArrowFile) or records.file.fields != self._fields:
                return _table(dicts_of(records, places, self._fields, added))
            return _extended(pa.table(records.rows.take(pa.array(places, pa.int64()))), added)

    def emit(self, block: Any) -> None:
        if self._schema is None:
            self._schema = block.schema
        elif not self._schema.equals(block.schema):
            with self._blaming():
                both = pa.unify_schemas([self._schema, block.schema], promote_options="permissive")
            # The metadata describe the old columns, and a record may lack any of the new.
            self._schema = pa.schema([column.with_nullable(True) for column in both])
        pickle.dump(block, self._spool)
        self._tables += 1

    def finish(self) -> None:
        schema = self._schema or self._empty_schema()
        open_writer = pq.ParquetWriter if self._format == "parquet" else pa.ipc.new_stream
        with self._blaming(), open_writer(self._stream, schema) as writer:
            for group in self._groups(schema):
                if self._format == "parquet":
                    writer.write_table(group)
                else:
                    writer.write_table(group, max_chunksize=CHUNK_ROWS)

    def take(self, block: Any, places: Any) -> Any:
        return block.take(places)

    def join(self, blocks: Sequence[Any]) -> Any:
        with self._blaming():
            return pa.concat_tables(blocks, promote_options="permissive").combine_chunks()

    def size(self, block: Any) -> int:
        return int(block.nbytes)

    def _groups(self, schema: Any) -> Iterator[Any]:
        self._spool.seek(0)
        tables, size = [schema.empty_table()], 0
        for left in reversed(range(self._tables)):
            tables.append(pickle.load(self._spool))
            size += tables[-1].nbytes
            if size >= _ROW_GROUP_BYTES or not left:
                yield pa.concat_tables(tables, promote_options="permissive")
                tables, size = tables[:1], 0

    def _empty_schema(self) -> Any:
        if isinstance(self._first, ArrowFile):
            table = self._first.schema.empty_table()
        else:
            record: Record = {}
            move(record, (), self._fields, [""] * len(self._fields))
            table = _table([record]).slice(0, 0)
        return _extended(
            table, {name: pa.array(own)[:0] for name, own in self._added.items()}
        ).schema

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OverflowError, UnicodeError) as error:
            cause = f"the records do not fit one schema ({error}); .jsonl can hold them"
            raise InputError.at(self._name, None, cause) from None


def describe_dataset(shard: Path) -> None:
    """Adds the files with which `datasets.load_from_disk` opens the shard's folder."""
    with shard.open("rb") as file:
        # The package caches its results under this.
        fingerprint = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    state: Record = {
        "_data_files": [{"filename": shard.name}],
        "_fingerprint": fingerprint,
        "_format_columns": None,
        "_format_kwargs": {},
        "_format_type": None,
        "_output_all_columns": False,
        "_split": None,
    }
    shard.with_name(STATE).write_text(json.dumps(state, indent=2))
    shard.with_name("dataset_info.json").write_text("{}")  # The features are in the shard.


def _table(records: list[Record]) -> Any:
    columns = {}
    for name in dict.fromkeys(name for record in records for name in record):
        try:
            columns[name] = pa.array([record.get(name) for record in records])
        except pa.ArrowException as error:
            raise pa.ArrowInvalid(f"'{name}': {error}") from None
    return pa.table(columns)


def _extended(table: Any, added: Added) -> Any:
    for name, values in added.items():
        names = table.column_names
        table = table.rename_columns(
            [displaced(own, names) if own == name else own for own in names]
        )
        table = table.append_column(name, pa.array(values)).replace_schema_metadata()
    return table

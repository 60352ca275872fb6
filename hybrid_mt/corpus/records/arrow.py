"""Parquet and Arrow files. Importing this needs pyarrow."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from hybrid_mt.corpus.records.fields import Field, Record, dotted, leaves, text_fields, value_at
from hybrid_mt.corpus.records.file import (
    CHUNK_BYTES,
    CHUNK_ROWS,
    BadRowError,
    RecordFile,
    Records,
    as_text,
)
from hybrid_mt.corpus.records.settings import ColumnChoice
from hybrid_mt.errors import InputError, StrPath

_FILE_MAGIC = b"ARROW1"


class ArrowFile(RecordFile):
    row_word = "row"

    def __init__(
        self, path: StrPath, format: str, languages: Sequence[str], choice: ColumnChoice
    ) -> None:
        super().__init__(path)
        self.format = format
        with self._opened(1) as (self.schema, batches):
            first = next((batch for batch in batches if len(batch)), None)
            record = _dicts(first.slice(0, 1))[0] if first else {}
        examples = dict(_examples(self.schema, record, ()))
        self.fields = text_fields(self.name, examples, languages, choice)

    def chunks(self) -> Iterator[Records]:
        first = 1
        with self._opened(CHUNK_ROWS) as (_, batches):
            for batch in batches:
                for start in range(0, len(batch), CHUNK_ROWS):
                    rows, faults = batch.slice(start, CHUNK_ROWS), dict[int, str]()
                    texts = [_texts(rows, field, faults) for field in self.fields]
                    for place in faults:
                        for side in texts:
                            side[place] = ""
                    yield Records(self, rows, range(first, first + len(rows)), texts, faults)
                    first += len(rows)

    def dicts(self, rows: Any, places: Sequence[int]) -> list[Record]:
        with self._blaming():
            return _dicts(rows.take(pa.array(places, pa.int64())))

    @contextmanager
    def _opened(self, most_rows: int) -> Iterator[tuple[Any, Iterator[Any]]]:
        """Gives the schema and the batches. A mapped file would count as memory in use."""
        with self._blaming(), open(self.path, "rb") as file:  # noqa: PTH123
            if self.format == "parquet":
                # With a buffer, a large row group is read page by page.
                reader = pq.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
                size = min(most_rows, _rows_in_a_chunk(reader.metadata))
                yield reader.schema_arrow, reader.iter_batches(size, use_threads=False)
            elif file.peek(len(_FILE_MAGIC)).startswith(_FILE_MAGIC):
                reader = pa.ipc.open_file(file)
                yield reader.schema, map(reader.get_batch, range(reader.num_record_batches))
            else:
                reader = pa.ipc.open_stream(file)
                yield reader.schema, iter(reader)

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            detail = getattr(error, "strerror", None) or str(error).partition("\n")[0]
            cause = f"cannot be read as {self.format.title()}: {detail}"
            raise InputError.at(self.name, None, cause) from None


def _rows_in_a_chunk(metadata: Any) -> int:
    size = sum(metadata.row_group(own).total_byte_size for own in range(metadata.num_row_groups))
    return max(1, int(CHUNK_BYTES * metadata.num_rows // max(size, 1)))


def _examples(columns: Any, record: Record | None, outer: Field) -> Iterator[tuple[Field, Any]]:
    for column in columns:
        field, value = (*outer, column.name), (record or {}).get(column.name)
        if pa.types.is_struct(column.type):
            yield from _examples(column.type, value, field)
        elif value is None:
            yield field, 0 if pa.types.is_primitive(column.type) else None
        else:
            yield from leaves("" if isinstance(value, bytes) else value, field)


def _dicts(rows: Any) -> list[Record]:
    for place, column in enumerate(rows.schema):
        if getattr(column.type, "unit", None) == "ns":  # Python's times have no nanoseconds.
            rows = rows.set_column(place, column.name, rows.column(place).cast(pa.string()))
    records: list[Record] = rows.to_pylist()
    return records


def _texts(rows: Any, field: Field, faults: dict[int, str]) -> list[str]:
    column, rest = rows.column(field[0]), field[1:]
    while rest and pa.types.is_struct(column.type):
        column, rest = column.flatten()[column.type.get_field_index(rest[0])], rest[1:]
    try:
        values: list[Any] = column.to_pylist()
    except UnicodeDecodeError:
        values = column.cast(pa.large_binary()).to_pylist()
    if not rest and set(map(type, values)) == {str}:
        return values
    texts = [""] * len(values)
    for place, value in enumerate(values):
        try:
            texts[place] = as_text(value_at(value, rest), field)
        except (LookupError, TypeError):
            faults[place] = f"this record has no '{dotted(field)}'"
        except BadRowError as error:
            faults[place] = str(error)
    return texts

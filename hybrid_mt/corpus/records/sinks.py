"""Where records go. A sink puts them in its own form first, so that they can be sorted in it."""

import json
import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import IO, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from hybrid_mt.corpus.batches import Batch
from hybrid_mt.corpus.cells import csv_cell
from hybrid_mt.corpus.records.fields import Field, Record, dotted, leaves, move
from hybrid_mt.corpus.records.file import Records
from hybrid_mt.corpus.records.jsonl import as_json, json_line, plain_value
from hybrid_mt.corpus.writing import CorpusWriter
from hybrid_mt.errors import StrPath

log = logging.getLogger(__name__)

Added = Mapping[str, Sequence[Any]]  # New fields, each with a value for every record written.

_TSV_SEPARATORS = re.compile("\r\n|[\t\r\n]")


class Sink(ABC):
    """Its blocks are lists of lines, unless it overrides `take`, `join` and `size`."""

    @abstractmethod
    def encode(self, batch: Batch, places: list[int], added: Added) -> Any: ...

    @abstractmethod
    def emit(self, block: Any) -> None: ...

    def finish(self) -> None:
        return

    def take(self, block: Any, places: Any) -> Any:
        return [block[place] for place in places.tolist()]

    def join(self, blocks: Sequence[Any]) -> Any:
        return [line for block in blocks for line in block]

    def size(self, block: Any) -> int:
        """About how many bytes of memory it takes."""
        return sum(map(len, block)) + 48 * len(block)


class PairSink(Sink):
    """For the formats that hold the texts alone."""

    def __init__(self, writer: CorpusWriter) -> None:
        self._writer = writer

    def encode(self, batch: Batch, places: list[int], added: Added) -> Batch:
        return batch.take(np.array(places, np.int64))

    def emit(self, block: Batch) -> None:
        if self._writer.holds_both_sides:
            self._writer.write(block.rows())
            return
        for stream, side in zip(self._writer.streams, block.sides, strict=True):
            stream.write(bytes(side))

    def take(self, block: Batch, places: Any) -> Batch:
        return block.take(places)

    def join(self, blocks: Sequence[Batch]) -> Batch:
        return Batch.join(blocks, len(blocks[0].sides))

    def size(self, block: Batch) -> int:
        return sum(side.byte_count + 8 * len(side) for side in block.sides)


class LineSink(Sink):
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def emit(self, block: list[bytes]) -> None:
        self._stream.write(b"\n".join([*block, b""]))


class JsonLinesSink(LineSink):
    def __init__(self, stream: BinaryIO, fields: tuple[Field, ...]) -> None:
        super().__init__(stream)
        self._fields = fields

    def encode(self, batch: Batch, places: list[int], added: Added) -> list[bytes]:
        records = batch.whole()
        if records.file.format == "jsonl" and records.file.fields == self._fields and not added:
            return [records.rows[place] for place in places]
        return list(map(json_line, dicts_of(records, places, self._fields, added)))


class SameTableSink(LineSink):
    """For tables that are all spelt alike."""

    def __init__(self, stream: BinaryIO, head: bytes) -> None:
        super().__init__(stream)
        stream.write(head)

    def encode(self, batch: Batch, places: list[int], added: Added) -> list[bytes]:
        rows = batch.whole().rows
        return [rows[place][1] for place in places]


class NewTableSink(LineSink):
    """The rows wait in `spool` until the last one has shown which columns there are."""

    def __init__(
        self,
        name: StrPath,
        stream: BinaryIO,
        spool: IO[bytes],
        format: str,
        fields: tuple[Field, ...],
        added: Sequence[str],
    ) -> None:
        super().__init__(spool)
        self._name, self._out, self._format = name, stream, format
        self._fields, self._added = fields, added
        self._columns: dict[str, object] = {}
        self._spaced = 0

    def encode(self, batch: Batch, places: list[int], added: Added) -> list[bytes]:
        records, lines = batch.whole(), []
        for place, record in zip(
            places, dicts_of(records, places, self._fields, added), strict=True
        ):
            cells = {dotted(own): _cell(value) for own, value in leaves(record, into_lists=False)}
            if place not in records.faults:
                for field, side in zip(self._fields, records.texts, strict=True):
                    cells.setdefault(dotted(field), side[place])  # It may be inside a list.
            self._columns |= cells
            lines.append(json_line(cells))
        return lines

    def finish(self) -> None:
        found = dict.fromkeys([*self._columns, *map(dotted, self._fields)])
        columns = [own for own in found if own not in self._added] + list(self._added)
        self._out.write(b"\xef\xbb\xbf" * (self._format == "csv") + self._row(columns))
        self._stream.seek(0)
        for cells in map(json.loads, self._stream):
            self._out.write(self._row([cells.get(column, "") for column in columns]))
        if self._spaced:
            message = "%s: %d tabs or line breaks inside a text became spaces; .csv would keep them"
            log.warning(message, self._name, self._spaced)

    def _row(self, cells: list[str]) -> bytes:
        if self._format == "csv":
            return (",".join(map(csv_cell, cells)) + "\r\n").encode(errors="replace")
        if _TSV_SEPARATORS.search("".join(cells)):
            self._spaced += sum(len(_TSV_SEPARATORS.findall(cell)) for cell in cells)
            cells = [_TSV_SEPARATORS.sub(" ", cell) for cell in cells]
        return ("\t".join(cells) + "\n").encode(errors="replace")


def writable(batch: Batch, chosen: NDArray[np.bool_]) -> list[int]:
    """The places of the chosen rows. A bad row or a blank line is no record, and is left out."""
    records = batch.whole()
    if records.file.format != "text":
        chosen = chosen.copy()
        for place in np.flatnonzero(chosen & (batch.sides[0].sizes() == 0)).tolist():
            if place in records.faults or records.file.is_blank(records.rows, place):
                chosen[place] = False
    places: list[int] = np.flatnonzero(chosen).tolist()
    return places


def dicts_of(
    records: Records, places: list[int], fields: tuple[Field, ...], added: Added
) -> list[Record]:
    """With their texts in `fields`, so that the records of several corpora agree."""
    dicts = records.file.dicts(records.rows, places)
    if records.file.fields != fields:
        for place, record in zip(places, dicts, strict=True):
            if place not in records.faults:
                move(record, records.file.fields, fields, [side[place] for side in records.texts])
    for name, values in added.items():
        for record, value in zip(dicts, values, strict=True):
            if name in record:
                other = displaced(name, record)
                record[other] = record.pop(name)
            record[name] = value
    return dicts


def displaced(name: str, taken: Any) -> str:
    """The new name of a record's own field, whose name is needed for an added one."""
    while name in taken:
        name = f"original_{name}"
    return name


def _cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    is_json = isinstance(value, int | float | list | dict)
    return as_json(value) if is_json else str(plain_value(value))

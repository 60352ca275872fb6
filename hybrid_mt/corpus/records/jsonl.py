"""JSON lines: one object a line."""

import base64
import json
import math
from collections.abc import Iterator, Sequence
from datetime import date, time
from itertools import chain, islice
from typing import Any

from hybrid_mt.corpus.lines import Tolerated, read_byte_lines
from hybrid_mt.corpus.records.fields import (
    Field,
    Record,
    dotted,
    leaves,
    text_fields,
    usual_fields,
    value_at,
)
from hybrid_mt.corpus.records.file import (
    CHUNK_BYTES,
    CHUNK_ROWS,
    BadRowError,
    RecordFile,
    Records,
    as_text,
    decoded,
    unparsed,
)
from hybrid_mt.corpus.records.settings import ColumnChoice
from hybrid_mt.errors import InputError, StrPath

_SAMPLE_LINES = 200
_decode = json.JSONDecoder().decode


class JsonLinesFile(RecordFile):
    format = "jsonl"

    def __init__(
        self, path: StrPath, languages: Sequence[str], encoding: str, choice: ColumnChoice
    ) -> None:
        super().__init__(path)
        self._encoding = encoding
        examples = self._examples()
        if examples is None:
            self.fields, self.is_empty = usual_fields(languages), True
        else:
            self.fields = text_fields(self.name, examples, languages, choice)

    def chunks(self) -> Iterator[Records]:
        rows: list[bytes] = []
        first, size = 1, 0
        for lines in read_byte_lines(Tolerated(self.path), self._encoding):
            rows += lines
            size += sum(map(len, lines))
            if len(rows) >= CHUNK_ROWS or size >= CHUNK_BYTES:
                yield self._records(rows, first)
                rows, first, size = [], first + len(rows), 0
        if rows:
            yield self._records(rows, first)

    def dicts(self, rows: list[bytes], places: Sequence[int]) -> list[Record]:
        records = []
        for place in places:
            try:
                records.append(_parsed(rows[place]))
            except BadRowError:
                records.append(unparsed(rows[place]))
        return records

    def is_blank(self, rows: list[bytes], place: int) -> bool:
        return not rows[place].strip()

    def _records(self, rows: list[bytes], first: int) -> Records:
        texts, faults = [[""] * len(rows) for _ in self.fields], {}
        sides = list(zip(texts, self.fields, strict=True))
        for place, row in enumerate(rows):
            try:
                record = _parsed(row)
                for side, field in sides:
                    side[place] = _text(record, field)
            except BadRowError as error:
                for side in texts:
                    side[place] = ""
                if row.strip():
                    faults[place] = str(error)
        return Records(self, rows, range(first, first + len(rows)), texts, faults)

    def _examples(self) -> dict[Field, Any] | None:
        """A value of each field of the first records. None if the file is blank."""
        lines = chain.from_iterable(read_byte_lines(Tolerated(self.path), self._encoding))
        filled = ((line, row) for line, row in enumerate(lines, 1) if row.strip())
        examples: dict[Field, Any] = {}
        fault = None
        for count, (line, row) in enumerate(islice(filled, _SAMPLE_LINES)):
            if count == 0 and (row.strip() == b"{" or b"".join(row[:99].split())[:2] in _ARRAYS):
                cause = "this is one JSON document, not one record a line; jq -c '.[]' converts it"
                raise InputError.at(self.name, line, cause)
            try:
                for field, value in leaves(_parsed(row)):
                    if not isinstance(examples.get(field), str):
                        examples[field] = value
            except (BadRowError, RecursionError) as error:
                fault = fault or InputError.at(self.name, line, str(error))
        if fault and not examples:
            raise fault
        # A null in one record may stand for what has fields in the others.
        parents = {field[:end] for field in examples for end in range(1, len(field))}
        return {own: value for own, value in examples.items() if own not in parents} or None


_ARRAYS = (b"[", b"[{", b"[[")


def as_json(value: Any) -> str:
    try:
        return _encode(value)
    except ValueError:
        return _encode(_finite(value))


def json_line(record: Record) -> bytes:
    # Half a surrogate pair goes back to the escape that it came from.
    return as_json(record).encode(errors="backslashreplace")


def plain_value(value: Any) -> Any:
    """For what Arrow or Python holds, and JSON does not."""
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.tolist() if hasattr(value, "tolist") else str(value)


_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=plain_value).encode


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    if hasattr(value, "tolist"):
        return _finite(value.tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _parsed(row: bytes) -> Record:
    try:
        # Files that were joined may each have had a byte-order mark.
        record = _decode(decoded(row).removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        raise BadRowError(f"this is not JSON ({error.msg}: column {error.colno})") from None
    except (RecursionError, ValueError):
        raise BadRowError("this JSON is nested too deeply, or has too long a number") from None
    if not isinstance(record, dict):
        raise BadRowError("this is not a JSON object")
    return record


def _text(record: Record, field: Field) -> str:
    try:
        text = as_text(value_at(record, field), field)
        text.encode()
    except (LookupError, TypeError):
        raise BadRowError(f"this record has no '{dotted(field)}'") from None
    except UnicodeEncodeError:
        raise BadRowError(f"'{dotted(field)}' holds half a surrogate pair") from None
    return text

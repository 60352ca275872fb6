"""A table's rows with their bytes. A bad row does not stop the reading, nor take others with it."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from hybrid_mt.corpus.delimited import quoting_fault
from hybrid_mt.corpus.lines import read_byte_lines
from hybrid_mt.corpus.records.file import BadRowError, decoded
from hybrid_mt.errors import StrPath

# Its first line, its bytes without the last LF, its cells, and why it has none.
TableRow = tuple[int, bytes, list[str], str | None]


class Dialect(NamedTuple):
    delimiter: str
    is_quoted: bool


def table_rows(path: StrPath, encoding: str, dialect: Dialect) -> Iterator[TableRow]:
    lines = chain.from_iterable(read_byte_lines(path, encoding))
    return _quoted(lines, dialect.delimiter) if dialect.is_quoted else _bare(lines)


def _bare(lines: Iterator[bytes]) -> Iterator[TableRow]:
    for number, line in enumerate(lines, 1):
        try:
            yield number, line, decoded(line).removesuffix("\r").split("\t"), None
        except BadRowError as error:
            yield number, line, [], str(error)


def _quoted(lines: Iterator[bytes], delimiter: str) -> Iterator[TableRow]:
    taken: list[bytes] = []
    again: deque[bytes] = deque()

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(lines, None)) is not None:
            taken.append(line)
            yield decoded(line).removesuffix("\r") + "\n"

    number = 1
    while True:
        spaced = delimiter != "\t"
        try:
            for row in csv.reader(
                feed(), delimiter=delimiter, strict=True, skipinitialspace=spaced
            ):
                yield number, b"\n".join(taken), row, None
                number += len(taken)
                taken.clear()
            return
        except (csv.Error, BadRowError) as error:
            cause = quoting_fault(error) if isinstance(error, csv.Error) else str(error)
        yield number, taken[0], [], cause
        # An open quote has swallowed the lines after it, which may be good.
        again.extendleft(reversed(taken[1:]))
        number += 1
        taken.clear()

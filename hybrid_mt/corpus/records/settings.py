"""What a caller may say about records. The command line reads this without loading numpy."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

from hybrid_mt.corpus.lines import uncompressed_name
from hybrid_mt.errors import InputError, Paths, StrPath, argument

InputFormat = Literal["jsonl", "parquet", "arrow", "tsv", "csv", "tmx", "text"]
OutFormat = Literal["jsonl", "parquet", "arrow", "dataset", "tsv", "csv", "text"]
Column = str | int | None
Corpora = Paths | Iterable[Sequence[str]] | Iterable[Mapping[str, Any]]

# Hugging Face's scripts write JSON lines to files named .json.
RECORD_SUFFIXES = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
    ".arrow": "arrow",
}


def record_format(path: StrPath) -> str | None:
    """By its name alone. A table is not counted."""
    name = Path(path)
    return RECORD_SUFFIXES.get(uncompressed_name(name).suffix.lower()) if name.name else None


@dataclass(frozen=True)
class ColumnChoice:
    """The columns that hold the texts, by name or by number from 1. With none, they are found."""

    names: tuple[str, ...] = ()
    is_binding: bool = True  # Otherwise a file that lacks them has its columns found.
    has_options: bool = True  # Whether the command can name columns at all.
    needs_language: bool = False  # Whether a lone text must be in a column of its language's name.

    @classmethod
    def of(cls, languages: Sequence[str], source: Column, target: Column) -> Self:
        names = tuple(str(own) for own in (source, target) if own is not None)
        if target is not None and len(languages) == 1:
            raise InputError(f"{argument('target_column')} needs {argument('target')}")
        if names and len(set(names)) != len(languages):
            both = f"{argument('source_column')} and {argument('target_column')}"
            raise InputError(f"give both {both}, and a different column for each")
        return cls(names)

    def where_they_fit(self) -> Self:
        return replace(self, is_binding=False)

    def refusal(
        self, path: StrPath, languages: Sequence[str], found: Sequence[str], missing: str | None
    ) -> "ColumnsError":
        listed = ", ".join(found[:40]) + (", …" if len(found) > 40 else "") or "none"
        if missing is not None:
            return ColumnsError.at(path, None, f"has no column '{missing}'; its columns: {listed}")
        options = " and ".join(map(argument, ("source_column", "target_column")[: len(languages)]))
        advice = f"choose with {options}"
        if not self.has_options:
            advice = "`hybrid-mt corpus convert` can choose among them"
        cause = f"cannot tell which columns hold {' and '.join(languages)}; its columns: {listed}"
        return ColumnsError.at(path, None, f"{cause}; {advice}")


FOUND_COLUMNS = ColumnChoice()


class ColumnsError(InputError):
    """The columns of the texts were not found."""

"""What a CORPUS argument stands for. A new file format is one module and one entry in the table."""

import codecs
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hybrid_mt.corpus.frame import Frame
from hybrid_mt.corpus.lines import read_chunks, uncompressed_name
from hybrid_mt.corpus.plain import (
    plain_files,
    read_plain,
    side_candidates,
    side_file,
)
from hybrid_mt.corpus.records.folder import dataset_files, is_dataset
from hybrid_mt.corpus.records.settings import RECORD_SUFFIXES, ColumnChoice, record_format
from hybrid_mt.errors import InputError, StrPath, argument

if TYPE_CHECKING:
    from hybrid_mt.corpus.unit import Unit

Pairs = Iterator[tuple[str, str]]
# Takes the file, both languages, the encoding, and the count of skipped entries by reason.
Reader = Callable[[Path, str, str, str, Counter[str]], Pairs]
Framer = Callable[[str, str], Frame]  # Takes both languages.

# Each suffix's module, which is imported on first use, and its format's name there.
_FORMATS = {
    ".tsv": ("delimited", "tsv"),
    ".csv": ("delimited", "csv"),
    ".xlsx": ("xlsx", "xlsx"),
    ".tmx": ("tmx", "tmx"),
    ".xlf": ("xliff", "xliff"),
    ".xliff": ("xliff", "xliff"),
    ".sdlxliff": ("xliff", "xliff"),
    ".mqxliff": ("xliff", "xliff"),
    ".mxliff": ("xliff", "xliff"),
    ".txlf": ("xliff", "xliff"),
    ".xlif": ("xliff", "xliff"),
    ".po": ("po", "po"),
    ".pot": ("po", "po"),
    ".mo": ("mo", "mo"),
    ".gmo": ("mo", "mo"),
    ".zip": ("zip", "zip"),
}
_WITH_UNITS = ("tmx", "xliff", "po", "mo")  # Their modules have NAME_units in place of read_NAME.
_WITH_FRAMES = ("tsv", "csv", "tmx", "xliff", "po")
_SAMPLE_LINES = 100


def corpus_files(corpus: StrPath, source: str, target: str) -> list[Path]:
    """The files behind a corpus: those that hold both sides, or the source and the target."""
    path = Path(corpus)
    if source == target:
        raise InputError.at(path, None, f"the source and target languages are both '{source}'")
    if (records := record_paths(corpus, (source, target))) is not None:
        return records
    known = format_name(path) or record_format(path)
    if known and path.exists() and not path.is_dir():
        return [path]
    try:
        return plain_files(corpus, source, target)
    except InputError:
        if path.is_file() and not side_candidates(corpus, source) + side_candidates(corpus, target):
            if _is_text_table(path):
                return [path]
            raise InputError.at(path, None, _advice(path, source, target)) from None
        if known:
            cause = "is a folder" if path.is_dir() else "no such file"
            raise InputError.at(path, None, cause) from None
        raise


def record_paths(
    corpus: StrPath,
    languages: Sequence[str],
    *,
    with_tables: bool = False,
    has_columns: bool = False,
) -> list[Path] | None:
    """The files of JSONL, Parquet, Arrow or a folder of those. None for any other corpus."""
    path = Path(corpus)
    is_table = with_tables and format_name(path) in ("tsv", "csv")
    if path.exists() and not path.is_dir() and (record_format(path) or is_table):
        if path.is_fifo():
            raise InputError.at(path, None, "is a pipe; it is read twice, so give a real file")
        return [path]
    if any(side_candidates(corpus, language) for language in languages):
        return None
    if with_tables and (has_columns or len(languages) == 2) and _is_text_table(path):
        return [path]
    if not path.exists() and record_format(path):
        raise InputError.at(path, None, "no such file")
    return dataset_files(path, languages) if is_dataset(path) else None


def single_side_file(corpus: StrPath, language: str) -> Path:
    """The file behind text in one language: `corpus.language`, or else `corpus` itself."""
    path = Path(corpus)
    if side_candidates(corpus, language) or not path.exists() or path.is_dir():
        return side_file(corpus, language)
    if format_name(path):
        cause = f"holds two languages, so it needs {argument('source')} and {argument('target')}"
        raise InputError.at(path, None, cause)
    return path


def format_name(path: StrPath) -> str | None:
    """By its name alone. None for plain text, and so for any `.txt`."""
    return _FORMATS.get(_suffix(Path(path)), (None, None))[1]


def framer_for(path: Path) -> Framer | None:
    return _part(path, "{}_frame") if format_name(path) in _WITH_FRAMES else None


def skipped_summary(skipped: Counter[str]) -> str:
    reasons = "; ".join(f"{reason}: {count:,}" for reason, count in skipped.items())
    return f" (skipped {reasons})" if reasons else ""


def holds_both_sides(corpus: StrPath) -> bool:
    """For a corpus that is given with two languages."""
    return bool(format_name(corpus) or record_format(corpus)) or _is_text_table(Path(corpus))


def require_one_language(path: StrPath) -> None:
    if name := format_name(path):
        cause = f"{name.upper()} holds two languages; `hybrid-mt corpus convert` writes each apart"
        raise InputError.at(path, None, cause)


def read_corpus(
    corpus: StrPath,
    source: str,
    target: str,
    *,
    encoding: str = "utf-8",
    skipped: Counter[str] | None = None,
    with_placeholders: bool = False,
    with_empty: bool = False,
) -> Pairs:
    """The pairs of a corpus, in order, with no newline in them. `skipped` counts the rest.

    `with_placeholders`, inline codes are as a model reads them in a file that is being filled.
    """
    skipped = Counter() if skipped is None else skipped
    files = corpus_files(corpus, source, target)
    if (whole := _read_records(corpus, source, target, encoding)) is not None:
        pairs: Pairs = ((one.replace("\n", " "), other.replace("\n", " ")) for one, other in whole)
    elif len(files) == 2:
        pairs = read_plain(files[0], files[1], encoding)
    elif format_name(files[0]) in _WITH_UNITS:
        from hybrid_mt.corpus.inline import as_pairs

        units = _part(files[0], "{}_units")(files[0], source, target, encoding, skipped)
        pairs = as_pairs(units, with_placeholders)
    else:
        cells = _read_table(files[0], source, target, encoding, skipped)
        pairs = ((first.replace("\n", " "), second.replace("\n", " ")) for first, second in cells)
    return pairs if with_empty else _without_empty(pairs, skipped)


def read_whole_units(
    corpus: StrPath, source: str, target: str, encoding: str, skipped: Counter[str]
) -> Iterator["Unit"]:
    """With all that the corpus says about each. A side may be empty."""
    from hybrid_mt.corpus.unit import Unit

    files = corpus_files(corpus, source, target)
    if len(files) == 1 and format_name(files[0]) in _WITH_UNITS:
        yield from _part(files[0], "{}_units")(files[0], source, target, encoding, skipped)
        return
    if (records := _read_records(corpus, source, target, encoding)) is not None:
        pairs = records
    elif len(files) == 1:
        pairs = _read_table(files[0], source, target, encoding, skipped)
    else:
        pairs = read_plain(files[0], files[1], encoding)
    yield from (Unit(first.strip(), second.strip()) for first, second in pairs)


def _read_records(corpus: StrPath, source: str, target: str, encoding: str) -> Pairs | None:
    if record_paths(corpus, (source, target)) is None:
        return None
    from hybrid_mt.corpus.records.opening import record_files, record_pairs

    files = record_files(corpus, (source, target), encoding, ColumnChoice(has_options=False))
    return record_pairs(files or [])


def _read_table(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> Pairs:
    """A cell keeps its line breaks."""
    reader: Reader = _part(path, "read_{}")
    return reader(path, source, target, encoding, skipped)


def _without_empty(pairs: Pairs, skipped: Counter[str]) -> Pairs:
    for pair in pairs:
        if pair[0].strip() and pair[1].strip():
            yield pair
        else:
            skipped["empty"] += 1


def _part(path: Path, form: str) -> Any:
    module, name = _FORMATS.get(_suffix(path), _FORMATS[".tsv"])
    return getattr(import_module(f"hybrid_mt.corpus.{module}"), form.format(name))


def _is_text_table(path: Path) -> bool:
    """A `.txt` is a table if most of its first lines have a tab after more than a number."""
    if _suffix(path) != ".txt" or not path.is_file():
        return False
    start = next(read_chunks(path), b"")
    is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = start.decode("utf-16" if is_wide else "latin-1", "replace").replace("\0", "")
    rows = [line.split("\t") for line in text.split("\n")[:_SAMPLE_LINES] if line.strip()]
    parted = sum(any(cell.strip(" 0123456789") for cell in row[:-1]) for row in rows)
    return 2 * parted >= len(rows) > 0


def _suffix(path: Path) -> str:
    return uncompressed_name(path).suffix.lower()


def _advice(path: Path, source: str, target: str) -> str:
    name = uncompressed_name(path)
    if name.suffix in (f".{source}", f".{target}"):
        return f"is one side of a corpus; give the prefix of both files, {name.with_suffix('')}"
    if name.suffix.lower() == ".txt":
        return (
            f"its lines have no tab between {source} and {target}; for two plain text files,"
            f" give their prefix (train for train.{source}.txt and train.{target}.txt)"
        )
    suffixes = ", ".join([*_FORMATS, *RECORD_SUFFIXES])
    return (
        f"this kind of file cannot be read; give a {suffixes} file, or the prefix"
        f" of two plain text files (train for train.{source} and train.{target})"
    )

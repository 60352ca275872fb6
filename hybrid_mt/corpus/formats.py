"""What a CORPUS argument stands for. A new file format is one reader and one entry in the table."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from hybrid_mt.corpus.plain import (
    plain_files,
    read_plain,
    side_candidates,
    side_file,
    uncompressed_name,
)
from hybrid_mt.corpus.po import read_po
from hybrid_mt.errors import InputError, StrPath

Pairs = Iterator[tuple[str, str]]
# Takes the file, both languages, the encoding, and the count of skipped entries by reason.
Reader = Callable[[Path, str, str, str, Counter[str]], Pairs]

_READERS: dict[str, Reader] = {".po": read_po}
_WITHOUT_READER = (".tsv", ".csv", ".tmx", ".xlf", ".xliff")


def corpus_files(corpus: StrPath, source: str, target: str) -> list[Path]:
    """The files behind a corpus: one file that holds both sides, or the source and the target."""
    path = Path(corpus)
    known = holds_both_sides(path)
    if known and path.exists() and not path.is_dir():
        return [path]
    try:
        return plain_files(corpus, source, target)
    except InputError:
        if path.is_file() and not side_candidates(corpus, source) + side_candidates(corpus, target):
            raise InputError.at(path, None, _advice(path, source, target)) from None
        if known:
            cause = "is a folder" if path.is_dir() else "no such file"
            raise InputError.at(path, None, cause) from None
        raise


def single_side_file(corpus: StrPath, language: str) -> Path:
    """The file behind text in one language: `corpus.language`, or else `corpus` itself."""
    path = Path(corpus)
    if side_candidates(corpus, language) or not path.exists() or path.is_dir():
        return side_file(corpus, language)
    if holds_both_sides(path):
        raise InputError.at(path, None, "holds two languages, so it needs --source and --target")
    if not is_plain_name(path):
        raise InputError.at(path, None, "this kind of file cannot be read; give plain text")
    return path


def is_plain_name(path: Path) -> bool:
    return _suffix(path) not in (*_READERS, *_WITHOUT_READER)


def holds_both_sides(corpus: StrPath) -> bool:
    return _suffix(Path(corpus)) in _READERS


def read_corpus(
    corpus: StrPath,
    source: str,
    target: str,
    *,
    encoding: str = "utf-8",
    skipped: Counter[str] | None = None,
) -> Pairs:
    """The pairs of a corpus, in order, with no newline in them. `skipped` counts the rest."""
    skipped = Counter() if skipped is None else skipped
    files = corpus_files(corpus, source, target)
    if len(files) == 1:
        pairs = _READERS[_suffix(files[0])](files[0], source, target, encoding, skipped)
    else:
        pairs = read_plain(files[0], files[1], encoding)
    return _without_empty(pairs, skipped)


def _without_empty(pairs: Pairs, skipped: Counter[str]) -> Pairs:
    for pair in pairs:
        if pair[0].strip() and pair[1].strip():
            yield pair
        else:
            skipped["empty"] += 1


def _suffix(path: Path) -> str:
    return uncompressed_name(path).suffix.lower()


def _advice(path: Path, source: str, target: str) -> str:
    name = uncompressed_name(path)
    if name.suffix in (f".{source}", f".{target}"):
        return f"is one side of a corpus; give the prefix of both files, {name.with_suffix('')}"
    return (
        f"this kind of file cannot be read; give a {' or '.join(_READERS)} file, or the prefix"
        f" of two plain text files (train for train.{source} and train.{target})"
    )

"""Tokenised files as the word ids that C++ stages work on."""

from hybrid_mt import _native
from hybrid_mt.corpus.lines import native_lines
from hybrid_mt.errors import StrPath


def read_indexed(path: StrPath, encoding: str = "utf-8") -> _native.IndexedText:
    return _native.IndexedText(native_lines(path, encoding))


def read_aligned(
    source: StrPath, target: StrPath, links: StrPath, encoding: str = "utf-8"
) -> _native.AlignedCorpus:
    """Both sides and their `source-target` links, with line counts and every link checked."""
    return _native.AlignedCorpus(
        native_lines(source, encoding), native_lines(target, encoding), native_lines(links)
    )

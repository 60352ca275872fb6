"""Aligned text, and the n-grams that a joint model sees in it."""

from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.corpus.indexed import read_aligned
from hybrid_mt.errors import StrPath
from hybrid_mt.nnjm.settings import JointModelSettings, require_context
from hybrid_mt.runtime.output import open_output, require_new


class AlignedFiles(NamedTuple):
    """Tokenised text, and one line of `source-target` links per pair."""

    source: StrPath
    target: StrPath
    links: StrPath


def write_examples(
    corpus: AlignedFiles,
    out: StrPath,
    *,
    source_radius: int = JointModelSettings.source_radius,
    history_length: int = JointModelSettings.history_length,
    encoding: str = "utf-8",
    overwrite: bool = False,
) -> None:
    """Writes one n-gram a line: the source window, the target history and the word."""
    require_context(source_radius, history_length)
    require_new(out, overwrite, corpus)
    aligned = read_aligned(*corpus, encoding)
    with open_output(out, overwrite) as stream:
        writer = _native.TextWriter(stream.write)
        _native.write_joint_examples(aligned, source_radius, history_length, writer)

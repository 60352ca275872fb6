"""NPLM text models, as Moses's `BilingualNPLM` reads them."""

from contextlib import ExitStack
from pathlib import Path

from hybrid_mt import _native
from hybrid_mt.corpus.lines import native_lines
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.nnjm.settings import require_context
from hybrid_mt.runtime.output import new_file, open_output, require_new


def compile_nplm(
    model: StrPath,
    source_vocab: StrPath,
    target_vocab: StrPath,
    out: StrPath,
    *,
    history_length: int,
    source_radius: int,
    overwrite: bool = False,
) -> None:
    """Stores an NPLM text model in our format, after checking that the other arguments fit it.

    In moses.ini's terms, `history_length` is `order - 1` and `source_radius` is `source_window`.
    """
    require_context(source_radius, history_length)
    require_new(out, overwrite, [model, source_vocab, target_vocab])
    parameters = _native.read_nplm(
        native_lines(model),
        native_lines(source_vocab),
        native_lines(target_vocab),
        source_radius,
        history_length,
    )
    with new_file(out, overwrite) as staged:
        _native.write_joint_model([[parameters]], [1], staged)


def export_nplm(
    model: StrPath,
    out: StrPath,
    source_vocab: StrPath,
    target_vocab: StrPath,
    *,
    overwrite: bool = False,
) -> None:
    """Writes a plain or fused model as one ordinary NPLM text model, with the same raw scores."""
    paths = out, source_vocab, target_vocab
    if len({Path(path).resolve() for path in paths}) < len(paths):
        raise InputError("the NPLM model and its two vocabularies need three different names")
    for path in paths:
        require_new(path, overwrite, [model])
    stored = _native.JointModel(model)
    with ExitStack() as stack:
        streams = [stack.enter_context(open_output(path, overwrite)) for path in paths]
        _native.write_nplm(stored, *(_native.TextWriter(stream.write) for stream in streams))

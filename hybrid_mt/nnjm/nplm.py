"""NPLM text models, as Moses's `BilingualNPLM` reads them."""

from hybrid_mt import _native
from hybrid_mt.corpus.lines import native_lines
from hybrid_mt.errors import StrPath
from hybrid_mt.nnjm.settings import require_context
from hybrid_mt.output import new_file, require_new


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
        parameters.write(staged)

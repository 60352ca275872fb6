"""The two forms of a model: ARPA text, and the stored form that is memory-mapped."""

import tempfile
from pathlib import Path

from hybrid_mt import _native
from hybrid_mt.corpus.lines import STORED_MAGIC, native_lines
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.runtime.output import new_file, open_output, require_new
from hybrid_mt.runtime.progress import progress
from hybrid_mt.runtime.resources import thread_count

_Ngrams = _native.NgramList | _native.KneserNeyEstimate

_KENLM_MAGIC = b"mmap lm http://kheafield.com/code"


def compile_lm(
    arpa: StrPath,
    out: StrPath,
    *,
    encoding: str = "utf-8",
    threads: int | None = None,
    overwrite: bool = False,
) -> None:
    """Converts an ARPA file, compressed or not, to the stored form."""
    require_new(out, overwrite, [arpa])
    threads = thread_count(threads)
    if is_stored(arpa):
        raise InputError.at(arpa, None, "is a stored hybrid-mt file, not ARPA text")
    if is_kenlm_binary(arpa):
        raise InputError.at(
            arpa, None, "is a KenLM binary; give the ARPA file that it was built from"
        )
    with progress("Reading the language model") as report:
        ngrams = _native.read_arpa(native_lines(arpa, encoding), report)
    write_stored(ngrams, out, threads, overwrite)


def export_lm(
    model: StrPath, out: StrPath, *, threads: int | None = None, overwrite: bool = False
) -> None:
    """Writes a stored model as ARPA text, compressed as the suffix of `out` says."""
    require_new(out, overwrite, [model])
    write_arpa(_native.NgramModel(Path(model)).ngrams(), out, thread_count(threads), overwrite)


def load_native(
    path: StrPath, encoding: str = "utf-8", threads: int | None = None
) -> _native.NgramModel:
    """Opens either form. ARPA text is compiled to a temporary file, which the mapping outlives."""
    if is_stored(path):
        return _native.NgramModel(Path(path))
    with tempfile.TemporaryDirectory() as folder:
        stored = Path(folder, "model.bin")
        compile_lm(path, stored, encoding=encoding, threads=threads)
        return _native.NgramModel(stored)


def is_stored(path: StrPath) -> bool:
    return _starts_with(path, STORED_MAGIC.encode())


def is_kenlm_binary(path: StrPath) -> bool:
    return _starts_with(path, _KENLM_MAGIC)


def write_model(ngrams: _Ngrams, out: StrPath, threads: int, overwrite: bool) -> None:
    write = write_stored if Path(out).suffix == ".bin" else write_arpa
    write(ngrams, out, threads, overwrite)


def write_stored(ngrams: _Ngrams, out: StrPath, threads: int, overwrite: bool) -> None:
    with new_file(out, overwrite) as staged, progress("Storing the language model") as report:
        ngrams.store(staged, threads, report)


def write_arpa(ngrams: _Ngrams, out: StrPath, threads: int, overwrite: bool) -> None:
    with open_output(out, overwrite) as stream, progress("Writing the language model") as report:
        ngrams.write_arpa(_native.TextWriter(stream.write), threads, report)


def _starts_with(path: StrPath, magic: bytes) -> bool:
    if not Path(path).is_file():  # A pipe can be read only once.
        return False
    with Path(path).open("rb") as file:
        return file.read(len(magic)) == magic

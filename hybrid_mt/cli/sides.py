"""Commands that work line by line beside an alignment need each language as a plain file."""

import atexit
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

from hybrid_mt.corpus.formats import corpus_files, read_corpus, record_paths
from hybrid_mt.errors import InputError


def plain_sides(corpus: str, source: str, target: str, encoding: str) -> tuple[Path, Path]:
    """A file that holds both is copied into two, which last as long as the command."""
    files = corpus_files(corpus, source, target)
    if record_paths(corpus, (source, target)) is None and len(files) == 2:
        return files[0], files[1]
    folder = Path(tempfile.mkdtemp(prefix="hybrid-mt-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    sides = folder / f"{files[0].name}.source", folder / f"{files[0].name}.target"
    pairs = read_corpus(corpus, source, target, encoding=encoding)
    try:
        with ExitStack() as stack:
            streams = [stack.enter_context(side.open("w", encoding=encoding)) for side in sides]
            for pair in pairs:
                for stream, line in zip(streams, pair, strict=True):
                    stream.write(f"{line}\n")
    except (UnicodeEncodeError, LookupError):
        raise InputError.at(corpus, None, f"its text is not {encoding}; drop --encoding") from None
    return sides

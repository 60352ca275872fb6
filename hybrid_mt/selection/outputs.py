"""The files of one run. They are checked first, and appear only if the whole run succeeds."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from xopen import xopen

from hybrid_mt.corpus.plain import side_candidates, uncompressed_name
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.output import new_file, open_output, require_new

_TWO_SIDED_FORMATS = (".po", ".tsv", ".csv", ".tmx", ".xlf", ".xliff")


class Streams(NamedTuple):
    kept: list[BinaryIO]  # One for each language, or none.
    rest: list[BinaryIO]
    scores: BinaryIO | None
    report: BinaryIO | None


@dataclass(frozen=True)
class Outputs:
    kept: Sequence[Path]
    rest: Sequence[Path]
    scores: StrPath | None
    report: StrPath | None
    overwrite: bool

    def check(self, inputs: Sequence[StrPath]) -> None:
        places: set[Path] = set()
        for path in (*self.kept, *self.rest, self.scores, self.report):
            if path is None:
                continue
            require_new(path, True, inputs)
            if Path(path).resolve() in places:
                raise InputError.at(path, None, "is named for two of the outputs")
            places.add(Path(path).resolve())
        if self.scores is not None and Path(self.scores).is_file() and not self.overwrite:
            advice = "pass --overwrite to replace it, or read it with --reuse-scores"
            raise InputError.at(self.scores, None, f"already exists; {advice}")

    @contextmanager
    def opened(self) -> Iterator[Streams]:
        # The corpus files are closed, which may fail, before any file takes its name.
        with ExitStack() as naming, ExitStack() as writing:

            def side(path: Path) -> BinaryIO:
                staged = naming.enter_context(new_file(path, self.overwrite))
                return writing.enter_context(xopen(staged, "wb", threads=0))

            def single(path: StrPath | None) -> BinaryIO | None:
                if path is None:
                    return None
                return naming.enter_context(open_output(path, self.overwrite))

            kept, rest = ([side(path) for path in paths] for paths in (self.kept, self.rest))
            yield Streams(kept, rest, single(self.scores), single(self.report))


def plain_output(corpus: StrPath | None, languages: Sequence[str], is_prefix: bool) -> list[Path]:
    """`best` stands for best.de and best.en, and `best.gz` for best.de.gz and best.en.gz."""
    if corpus is None:
        return []
    path = Path(corpus)
    prefix = uncompressed_name(path) if path.name else path
    if os.fspath(corpus) == "-" or prefix.name in ("", ".."):
        raise InputError.at(corpus, None, "give a name for the corpus files, such as selected")
    if prefix.suffix.lower() in _TWO_SIDED_FORMATS:
        cause = f"only plain text is written; give a prefix, such as {prefix.with_suffix('')}"
        raise InputError.at(path, None, cause)
    if not is_prefix:
        return [path]
    compression = "" if prefix == path else path.suffix
    files = [Path(f"{prefix}.{language}{compression}") for language in languages]
    for language, file in zip(languages, files, strict=True):
        for other in side_candidates(prefix, language):
            if other != file:
                cause = f"{other} already has this prefix; choose another name"
                raise InputError.at(file, None, cause)
    return files

"""The files of one run. They are checked first, and appear only if the whole run succeeds."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from hybrid_mt.corpus.formats import is_plain_name
from hybrid_mt.corpus.plain import side_candidates, uncompressed_name
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.output import new_file, open_output, open_staged, require_new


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
                return writing.enter_context(open_staged(staged))

            def single(path: StrPath | None) -> BinaryIO | None:
                if path is None:
                    return None
                return naming.enter_context(open_output(path, self.overwrite))

            kept, rest = ([side(path) for path in paths] for paths in (self.kept, self.rest))
            yield Streams(kept, rest, single(self.scores), single(self.report))


def plain_output(corpus: StrPath | None, languages: Sequence[str]) -> list[Path]:
    """With two languages, `best` is best.de and best.en, and `best.gz` compresses them."""
    if corpus is None:
        return []
    path = Path(corpus)
    prefix = uncompressed_name(path) if path.name else path
    if os.fspath(corpus) == "-" or prefix.name in ("", ".."):
        raise InputError.at(corpus, None, "give a name for the corpus files, such as selected")
    if not is_plain_name(path):
        cause = f"only plain text is written; give a name such as {prefix.with_suffix('')}"
        raise InputError.at(path, None, cause)
    if len(languages) == 1:
        return [path]
    if prefix.suffix[1:] in languages:
        cause = f"names one side; give the prefix of both files, {prefix.with_suffix('')}"
        raise InputError.at(path, None, cause)
    compression = "" if prefix == path else path.suffix
    files = [Path(f"{prefix}.{language}{compression}") for language in languages]
    for language, file in zip(languages, files, strict=True):
        for other in side_candidates(prefix, language):
            if other != file:
                cause = f"{other} already has this prefix; choose another name"
                raise InputError.at(file, None, cause)
    return files

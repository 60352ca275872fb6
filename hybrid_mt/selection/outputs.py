"""The files of one run. They are checked first, and appear only if the whole run succeeds."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from hybrid_mt.corpus.writing import CorpusOutput, CorpusWriter
from hybrid_mt.errors import InputError, StrPath, argument
from hybrid_mt.runtime.output import open_output, require_new


class Streams(NamedTuple):
    kept: CorpusWriter | None
    rest: CorpusWriter | None
    scores: BinaryIO | None
    report: BinaryIO | None


@dataclass(frozen=True)
class Outputs:
    kept: CorpusOutput | None
    rest: CorpusOutput | None
    scores: StrPath | None
    report: StrPath | None
    overwrite: bool

    def check(self, inputs: Sequence[StrPath]) -> None:
        places: set[Path] = set()
        corpora = [file for own in (self.kept, self.rest) if own for file in own.files]
        for path in (*corpora, self.scores, self.report):
            if path is None:
                continue
            require_new(path, True, inputs)
            if Path(path).resolve() in places:
                raise InputError.at(path, None, "is named for two of the outputs")
            places.add(Path(path).resolve())
        if self.scores is not None and Path(self.scores).is_file() and not self.overwrite:
            advice = (
                f"pass {argument('overwrite')} to replace it, "
                f"or read it with {argument('reuse_scores')}"
            )
            raise InputError.at(self.scores, None, f"already exists; {advice}")

    @contextmanager
    def opened(self) -> Iterator[Streams]:
        with ExitStack() as naming, ExitStack() as writing:

            def corpus(output: CorpusOutput | None) -> CorpusWriter | None:
                if output is None:
                    return None
                return writing.enter_context(output.opened(naming, self.overwrite))

            def single(path: StrPath | None) -> BinaryIO | None:
                if path is None:
                    return None
                return naming.enter_context(open_output(path, self.overwrite))

            kept, rest = corpus(self.kept), corpus(self.rest)
            yield Streams(kept, rest, single(self.scores), single(self.report))

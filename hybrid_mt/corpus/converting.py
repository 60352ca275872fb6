"""`convert_corpus`: the pairs or records of some corpora, in another format."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from hybrid_mt.corpus.batches import Batch, TextCorpus, batch_of, files_of, open_corpus
from hybrid_mt.corpus.formats import format_name, skipped_summary
from hybrid_mt.corpus.pipes import Staging
from hybrid_mt.corpus.records.file import RecordFile
from hybrid_mt.corpus.records.opening import strictly
from hybrid_mt.corpus.records.output import RecordOutput
from hybrid_mt.corpus.records.settings import Column, ColumnChoice, Corpora, InputFormat, OutFormat
from hybrid_mt.corpus.records.table import TableFile
from hybrid_mt.corpus.spools import Spools
from hybrid_mt.corpus.xliff import xliff_2_frame
from hybrid_mt.errors import InputError, StrPath, argument, require_choice

log = logging.getLogger(__name__)


def convert_corpus(
    corpus: Corpora,
    source: str,
    target: str,
    *,
    out: StrPath,
    xliff_version: Literal["1.2", "2.0"] = "1.2",
    source_column: Column = None,
    target_column: Column = None,
    input_format: InputFormat | None = None,
    out_format: OutFormat | None = None,
    encoding: str = "utf-8",
    overwrite: bool = False,
) -> int:
    """Writes the format that `out` names, and returns the number of pairs."""
    require_choice("XLIFF version", xliff_version, ("1.2", "2.0"))
    languages = source, target
    columns = ColumnChoice.of(languages, source_column, target_column)
    with Spools(languages) as spools:
        if not (corpora := spools.corpora(corpus, "corpus", input_format)):
            raise InputError("give at least one corpus to convert")
        opened = [open_corpus(own, languages, encoding, columns) for own in corpora]
        sources = [file for files in opened for file in files]
        output = RecordOutput.named(out, sources, languages, out_format, tidies_tables=True)
        if xliff_version == "2.0":
            if format_name(out) != "xliff" or not output.pairs:
                cause = f"{argument('xliff_version')} needs a name that ends in .xlf"
                raise InputError.at(out, None, cause)
            output = replace(output, pairs=replace(output.pairs, framer=xliff_2_frame))
        inputs = [file for own in corpora for file in files_of(own, languages)]
        output.require_new(overwrite, inputs)
        total = 0
        with Staging(overwrite) as staging, output.opened(staging) as sink:
            for own, files in zip(corpora, opened, strict=True):
                skipped, before = Counter[str](), total
                for batch, places in _filled(files, skipped):
                    sink.emit(sink.encode(batch, places, {}))
                    total += len(places)
                summary = skipped_summary(+skipped)
                if total == before:
                    raise InputError.at(str(own), None, f"no usable sentence pairs{summary}")
                log.info("%s: kept %s pairs%s", own, f"{total - before:,}", summary)
    names = ("to standard output" if str(file) == "-" else str(file) for file in output.files)
    log.info("Wrote %s", " and ".join(names))
    return total


def _filled(
    files: Sequence[RecordFile], skipped: Counter[str]
) -> Iterator[tuple[Batch, list[int]]]:
    """Each batch, with the places of its pairs that have text on both sides."""
    for file in files:
        if isinstance(file, TableFile):
            skipped["header"] += file.head_rows
        for records in strictly(file):
            filled = np.all([[bool(text.strip()) for text in side] for side in records.texts], 0)
            skipped["empty"] += len(filled) - int(np.count_nonzero(filled))
            if filled.any():
                yield batch_of(records), np.flatnonzero(filled).tolist()
        if isinstance(file, TextCorpus):
            skipped.update(file.skipped)

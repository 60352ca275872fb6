"""`convert_corpus`: the pairs of some corpora, in another format."""

import logging
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from typing import Literal

from hybrid_mt.corpus.formats import corpus_files, format_name, read_corpus, skipped_summary
from hybrid_mt.corpus.writing import CorpusOutput
from hybrid_mt.corpus.xliff import xliff_2_frame
from hybrid_mt.errors import InputError, Paths, StrPath, argument, as_paths, require_choice
from hybrid_mt.runtime.output import require_new

log = logging.getLogger(__name__)


def convert_corpus(
    corpus: Paths,
    source: str,
    target: str,
    *,
    out: StrPath,
    xliff_version: Literal["1.2", "2.0"] = "1.2",
    encoding: str = "utf-8",
    overwrite: bool = False,
) -> int:
    """Writes the format that `out` names, and returns the number of pairs."""
    require_choice("XLIFF version", xliff_version, ("1.2", "2.0"))
    corpora, output = as_paths(corpus), CorpusOutput.named(out, (source, target))
    if xliff_version == "2.0":
        if format_name(out) != "xliff":
            cause = f"{argument('xliff_version')} needs a name that ends in .xlf"
            raise InputError.at(out, None, cause)
        output = replace(output, framer=xliff_2_frame)
    inputs = [file for own in corpora for file in corpus_files(own, source, target)]
    for file in output.files:
        require_new(file, overwrite, inputs)
    with ExitStack() as naming, output.opened(naming, overwrite) as writer:
        for own in corpora:
            skipped, before = Counter[str](), writer.count
            writer.write(read_corpus(own, source, target, encoding=encoding, skipped=skipped))
            if writer.count == before:
                raise InputError.at(
                    own, None, f"no usable sentence pairs{skipped_summary(skipped)}"
                )
            log.info(
                "%s: kept %s pairs%s", own, f"{writer.count - before:,}", skipped_summary(skipped)
            )
    log.info("Wrote %s", " and ".join(map(str, output.files)))
    return writer.count

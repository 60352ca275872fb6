"""Reading corpora for a memory, and refusing those that are broken as a whole."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hybrid_mt.corpus.formats import corpus_files, read_whole_units
from hybrid_mt.corpus.inline import as_line
from hybrid_mt.corpus.unit import Unit
from hybrid_mt.errors import StrPath


class UnitReader(NamedTuple):
    corpus: StrPath
    units: Iterator[Unit]
    skipped: Counter[str]  # It fills as they are read.


def unit_readers(
    corpora: Sequence[StrPath], source: str, target: str, encoding: str, clean: bool
) -> list[UnitReader]:
    """A missing corpus fails at once, and so does broken plain text.

    A pipe cannot be read twice, and other formats are slow to, so they fail after their last unit.
    """
    readers = []
    for corpus, files in [(own, corpus_files(own, source, target)) for own in corpora]:
        skipped: Counter[str] = Counter()
        units = read_whole_units(corpus, source, target, encoding, skipped)
        if clean:
            from hybrid_mt.cleaning.soundness import require_sound, watched  # It loads numpy.

            if len(files) == 2 and all(map(Path.is_file, files)):
                require_sound(corpus, source, target, encoding)
            else:
                units = watched(units, _lines, corpus, source, target)
        readers.append(UnitReader(corpus, units, skipped))
    return readers


def _lines(unit: Unit) -> tuple[str, str]:
    return as_line(unit.source), as_line(unit.target)

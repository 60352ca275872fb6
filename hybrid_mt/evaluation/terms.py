"""The share of a glossary's terms that translations use."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from babel import localedata

from hybrid_mt.corpus.lines import read_lines, uncompressed_name
from hybrid_mt.errors import InputError, StrPath, argument
from hybrid_mt.glossary.glossary import Glossary
from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.segment import Segment

_CODE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?")
_IN_TBX = re.compile(r"""<lang(?:Set|Sec) [^>]*?lang=["']([\w-]+)""")
_OPENING_LINES = 500
_NO_LANGUAGES = ("id", "mt", "ht", "pe")  # An identifier, and machine, human and edited text.


class TermCounter:
    def __init__(self, glossary: Glossary, sources: Sequence[str]) -> None:
        self._glossary = glossary
        self.languages = "-".join(glossary.languages)
        segments = (with_codes(Segment.of([line]), glossary.languages) for line in sources)
        self._demands = list(map(glossary.demands, segments))
        self.total = sum(len(own.uses) for own in self._demands)

    def counts(self, translations: Sequence[str]) -> tuple[int, int]:
        """How many of the terms they use, and how many forbidden ones."""
        faults = [
            self._glossary.faults_in_text(demands, Segment.of([line]))
            for demands, line in zip(self._demands, translations, strict=True)
        ]
        missed, forbidden = (sum(len(own[at]) for own in faults) for at in (0, 1))
        return self.total - missed, forbidden


def languages_for(
    given: tuple[str | None, str | None],
    texts: tuple[Sequence[StrPath], Sequence[StrPath]],
    glossaries: Sequence[StrPath],
) -> tuple[str, str]:
    """Any that is not given comes from a suffix, as in test.en, or from a glossary's header."""
    source, target = (
        own or next(filter(_is_code, (uncompressed_name(Path(p)).suffix[1:] for p in paths)), None)
        for own, paths in zip(given, texts, strict=True)
    )
    if not (source and target) and glossaries and len(named := _named_in(glossaries[0])) == 2:
        source = source or next(own for own in named if own != target)
        target = target or next(own for own in named if own != source)
    if not (source and target):
        names = f"{argument('source_language')} and {argument('target')}"
        raise InputError(f"the files do not tell the glossary's languages; pass {names}")
    return source, target


def _named_in(glossary: StrPath) -> list[str]:
    suffix = uncompressed_name(Path(glossary)).suffix.lower()
    if suffix not in (".csv", ".tsv", ".tbx"):
        return []
    lines = list(islice(read_lines(glossary, "latin-1"), _OPENING_LINES))
    if suffix == ".tbx":
        return list(dict.fromkeys(_IN_TBX.findall("".join(lines))))
    return list(filter(_is_code, re.findall(r"[A-Za-z_-]+", "".join(lines[:1]))))


def _is_code(text: str) -> bool:
    return bool(_CODE.fullmatch(text)) and text not in _NO_LANGUAGES and localedata.exists(text[:2])

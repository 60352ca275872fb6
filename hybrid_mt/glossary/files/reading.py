"""The terms of a glossary file. A new format is one module and one entry in the table."""

import logging
from collections import Counter
from importlib import import_module
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from hybrid_mt.corpus.formats import skipped_summary
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.corpus.lines import ENCODING_ADVICE, uncompressed_name
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.glossary.files.capitals import in_ordinary_case
from hybrid_mt.glossary.files.remarks import as_meant
from hybrid_mt.glossary.term import Term
from hybrid_mt.runtime.collection import no_collection

log = logging.getLogger(__name__)

# A command's option for the encoding is about its text, and not about its glossaries.
_ENCODING_ADVICE = 'save the glossary as UTF-8, or in Excel as "CSV UTF-8" or as a workbook'

# Each suffix's module, which is imported on first use, and its reader there.
_READERS = {
    ".csv": ("tables", "read_csv"),
    ".tsv": ("tables", "read_tsv"),
    ".xlsx": ("xlsx", "read_xlsx"),
    ".tbx": ("tbx", "read_tbx"),
    ".txt": ("tables", "read_omegat"),
    ".tab": ("tables", "read_omegat"),
    ".utf8": ("tables", "read_omegat"),
}


def read_terms(path: StrPath, source: str, target: str, *, encoding: str = "utf-8") -> list[Term]:
    """The terms from `source` into `target`, in the file's order. There is at least one."""
    path = Path(path)
    if not (found := _READERS.get(uncompressed_name(path).suffix.lower())):
        cause = f"a glossary must be a {', '.join(_READERS)} file; save it as one of those"
        raise InputError.at(path, None, "is a folder" if path.is_dir() else cause)
    reader = getattr(import_module(f"hybrid_mt.glossary.files.{found[0]}"), found[1])
    skipped: Counter[str] = Counter()
    try:
        with no_collection():
            written = reader(path, source, target, encoding, skipped)
            terms = _tidied(written, (base_language(source), base_language(target)), skipped)
    except InputError as error:
        raise InputError(error.marked.replace(ENCODING_ADVICE, _ENCODING_ADVICE)) from None
    if not terms:
        cause = f"this glossary has no terms from {source} into {target}"
        raise InputError.at(path, None, cause + skipped_summary(skipped))
    level = logging.WARNING if skipped else logging.INFO
    log.log(level, "%s: %s terms%s", path, f"{len(terms):,}", skipped_summary(skipped))
    return terms


def _tidied(written: list[Term], languages: tuple[str, str], skipped: Counter[str]) -> list[Term]:
    terms = as_meant(written, languages, skipped)
    if not terms or terms[0].file == terms[-1].file:
        return in_ordinary_case(terms, languages)
    sheets = (list(own) for _, own in groupby(terms, attrgetter("file")))
    return [term for sheet in sheets for term in in_ordinary_case(sheet, languages)]

"""Pairs from a gettext PO catalogue."""

import gettext
import logging
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from hybrid_mt.corpus.languages import closeness
from hybrid_mt.corpus.po_syntax import one_line, parse_catalogue
from hybrid_mt.errors import InputError

log = logging.getLogger(__name__)

# Counts that select the singular and an ordinary plural. In Arabic these are forms 1 and 3.
_ONE, _SEVERAL = 1, 5


def read_po(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> Iterator[tuple[str, str]]:
    catalogue = parse_catalogue(path, encoding)
    swap = _translates_into_source(path, catalogue.metadata.get("Language", ""), source, target)
    singular, plural = _plural_indices(catalogue.metadata.get("Plural-Forms", ""))
    if catalogue and list(catalogue[-1].msgstr_plural) == [0] and max(singular, plural) > 0:
        cause = "the last entry has only one of its plural forms: it is cut short"
        raise InputError.at(path, catalogue[-1].linenum, cause)
    if catalogue.metadata:
        skipped["header"] += 1
    for entry in catalogue:
        if entry.obsolete or entry.fuzzy:
            skipped["obsolete" if entry.obsolete else "fuzzy"] += 1
            continue
        pairs = [(entry.msgid, entry.msgstr)]
        if forms := entry.msgstr_plural:
            pairs = [
                (entry.msgid, forms.get(singular, "")),
                (entry.msgid_plural, forms.get(min(plural, max(forms)), "")),
            ]
        for pair in pairs:
            original, translation = map(one_line, pair)
            yield (translation, original) if swap else (original, translation)


def _translates_into_source(path: Path, language: str, source: str, target: str) -> bool:
    to_source, to_target = closeness(language, source), closeness(language, target)
    if language and not to_source and not to_target:
        cause = f"the header's Language is '{language}', which is neither {source} nor {target}"
        raise InputError.at(path, None, cause)
    if not language and closeness("en", target):
        log.warning("%s names no Language; taking each msgid as %s, not English", path, source)
    return to_source > to_target


def _plural_indices(plural_forms: str) -> tuple[int, int]:
    """Like gettext, takes the English rule where the header has no valid one."""
    formula = re.search(r"\bplural\s*=([^;]+)", plural_forms)
    try:
        index = gettext.c2py(formula[1] if formula else "")
        return index(_ONE), index(_SEVERAL)
    except (ValueError, ZeroDivisionError):
        return 0, 1

"""Pairs from a gettext PO catalogue."""

import gettext
import hashlib
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import polib

from hybrid_mt.corpus.frame import Frame
from hybrid_mt.corpus.languages import closeness, direction, fit
from hybrid_mt.corpus.lines import one_line
from hybrid_mt.corpus.po_syntax import parse_catalogue
from hybrid_mt.errors import InputError

log = logging.getLogger(__name__)

# Counts that select the singular and an ordinary plural. In Arabic these are forms 1 and 3.
_ONE, _SEVERAL = 1, 5
PLURAL_COUNTS = range(1001)  # Those that msgfmt tries.


def read_po(
    path: Path, source: str, target: str, encoding: str, skipped: Counter[str]
) -> Iterator[tuple[str, str]]:
    catalogue = parse_catalogue(path, encoding)
    swap = _translates_into_source(path, header_languages(catalogue.metadata), source, target)
    singular, plural = map(
        plural_rule(catalogue.metadata.get("Plural-Forms", "")), (_ONE, _SEVERAL)
    )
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


def po_frame(source: str, target: str) -> Frame:
    seen: set[bytes] = set()

    def unit(number: int, original: str, translation: str) -> str:
        # gettext refuses a repeated msgid, unless its context differs.
        digest = hashlib.blake2b(original.encode(), digest_size=12).digest()
        context = f'msgctxt "{number}"\n' if digest in seen else ""
        seen.add(digest)
        return (
            f'\n{context}msgid "{polib.escape(original)}"\nmsgstr "{polib.escape(translation)}"\n'
        )

    fields = {
        "Language": target.replace("-", "_"),
        "X-Source-Language": source.replace("-", "_"),
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
    }
    lines = (f'"{name}: {polib.escape(value)}\\n"\n' for name, value in fields.items())
    return Frame('msgid ""\nmsgstr ""\n' + "".join(lines), unit, "", re.compile("[\0\4]"))


def header_languages(header: Mapping[str, str]) -> tuple[str, str]:
    """Empty where it does not say. Qt writes C for the source code's own language."""
    original = header.get("X-Source-Language", "")
    return "" if original == "C" else original, header.get("Language", "")


def _translates_into_source(path: Path, codes: tuple[str, str], source: str, target: str) -> bool:
    original, language = codes
    if original:
        if not any(fits := (fit(codes, source, target), fit(codes, target, source))):
            cause = f"it translates {direction(codes)}, not between {source} and {target}"
            raise InputError.at(path, None, cause)
        return fits[1] > fits[0]
    to_source, to_target = closeness(language, source), closeness(language, target)
    if language and not to_source and not to_target:
        cause = f"the header's Language is '{language}', which is neither {source} nor {target}"
        raise InputError.at(path, None, cause)
    if not language and closeness("en", target):
        log.warning("%s names no Language; taking each msgid as %s, not English", path, source)
    return to_source > to_target


def plural_rule(plural_forms: str) -> Callable[[int], int]:
    """Like gettext, takes the English rule where the header has no valid one."""
    formula = re.search(r"\bplural\s*=([^;]+)", plural_forms)
    try:
        index = gettext.c2py(formula[1] if formula else "")
        return [index(count) for count in PLURAL_COUNTS].__getitem__
    except (ValueError, ZeroDivisionError):
        return lambda count: int(count != 1)

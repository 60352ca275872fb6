"""Empties real PO and XLIFF files, refills each from a memory of itself, and counts what changed.

    python experiments/refill.py DATA

polib and lxml do the emptying and the comparing. The system only shouts, so that an entry which
the memory did not answer is sure to differ.
"""

import gzip
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import polib
from lxml import etree

from hybrid_mt import Memory, Translator
from hybrid_mt.backends.protocol import Backend, Call, Candidate, Lookup, Request, Result
from hybrid_mt.backends.table import BACKENDS
from hybrid_mt.text.segment import Segment

Entries = dict[object, object]

_LANGUAGES = {"omegat-ex95": "fr", "oasis-everything-core": "fr"}
_UNAPPROVED = ("new", "needs-translation")


class Shouting(Backend):
    title = "a shouting system"

    def __init__(self, system: Path, threads: int) -> None:
        self.languages = "en", system.name

    @classmethod
    def files(cls, system: Path) -> list[Path]:
        return [system / "system.json"]

    def lookup(self, call: Call) -> Lookup:
        return Lookup(1)

    def translate(self, requests: Sequence[Request], call: Call) -> list[Result]:
        return [Result([Candidate(Segment.of(["!", *own.sentence.parts]))]) for own in requests]


def po_entries(path: Path, emptied: Path | None = None) -> Entries:
    catalogue, entries = polib.pofile(str(path)), Entries()
    for entry in catalogue:
        if not entry.obsolete and (entry.translated() or not emptied):
            entries[entry.msgctxt, entry.msgid] = entry.msgstr, dict(entry.msgstr_plural)
            entry.msgstr, entry.msgstr_plural = "", dict.fromkeys(entry.msgstr_plural, "")
    if emptied:
        catalogue.save(str(emptied))
    return entries


def xliff_entries(path: Path, emptied: Path | None = None) -> Entries:
    def content(element: Any) -> object:
        children = [(own.tag, dict(own.attrib), content(own), own.tail) for own in element]
        return element.text, children

    tree, entries = etree.parse(path), Entries()
    for number, unit in enumerate(tree.iter("{*}trans-unit", "{*}segment")):
        target = unit.find("{*}target")
        if target is not None and target.get("state") not in _UNAPPROVED:
            entries[number] = content(target)
            unit.remove(target)
            unit.attrib.pop("state", "")
    if emptied:
        tree.write(emptied, encoding="utf-8")
    return entries


def refilled(path: Path, language: str, folder: Path) -> Iterator[tuple[int, list[object], str]]:
    """From the memory, and then from its export: the entries, those that changed, and the file."""
    entries_of: Callable[..., Entries] = po_entries if path.suffix == ".po" else xliff_entries
    emptied = folder / f"emptied{path.suffix}"
    before = entries_of(path, emptied)
    (system := folder / language).mkdir()
    (system / "system.json").write_text(json.dumps({"format": "shouting"}))
    BACKENDS["shouting"] = Shouting
    corpus = path
    for name in "first", "second":
        out = folder / f"{name}{path.suffix}"
        with Memory.create(folder / name, "en", language, corpus) as memory:
            Translator(system, threads=1, memory=memory).fill(emptied, out)
            memory.export(corpus := folder / f"{name}.tmx")
        after = entries_of(out)
        yield len(before), [key for key in before if before[key] != after.get(key)], out.read_text()


def files(data: Path) -> Iterator[tuple[Path, str]]:
    for path in sorted(data.glob("catalogues/*/train.po.gz")):
        yield path, path.parent.name
    for path in sorted([*data.glob("formats/*.po"), *data.glob("formats/*.xlf")]):
        yield path, _LANGUAGES.get(path.stem, path.stem[-2:])


def main(data: Path) -> None:
    print("| File | Entries | Changed | After TMX | Warned |\n|---|--:|--:|--:|--:|")
    totals = Counter[int]()
    for given, language in files(data):
        with tempfile.TemporaryDirectory() as folder:
            path = given
            if given.suffix == ".gz":
                (path := Path(folder, given.stem)).write_bytes(gzip.decompress(given.read_bytes()))
            (count, first, text), (_, second, _) = refilled(path, language, Path(folder))
        warned = sum("exact match" in own and "warning: " in own for own in text.split("\n"))
        totals.update(dict(enumerate(row := (count, len(first), len(second), warned))))
        print(f"| {given.relative_to(data)} |", *(f"{own:,} |" for own in row), flush=True)
    print("| All |", *(f"{own:,} |" for own in totals.values()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

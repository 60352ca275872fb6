"""The texts that a workbook's formulas, rules, filters and pivot tables depend on."""

import re
from collections import defaultdict
from collections.abc import Iterator

from hybrid_mt.documents.office.formulas import (
    LAST_COLUMN,
    LAST_ROW,
    Area,
    Reference,
    references,
    strings,
)
from hybrid_mt.documents.office.names import child, named
from hybrid_mt.documents.office.package import Package
from hybrid_mt.documents.office.passages import unescaped
from hybrid_mt.documents.office.sheets import Sheet, Table
from hybrid_mt.formats.xml import Element

_READING_VALIDATIONS = {"list", "custom", "textLength"}
_READING_RULES = {"containsText", "notContainsText", "beginsWith", "endsWith"}
_READING_RULES |= {"duplicateValues", "uniqueValues"}
_NUMBER = re.compile(r"[-\d.]+")
_FORMULAS = ("{*}formula", "{*}formula1", "{*}formula2", "{*}f")


def needed_texts(package: Package, sheets: dict[str, Sheet]) -> set[str]:
    return _Needs(package, sheets).texts()


class _Needs:
    def __init__(self, package: Package, sheets: dict[str, Sheet]) -> None:
        self._package, self._sheets = package, sheets
        self._areas = defaultdict[str, set[Area]](set)
        self._strings: set[str] = set()  # In small letters, since Excel ignores case.
        self._tables = {
            table.root.get("displayName", "").casefold(): (title, table)
            for title, sheet in sheets.items()
            for table in sheet.tables
        }
        self._names = defaultdict[str, list[str]](list)
        for own in named(package.root(package.main), "x:definedName"):
            self._names[own.get("name", "").casefold()].append(own.text or "")
        self._used: list[str] = []  # The formulas of names that something uses, to be read.

    def texts(self) -> set[str]:
        for formula in (own for formulas in self._names.values() for own in formulas):
            self._note_words(formula)
        for title, sheet in self._sheets.items():
            self._read_cells(title, sheet)
            self._read_rules(title, sheet.root)
        self._read_other_parts()
        while self._used:
            self._read("", self._used.pop(), Area(1, 1, LAST_ROW, LAST_COLUMN))
        needed: set[str] = set()
        for title, sheet in self._sheets.items():
            needed.update(sheet.texts_in(self._areas[title]))
            texts = (cell.text for cell in sheet.cells.values())
            needed.update(own for own in texts if own.strip().casefold() in self._strings)
        return needed

    def _read_cells(self, title: str, sheet: Sheet) -> None:
        for formula in named(sheet.root, "x:f"):
            is_shared = formula.get("t") == "shared" and formula.get("ref")
            self._read(title, formula.text, Area.of(formula.get("ref", "")) if is_shared else None)
        for table in sheet.tables:
            for formula in named(table.root, "x:calculatedColumnFormula", "x:totalsRowFormula"):
                self._read(title, formula.text)
            is_queried = table.root.get("tableType", "worksheet") != "worksheet"
            if is_queried or any(self._package.parts(".connections")):
                self._strings.update(table.names)
        for root in sheet.root, *(table.root for table in sheet.tables):
            self._areas[title].update(_filtered(root))
        for pivot in sheet.pivots:
            self._areas[title].update(
                Area.of(own.get("ref", "")) for own in named(pivot, "x:location")
            )
        for control in sheet.controls:
            self._read(title, control.get("fmlaRange"))

    def _read_rules(self, title: str, root: Element) -> None:
        """Validations and conditional formats, also in the extension that later versions write."""
        for rule in root.iter("{*}dataValidation", "{*}conditionalFormatting"):
            areas = [
                Area.of(own)
                for own in (rule.get("sqref") or rule.findtext("{*}sqref") or "").split()
            ]
            if not areas:
                continue
            tops, lefts, bottoms, rights = zip(*areas, strict=True)
            formulas = [own.text or "" for own in rule.iter(*_FORMULAS)]
            for formula in formulas:
                self._read(title, formula, Area(min(tops), min(lefts), max(bottoms), max(rights)))
            kinds = {own.get("type") for own in (rule, *rule.iter("{*}cfRule"))}
            compares_text = "cellIs" in kinds and not all(map(_NUMBER.fullmatch, formulas))
            if compares_text or kinds.intersection(_READING_VALIDATIONS | _READING_RULES):
                self._areas[title].update(areas)

    def _read_other_parts(self) -> None:
        for cache in self._package.roots(".pivotCacheDefinition"):
            items = [own.get("v", "") for own in named(cache, "x:s")]
            items += [own.get("name", "") for own in named(cache, "x:cacheField")]
            self._strings.update(unescaped(own).strip().casefold() for own in items)
        for slicer in self._package.roots(".slicerCache"):
            self._strings.add(slicer.get("sourceName", "").casefold())

    def _read(self, title: str, formula: str | None, filled: Area | None = None) -> None:
        """`filled` has the cells that share the formula."""
        if not formula:
            return
        down, across = (
            (filled.bottom - filled.top, filled.right - filled.left) if filled else (0, 0)
        )
        if "INDIRECT(" in formula.upper():
            # It may reach any name, and whatever its strings spell.
            self._used += (
                own
                for key in list(self._names)
                if not key.startswith("_xlnm.")
                for own in self._names.pop(key)
            )
            formula = " ".join([formula, *strings(formula)])
        for reference in self._note_words(formula):
            if not reference.reads_text and reference.name not in self._names:
                continue
            if not reference.area:
                self._read_name(title, reference)
                continue
            area = Area.of(reference.area, down, across)
            if reference.function == "OFFSET":
                area = area._replace(bottom=LAST_ROW, right=LAST_COLUMN)
            sheet = reference.sheet or title
            for own in [sheet] if sheet and ":" not in sheet else self._sheets:
                self._areas[own].add(area)

    def _note_words(self, formula: str) -> list[Reference]:
        """Notes the strings and the columns that it spells out, and gives its references."""
        found = list(references(formula))
        self._strings.update(own.strip().casefold() for own in strings(formula))
        self._strings.update(column for own in found for column in own.columns)
        return found

    def _read_name(self, title: str, reference: Reference) -> None:
        self._used += self._names.pop(reference.name, ())
        if reference.name:
            tables = [self._tables[reference.name]] if reference.name in self._tables else []
        else:
            tables = [own for own in self._tables.values() if title in ("", own[0])]
        for sheet, table in tables:
            if area := _columns(table, reference):
                self._areas[sheet].add(area)


def _columns(table: Table, reference: Reference) -> Area | None:
    wanted = [own for own in reference.columns if own.strip(",:") and not own.startswith("#")]
    places = [table.area.left + at for at, own in enumerate(table.names) if own in wanted]
    if places:
        return table.area._replace(left=min(places), right=max(places))
    return None if wanted else table.area


def _filtered(root: Element) -> Iterator[Area]:
    for own in root.iterchildren("{*}autoFilter"):
        area = Area.of(own.get("ref", ""))
        for column in named(own, "x:filterColumn"):
            at = column.get("colId", "")
            is_by_value = any(
                child(column, own) is not None for own in ("filters", "customFilters")
            )
            if is_by_value and at.isdecimal() and len(at) < 6:
                yield Area(area.top + 1, area.left + int(at), area.bottom, area.left + int(at))

"""The formatting of Word's runs: what is the same, what marks code, and how it is written."""

import re
from collections.abc import Hashable, Iterator
from copy import deepcopy
from itertools import islice

from hybrid_mt.documents.office.languages import (
    FOR_COMPLEX,
    NO_LANGUAGE,
    Languages,
    reads_left_to_right,
)
from hybrid_mt.documents.office.marks import Mark, Marks, marks_of
from hybrid_mt.documents.office.names import attribute, beside, child, is_on, name, named
from hybrid_mt.documents.office.passages import spaced_text
from hybrid_mt.documents.office.pieces import Markup, Style, Text
from hybrid_mt.formats.xml import Element, name_of

CHARACTERS = {"w:tab": "\t", "w:br": "\n", "w:cr": "\n", "w:noBreakHyphen": "\u2011"}

_ELEMENTS = {"\t": "tab", "\n": "br", "\u2011": "noBreakHyphen"}
_SPECIAL = re.compile(f"([{''.join(_ELEMENTS)}])")
_UNSEEN = ("lang", "noProof", "rtl", "cs", "hint", "snapToGrid")
_SHOW_ON_SPACES = ("u", "strike", "dstrike", "highlight", "bdr")
_MOST_PARENTS = 20  # Of a style. They may form a circle.
# The schema fixes the order of properties. These follow the ones that we add.
_AFTER_RTL = {"cs", "em", "lang", "eastAsianLayout", "specVanish", "oMath", "rPrChange"}
_AFTER_BIDI = {"adjustRightInd", "snapToGrid", "spacing", "ind", "contextualSpacing", "jc", "rPr"}
_AFTER_BIDI |= {"mirrorIndents", "suppressOverlap", "textDirection", "textAlignment", "divId"}
_AFTER_BIDI |= {"textboxTightWrap", "outlineLvl", "cnfStyle", "sectPr", "pPrChange"}


class WordStyles:
    def __init__(self, roots: list[Element], languages: Languages) -> None:
        styles = (style for root in roots for style in named(root, "w:style"))
        self._styles = {attribute(own, "styleId"): own for own in styles}
        self._inherited: dict[tuple[str, str], tuple[list[Element], Marks]] = {}
        self._unseen = set(_UNSEEN)
        if not languages.source.is_complex:
            self._unseen |= {*FOR_COMPLEX.values(), "cstheme"}
        if not languages.source.is_east_asian:
            self._unseen |= {"eastAsia", "eastAsiaTheme"}

    def marks(self, run: Element, paragraph_style: str) -> Marks:
        own = child(run, "rPr")
        inherited, marks = self._inherited_by(attribute(child(own, "rStyle")), paragraph_style)
        font = no_proof = None
        language = ""
        for properties in [*inherited, *(() if own is None else (own,))]:
            for setting in properties.iterchildren("{*}rFonts", "{*}noProof", "{*}lang"):
                if name(setting) == "w:rFonts":
                    font = attribute(setting, "asciiTheme") or attribute(setting, "ascii") or font
                elif name(setting) == "w:noProof":
                    no_proof = setting
                else:
                    language = attribute(setting) or language
        return marks | marks_of(font or "", "", is_on(no_proof) or language == NO_LANGUAGE)

    def style(self, run: Element, stays: bool) -> Style:
        if (properties := child(run, "rPr")) is None:
            return Style((), stays, run)
        shows_spaces = any(is_on(child(properties, own)) for own in _SHOW_ON_SPACES)
        is_raised = attribute(child(properties, "vertAlign")) not in ("", "baseline")
        return Style(tuple(self._seen(properties)), stays, run, shows_spaces, is_raised)

    def _seen(self, properties: Element) -> Iterator[Hashable]:
        for own in properties.iterdescendants("*"):
            seen = [
                pair for pair in own.items() if str(pair[0]).rpartition("}")[2] not in self._unseen
            ]
            if name_of(own) not in self._unseen and (seen or name(own) != "w:rFonts"):
                yield own.tag, frozenset(seen)

    def _inherited_by(self, run_style: str, paragraph_style: str) -> tuple[list[Element], Marks]:
        """The properties from the styles, weakest first, and the marks in the styles' names."""
        if (key := (run_style, paragraph_style)) not in self._inherited:
            styles = [own for first in key for own in islice(self._lineage(first), _MOST_PARENTS)]
            found = (child(own, "rPr") for own in reversed(styles))
            names = (attribute(child(own, "name")) for own in styles)
            marks = frozenset[Mark]().union(*(marks_of(style=own) for own in names))
            self._inherited[key] = [own for own in found if own is not None], marks
        return self._inherited[key]

    def _lineage(self, identity: str) -> Iterator[Element]:
        while identity and (style := self._styles.get(identity)) is not None:
            yield style
            identity = attribute(child(style, "basedOn"))


class WordRuns:
    def __init__(self, languages: Languages) -> None:
        self._languages = languages

    def of_text(self, text: Text) -> Iterator[Element]:
        assert text.style.run is not None
        run = _empty_copy(text.style.run)
        for own in filter(None, _SPECIAL.split(text.text)):
            if own in _ELEMENTS:
                run.append(run.makeelement(beside(run, _ELEMENTS[own])))
            else:
                run.append(spaced_text(run, beside(run, "t"), own))
        if not text.style.stays:
            self._set_language(run, text.text)
        yield run

    def of_markup(self, markup: Markup) -> Element:
        if markup.run is None:
            return markup.element
        run = _empty_copy(markup.run)
        run.append(markup.element)
        return run

    def set_direction(self, paragraph: Element) -> None:
        """Word's left and right mean the start and the end, so they turn with it."""
        if self._languages.turns:
            _switch(paragraph, "pPr", "bidi", _AFTER_BIDI, self._languages.target.is_right_to_left)

    def _set_language(self, run: Element, text: str) -> None:
        source, target = self._languages
        if (language := child(run, "rPr", "lang")) is not None:
            self._languages.retag(language)
        if source.is_complex and not target.is_complex:
            _remove(child(run, "rPr", "cs"))
        if target.is_right_to_left and not reads_left_to_right(text):
            _switch(run, "rPr", "rtl", _AFTER_RTL, True)
        else:
            _remove(child(run, "rPr", "rtl"))


def _empty_copy(run: Element) -> Element:
    copy = run.makeelement(run.tag)
    copy.attrib.update(run.attrib)
    if (properties := child(run, "rPr")) is not None:
        copy.append(deepcopy(properties))
    return copy


def _switch(owner: Element, holder: str, local: str, later: set[str], on: bool) -> None:
    if (properties := child(owner, holder)) is None:
        owner.insert(0, properties := owner.makeelement(beside(owner, holder)))
    _remove(child(properties, local))
    switch = owner.makeelement(beside(owner, local), {} if on else {beside(owner, "val"): "0"})
    earlier = [
        own for own in properties if name(own).startswith("w:") and name_of(own) not in later
    ]
    properties.insert(properties.index(earlier[-1]) + 1 if earlier else 0, switch)


def _remove(element: Element | None) -> None:
    if element is not None and (parent := element.getparent()) is not None:
        parent.remove(element)

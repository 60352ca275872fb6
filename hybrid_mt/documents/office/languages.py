"""What an office file says of its language: for proofing, for fonts, and for direction."""

import re
import unicodedata
from copy import deepcopy
from typing import NamedTuple, Self

from babel.core import get_global

from hybrid_mt.corpus.languages import RIGHT_TO_LEFT_SCRIPTS, base_language
from hybrid_mt.documents.office.names import beside, name, named
from hybrid_mt.formats.xml import Element, name_of

NO_LANGUAGE = "zxx"  # LibreOffice's way to turn proofing off.
FOR_COMPLEX = {"b": "bCs", "i": "iCs", "sz": "szCs"}

_EAST_ASIAN = ("Hans", "Hant", "Jpan", "Kore")
_COMPLEX = {*RIGHT_TO_LEFT_SCRIPTS, "Beng", "Deva", "Gujr", "Guru", "Khmr", "Knda", "Laoo"}
_COMPLEX |= {"Mlym", "Mymr", "Orya", "Sinh", "Taml", "Telu", "Thai", "Tibt"}
_NAMES_SCRIPT = ("az", "bs", "sr", "uz")  # Office knows these only with it.
_SUBTAGS = re.compile(r"(?:[-_]([A-Za-z]{4}))?(?:[-_]([A-Za-z]{2}|\d{3}))?(?![A-Za-z])")
_DRAWING_PROPERTIES = ("a:rPr", "a:defRPr", "a:endParaRPr")


class Language(NamedTuple):
    base: str
    script: str
    tag: str  # With a region, since Office's dictionaries have one.

    @classmethod
    def of(cls, code: str) -> Self:
        base, likely = base_language(code), get_global("likely_subtags")
        given = _SUBTAGS.match(code.strip(), len(base))
        script, region = (given[1] or "", given[2] or "") if given else ("", "")
        script, region = script.title(), region.upper()
        usual = likely.get(f"{base}_{script or region}") or likely.get(base) or "__"
        script, region = script or usual.split("_")[1], region or usual.split("_")[2]
        subtags = base, script if base in _NAMES_SCRIPT else "", region
        return cls(base, script, "-".join(filter(None, subtags)))

    @property
    def is_right_to_left(self) -> bool:
        return self.script in RIGHT_TO_LEFT_SCRIPTS

    @property
    def is_complex(self) -> bool:
        """Word formats such scripts by a second set of properties."""
        return self.script in _COMPLEX

    @property
    def is_east_asian(self) -> bool:
        return self.script in _EAST_ASIAN

    @property
    def word_attribute(self) -> str:
        """Word names one language for each of three kinds of script."""
        return "bidi" if self.is_complex else "eastAsia" if self.is_east_asian else "val"


class Languages(NamedTuple):
    source: Language
    target: Language

    @classmethod
    def of(cls, codes: tuple[str, str]) -> Self:
        return cls(*map(Language.of, codes))

    @property
    def turns(self) -> bool:
        """Whether the direction of writing changes."""
        return self.source.is_right_to_left != self.target.is_right_to_left

    def retag(self, element: Element) -> None:
        """Names the target language in a run's properties or in Word's `lang`, if they name any."""
        if self.source.base == self.target.base and self.source.tag == self.target.tag:
            return
        if name(element) == "w:lang":
            element.set(beside(element, self.target.word_attribute), self.target.tag)
        elif element.get("lang"):
            element.set("lang", self.target.tag)
            element.attrib.pop("err", "")  # It records a spelling mistake.

    def reformat(self, root: Element) -> bool:
        """Gives complex scripts the weight, slant and size of the source. Says if it did."""
        if self.source.is_complex or not self.target.is_complex:
            return False
        settings = list(named(root, *(f"w:{own}" for own in FOR_COMPLEX)))
        for setting in settings:
            twin = deepcopy(setting)
            twin.tag = beside(setting, FOR_COMPLEX[name_of(setting)])
            if (old := next(setting.itersiblings(twin.tag), None)) is None:
                setting.addnext(twin)
            else:
                old.attrib.clear()
                old.attrib.update(twin.attrib)
        return bool(settings)

    def retag_source(self, root: Element) -> bool:
        """Retags whatever names the source language, such as styles. Says if there was any."""
        found = [
            own
            for own in named(root, "w:lang", *_DRAWING_PROPERTIES)
            for tag in [own.get("lang") or own.get(beside(own, self.source.word_attribute))]
            if tag and base_language(tag) == self.source.base != self.target.base
        ]
        for element in found:
            self.retag(element)
        return bool(found)


def reads_left_to_right(text: str) -> bool:
    """Whether it has letters, and all of them do."""
    directions = set(map(unicodedata.bidirectional, text))
    return "L" in directions and directions.isdisjoint(("R", "AL"))

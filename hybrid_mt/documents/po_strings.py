"""A PO string as a segment, with the directives that its entry's flags announce as codes."""

import logging
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import count

from hybrid_mt.documents.filler import Draft
from hybrid_mt.documents.review import BY_PEOPLE, Origin, Review
from hybrid_mt.formats.po import Entry
from hybrid_mt.text.codes.choices import HEAD
from hybrid_mt.text.codes.finder import Found, Marking, copied
from hybrid_mt.text.segment import Code, Role, Segment

log = logging.getLogger(__name__)

# Each pattern ends in a lone sign, which the program would not take for text either.
_WIDTH = r"(?:\d+|\*(?:\d+\$)?)?"
_PRINTF = (
    r"%(?P<named>\([^()]*\)|<(?!PRI)\w+>|\d+[$:]|\[\d+\])?(?:'[^\w\s]|[-+ #0'I^_])*+"
    rf"{_WIDTH}(?:\.{_WIDTH})?(?:<PRI\w+>|[hlLqjzZtw+#]*[a-zA-Z@])"
    r"(?:[a-z]{1,2}\b)?"  # The th of %dth stays with it.
    rf"|(?P<free>%%|%\{{\w+\}})|%"
)
_NUMBERED = r"(?P<named>%L?(?:\d+|n))"
_BRACES = r"\{\{|\}\}|\{(?P<named>[\w.\[\]]++)?+(?:[^{}]|\{[^{}]*+\})*+\}|[{}]"
_LISP = r"~(?:[-+\d,vV#:@]|'.)*\S"
_SYNTAXES = {
    **dict.fromkeys(("qt", "qt-plural", "kde", "kde-kuit", "smalltalk", "ycp"), _NUMBERED),
    **dict.fromkeys(("python-brace", "perl-brace", "csharp", "c++", "rust"), _BRACES),
    **dict.fromkeys(("lisp", "scheme"), _LISP),
    "sh": r"(?P<named>\$(?:\w+|\{[^{}]*\}))",
    # A message with cases is left to the pipeline, which translates each case.
    "java": r"(?<!\w)''|''(?!\w)|(?P<named>\{\d+(?:,[^{}]*)?\})",
    "boost": rf"(?P<numbered>%\d+%|%\|\d+\$[^|]*\|)|%\|[^|]*\||{_PRINTF}",
    "gcc-internal": rf"%[<>']|{_PRINTF}",
}
POSITION = re.compile(r"(?<=%)\d+\$")
_ENDING = re.compile(r"(\A%[^a-zA-Z(<{]*[hlLqjzZtw]*[a-zA-Z])[a-z]*\Z")  # A stored one may differ.
_LAYOUT = re.compile(rf"(?<=[%)])[-+ #0'I]*{_WIDTH}(?:\.{_WIDTH})?(?=[a-zA-Z<])")
_VALID = re.compile(r"%(?:\([^()]*\))?[-+#'I\d$*.]*+(?:<PRI\w+>|[hlLqjzt]*+[%acdeEfFgGimnoprsuxX])")
_NO_FORMAT = "not translated: the translation did not have the source's directives"
_CREDITS = ("translator-credits", "translator_credits")  # Asks for names, and no translation.


class PoString:
    def __init__(self, text: str, flags: Collection[str]) -> None:
        formats = (own.removesuffix("-format") for own in flags if own.endswith("-format"))
        self._formats = sorted(own for own in formats if not own.startswith("no-"))
        self.segment = self._with_directives(text)
        if text in _CREDITS:
            self.segment = Segment((Code(text, Role.FIXED),))

    def restored(self, draft: Draft, entry: Entry) -> tuple[str, Review]:
        text, source = draft.segment.text, self.segment.text
        if draft.review.origin in BY_PEOPLE:
            fits = self._fits_as_stored(text, entry)
        else:
            fits = self._directives(text) == self._directives(source)
        if not fits:
            # A stored translation may have others, and a system may write % for "per cent".
            log.warning("the translation of %.60r is no valid format; copying it", source)
            return source, Review(Origin.COPY, 0.0, (_NO_FORMAT,))
        if (
            "java" in self._formats
            and text != source
            and draft.review.origin is not Origin.IN_CONTEXT
        ):
            text = re.sub("''?", "''", text)
        return text, draft.review

    def may_stand_for(self, plural: "PoString") -> bool:
        """Whether a translation of this singular would take the plural's arguments rightly."""
        own, others = (
            [
                _ENDING.sub(r"\1", code.text)
                for code in string.segment.codes
                if code.role is Role.IN_TURN
            ]
            for string in (self, plural)
        )
        if "python" in self._formats and own != others:
            return False  # Python refuses a tuple with an item to spare.
        return own == others[: len(own)] and self.arguments() <= plural.arguments()

    def arguments(self) -> Counter[str]:
        return self._directives(self.segment.text)

    def _fits_as_stored(self, text: str, entry: Entry) -> bool:
        """A translator may change a width, and a plural form may spell its count out."""
        if self._formats in (["c"], ["python"]) and "%" in _VALID.sub("", entry.source):
            return True  # A tool has flagged a text such as "50% more", or a date's pattern.
        found = self._taken_by(text)
        if entry.plural_source is None:
            return found == self._taken_by(entry.source)
        return any(found <= self._taken_by(own) for own in (entry.source, entry.plural_source))

    def _taken_by(self, text: str) -> set[tuple[int, str]]:
        """The arguments that its directives take: each one's place, or 0, and its type or name."""
        taken, turns = set(), count(1)
        for code in self._with_directives(text).codes:
            name = _LAYOUT.sub("", _ENDING.sub(r"\1", POSITION.sub("", code.text)))
            # A lone sign counts, since it breaks the format.
            if (code.role is Role.FIXED and len(name) > 1) or name in ("%%", "%m"):
                continue
            place = 0
            if position := POSITION.search(code.text):
                place = int(position[0][:-1])
            elif code.role is Role.IN_TURN:
                place = [next(turns) for _ in range(1 + code.text.count("*"))][-1]
            taken.add((place, re.sub(r"\A(%[hlqjzt]*)i", r"\1d", name)))
        return taken

    def _with_directives(self, text: str) -> Segment:
        marking = Marking(Segment.of([text]))
        for name in self._formats:
            marking.add(_find_directives(marking.text, name))
        return marking.segment()

    def _directives(self, text: str) -> Counter[str]:
        codes = self._with_directives(text).codes
        found = (POSITION.sub("", code.text) for code in codes if code.text != "''")
        return Counter(_ENDING.sub(r"\1", text) for text in found)


def _find_directives(text: str, format_name: str) -> Iterator[Found]:
    for found in re.finditer(_SYNTAXES.get(format_name, _PRINTF), text):
        if format_name == "java" and HEAD.match(found[0]):
            continue
        if any(found.groupdict().values()):
            yield copied(text, *found.span())
        else:
            takes_argument = re.search(r"[a-zA-Z@|]|\{.*\}", found[0])
            yield copied(text, *found.span(), Role.IN_TURN if takes_argument else Role.FIXED)

"""Names that belong to a computer: paths, files, options, identifiers and handles."""

import re
from collections.abc import Iterator

from hybrid_mt.text.codes.finder import Found, Languages, copied
from hybrid_mt.text.scripts import has_unspaced, is_written_unspaced
from hybrid_mt.text.segment import BREAKS, CLOSES, OPENS, STANDING, Role

_STEP = rf"[\w{STANDING}.-]"
_PATHS = (
    rf"(?:(?<![\w\\])(?:[A-Za-z]:|\\)|{STANDING}(?=\\[A-Z]))"  # C:\Program Files\App
    r"(?:\\[\w.$()-]++(?: [\w.$()-]++){0,2}(?=\\\w))*\\[\w.$-]*[\w$]",
    r"(?<!\S)/[a-z]{3,}(?![\w/-]|\.\w)",  # /tmp
    rf"(?<![^\s\"'(«“‘`{OPENS}{BREAKS}])(?:~|\.\.?|/{_STEP}+)(?:/{_STEP}*[\w{STANDING}])+/?",
)
_WORD = r"[A-Za-z_][A-Za-z0-9_]*+"
_ARGUMENTS = r"(?:\((?:[^()]|\([^()]{0,80}\)){0,80}\)|\[[^\[\]]{0,80}\])"
_TAIL = rf"(?:(?:\.|::){_WORD}|{_ARGUMENTS})*+(?!\w)"
_ABBREVIATION = r"[A-Za-z]{1,2}(?:\.[A-Za-z]{1,2})+\.?(?!\w)|[A-Za-z]{1,4}\.[A-Z][a-z]{0,2}\.(?!\w)"
# Each of these starts a word.
_NAMES = (
    # docs/help.md, my-site.example.org
    r"(?=[\w.-]*[/-]|\d)(?:[A-Za-z0-9][\w-]*+/)*+[A-Za-z0-9][\w-]++(?:\.[a-z][a-z0-9]*+)++(?!\w)",
    r"\*?\.[a-z]{2}[a-z0-9]*\b",  # *.txt
    rf"(?!{_ABBREVIATION})(?=\w\.?_|\w\w){_WORD}(?:\.|::){_WORD}{_TAIL}",  # settings.json, os.path
    rf"(?=_*+[A-Za-z][A-Za-z0-9]++_++[A-Za-z0-9]){_WORD}{_TAIL}",  # file_name
    rf"__(?:all|call|doc|enter|exit|file|init|main|name)__{_TAIL}",
    rf"{_WORD}(?=\(\)|[(\[][^()\[\]]{{0,80}}?(?:['\"=_(]|\w, \w|\d,\d))"
    rf"{_ARGUMENTS}{_TAIL}",  # ord('a')
    r"[a-z]{2,}+\([1-8][a-z]?\)",  # A manual page: fsync(2)
    rf"--[a-z][\w-]*+(?:\[=[^\s\]]+\]|=[^\s,;)\"'{BREAKS}{CLOSES}]*[\w\]{STANDING}])?",
    rf"(?<![^\s(\[|,\"'{OPENS}{BREAKS}])-[A-Za-z](?![\w-])",  # -f
    r"(?:(?:Ctrl|Alt|Shift|Meta|Cmd|Super)\+)++\w++",
    rf"[\w-]++=(?:\"[^\"\s]*\"|'[^'\s]*'|{STANDING})",  # color="red", user=%s
    r"@[^\W\d](?:[\w.-]*\w)?|(?<!&)#[^\W\d_]\w*",  # @jo, #music
    r"(?<!:):[a-z+][\w+-]*:(?![\w:])|(?<!\S):[a-z_]{2,}\b",  # :fire:, :name
    r"v\d++(?:\.\d++)++(?!\w)",  # v1.2
    r"[A-Z]++&[A-Z]++\b",  # AT&T
    r"[A-Z]++-?\d[A-Z\d]*+(?:[.-]\d[A-Z\d]*+)*+(?!\w|-\w)",  # H1N1, COVID-19
    r"(?<!\|)\|[A-Za-z][\w-]*+\|(?![\w|])",  # |release|
    r"\[(?:\^\w+\]|![A-Z]+\]|(?:\d+|#\w*)\]_)",  # The notes [^a] and [1]_
)
_NAME = re.compile(rf"{'|'.join(_PATHS)}|(?<![\w./-])(?:{'|'.join(_NAMES)})|(?P<escape>\\[nt])")
_MAY_HOLD_NAME = re.compile(r"[\\/_@#&|=+\[]|\.\w|\w\(|-[-A-Za-z]\b|--|:[\w+]|[A-Z]-?\d")
_DOTTED_NAME = re.compile(r"(?<![\w.@/\\-])[\w-]++(?:[.@][\w-]++)+")
_ARGUMENT = r"(?:<[\w-]+>|\[[^\[\]]+\]|--?[a-z][\w-]*)(?:\.\.\.)?"
_COMMAND = re.compile(
    rf"(?:^|(?<=[Uu]sage: )|(?<=^\$ ))[a-z][\w.-]*(?: [a-z][\w-]*)?(?: {_ARGUMENT}){{2,}}$", re.M
)


def find_names(text: str, _: Languages) -> Iterator[Found]:
    if _MAY_HOLD_NAME.search(text):
        for found in _NAME.finditer(text):
            yield copied(text, *found.span(), Role.BREAK if found["escape"] else Role.MOVABLE)


def find_mixed_names(text: str, languages: Languages) -> Iterator[Found]:
    """In a sentence with spaces, 報告書.docx is one name, though the tokenizer would cut it up."""
    if has_unspaced(text) and not is_written_unspaced(text, languages[0]):
        for found in _DOTTED_NAME.finditer(text):
            if has_unspaced(found[0]):
                yield copied(text, *found.span())


def find_commands(text: str, _: Languages) -> Iterator[Found]:
    """A usage line, such as `cp <source> <dest>`."""
    return (copied(text, *found.span(), Role.FIXED) for found in _COMMAND.finditer(text))

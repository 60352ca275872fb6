"""JSON catalogues: plain or nested, i18next's, Flutter's ARB, Chrome's and FormatJS's."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hybrid_mt.documents.catalogues.tree import MOST_LEVELS, TOO_DEEP, TopKey, Tree, Value, filled
from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.text_files import TextFile, decoded

# A string or a comment that never ends is taken too, so that it is read only once.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|//[^\r\n]*+|/\*.*?(?:\*/|\Z)|[\[\]{},]', re.S)
_FOR_PROGRAMS = re.compile(
    r"@(?:metadata|context|type|id)|\$(?:schema|id|ref|comment)|//.*|_+comment.*", re.S
)
_FOR_PROGRAMS_IN_ARB = re.compile(rf"@(?!@locale$).*|{_FOR_PROGRAMS.pattern}", re.S)
_SURROGATE = re.compile("[\ud800-\udfff]")
_MESSAGE_KEYS = frozenset(("message", "defaultMessage"))
_ENTRY_KEYS = _MESSAGE_KEYS | {"description", "placeholders", "id", "meaning", "hash", "file"}
_ORDINARY_KEYS = frozenset(("message", "description", "id"))


@dataclass
class _Container:
    start: int
    is_object: bool
    is_kept: bool
    own_key: str = ""
    key: str | None = None
    key_start: int = 0
    space: str = ""  # Before the key.


def fill_json(path: Path, content: bytes, filler: Filler) -> tuple[bytes, int]:
    return filled(read_json(decoded(path, content, filler)), filler)


def read_json(file: TextFile) -> Tree:
    if not file.text.strip():
        return Tree(file, [], [])
    parsed = _parsed(file)
    top_keys: list[TopKey] = []
    kept_keys = _FOR_PROGRAMS_IN_ARB if _is_arb(file.path, parsed) else _FOR_PROGRAMS
    by_level = _values(file, kept_keys, top_keys)
    if _has_described_messages(file.path, parsed):
        return Tree(file, [own for own in by_level[2] if own.key in _MESSAGE_KEYS], [])
    values = sorted((own for level in by_level.values() for own in level), key=lambda v: v.start)
    return Tree(file, values, top_keys)


def _parsed(file: TextFile) -> object:
    """Chrome and several editors allow comments."""
    depth = 0

    def without_comment(token: re.Match[str]) -> str:
        nonlocal depth
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MOST_LEVELS:
            raise file.fault(token.start(), TOO_DEEP)
        return " " * len(token[0]) if token[0][0] == "/" else token[0]

    try:
        return json.loads(_TOKEN.sub(without_comment, file.text), parse_int=str)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise file.fault(error.pos, f"damaged JSON, or cut short: {cause}") from None


def _values(
    file: TextFile, kept_keys: re.Pattern[str], top_keys: list[TopKey]
) -> dict[int, list[Value]]:
    """The strings of valid JSON by their depth. `json` does not say where they stand."""
    text = file.text
    only_ascii = text.isascii() and bool(re.search(r"\\u(?!00[0-7])", text))
    written = partial(json.dumps, ensure_ascii=only_ascii)
    values = defaultdict[int, list[Value]](list)
    opened, end = [_Container(-1, False, False)], 0
    for token in _TOKEN.finditer(text):
        within, sign = opened[-1], token[0][0]
        is_kept = within.is_kept or bool(kept_keys.fullmatch(within.key or ""))
        if sign in "[{":
            opened.append(_Container(token.start(), sign == "{", is_kept, within.key or ""))
            if sign == "{" and len(opened) == 3 and within.is_object and not is_kept:
                top_keys[-1] = top_keys[-1]._replace(holds_mapping=True)
        elif sign in "]}":
            opened.pop()
        elif sign == ",":
            within.key = None
        elif sign == '"' and within.is_object and within.key is None:
            within.key, within.key_start = json.loads(token[0]), token.start()
            within.space = text[end : token.start()]
            if len(opened) == 2 and not kept_keys.fullmatch(within.key):
                top_keys.append(TopKey(within.key, *token.span(), written, False))
        elif sign == '"' and not is_kept and not _SURROGATE.search(own := json.loads(token[0])):
            place = (*token.span(), within.key or "", within.key_start, within.start)
            value = Value(own, *place, written, f",{within.space}", within.own_key)
            values[len(opened) - 1].append(value)
        end = token.end()
    return values


def _is_arb(path: Path, parsed: object) -> bool:
    entries = parsed if isinstance(parsed, dict) else {}
    return path.suffix.lower() == ".arb" or any(
        key.startswith("@@") or isinstance(entries.get(f"@{key}"), dict) for key in entries
    )


def _has_described_messages(path: Path, parsed: object) -> bool:
    """Whether each entry is a message with notes for its translator, as in Chrome's.

    Elsewhere a `description` beside a `message` may be shown to users, so it takes a further sign.
    """
    if isinstance(parsed, dict):
        parsed = [own for key, own in parsed.items() if not _FOR_PROGRAMS.fullmatch(key)]
    return (
        isinstance(parsed, list)
        and all(
            isinstance(own, dict) and own.keys() & _MESSAGE_KEYS and own.keys() <= _ENTRY_KEYS
            for own in parsed
        )
        and (path.name == "messages.json" or any(own.keys() - _ORDINARY_KEYS for own in parsed))
    )

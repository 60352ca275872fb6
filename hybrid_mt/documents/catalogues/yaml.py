"""YAML catalogues, such as those of Rails and Symfony. Comments, anchors and styles stay."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import yaml

from hybrid_mt.documents.catalogues.tree import MOST_LEVELS, TOO_DEEP, TopKey, Tree, Value, filled
from hybrid_mt.documents.catalogues.yaml_scalars import (
    LINE_END,
    LOADER,
    UNPRINTABLE,
    Style,
    as_scalar,
)
from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.text_files import TextFile, decoded

_STRING = "tag:yaml.org,2002:str"
_PROPERTIES = re.compile(r"(?:[&!]\S*+(?:\s++|#.*+)*+)*+")  # An anchor and a tag.
_MAY_BE_MAPPING = (yaml.MappingStartEvent, yaml.AliasEvent)
_SYMBOL = re.compile(r":\w+")  # Ruby's.
# Ruby reads [:year, :month] and our parser does not, so it is shown another sign for the colon.
_COLON_IN_LIST, _HIDDEN_COLON = re.compile(r"([\[,]\s*+):(?=\w)"), "\ufdd0"


@dataclass
class _Container:
    start: int
    is_mapping: bool
    is_flow: bool
    is_kept: bool  # It is a key, or has a tag.
    own_key: str = ""
    entries: int = 0  # Keys and values both count.
    key: "yaml.ScalarEvent | None" = None


def fill_yaml(path: Path, content: bytes, filler: Filler) -> tuple[bytes, int]:
    return filled(read_yaml(decoded(path, content, filler)), filler)


def read_yaml(file: TextFile) -> Tree:
    if odd := UNPRINTABLE.search(file.text):
        raise file.fault(odd.start(), f"YAML does not allow the character {odd[0]!r}")
    top_keys: list[TopKey] = []
    try:
        return Tree(file, list(_values(file, top_keys)), top_keys)
    except yaml.MarkedYAMLError as error:
        cause = f"damaged YAML, or cut short: {error.problem}"
        raise file.fault(error.problem_mark.index, cause) from None


def _values(file: TextFile, top_keys: list[TopKey]) -> Iterator[Value]:
    """Only events are read, so no alias is expanded and no tag builds an object."""
    line_end = found[0] if (found := LINE_END.search(file.text)) else "\n"
    resolver = yaml.resolver.Resolver()
    opened: list[_Container] = []
    for event in _events(file.text):
        if isinstance(event, yaml.CollectionEndEvent):
            opened.pop()
        if not isinstance(event, yaml.NodeEvent):
            continue
        start, is_scalar = event.start_mark.index, isinstance(event, yaml.ScalarEvent)
        if not opened and is_scalar and event.value:
            raise file.fault(start, "this is one text, and no YAML catalogue")
        within = opened[-1] if opened else _Container(-1, False, False, False)
        is_key = within.is_mapping and within.entries % 2 == 0
        within.entries += 1
        has_tag = getattr(event, "tag", None) not in (None, "!", _STRING)
        is_kept = within.is_kept or is_key or has_tag
        if is_key:
            within.key = event if is_scalar else None
            if is_scalar and len(opened) == 1:
                top_keys.append(_top_key(file.text, event))
        elif len(opened) == 1 and within.key and isinstance(event, _MAY_BE_MAPPING):
            top_keys[-1] = top_keys[-1]._replace(holds_mapping=True)
        if isinstance(event, yaml.CollectionStartEvent):
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            name = within.key.value if within.key else ""
            opened.append(_Container(start, is_mapping, bool(event.flow_style), is_kept, name))
            if len(opened) > MOST_LEVELS:
                raise file.fault(start, TOO_DEEP)
        elif isinstance(event, yaml.AliasEvent) and not is_kept and within.key:
            # It has no text of its own, but its key is taken.
            span, key = (start, event.end_mark.index), within.key
            written = partial(as_scalar, Style('"'))
            yield Value("", *span, key.value, key.start_mark.index, within.start, written, "")
        elif is_scalar and not is_kept and event.value.strip():
            tag = event.tag or resolver.resolve(yaml.ScalarNode, event.value, event.implicit)
            if tag in ("!", _STRING) and not _SYMBOL.fullmatch(event.value):
                yield _value(file.text, event, within, line_end)


def _events(text: str) -> "Iterator[yaml.Event]":
    shown = text if _HIDDEN_COLON in text else _COLON_IN_LIST.sub(rf"\1{_HIDDEN_COLON}", text)
    has_hidden = shown != text
    for event in yaml.parse(shown, LOADER):
        if has_hidden and isinstance(event, yaml.ScalarEvent):
            event.value = event.value.replace(_HIDDEN_COLON, ":")
        yield event


def _span(text: str, event: "yaml.ScalarEvent") -> tuple[int, int]:
    start, end = event.start_mark.index, event.end_mark.index
    properties = _PROPERTIES.match(text, start, end)
    return properties.end() if properties else start, end


def _top_key(text: str, event: "yaml.ScalarEvent") -> TopKey:
    written = partial(as_scalar, Style(event.style or ""))
    return TopKey(event.value, *_span(text, event), written, False)


def _value(text: str, event: "yaml.ScalarEvent", within: _Container, line_end: str) -> Value:
    (start, end), value = _span(text, event), event.value
    style = Style(event.style or "", within.is_flow)
    if style.sign in ("|", ">"):
        end = start + len(text[start:end].rstrip())
        style, value = Style.of_block(text[start:end], value, line_end), value.strip()
    key = within.key
    name, key_start = (key.value, key.start_mark.index) if key else ("", start)
    separator = ", " if within.is_flow or not key else line_end + " " * key.start_mark.column
    place = (start, end, name, key_start, within.start)
    return Value(value, *place, partial(as_scalar, style), separator, within.own_key)

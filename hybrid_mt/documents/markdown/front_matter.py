"""The settings before a Markdown text. Its title and description are prose, and the rest stays."""

import json
import re
import tomllib
from collections.abc import Iterator

import yaml

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.documents.html.editing import replacement
from hybrid_mt.documents.html.pieces import Kind, Markup, Piece, on_one_line
from hybrid_mt.documents.html.reading import Reader
from hybrid_mt.documents.markdown.events import with_line_feeds

_BLOCK = re.compile(
    r"---[ \t]*\r?\n(?=\s*+(?:#|[\w\"'-][^\n:]*+:))(?P<yaml>.*?)^(?:---|\.\.\.)[ \t]*\r?$"
    r"|\+\+\+[ \t]*\r?\n(?P<toml>.*?)^\+\+\+[ \t]*\r?$",
    re.S | re.M,
)
_KEYS = "title|subtitle|description|summary|excerpt|abstract|linkTitle|sidebar_label|lang"
# A value goes on over indented lines.
_YAML_ENTRY = re.compile(rf"^({_KEYS}):(?=\s).*(?:\n(?:[ \t].*|\r?$))*+", re.M)
_TOML_ENTRY = re.compile(rf"""^({_KEYS}) *= *("(?:[^"\\\n]|\\.)++"|'[^'\n]++')""", re.M)
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def read_front_matter(text: str, reader: Reader, languages: tuple[str, str]) -> int:
    """Gives the place where the Markdown starts."""
    text = with_line_feeds(text)
    if not (block := _BLOCK.match(text)):
        return 0
    source, target = languages
    values = _yaml_values if block.lastgroup == "yaml" else _toml_values
    for key, value, start, end in values(text, *block.span(block.lastgroup or 0)):
        if key != "lang":
            reader.add([Piece(Kind.PROSE, start, end, value=on_one_line(value).strip())], _quoted)
        elif source != target and base_language(value) == base_language(source):
            reader.edits.append(replacement(start, end, _quoted([target.replace("_", "-")])))
    return block.end()


def _yaml_values(text: str, start: int, end: int) -> Iterator[tuple[str, str, int, int]]:
    """Each entry is read alone, since site generators allow much that is not YAML."""
    for entry in _YAML_ENTRY.finditer(text, start, end):
        events = yaml.parse(entry[0], yaml.SafeLoader)
        try:
            *_, value = (next(events) for _ in range(5))  # Stream, document, mapping, key, value.
        except yaml.YAMLError:
            continue
        if isinstance(value, yaml.ScalarEvent) and not (value.anchor or value.tag):
            first, last = value.start_mark.index, value.end_mark.index
            is_text = value.style or value.value.lower() not in (
                "true",
                "false",
                "null",
                "yes",
                "no",
            )
            if is_text:
                last = len(entry[0][:last].rstrip())
                yield entry[1], value.value, entry.start() + first, entry.start() + last


def _toml_values(text: str, start: int, end: int) -> Iterator[tuple[str, str, int, int]]:
    first_table = text.find("\n[", start - 1, end)
    for entry in _TOML_ENTRY.finditer(text, start, end if first_table < 0 else first_table):
        try:
            yield entry[1], tomllib.loads(entry[0])[entry[1]], *entry.span(2)
        except tomllib.TOMLDecodeError:
            continue


def _quoted(parts: list[str | Markup]) -> str:
    """YAML and TOML both read JSON's strings."""
    return json.dumps(_UNPRINTABLE.sub(" ", "".join(map(str, parts))), ensure_ascii=False)

"""Which kind a file is. What is neither a kind of ours nor plain text is refused by name."""

import os
from collections.abc import Iterator
from pathlib import Path

from hybrid_mt.corpus.formats import format_name, require_one_language
from hybrid_mt.corpus.lines import (
    ENCODING_ADVICE,
    display_name,
    read_blocks,
    read_chunks,
    uncompressed_name,
)
from hybrid_mt.corpus.segments import is_segment_file, read_sentences
from hybrid_mt.documents.kinds import KINDS, TEXT, Kind
from hybrid_mt.documents.signatures import (
    OPENING_CHARACTERS,
    OTHER_SUFFIXES,
    Look,
    look_of,
    look_of_bytes,
)
from hybrid_mt.errors import InputError, StrPath, argument, require_choice

_BY_SUFFIX = {suffix: kind for kind in KINDS.values() for suffix in kind.suffixes}
_AS_TEXT = f"{argument('format', TEXT.name)} translates it line by line"


def kind_of(path: StrPath, encoding: str, format: str | None = None) -> Kind:
    """A pipe is taken for text here, and `prose_lines` checks it as it arrives."""
    if format is not None:
        require_choice("format", format, KINDS)
        return KINDS[format]
    if kind := _by_name(path):
        return kind
    if other := OTHER_SUFFIXES.get(_suffix(path)):
        raise _refusal(path, other)
    require_one_language(path)
    if not _is_file(path) or not (look := _look(path, encoding)):
        return TEXT
    if look.kind and _suffix(path) == ".xml":
        return KINDS[look.kind]
    if is_segment_file(path, encoding):
        return TEXT
    raise _refusal(path, look)


def kind_in_folder(path: Path, encoding: str) -> Kind | None:
    """None for a file to copy. Only its suffix says that a file is plain text here."""
    if (kind := _by_name(path)) or _suffix(path) not in (".xml", ".txt"):
        return kind
    look = _look(path, encoding)
    if _suffix(path) == ".txt":
        return None if look else TEXT
    return KINDS.get(look.kind) if look else None


def require_suitable_name(out: StrPath, kind: Kind) -> None:
    """Nothing is converted, so the output's name must not promise another kind."""
    named, other = _by_name(out), OTHER_SUFFIXES.get(_suffix(out))
    if named:
        misleads = named != kind and (kind != TEXT or named.is_binary)
    elif kind == TEXT:
        misleads = bool(other and other.is_binary)
    else:
        is_text = _suffix(out) in TEXT.suffixes
        misleads = (
            kind.is_binary if is_text else bool(format_name(out) or (other and other.is_binary))
        )
    if misleads:
        raise InputError.at(out, None, f"the output is {kind.title}, as the input is")


def prose_lines(path: StrPath, encoding: str) -> Iterator[str]:
    """The lines of what `kind_of` took for text. Those of a pipe are never held back."""
    if _is_file(path):
        yield from read_sentences(path, encoding)
        return
    opening, advice = "", f"{ENCODING_ADVICE}; a document needs {argument('format')}"
    for block in read_blocks(path, encoding, advice=advice):
        if len(opening) < OPENING_CHARACTERS and (look := look_of(opening := opening + block)):
            raise _refusal(path, look)
        yield from (line.removesuffix("\r") for line in block.removesuffix("\n").split("\n"))


def _by_name(path: StrPath) -> Kind | None:
    if (name := format_name(path)) in ("po", "xliff"):
        return KINDS[name]
    kind = _BY_SUFFIX.get(_suffix(path))
    return None if kind == TEXT else kind


def _suffix(path: StrPath) -> str:
    return uncompressed_name(Path(path)).suffix.lower()


def _is_file(path: StrPath) -> bool:
    return os.fspath(path) != "-" and Path(path).is_file()


def _look(path: StrPath, encoding: str) -> Look | None:
    opening = b""
    for chunk in read_chunks(path):
        if len(opening := opening + chunk) >= OPENING_CHARACTERS:
            break
    return look_of_bytes(opening, encoding, _suffix(path) == ".xml")


def _refusal(path: StrPath, look: Look) -> InputError:
    if look.kind:
        cause = f"this looks like {look.title}, not prose; pass {argument('format', look.kind)}"
    else:
        cause = f"this is {look.title}, which cannot be translated"
    advice = look.advice if look.is_binary else _AS_TEXT
    return InputError.at(display_name(path), None, f"{cause}; {advice}" if advice else cause)

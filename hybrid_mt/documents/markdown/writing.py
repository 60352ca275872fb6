"""A translation as Markdown."""

import re
from dataclasses import dataclass

from hybrid_mt.documents.html.pieces import Kind, Markup
from hybrid_mt.documents.html.writing import without_templates
from hybrid_mt.documents.markdown import extensions
from hybrid_mt.documents.markdown.emphasis import (
    EMPHASIS,
    Parts,
    mend_emphasis,
    with_spaces_outside,
)

_SYNTAX = re.compile(
    r"[\\`*\[\]~|]|<(?! )|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])"
    r"|(?<!\S)#(?=#*+\s*+\Z)|\{(?=[:.])"  # The end of a heading, and an attribute list.
    r"|(?<!\s)\$(?!\d)|\$(?=\$)"  # It would close a formula.
    f"|{extensions.START}"
)
_BLOCK_START = re.compile(r"\d{1,9}(?=[.)](?:\s|\Z))|(?=[#>+=:-]|!!!|\?\?\?|///)")
_REFERENCE_START = re.compile(r"&(?=#?\w+;)")
_AFTER_ADDRESS = re.compile(r"[?!.,:;)'\"]*+(?:\s|\Z)")
_BARE_DOLLAR = re.compile(r"(?<!\\)((?:\\\\)*+)\$")
_BARE_UNDERSCORE = re.compile(r"(?<![^\W_])(?<!\\)_")


@dataclass(frozen=True)
class Writing:
    starts_line: bool = True
    is_quoted: bool = False
    uses_tags: bool = False  # For emphasis that asterisks cannot express.

    def __call__(self, parts: Parts) -> str:
        parts = with_spaces_outside(parts)
        around = zip([None, *parts], parts, [*parts[1:], None], strict=False)
        texts = [self._written(*own) for own in around]
        if any(isinstance(own, Markup) and own.piece.name == "*inlinemath" for own in parts):
            texts = [
                _BARE_DOLLAR.sub(r"\1\\$", text) if isinstance(own, str) else text
                for own, text in zip(parts, texts, strict=True)
            ]
        opened: list[int] = []
        for at, part in enumerate(parts):
            if isinstance(part, str) or not (name := part.piece.name).startswith("*"):
                continue
            if part.piece.kind is Kind.OPENS:
                opened.append(at)
            elif part.piece.kind is Kind.CLOSES:
                opening, label = opened.pop(), part.piece.value
                if label and (self.uses_tags or texts[opening + 1 : at] != [label]):
                    texts[at] = f"][{label}]"  # Its text no longer names its definition.
                if name in EMPHASIS and (
                    self.uses_tags or not mend_emphasis(parts, texts, opening, at)
                ):
                    texts[opening], texts[at] = f"<{name[1:]}>", f"</{name[1:]}>"
        return "".join(texts)

    def _written(
        self, before: str | Markup | None, part: str | Markup, after: str | Markup | None
    ) -> str:
        if isinstance(part, Markup):
            return _beside_markup(before, part)
        text = without_templates(_SYNTAX.sub(r"\\\g<0>", part))
        if self.is_quoted:
            text = text.replace('"', "&quot;")
        if _ends_line(before) if isinstance(before, Markup) else self.starts_line:
            text = text.lstrip(" ")
            if found := _BLOCK_START.match(text):
                text = f"{found[0]}\\{text[found.end() :]}"
        elif isinstance(before, Markup):
            if _is_label(before) and text[0] in "(:":
                text = f"\\{text}"
            elif before.piece.name == "address" and not _AFTER_ADDRESS.match(text):
                text = f" {text}"  # Or it would be taken for more of the address.
        if isinstance(after, Markup):
            if after.text.startswith("[") and text.endswith("!"):
                text = f"{text[:-1]}\\!"
            elif after.piece.name == "address" and text[-1:].isalnum():
                text += " "
        return text


def as_title(parts: Parts, closing: str) -> str:
    syntax = re.compile(rf"[\\|{'()' if closing == ')' else closing}]")

    def escaped(prose: str) -> str:
        return without_templates(_REFERENCE_START.sub("&amp;", syntax.sub(r"\\\g<0>", prose)))

    return "".join(escaped(own) if isinstance(own, str) else own.text for own in parts)


def _beside_markup(before: str | Markup | None, markup: Markup) -> str:
    if markup.piece.name == "name":
        return _BARE_UNDERSCORE.sub(r"\\_", markup.text)
    if not isinstance(before, Markup) or before.piece.end == markup.piece.start:
        return markup.text
    would_merge = (
        (_is_label(before) and markup.text[0] == "[")
        or before.text[-1] + markup.text[0] in ("``", "$$")
        or (before.piece.name == "address" and markup.piece.kind not in (Kind.CLOSES, Kind.SPACE))
    )
    return f" {markup.text}" if would_merge else markup.text


def _is_label(markup: Markup) -> bool:
    """Whether a bracket or a colon after it would make it a link's text or a definition."""
    is_whole_link = markup.piece.kind is Kind.CLOSES and markup.text != "]"
    return markup.text.endswith("]") and not is_whole_link


def _ends_line(markup: Markup) -> bool:
    return markup.text.rstrip(" \t>:").endswith(("\n", "\r"))

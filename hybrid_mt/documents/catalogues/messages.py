"""A program's message as a segment, with the placeholders of the common libraries."""

import re
from collections.abc import Iterator

from hybrid_mt.text.codes.choices import HEAD
from hybrid_mt.text.codes.finder import Found, Languages, copied
from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.segment import Role, Segment

# The pipeline finds the usual ones itself.
_PLACEHOLDER = re.compile(
    r"\$t\((?:[^()]|\([^()]{0,200}\)){1,500}\)"  # i18next.
    r"|\{\{(?!\w+\}\})(?![#/^])[^{}]{1,200}\}\}"  # With a format or spaces: {{price, currency}}.
    r"|@(?:\.[a-z]+)?:(?:\w[\w.-]*\w|\([\w.-]+\))|\{'[^'{}]{1,20}'\}"  # Vue.
    r"|<%[=#-]?(?:(?!%>)[^\n]){1,500}%>"  # ERB.
    r"|(?<![\w$])\$[1-9](?![\w$]|[.,]\d)|\^[1-9](?!\d)"  # Chrome's and Android's arguments.
)
_NO_MESSAGE = re.compile(
    r"(?:YY+|yy+|MM+|DD+|dd+|HH|hh|mm|ss|Do|EEE+|L{2,4}|[MDdHhAaZ]\b|[\s,./:T-])++"  # Dates.
    r"|ltr|rtl|true|false|null|[a-z]{2}[-_][A-Z]{2}|data:\S+|[A-Z]?[a-z]+(?:[A-Z][a-z]{2,})+"
)


def is_message(text: str) -> bool:
    """Whether a string may be for people to read."""
    return any(map(str.isalpha, text)) and not _NO_MESSAGE.fullmatch(text)


def with_arguments(message: Segment) -> Segment:
    """An ICU message is left whole, so that it can gain the target's plural cases."""
    if HEAD.search(message.text) or not _PLACEHOLDER.search(message.text):
        return message
    return with_codes(message, ("", ""), [(_find, "")])


def _find(text: str, _: Languages) -> Iterator[Found]:
    for found in _PLACEHOLDER.finditer(text):
        is_logic = found[0].startswith("<%") and found[0][2] != "="
        yield copied(text, *found.span(), Role.FIXED if is_logic else Role.MOVABLE)

"""An entry's text is translated in pieces, between the parts that only lay it out."""

import re
from collections.abc import Callable, Iterable, Sequence

from hybrid_mt.text.capitals import prose_of

Translate = Callable[[Sequence[str]], Iterable[str]]
Message = list[str]  # Text at even positions, and between it what must stay as it is.

# A line break, a tab or a run of spaces.
_LAYOUT = re.compile(r"(\A\s+|\s{2,}|[\t-\r\x1c-\x1e\x85\u2028\u2029]|\s\Z)")


def with_layout(message: Message) -> Message:
    """Also keeps the white space around and between its lines and columns."""
    parts: Message = []
    for number, part in enumerate(message):
        parts += [part] if number % 2 else _LAYOUT.split(part)
    return parts


def translated(messages: Sequence[Message], translate: Translate) -> list[Message]:
    texts = dict.fromkeys(text for message in messages for text in message[::2])
    worded = [text for text in texts if any(map(str.isalpha, prose_of(text)))]
    found = dict(zip(worded, translate(worded), strict=True))
    return [
        [part if number % 2 else found.get(part, part) for number, part in enumerate(message)]
        for message in messages
    ]

"""An entry's text is translated in pieces, between the parts that only lay it out."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from hybrid_mt.text.capitals import prose_of

Message = list[str]  # Text at even positions, and between it what must stay as it is.
Split = Callable[[str], Message]

_BREAK = r"\s{2,}|[\t-\r\x1c-\x1e\x85\u2028\u2029]"
_BROKEN_TAG = re.compile(rf"(<[A-Za-z](?=[^<>]*?(?:{_BREAK}))(?=[^<>]*=)[^<>]*>)")
_LAYOUT = re.compile(rf"(\A\s+|{_BREAK}|\s\Z)")


@dataclass(frozen=True)
class Filler:
    languages: tuple[str, str]
    translate: Callable[[Sequence[str]], Iterable[str]]
    is_stored: Callable[[str], bool]  # Whether a memory will answer it as a whole.

    def message(self, text: str, *splits: Split) -> Message:
        if (core := text.strip()) and self.is_stored(core):
            before, _, after = text.partition(core)
            return ["", before, core, after, ""]
        message = [text]
        steps: list[Split] = [*splits, _BROKEN_TAG.split, _LAYOUT.split]
        for split in steps:
            message = split_further(message, split)
        return message

    def translated(self, messages: Sequence[Message]) -> list[Message]:
        texts = dict.fromkeys(text for message in messages for text in message[::2])
        worded = [text for text in texts if any(map(str.isalpha, prose_of(text)))]
        found = dict(zip(worded, self.translate(worded), strict=True))
        return [
            [part if number % 2 else found.get(part, part) for number, part in enumerate(message)]
            for message in messages
        ]


def split_further(message: Message, split: Split) -> Message:
    return [own for n, part in enumerate(message) for own in ([part] if n % 2 else split(part))]

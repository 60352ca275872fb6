"""The directives that a PO entry's flags announce in its strings."""

import logging
import re
from collections import Counter
from collections.abc import Collection

from hybrid_mt import _native
from hybrid_mt.documents.message import Filler, Message, Split
from hybrid_mt.text.capitals import prose_of

log = logging.getLogger(__name__)

_CONTROL = re.compile(r"([\0-\x08\x0e-\x1b\x7f])")  # Such as a bell, or the start of a colour.

_LIKE_A_TAG = re.compile(r"(%[-+ #0-9.*]*<\w+>(?:[-+#0-9.]*[a-zA-Z]\b)?)")  # %<PRIu64>, %<name>s
_TILDE = re.compile(r"(~[0-9,:@]*\S)")
# In prose these are no placeholders: "% d", "100%s", a lone brace.
_STRAY = re.compile(r"([%{}](?:[-+ #0-9.*'$]*[hlLqjzt]*[a-zA-Z](?![a-zA-Z]{2}))?)")


class PoString:
    def __init__(self, text: str, flags: Collection[str], filler: Filler) -> None:
        formats = {own for own in flags if own.endswith("-format") and not own.startswith("no-")}
        self._is_format, self._doubles_apostrophes = bool(formats), "java-format" in formats
        splits: list[Split] = [_CONTROL.split]
        if formats & {"lisp-format", "scheme-format"}:
            splits.append(_TILDE.split)
        if formats:
            splits += [_LIKE_A_TAG.split, _at_strays]
        self.message = filler.message(text, *splits)

    def restored(self, translation: Message) -> str:
        pairs = zip(self.message, translation, strict=True)
        parts = (text if text == source else self._checked(source, text) for source, text in pairs)
        return "".join(parts)

    def _checked(self, source: str, text: str) -> str:
        if self._is_format and _directives(text) != _directives(source):
            # A system may write % for "per cent", which a program would take for a directive.
            log.warning("the translation of %.60r is no valid format; copying it", source)
            return source
        return re.sub("''?", "''", text) if self._doubles_apostrophes else text


def protected_tokens(text: str) -> Counter[str]:
    return Counter(_native.split_protected(text, False)[1::2])


def _directives(text: str) -> Counter[str]:
    own = Counter(token for token in protected_tokens(text).elements() if token[0] in "%{$")
    return own + Counter(_STRAY.findall(prose_of(text)))


def _at_strays(text: str) -> Message:
    parts = [""]
    for number, piece in enumerate(_native.split_protected(text, False)):
        first, *rest = [piece] if number % 2 else _STRAY.split(piece)
        parts[-1] += first
        parts += rest
    return parts

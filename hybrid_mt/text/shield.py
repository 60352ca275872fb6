"""What a system would spoil by translating, though training treats it as ordinary tokens."""

import re
from itertools import count

from hybrid_mt import _native

_VERBATIM = re.compile(
    r"(?<![\w%])%[a-z]\w{2,}%(?![\w%])"  # As Symfony writes placeholders.
    r"|(?<![\w\\])(?:[A-Za-z]:|\\)(?:\\[\w.$-]*[\w$])+"
    r"|(?<![^\s\"'(«“‘`])(?:~|\.\.?|/[\w.-]+)(?:/[\w.-]*\w)+/?"
    r"|(?<![\w$%-])[A-Za-z][A-Za-z0-9]+(?:_[A-Za-z0-9]+)+(?![\w-])"
)
# A menu's underlined letter: _Open, Save &As, E_xit.
_ACCELERATOR = re.compile(r"(?<!\S)(?:|[A-Z][a-z]*(?=.[a-z]))([_&])([^\W\d_])(?![\w]*[;_])")
_LONGEST_LABEL = 80
_LETTER = re.compile(r"[^\W\d_]")


class Shield:
    def __init__(self, line: str) -> None:
        self._marker = self._letter = ""
        if len(line) <= _LONGEST_LABEL and (found := _ACCELERATOR.search(line)):
            is_label = line.count(found[1]) == 1 and line.lstrip("_& ")[:1].isupper()
            if is_label:
                self._marker, self._letter = found.groups()
                line = line.replace(self._marker, "")
        self._hidden: dict[str, str] = {}
        self.text = self._with_stand_ins(line) if _VERBATIM.search(line) else line

    def restored(self, translation: str) -> str:
        if not self._hidden and not self._marker:
            return translation
        pieces = _native.split_protected(translation, False)
        if self._marker and self._marker not in translation:
            self._mark(pieces)
        pieces[1::2] = (self._hidden.get(token, token) for token in pieces[1::2])
        return "".join(pieces)

    def _with_stand_ins(self, line: str) -> str:
        pieces = _native.split_protected(line, False)
        own = set(pieces[1::2])
        names = (name for number in count(1) if (name := f"{{{number}}}") not in own)
        # The places of protected tokens, in which only a whole %name% counts.
        inside = b"".join(bytes([n % 2]) * len(piece) for n, piece in enumerate(pieces))

        def stand_in(found: re.Match[str]) -> str:
            start, end = found.span()
            if any(inside[end - 1 : end] if found[0][0] == "%" else inside[start:end]):
                return found[0]
            if line[start - 1 : start] in ("{", "$", "%") or line[end : end + 1] == "}":
                return found[0]  # The stand-in would become part of another token.
            self._hidden[name := next(names)] = found[0]
            return name

        return _VERBATIM.sub(stand_in, line)

    def _mark(self, pieces: list[str]) -> None:
        """The same letter if the translation has it, and else its first."""
        for letter in re.compile(self._letter, re.I), _LETTER:
            for number in range(0, len(pieces), 2):
                if found := letter.search(text := pieces[number]):
                    pieces[number] = text[: found.start()] + self._marker + text[found.start() :]
                    return
        pieces.append(self._marker)

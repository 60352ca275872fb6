"""Text as a model's tokens, and back. Training and translating share this."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from hybrid_mt.errors import InputError
from hybrid_mt.pretrained.folder import END, UNKNOWN, Frame
from hybrid_mt.text.segment import HOLE

_SPACE = "\u2581"
# Tokens that steer a model. They are never taken from a user's text, and never written.
_CONTROL = re.compile(
    r"<(/?s|pad|mask|unused_\d+)>|\u2581?<extra_id_\d+>|__[a-z]+__|>>.+<<|[a-z]{3}_[A-Z][a-z]{3}"
)


def load_splitter(path: Path) -> Any:
    from sentencepiece import SentencePieceProcessor

    splitter = SentencePieceProcessor()
    try:
        splitter.load(str(path))
    except (RuntimeError, OSError, ValueError):
        raise InputError(f"{path.name} is damaged: it is not a SentencePiece model") from None
    return splitter


class Side:
    """One language's SentencePiece model, and the network's tokens in the order of its rows."""

    def __init__(self, splitter: Path, tokens: Sequence[str]) -> None:
        self.tokens = tokens
        self._splitter = load_splitter(splitter)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {token: at for at, token in enumerate(self.tokens)}

    @property
    def known_share(self) -> float:
        """How many of the SentencePiece model's pieces the network has rows for."""
        count: int = self._splitter.get_piece_size()
        return sum(self._splitter.id_to_piece(at) in self.ids for at in range(count)) / count

    def split(self, text: str) -> list[str]:
        pieces = self._splitter.encode(text, out_type=str)
        return [
            own if own in self.ids and not _CONTROL.fullmatch(own) else UNKNOWN for own in pieces
        ]

    def join(self, tokens: Sequence[str]) -> str:
        pieces = [HOLE if own == UNKNOWN else own for own in tokens if not _CONTROL.fullmatch(own)]
        # A piece of the other language's model comes back as it is, with its sign for a space.
        return " ".join(self._splitter.decode_pieces(pieces).replace(_SPACE, " ").split())

    def lacks(self, character: str) -> bool:
        return UNKNOWN in self.split(character)

    def as_read(self, text: str) -> str:
        """With ½ spelled out as 1⁄2, if the model knows only a part of that."""
        return "".join(
            unicodedata.normalize("NFKC", own) if HOLE != self.join(self.split(own)) != own else own
            for own in unicodedata.normalize("NFC", text)
        )


class Subwords:
    def __init__(self, source: Side, target: Side, frame: Frame) -> None:
        self.source, self.target, self.frame = source, target, frame

    def framed_source(self, pieces: Sequence[str]) -> list[str]:
        return [*self.frame.source_start, *pieces, *self.frame.source_end]

    def framed_target(self, pieces: Sequence[str]) -> list[str]:
        return [*self.frame.target_start, *pieces, END]

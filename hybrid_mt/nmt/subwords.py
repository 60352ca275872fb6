"""Byte-pair encoding of raw text, learnt on both languages together."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Self

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from hybrid_mt.errors import InputError
from hybrid_mt.nmt.masking import SYMBOLS, Masked

UNKNOWN, END = 0, 1  # Nothing is unknown, since a rare character is spelt in bytes.
FIRST_SYMBOL = 2

Ids = Sequence[int]
IdPair = tuple[Ids, Ids]

_WORD_START = "\u2581"
_DIGIT = re.compile(r"\d")
_BREAKS = (tuple(".!?؟。"), tuple(";:,؛،"), ("",))


class Subwords:
    def __init__(self, model: bytes) -> None:
        self.model = model
        self._pieces = SentencePieceProcessor()
        self._pieces.LoadFromSerializedProto(model)

    @classmethod
    def learn(cls, masked_lines: Iterable[str], size: int) -> Self:
        """A small text gives fewer subwords than `size`."""
        model = io.BytesIO()
        try:
            SentencePieceTrainer.train(
                sentence_iterator=iter(masked_lines),
                model_writer=model,
                model_type="bpe",
                vocab_size=size,
                hard_vocab_limit=False,
                byte_fallback=True,
                split_digits=True,
                normalization_rule_name="identity",
                unk_id=UNKNOWN,
                eos_id=END,
                bos_id=-1,
                user_defined_symbols=list(SYMBOLS),
                num_threads=1,
                minloglevel=2,
            )
        except RuntimeError as error:
            if "required_chars" not in str(error):
                raise
            cause = f"a vocabulary of {size:,} cannot hold the text's characters"
            raise InputError(f"{cause}; choose a larger one") from None
        return cls(model.getvalue())

    def __len__(self) -> int:
        return len(self._pieces)

    def encode(self, masked: str) -> list[int]:
        return list(self._pieces.encode(masked, num_threads=1))

    def encode_pair(self, source: str, target: str) -> IdPair:
        masked = Masked.of(source)
        return self.encode(masked.text), self.encode(masked.mask_translation(target))

    def decode(self, ids: Ids) -> str:
        return " ".join(self._pieces.decode(list(ids)).splitlines()).strip()

    def piece(self, subword: int) -> str:
        """Its text, with the space before a word. A byte is spelt like <0x41>."""
        return str(self._pieces.id_to_piece(subword)).replace(_WORD_START, " ")

    @cached_property
    def digits(self) -> list[int]:
        """The subwords that would write a digit."""
        spelt = {f"<0x3{digit}>" for digit in range(10)}
        return [
            subword
            for subword in range(len(self))
            if (piece := self.piece(subword)) in spelt
            or (_DIGIT.search(piece) and not self._pieces.is_byte(subword))
        ]

    def cut(self, ids: Ids, longest: int) -> Iterator[Ids]:
        """The sentence whole or, if it is too long, cut after the strongest late punctuation."""
        piece, start = self._pieces.id_to_piece, 0
        while len(ids) - start > longest:
            late = range(start + longest, start + longest // 4, -1)
            gaps = [end for end in late if piece(ids[end]).startswith(_WORD_START)]
            ends = (end for marks in _BREAKS for end in gaps if piece(ids[end - 1]).endswith(marks))
            end = next(ends, late[0])
            yield ids[start:end]
            start = end
        yield ids[start:]

"""The choices that a user makes about text processing."""

from dataclasses import dataclass
from typing import Literal, get_args

from hybrid_mt.errors import InputError

TokenizerName = Literal["sacremoses", "mosestokenizer"]


@dataclass(frozen=True)
class TextSettings:
    tokenizer: TokenizerName = "sacremoses"
    lowercase: bool = False

    def __post_init__(self) -> None:
        if self.tokenizer not in get_args(TokenizerName):
            names = " or ".join(get_args(TokenizerName))
            raise InputError(f"unknown tokenizer '{self.tokenizer}'; choose {names}")

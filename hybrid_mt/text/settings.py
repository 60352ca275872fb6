"""The choices that a user makes about text processing."""

from dataclasses import dataclass
from typing import Literal, get_args

from hybrid_mt.errors import require_choice

TokenizerName = Literal["sacremoses", "mosestokenizer"]


@dataclass(frozen=True)
class TextSettings:
    tokenizer: TokenizerName = "sacremoses"
    lowercase: bool = False

    def __post_init__(self) -> None:
        require_choice("tokenizer", self.tokenizer, get_args(TokenizerName))

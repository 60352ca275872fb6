"""Cross-entropy difference under the user's own language models."""

import os
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hybrid_mt import _native
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.lm.files import is_kenlm_binary, load_native
from hybrid_mt.runtime.extras import require_extra
from hybrid_mt.selection.method import Scorer
from hybrid_mt.text.rules import installed_rules

# A tokenised sentence's log10 probability, with its end.
_Model = Callable[[str], float]

_MARKER = re.compile(r"(?<!\S)<(/?s|unk)>(?!\S)")


class _Side(NamedTuple):
    inside: _Model
    outside: _Model
    alphabet: _native.Alphabet
    tokenizer: _native.Tokenizer


class OwnModels:
    """Takes each scored side's language, and its in-domain and general model."""

    def __init__(
        self, languages: Sequence[str], models: Sequence[Sequence[StrPath]], lowercase: bool
    ) -> None:
        self._lowercase = lowercase
        self._sides = []
        for language, (inside, outside) in zip(map(base_language, languages), models, strict=True):
            rules = installed_rules(language, target=False)
            alphabet = _native.Alphabet(rules.classes, rules.lower, rules.capital)
            tokenizer = _native.Tokenizer(alphabet, language, rules.prefixes, rules.number_prefixes)
            self._sides.append(_Side(_load(inside), _load(outside), alphabet, tokenizer))

    def scorer(self, tokenised: bool) -> Scorer:
        def score(batch: Batch) -> NDArray[np.float64]:
            total = np.zeros(len(batch))
            for side, lines in zip(self._sides, batch.sides, strict=True):
                total += [self._difference(side, line, tokenised) for line in lines.strings()]
            return total

        return score

    def _difference(self, side: _Side, line: str, tokenised: bool) -> float:
        text = line if tokenised else side.tokenizer.tokenise_unprotected(line)
        if self._lowercase:
            text = side.alphabet.lowercase(text)
        tokens = _MARKER.sub(r"&lt;\1&gt;", text).replace("\0", " ").split()
        text = " ".join(tokens)
        return (side.outside(text) - side.inside(text)) / (len(tokens) + 1)


def _load(path: StrPath) -> _Model:
    if not is_kenlm_binary(path):
        model = load_native(path)
        return lambda sentence: model.score(sentence)[0]
    require_extra("kenlm", f"{os.fspath(path)}: a KenLM binary", "kenlm")
    import kenlm

    config = kenlm.Config()
    config.show_progress = False
    try:
        binary = kenlm.Model(os.fspath(path), config)
    except OSError as error:
        cause = " ".join(str(error.__cause__ or error).split())
        raise InputError.at(path, None, f"kenlm cannot read it: {cause}") from None
    return lambda sentence: float(binary.score(sentence))

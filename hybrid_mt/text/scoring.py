"""sacrebleu's metrics, each with the tokeniser that suits the target language."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.metrics.ter import TER

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.text.scripts import CHINESE, JAPANESE, KANA, PHRASED, UNSPACED_LETTER, WITH_PHRASES
from hybrid_mt.text.segmenting import segmented

_BY_LANGUAGE = dict.fromkeys(CHINESE, "zh") | dict.fromkeys(JAPANESE | WITH_PHRASES, "char")
_USUAL = "13a"
_SAMPLE_LINES = 1000
_NOT_CHINESE = re.compile(f"[{KANA}{PHRASED}]")


def bleu_tokeniser(references: Sequence[str], language: str | None = None) -> str:
    """For any language that is not listed, or none, the references' script tells it."""
    if listed := _BY_LANGUAGE.get(base_language(language or "")):
        return listed
    sample = "".join(islice(references, _SAMPLE_LINES))
    unspaced = len(UNSPACED_LETTER.findall(sample))
    if 5 * unspaced <= sum(map(str.isalpha, sample)):
        return _USUAL
    return "char" if 10 * len(_NOT_CHINESE.findall(sample)) > unspaced else "zh"


def metric(name: str, tokeniser: str, *, lowercase: bool = False, **options: Any) -> Metric:
    """`tokeniser` is BLEU's. The options are sacrebleu's."""
    if name == "ter":
        return TER(**options) if tokeniser == _USUAL else _SegmentedTER(**options)
    if name == "chrf":
        return CHRF(lowercase=lowercase, **options)
    # force drops sacrebleu's own warning about tokenised text, whose advice does not apply here.
    return BLEU(lowercase=lowercase, force=True, tokenize=tokeniser, **options)


def corpus_bleu(
    translations: Sequence[str], references: Sequence[str], language: str, lowercase: bool = False
) -> float:
    bleu = metric("bleu", bleu_tokeniser(references, language), lowercase=lowercase)
    return float(bleu.corpus_score(translations, [references]).score)


class _SegmentedTER(TER):
    """sacrebleu's own support for Asian text leaves kana and Thai in one piece."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.tokenizer_signature = "icu-tercom"

    def _preprocess_segment(self, sent: str) -> str:
        return super()._preprocess_segment(segmented(sent))

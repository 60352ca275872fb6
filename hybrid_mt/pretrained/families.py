"""The families of models, and how each spells its vocabulary and its languages."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from hybrid_mt.errors import InputError
from hybrid_mt.pretrained.checkpoint import CARD, CONFIG, TOKENIZER_CONFIG, read_object
from hybrid_mt.pretrained.folder import END, Frame
from hybrid_mt.pretrained.language_codes import closest_code, is_one_language
from hybrid_mt.pretrained.subwords import load_splitter

log = logging.getLogger(__name__)

Vocabulary = Mapping[str, int]
# The source's and the target's vocabulary, and the frame for the languages that were asked for.
Reading = tuple[Vocabulary, Vocabulary, Frame]


@dataclass(frozen=True)
class Family:
    title: str
    network: str  # Its class in transformers.
    splitters: tuple[str, str]  # The SentencePiece files of the source and of the target.
    other_files: tuple[str, ...]
    read: Callable[[Path, str, str], Reading]
    rate: float  # Of fine-tuning.
    optional_files: tuple[str, ...] = ()

    @property
    def needed_files(self) -> tuple[str, ...]:
        return (*dict.fromkeys(self.splitters), *self.other_files)


def family_of(folder: Path) -> Family:
    config = read_object(folder / CONFIG)
    kind = config.get("model_type")
    tokenizer = (config | read_object(folder / TOKENIZER_CONFIG)).get("tokenizer_class")
    if kind == "m2m_100" and str(tokenizer).startswith("Nllb"):  # The two share their network.
        return _NLLB
    if str(kind) in _BY_MODEL_TYPE:
        return _BY_MODEL_TYPE[str(kind)]
    found = f"its family, {kind}, is unknown" if kind else f"its {CONFIG} names no model_type"
    raise InputError(f"{found}; give a Marian (OPUS-MT), M2M-100, NLLB or T5 model")


def _read_t5(folder: Path, source: str, target: str) -> Reading:
    tasks = read_object(folder / CONFIG).get("task_specific_params") or {}
    prefixes = {
        (found[1], found[2]): task["prefix"]
        for name, task in tasks.items()
        if (found := re.fullmatch(r"translation_(\w+)_to_(\w+)", name))
    }
    splitter = load_splitter(folder / "spiece.model")
    vocabulary = {splitter.id_to_piece(at): at for at in range(splitter.get_piece_size())}
    for (first, second), prefix in prefixes.items():
        if closest_code(source, [first]) and closest_code(target, [second]):
            return vocabulary, vocabulary, Frame(tuple(splitter.encode(prefix, out_type=str)))
    pairs = ", ".join(" into ".join(pair) for pair in prefixes) or "no pair of languages"
    raise _lacks(source, target, f"it has prefixes for {pairs}")


def _read_m2m(folder: Path, source: str, target: str) -> Reading:
    from transformers.models.m2m_100.tokenization_m2m_100 import FAIRSEQ_LANGUAGE_CODES

    settings, vocabulary = (
        read_object(folder / TOKENIZER_CONFIG),
        read_object(folder / "vocab.json"),
    )
    codes = FAIRSEQ_LANGUAGE_CODES[settings.get("language_codes", "m2m100")]
    vocabulary |= {f"__{code}__": at for at, code in enumerate(codes, len(vocabulary))}
    first, second = (f"__{code}__" for code in _both_codes(source, target, codes))
    return vocabulary, vocabulary, Frame((first,), target_start=(second,))


def _read_nllb(folder: Path, source: str, target: str) -> Reading:
    tokenizer = read_object(folder / "tokenizer.json")
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    vocabulary = tokenizer["model"]["vocab"] | added
    codes = [token for token in added if re.fullmatch(r"[a-z]{3}_[A-Z][a-z]{3}", token)]
    first, second = _both_codes(source, target, codes)
    if read_object(folder / TOKENIZER_CONFIG).get("legacy_behaviour"):
        return vocabulary, vocabulary, Frame((), (END, first), (second,))
    return vocabulary, vocabulary, Frame((first,), target_start=(second,))


def _read_marian(folder: Path, source: str, target: str) -> Reading:
    settings, vocabulary = (
        read_object(folder / TOKENIZER_CONFIG),
        read_object(folder / "vocab.json"),
    )
    written = vocabulary
    if settings.get("separate_vocabs") and not (written := read_object(folder / _TARGET_VOCAB)):
        raise InputError(f"{_TARGET_VOCAB} is missing")
    # Such as "en", "eng", "tc-big-en", "fr+es" or "ROMANCE".
    first, second = (str(settings.get(f"{side}_lang") or "") for side in ("source", "target"))
    first = first.rpartition("-")[2]
    targets = [token[2:-2] for token in vocabulary if re.fullmatch(">>.+<<", token)]
    code = closest_code(target, targets)
    reads = _is_among(source, first, folder)
    writes = True if code else _is_among(target, second, folder)
    if reads is False or writes is False:
        raise _lacks(source, target, f"it translates {first or '?'} into {second or '?'}")
    if targets and not code and not closest_code(target, [second]):
        raise _lacks(source, target, f"it has no token for {target}")
    if not (reads and writes):
        log.warning("the model's files do not say whether it translates %s into %s", source, target)
    return vocabulary, written, Frame((f">>{code}<<",) if code else ())


def _is_among(language: str, declared: str, folder: Path) -> bool | None:
    """Only the model card lists the members of a group of languages. None, if nothing tells."""
    codes = re.split("[+_]", declared)
    if closest_code(language, codes):
        return True
    if all(map(is_one_language, codes)):
        return False
    listed = _card_languages(folder / CARD)
    if not any(map(is_one_language, listed)):
        return None
    return bool(closest_code(language, listed))


def _card_languages(card: Path) -> list[str]:
    import yaml

    head = re.match(r"---\n(.*?)\n---", card.read_text("utf-8"), re.S) if card.is_file() else None
    try:
        # This loader leaves Norwegian's "no" a string.
        listed = yaml.load(head[1], yaml.BaseLoader)["language"] if head else []
    except (yaml.YAMLError, LookupError, TypeError):
        return []
    return [listed] if isinstance(listed, str) else list(map(str, listed))


def _both_codes(source: str, target: str, codes: Iterable[str]) -> tuple[str, str]:
    first, second = closest_code(source, codes), closest_code(target, codes)
    if not (first and second):
        raise _lacks(source, target, f"it has no token for {target if first else source}")
    return first, second


def _lacks(source: str, target: str, reason: str) -> InputError:
    return InputError(f"the model does not translate {source} into {target}: {reason}")


_TARGET_VOCAB = "target_vocab.json"
_FAIRSEQ = "M2M100ForConditionalGeneration", ("sentencepiece.bpe.model",) * 2
_NLLB = Family("NLLB", *_FAIRSEQ, ("tokenizer.json",), _read_nllb, rate=5e-5)
_BY_MODEL_TYPE = {
    "marian": Family(
        "Marian",
        "MarianMTModel",
        ("source.spm", "target.spm"),
        ("vocab.json",),
        _read_marian,
        rate=2e-5,
        optional_files=(_TARGET_VOCAB, CARD),
    ),
    "m2m_100": Family("M2M-100", *_FAIRSEQ, ("vocab.json",), _read_m2m, rate=5e-5),
    "t5": Family(
        "T5", "T5ForConditionalGeneration", ("spiece.model",) * 2, (), _read_t5, rate=3e-4
    ),
}

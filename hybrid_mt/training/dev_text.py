"""The user's own text again, as it was written, since a pretrained model reads no tokens."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

from hybrid_mt.corpus.formats import read_corpus, require_one_language
from hybrid_mt.corpus.segments import read_sentences
from hybrid_mt.decoding.folder import System
from hybrid_mt.decoding.source_tokens import Tokenising
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.text import TextProcessor
from hybrid_mt.text.segment import Segment
from hybrid_mt.training.reading import Pair, Reading
from hybrid_mt.training.rehearsal import Example


@contextmanager
def tokenising_of(system: System) -> Iterator[Tokenising]:
    with (
        closing(TextProcessor.load(system.source_text)) as source,
        closing(TextProcessor.load(system.target_text)) as target,
    ):
        yield Tokenising(source, target, system.number_classes)


def written_pairs(corpora: Iterable[StrPath], reading: Reading, how: Tokenising) -> Iterator[Pair]:
    """All of them, in order, those with an empty side too."""
    for corpus in corpora:
        pairs = read_corpus(
            corpus,
            reading.source,
            reading.target,
            encoding=reading.encoding,
            with_placeholders=True,
            with_empty=True,
        )
        yield from _as_written(pairs, how) if reading.is_tokenised(corpus) else pairs


def training_pairs(corpora: Iterable[StrPath], reading: Reading, how: Tokenising) -> Iterator[Pair]:
    """Without those that cleaning dropped."""
    for corpus in corpora:
        pairs = reading.pairs(corpus, for_tuning=False)
        yield from _as_written(pairs, how) if reading.is_tokenised(corpus) else pairs


def parted(
    pairs: Iterable[Pair], dev: Sequence[Pair], how: Tokenising
) -> tuple[list[Pair], list[Pair]]:
    """The pairs that may be learnt from, and one for each of the `dev` pairs of tokens."""
    sources, wanted, others, found = {source for source, _ in dev}, set(dev), [], dict[Pair, Pair]()
    for pair in pairs:
        tokens = how.searched_pair(*pair)
        if tokens in wanted:
            found.setdefault(tokens, pair)
        elif all(tokens) and tokens[0] not in sources:
            others.append(pair)
    return others, list(found.values())


def examples_of(pairs: Sequence[Pair], drafts: Sequence[str] = ()) -> list[Example]:
    return [
        (Segment((source.strip(),), draft=draft), target)
        for (source, target), draft in zip(pairs, drafts or [""] * len(pairs), strict=True)
        if source.strip() and target.strip()
    ]


def dev_drafts(drafts: StrPath, pairs: int, encoding: str) -> list[str]:
    require_one_language(drafts)
    lines = list(read_sentences(drafts, encoding, "hyp"))
    if len(lines) != pairs:
        cause = f"it has {len(lines):,} lines, and the dev set has {pairs:,} pairs"
        raise InputError.at(drafts, None, f"{cause}; give one draft for each")
    if not any(map(str.strip, lines)):
        raise InputError.at(drafts, None, "all its lines are blank")
    return lines


def _as_written(pairs: Iterable[Pair], how: Tokenising) -> Iterator[Pair]:
    for source, target in pairs:
        yield _detokenised(source, how.source), _detokenised(target, how.target)


def _detokenised(line: str, processor: TextProcessor) -> str:
    return processor.detokenise(processor.tokenise(line, tokenised=True))

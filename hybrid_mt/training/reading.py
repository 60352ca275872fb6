"""From a user's corpus to usable pairs of tokens."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from hybrid_mt.corpus.formats import corpus_files, format_name, read_corpus, skipped_summary
from hybrid_mt.corpus.token_limits import rejection
from hybrid_mt.decoding.translation import MAX_SENTENCE_WORDS
from hybrid_mt.documents.po_plurals import plural_examples
from hybrid_mt.errors import InputError, Message, StrPath, argument
from hybrid_mt.text import TextProcessor
from hybrid_mt.text.codes.accelerators import without_accelerators
from hybrid_mt.text.sniffing import looks_tokenised

log = logging.getLogger(__name__)

Pair = tuple[str, str]

_SAMPLE_PAIRS = 2000
_PAIRS_BETWEEN_REPORTS = 200_000


@dataclass(frozen=True)
class Reading:
    """How to read the user's corpora."""

    source: str
    target: str
    encoding: str
    tokenised: Sequence[StrPath]

    def files(self, corpus: StrPath) -> list[Path]:
        return corpus_files(corpus, self.source, self.target)

    def is_tokenised(self, corpus: StrPath) -> bool:
        return Path(corpus).resolve() in {Path(marked).resolve() for marked in self.tokenised}

    def check_marks(self, corpora: Sequence[StrPath]) -> None:
        for marked in self.tokenised:
            if Path(marked).resolve() not in {Path(corpus).resolve() for corpus in corpora}:
                cause = f"{argument('tokenised')} must name one of the given corpora"
                raise InputError.at(marked, None, cause)

    def raw_targets(self, corpora: Sequence[StrPath], count: int) -> list[str]:
        """The first of each corpus that is not marked as tokenised."""
        raw = (own for own in corpora if not self.is_tokenised(own))
        pairs = (read_corpus(own, self.source, self.target, encoding=self.encoding) for own in raw)
        return [target for own in pairs for _, target in islice(own, count)]

    def tokens(
        self,
        corpus: StrPath,
        processors: Sequence[TextProcessor] | None,
        *,
        for_tuning: bool,
    ) -> Iterator[Pair]:
        """The usable pairs, tokenised and not yet cased. Without processors they are only split."""
        skipped: Counter[str] = Counter()
        pairs = read_corpus(
            corpus,
            self.source,
            self.target,
            encoding=self.encoding,
            skipped=skipped,
            with_placeholders=True,
        )
        if not for_tuning and format_name(path := self.files(corpus)[0]) in ("po", "mo"):
            pairs = chain(pairs, plural_examples(path, self.target, self.encoding))
        sample = list(islice(pairs, _SAMPLE_PAIRS))
        tokenised = self.is_tokenised(corpus)
        if processors and not tokenised and any(map(looks_tokenised, zip(*sample, strict=True))):
            advice = f"if it is, pass {argument('tokenised', str(corpus))}"
            log.warning(Message(f"{corpus} looks tokenised already; {advice}"))
        reject = _tuning_rejection if for_tuning else rejection
        kept = 0
        for raw_source, raw_target in chain(sample, pairs):
            if processors:
                raw_source, raw_target = without_accelerators(raw_source, raw_target)
                source = processors[0].tokenise(raw_source, tokenised=tokenised)
                target = processors[1].tokenise(raw_target, tokenised=tokenised)
            else:
                source, target = " ".join(raw_source.split()), " ".join(raw_target.split())
            if reason := reject(_length(source), _length(target)):
                skipped[reason] += 1
                continue
            kept += 1
            if kept % _PAIRS_BETWEEN_REPORTS == 0:
                log.info("%s: %s pairs so far", corpus, f"{kept:,}")
            yield source, target
        summary = skipped_summary(skipped)
        if not kept:
            raise InputError.at(corpus, None, f"no usable sentence pairs{summary}")
        log.info("%s: %s pairs%s", corpus, f"{kept:,}", summary)


def _length(tokens: str) -> int:
    return tokens.count(" ") + 1 if tokens else 0


def _tuning_rejection(*lengths: int) -> str | None:
    if min(lengths) == 0:
        return "empty"
    return f"over {MAX_SENTENCE_WORDS} tokens" if max(lengths) > MAX_SENTENCE_WORDS else None

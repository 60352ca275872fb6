"""From a user's corpus to usable pairs of tokens."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, repeat
from pathlib import Path

from hybrid_mt.cleaning.reasons import Reason
from hybrid_mt.cleaning.soundness import require_sound
from hybrid_mt.corpus.formats import corpus_files, format_name, read_corpus, skipped_summary
from hybrid_mt.corpus.token_limits import rejection
from hybrid_mt.decoding.translation import MAX_SENTENCE_WORDS
from hybrid_mt.documents.po_plurals import plural_examples
from hybrid_mt.errors import InputError, Message, StrPath, argument
from hybrid_mt.runtime.work import file_digest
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
    # By corpus, a file with a byte for each pair: the `Reason` not to train on it, if any.
    verdicts: Mapping[Path, Path] = field(default_factory=dict)

    def files(self, corpus: StrPath) -> list[Path]:
        return corpus_files(corpus, self.source, self.target)

    def digests(self, corpus: StrPath) -> list[str]:
        return list(map(file_digest, self.files(corpus)))

    def verdicts_digest(self, corpus: StrPath) -> str | None:
        """Unlike the file's name, it outlasts a change to another corpus."""
        path = self.verdicts.get(Path(corpus))
        return file_digest(path) if path else None

    def require_sound(self, corpora: Sequence[StrPath]) -> None:
        """A pipe is passed over, since the check would use it up."""
        for corpus in corpora:
            if all(map(Path.is_file, self.files(corpus))):
                require_sound(corpus, self.source, self.target, self.encoding)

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

    def pairs(
        self, corpus: StrPath, *, for_tuning: bool, skipped: Counter[str] | None = None
    ) -> Iterator[Pair]:
        """As they are written. Those with a verdict against them are still good for tuning."""
        skipped = Counter() if skipped is None else skipped
        pairs = read_corpus(
            corpus,
            self.source,
            self.target,
            encoding=self.encoding,
            skipped=skipped,
            with_placeholders=True,
        )
        path = None if for_tuning else self.verdicts.get(Path(corpus))
        reasons = chain(path.read_bytes() if path else b"", repeat(Reason.NONE))
        for pair, reason in zip(pairs, reasons, strict=False):
            if reason:
                skipped[Reason(reason).label.replace("_", " ")] += 1
            else:
                yield pair

    def tokens(
        self,
        corpus: StrPath,
        processors: Sequence[TextProcessor] | None,
        *,
        for_tuning: bool,
    ) -> Iterator[Pair]:
        """The usable pairs, tokenised and not yet cased. Without processors they are only split."""
        skipped: Counter[str] = Counter()
        pairs = self.pairs(corpus, for_tuning=for_tuning, skipped=skipped)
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
